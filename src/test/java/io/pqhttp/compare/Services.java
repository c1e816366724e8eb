package io.pqhttp.compare;

import static io.pqhttp.compare.Trial.FAILS;
import static io.pqhttp.compare.Trial.WORKS;

import io.pqhttp.compare.Client.Maker;
import io.pqhttp.testing.Call;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import software.amazon.awssdk.core.FileTransformerConfiguration;
import software.amazon.awssdk.core.async.AsyncResponseTransformer;
import software.amazon.awssdk.core.client.config.ClientOverrideConfiguration;
import software.amazon.awssdk.core.sync.ResponseTransformer;
import software.amazon.awssdk.eventstream.HeaderValue;
import software.amazon.awssdk.eventstream.Message;
import software.amazon.awssdk.services.dynamodb.DynamoDbAsyncClient;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.kinesis.KinesisAsyncClient;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.SubscribeToShardEventStream;
import software.amazon.awssdk.services.kinesis.model.SubscribeToShardResponseHandler;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/** Calls through the SDK's service clients, which bring their own defaults, retries, checks and subscribers. */
final class Services {
    private static final String REAL = "Reports the real error";
    private static final GetObjectRequest OBJECT =
            GetObjectRequest.builder().bucket("bucket").key("key").build();
    private static final PutObjectRequest PUT =
            PutObjectRequest.builder().bucket("bucket").key("key").build();
    private static final String ITEM = "{\"Item\":{\"id\":{\"S\":\"found\"}}}";

    private Services() {}

    static List<Scenario> streams() {
        return List.of(
                new Scenario(
                        "A sync client for Kinesis, whose default is HTTP/2",
                        Client.SYNC,
                        WORKS,
                        trial -> trial.attempt(() -> {
                            URI uri = trial.server(call -> call.reply("")).uri();
                            new ServiceClients(trial, uri)
                                    .sync(KinesisClient.builder())
                                    .build()
                                    .listStreams();
                            return WORKS;
                        })),
                new Scenario(
                        "Kinesis events, and then the stream's end",
                        Client.HTTP2,
                        "Gives 3 events",
                        trial -> events(trial, Call::end)),
                new Scenario("Kinesis events, and then an exception in the stream", Client.HTTP2, REAL, trial -> {
                    events(trial, call -> {
                        call.write(message("exception", "KMSThrottlingException", "{\"message\":\"slow down\"}"));
                        call.awaitCancel();
                    });
                    return reports(trial, "slow down");
                }),
                new Scenario(
                        "Kinesis events, and then a broken connection",
                        Client.HTTP2,
                        FAILS,
                        trial -> events(trial, call -> call.connection().interrupt())),
                // In the Netty client the disk's error races with the report of the subscriber's cancel.
                new Scenario(
                        "getObject to a full disk",
                        Client.without(Client.EVERY_PROTOCOL, Client.NETTY, Client.NETTY_HTTP2),
                        REAL,
                        Services::fullDisk),
                new Scenario("getObject to a subscriber that throws", Client.ASYNC, REAL, trial -> {
                    S3AsyncClient s3 =
                            large(trial).async(S3AsyncClient.builder()).build();
                    trial.attempt(() -> ""
                            + s3.getObject(OBJECT, AsyncResponseTransformer.toPublisher())
                                    .get()
                                    .subscribe(buffer -> {
                                        throw new IllegalStateException("The consumer broke");
                                    })
                                    .get());
                    return reports(trial, "The consumer broke");
                }));
    }

    static List<Scenario> calls() {
        return List.of(
                new Scenario(
                        "putObject of 1 MiB",
                        Client.EVERY_PROTOCOL,
                        "Is sent once, and works",
                        trial -> put(trial, 1 << 20, call -> call.reply(""))),
                new Scenario(
                        "A conditional putObject whose reused connection drops, without retries",
                        Client.EVERY_PROTOCOL,
                        "Is sent once, and fails",
                        trial -> put(trial, 1000, call -> call.connection().interrupt())),
                metadata("S3 metadata of caf\u00e9", "caf\u00e9"),
                metadata("S3 metadata beyond Latin-1", "\u65e5\u672c").but("Is garbled", Maker.NETTY, Maker.APACHE),
                new Scenario(
                        "DynamoDB's gzipped reply, with its CRC32",
                        Client.EVERY_PROTOCOL,
                        "Works at attempt 1",
                        trial -> getItem(trial, Services::item)),
                new Scenario(
                        "DynamoDB's 500, and then an item",
                        Client.EVERY_PROTOCOL,
                        "Works at attempt 2",
                        trial -> getItem(trial, call -> call.reply(500, "{}".getBytes(StandardCharsets.UTF_8)))),
                new Scenario(
                        "DynamoDB's dropped connection, and then an item",
                        Client.EVERY_PROTOCOL,
                        "Works at attempt 2",
                        trial -> getItem(trial, call -> call.connection().interrupt())),
                new Scenario(
                        "DynamoDB's reply that breaks off, and then an item",
                        Client.EVERY_PROTOCOL,
                        "Works at attempt 2",
                        trial -> getItem(trial, call -> {
                            call.respond(200, 100);
                            call.write("{\"Item\":".getBytes(StandardCharsets.UTF_8));
                            throw new IOException("broken off");
                        })),
                // The Netty client's report of the first attempt races with the second attempt.
                new Scenario(
                        "DynamoDB's silence past the attempt's timeout, and then an item",
                        Client.without(Client.EVERY_PROTOCOL, Client.NETTY, Client.NETTY_HTTP2),
                        "Works at attempt 2",
                        trial -> getItem(trial, Call::awaitCancel)));
    }

    private static String reports(Trial trial, String message) {
        return trial.failedWith(failure -> String.valueOf(failure.getMessage()).contains(message))
                ? REAL
                : "Hides the real error";
    }

    private static byte[] message(String kind, String type, String json) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Map<String, HeaderValue> headers = Map.of(
                ":message-type", HeaderValue.fromString(kind), ":" + kind + "-type", HeaderValue.fromString(type));
        new Message(headers, json.getBytes(StandardCharsets.UTF_8)).encode(out);
        return out.toByteArray();
    }

    private static String events(Trial trial, Call.Handler afterwards) throws IOException {
        URI uri = trial.server(call -> {
                    call.body().readAllBytes();
                    call.respond(200, -1, "Content-Type", "application/vnd.amazon.awssdk.eventstream");
                    call.write(message("event", "initial-response", "{}"));
                    for (int i = 0; i < 3; i++) {
                        call.write(message("event", "SubscribeToShardEvent", "{}"));
                    }
                    afterwards.handle(call);
                })
                .uri();
        KinesisAsyncClient kinesis = new ServiceClients(trial, uri)
                .async(KinesisAsyncClient.builder())
                .build();
        AtomicInteger events = new AtomicInteger();
        return trial.attempt(() -> {
            kinesis.subscribeToShard(
                            request -> request.consumerARN(
                                            "arn:aws:kinesis:us-east-1:111122223333:stream/s/consumer/c:1")
                                    .shardId("shard"),
                            SubscribeToShardResponseHandler.builder()
                                    .subscriber((SubscribeToShardEventStream event) -> events.incrementAndGet())
                                    .build())
                    .get();
            return "Gives " + events + " events";
        });
    }

    private static ServiceClients large(Trial trial) throws IOException {
        return new ServiceClients(
                trial, trial.server(call -> call.reply(200, new byte[8 << 20])).uri());
    }

    private static String fullDisk(Trial trial) throws IOException {
        ServiceClients clients = large(trial);
        Path full = Path.of("/dev/full");
        OutputStream disk = trial.closing(Files.newOutputStream(full));
        trial.attempt(() -> ""
                + (trial.client.flavor.isSync()
                        ? clients.sync(S3Client.builder())
                                .build()
                                .getObject(OBJECT, ResponseTransformer.toOutputStream(disk))
                        : clients.async(S3AsyncClient.builder())
                                .build()
                                .getObject(
                                        OBJECT,
                                        AsyncResponseTransformer.toFile(
                                                full, FileTransformerConfiguration.defaultCreateOrAppend()))
                                .get()));
        return reports(trial, "No space left");
    }

    /** The first put opens a connection. The server reads the second whole, and then treats it so. */
    private static String put(Trial trial, int size, Call.Handler treatment) throws Exception {
        byte[] bytes = new byte[size];
        AtomicInteger times = new AtomicInteger(-1);
        URI uri = trial.server(call -> {
                    if (call.header("Expect") != null) {
                        call.interim(100);
                    }
                    int read = call.body().readAllBytes().length;
                    if (times.incrementAndGet() == 1) {
                        treatment.handle(call);
                    } else {
                        call.reply(read > 0 ? 200 : 400, new byte[0]);
                    }
                })
                .uri();
        ServiceClients.Puts puts = new ServiceClients(trial, uri).puts();
        puts.put(PUT, new byte[1]);
        Thread.sleep(300);
        String outcome = trial.attempt(
                () -> "" + puts.put(PUT.toBuilder().ifNoneMatch("*").build(), bytes));
        return "Is sent " + (times.get() == 1 ? "once" : times + " times")
                + (outcome.equals(FAILS) ? ", and fails" : ", and works");
    }

    /** The server gives back the bytes that it was given. */
    private static Scenario metadata(String name, String value) {
        return new Scenario(name, Client.EVERY_PROTOCOL, "Reads back as written", trial -> {
            URI uri = trial.goServer("-http2", "-http3");
            return trial.attempt(() -> new ServiceClients(trial, uri)
                    .puts()
                    .put(PUT.toBuilder().metadata(Map.of("note", value)).build(), new byte[1])
                    .sdkHttpResponse()
                    .firstMatchingHeader("x-amz-meta-note")
                    .map(read -> read.equals(value) ? "Reads back as written" : "Is garbled")
                    .orElseThrow());
        });
    }

    private static void item(Call call) throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(ITEM.getBytes(StandardCharsets.UTF_8));
        }
        CRC32 crc = new CRC32();
        crc.update(zipped.toByteArray());
        call.reply(200, zipped.toByteArray(), "Content-Encoding", "gzip", "x-amz-crc32", "" + crc.getValue());
    }

    private static String getItem(Trial trial, Call.Handler first) throws IOException {
        AtomicInteger attempts = new AtomicInteger();
        URI uri = trial.server(call -> {
                    call.body().readAllBytes();
                    (attempts.incrementAndGet() == 1 ? first : (Call.Handler) Services::item).handle(call);
                })
                .uri();
        ServiceClients clients = new ServiceClients(
                trial,
                uri,
                ClientOverrideConfiguration.builder()
                        .apiCallAttemptTimeout(Duration.ofSeconds(6))
                        .build());
        GetItemRequest request = GetItemRequest.builder()
                .tableName("table")
                .key(Map.of("id", AttributeValue.fromS("id")))
                .build();
        return trial.attempt(() -> (trial.client.flavor.isSync()
                        ? clients.sync(DynamoDbClient.builder()).build().getItem(request)
                        : clients.async(DynamoDbAsyncClient.builder())
                                .build()
                                .getItem(request)
                                .get())
                .item()
                .get("id")
                .s()
                .replace("found", "Works at attempt " + attempts));
    }
}
