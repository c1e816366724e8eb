package io.pqhttp.jmh.peers;

import io.pqhttp.jmh.shared.Caller;
import io.pqhttp.jmh.shared.Request;
import io.pqhttp.jmh.shared.SyncCaller;
import java.net.URI;
import java.util.List;
import software.amazon.awssdk.http.Protocol;

/** A row of the peers table. */
public enum Work {
    HANDSHAKE("Full hybrid handshake and one request"),
    RESUMPTION("New connection to a server that gives tickets"),
    WARM("One request at a time, warm"),
    SYNC("The same, sync client"),
    HTTP1("50 requests in flight, HTTP/1.1"),
    HTTP2("50 requests in flight, HTTP/2"),
    KMS("KMS GenerateDataKey, through the async service client"),
    DYNAMODB("DynamoDB GetItem, through the sync service client"),
    DOWNLOAD("64 MiB download"),
    DOWNLOAD_HTTP2("64 MiB download, HTTP/2"),
    UPLOAD("64 MiB upload"),
    SMALL_READS("4 MiB sync upload, from a stream that gives 64 bytes a read"),
    PORTABLE_HANDSHAKE("Portable engine: full handshake and one request"),
    PORTABLE_WARM("Portable engine: one request at a time"),
    PORTABLE_DOWNLOAD("Portable engine: 64 MiB download"),
    AGENT_REQUEST("Agent: DynamoDB GetItem, by code that names Apache"),
    START("Fresh JVM to first reply"),
    AGENT_START("Agent: fresh JVM to first KMS reply"),
    FAR_DOWNLOAD("64 MiB down at 50 ms, HTTP/1.1"),
    FAR_UPLOAD("64 MiB up at 50 ms, HTTP/1.1"),
    FAR_DOWNLOAD_HTTP2("64 MiB down at 50 ms, HTTP/2"),
    FAR_UPLOAD_HTTP2("64 MiB up at 50 ms, HTTP/2"),
    FAR_DOWNLOAD_HTTP3("64 MiB down at 50 ms, HTTP/3 beside HTTP/2"),
    FAR_DOWNLOAD_HTTP3_WIDE("The same with an initialWindowSize of 16 MiB"),
    FAR_UPLOAD_HTTP3("64 MiB up at 50 ms, HTTP/3 beside HTTP/2"),
    TRANSFER_DOWNLOAD("1 GiB down at 20 ms, S3 transfer manager"),
    TRANSFER_UPLOAD("1 GiB up at 20 ms, S3 transfer manager");

    private static final long MIB = 1 << 20;

    final String title;

    Work(String title) {
        this.title = title;
    }

    /** The one that is measured comes first. */
    List<Contender> contenders() {
        return switch (this) {
            case SYNC, DYNAMODB, SMALL_READS -> List.of(Contender.PQHTTP_SYNC, Contender.CRT_SYNC, Contender.APACHE);
            case PORTABLE_HANDSHAKE, PORTABLE_WARM -> List.of(Contender.PORTABLE, Contender.NETTY_JDK);
            case AGENT_REQUEST, AGENT_START -> List.of(Contender.AGENT, Contender.NO_AGENT);
            case PORTABLE_DOWNLOAD -> List.of(Contender.PORTABLE, Contender.PQHTTP);
            case FAR_DOWNLOAD_HTTP3, FAR_UPLOAD_HTTP3 ->
                List.of(Contender.PQHTTP_HTTP3, Contender.CRT, Contender.NETTY);
            case FAR_DOWNLOAD_HTTP3_WIDE -> List.of(Contender.PQHTTP_HTTP3_WIDE, Contender.CRT);
            case TRANSFER_DOWNLOAD, TRANSFER_UPLOAD ->
                List.of(Contender.PQHTTP, Contender.CRT, Contender.NETTY, Contender.S3_CRT);
            default -> List.of(Contender.PQHTTP, Contender.CRT, Contender.NETTY);
        };
    }

    int inFlight() {
        return this == HTTP1 || this == HTTP2 ? 50 : 1;
    }

    Protocol protocol() {
        return switch (this) {
            case HTTP2,
                    DOWNLOAD_HTTP2,
                    FAR_DOWNLOAD_HTTP2,
                    FAR_UPLOAD_HTTP2,
                    FAR_DOWNLOAD_HTTP3,
                    FAR_DOWNLOAD_HTTP3_WIDE,
                    FAR_UPLOAD_HTTP3 -> Protocol.HTTP2;
            default -> Protocol.HTTP1_1;
        };
    }

    int roundTripMillis() {
        return switch (this) {
            case FAR_DOWNLOAD,
                    FAR_UPLOAD,
                    FAR_DOWNLOAD_HTTP2,
                    FAR_UPLOAD_HTTP2,
                    FAR_DOWNLOAD_HTTP3,
                    FAR_DOWNLOAD_HTTP3_WIDE,
                    FAR_UPLOAD_HTTP3 -> 50;
            case TRANSFER_DOWNLOAD, TRANSFER_UPLOAD -> 20;
            default -> 0;
        };
    }

    boolean movesAFile() {
        return this == TRANSFER_DOWNLOAD || this == TRANSFER_UPLOAD;
    }

    boolean isStart() {
        return this == START || this == AGENT_START;
    }

    /** Otherwise its figure is CPU. */
    boolean isWallTime() {
        return isStart() || roundTripMillis() > 0;
    }

    String[] serverFlags() {
        return new String[] {
            "-tickets=" + (this == RESUMPTION),
            "-http2=" + (protocol() == Protocol.HTTP2),
            "-http3=" + contenders().get(0).usesHttp3(),
            "-round-trip=" + roundTripMillis() + "ms"
        };
    }

    /** A quick run moves less. */
    Request request(URI server, boolean quick) {
        long bulk = (quick ? 2 : 64) * MIB;
        return switch (this) {
            case HANDSHAKE, PORTABLE_HANDSHAKE, RESUMPTION -> Request.small(server.resolve("/?close"));
            case DOWNLOAD,
                    DOWNLOAD_HTTP2,
                    PORTABLE_DOWNLOAD,
                    FAR_DOWNLOAD,
                    FAR_DOWNLOAD_HTTP2,
                    FAR_DOWNLOAD_HTTP3,
                    FAR_DOWNLOAD_HTTP3_WIDE -> Request.download(server, bulk);
            case UPLOAD, FAR_UPLOAD, FAR_UPLOAD_HTTP2, FAR_UPLOAD_HTTP3 -> Request.upload(server, bulk, 0);
            case SMALL_READS -> Request.upload(server, 4 * MIB, 0);
            case TRANSFER_DOWNLOAD, TRANSFER_UPLOAD -> Request.upload(server, 16 * bulk, 0);
            default -> Request.small(server.resolve("/"));
        };
    }

    Caller open(Contender contender, URI server) {
        return switch (this) {
            case SMALL_READS -> new SyncCaller(contender.sync(), 64);
            case KMS -> ServiceCalls.kms(contender, server);
            case DYNAMODB, AGENT_REQUEST -> ServiceCalls.dynamoDb(contender, server);
            case TRANSFER_DOWNLOAD, TRANSFER_UPLOAD -> new Transfers(contender, server, this == TRANSFER_UPLOAD);
            default -> contender.open(protocol());
        };
    }
}
