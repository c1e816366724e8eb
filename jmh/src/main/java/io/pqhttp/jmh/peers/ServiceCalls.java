package io.pqhttp.jmh.peers;

import io.pqhttp.jmh.shared.Caller;
import io.pqhttp.jmh.shared.Request;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.GetItemRequest;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.model.DataKeySpec;
import software.amazon.awssdk.services.kms.model.GenerateDataKeyRequest;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** One operation of a real service client, whatever the request. */
final class ServiceCalls implements Caller {
    static final StaticCredentialsProvider CREDENTIALS =
            StaticCredentialsProvider.create(AwsBasicCredentials.create("local", "local"));

    private final Supplier<CompletableFuture<?>> call;
    private final List<SdkAutoCloseable> clients;

    private ServiceCalls(Supplier<CompletableFuture<?>> call, SdkAutoCloseable... clients) {
        this.call = call;
        this.clients = List.of(clients);
    }

    static <B extends AwsClientBuilder<B, ?>> B local(B builder, URI endpoint) {
        return builder.endpointOverride(endpoint).region(Region.US_EAST_1).credentialsProvider(CREDENTIALS);
    }

    static Caller kms(Contender contender, URI server) {
        SdkAsyncHttpClient http = contender.async(Protocol.HTTP1_1);
        KmsAsyncClient kms = local(KmsAsyncClient.builder(), server.resolve("/aws"))
                .httpClient(http)
                .build();
        GenerateDataKeyRequest request = GenerateDataKeyRequest.builder()
                .keyId("local")
                .keySpec(DataKeySpec.AES_256)
                .build();
        return new ServiceCalls(
                () -> kms.generateDataKey(request).thenApply(reply -> Objects.requireNonNull(reply.plaintext())),
                kms,
                http);
    }

    static Caller dynamoDb(Contender contender, URI server) {
        SdkHttpClient http = contender.sync();
        DynamoDbClient dynamoDb = local(DynamoDbClient.builder(), server.resolve("/aws"))
                .httpClient(http)
                .build();
        GetItemRequest request = GetItemRequest.builder()
                .tableName("local")
                .key(Map.of("id", AttributeValue.fromS("1")))
                .build();
        return new ServiceCalls(
                () -> CompletableFuture.completedFuture(
                        Objects.requireNonNull(dynamoDb.getItem(request).item().get("text"))),
                dynamoDb,
                http);
    }

    @Override
    public CompletableFuture<?> send(Request request, Consumer<ByteBuffer> reader) {
        return call.get();
    }

    @Override
    public void close() {
        clients.forEach(SdkAutoCloseable::close);
    }
}
