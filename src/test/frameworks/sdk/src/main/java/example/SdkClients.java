package example;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Arrays;
import org.apache.http.impl.conn.DefaultRoutePlanner;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.core.async.AsyncResponseTransformer;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtHttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.SdkEventLoopGroup;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/** Writes an object by each of the SDK's HTTP clients, which its code names. */
public class SdkClients {
    private static final PutObjectRequest PUT =
            PutObjectRequest.builder().bucket("bucket").key("key").build();
    private static final long PART = 5 << 20;

    public static void main(String[] arguments) {
        Ways.run(arguments, SdkClients::write);
    }

    public static void write(String way, String url) throws Exception {
        S3ClientBuilder s3 =
                S3Client.builder().endpointOverride(URI.create(url)).forcePathStyle(true);
        switch (way) {
            case "apache" -> put(s3.httpClientBuilder(ApacheHttpClient.builder()));
            case "apache-cast" -> put(s3.httpClient((ApacheHttpClient) ApacheHttpClient.create()));
            case "apache5" -> put(s3.httpClientBuilder(Apache5HttpClient.builder()));
            case "url" -> put(s3.httpClient(UrlConnectionHttpClient.create()));
            case "crt" -> put(s3.httpClient(AwsCrtHttpClient.create()));
            case "crt-async" -> put(url, AwsCrtAsyncHttpClient.builder());
            case "netty" -> put(url, NettyNioAsyncHttpClient.builder());
            case "netty-http2" -> put(url, NettyNioAsyncHttpClient.builder().protocol(Protocol.HTTP2));
            case "s3crt" -> s3Crt(url, Ways.CONTENT);
            case "s3crt-parts" -> s3Crt(url, Arrays.copyOf(Ways.CONTENT, (int) PART + 1));
            case "role" -> put(s3.credentialsProvider(ProfileCredentialsProvider.create("role")));
            case "pqhttp" ->
                put(s3.httpClient((SdkHttpClient) Class.forName("io.pqhttp.PqHttpClient")
                        .getMethod("create")
                        .invoke(null)));
            case "apache-planner" -> put(s3.httpClientBuilder(withPlanner()));
            case "url-factory" -> put(s3.httpClient(UrlConnectionHttpClient.create(SdkClients::open)));
            case "netty-loops" ->
                put(
                        url,
                        NettyNioAsyncHttpClient.builder()
                                .eventLoopGroup(SdkEventLoopGroup.builder().build()));
            case "crt-classical" ->
                put(s3.httpClientBuilder(AwsCrtHttpClient.builder().postQuantumTlsEnabled(false)));
            case "homemade" -> put(s3.httpClient(new Homemade()));
            default -> throw new IllegalArgumentException(way);
        }
    }

    private static HttpURLConnection open(URI uri) {
        try {
            return (HttpURLConnection) uri.toURL().openConnection();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static ApacheHttpClient.Builder withPlanner() {
        return ApacheHttpClient.builder().httpRoutePlanner(new DefaultRoutePlanner(null));
    }

    private static void put(S3ClientBuilder builder) {
        try (S3Client s3 = builder.build()) {
            s3.putObject(PUT, RequestBody.fromBytes(Ways.CONTENT));
        }
    }

    private static void put(String url, SdkAsyncHttpClient.Builder<?> http) {
        try (S3AsyncClient s3 = S3AsyncClient.builder()
                .endpointOverride(URI.create(url))
                .forcePathStyle(true)
                .httpClientBuilder(http)
                .build()) {
            s3.putObject(PUT, AsyncRequestBody.fromBytes(Ways.CONTENT)).join();
        }
    }

    private static void s3Crt(String url, byte[] content) {
        try (S3AsyncClient s3 = S3AsyncClient.crtBuilder()
                .endpointOverride(URI.create(url))
                .forcePathStyle(true)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create("crt", "crt")))
                .minimumPartSizeInBytes(PART)
                .thresholdInBytes(PART)
                .retryConfiguration(retries -> retries.numRetries(1))
                .httpConfiguration(http -> http.connectionTimeout(Duration.ofSeconds(20)))
                .build()) {
            s3.putObject(PUT, AsyncRequestBody.fromBytes(content)).join();
            GetObjectRequest get =
                    GetObjectRequest.builder().bucket("bucket").key("key").build();
            byte[] stored =
                    s3.getObject(get, AsyncResponseTransformer.toBytes()).join().asByteArray();
            if (!Arrays.equals(stored, content)) {
                throw new IllegalStateException("The object came back changed");
            }
        }
    }

    /** A client that is not the SDK's, with a name of its own. It shakes hands by JSSE, on another thread. */
    private static final class Homemade implements SdkHttpClient {
        @Override
        public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
            return new ExecutableHttpRequest() {
                @Override
                public HttpExecuteResponse call() {
                    int status = HttpClient.newHttpClient()
                            .sendAsync(
                                    HttpRequest.newBuilder(request.httpRequest().getUri())
                                            .PUT(HttpRequest.BodyPublishers.ofByteArray(Ways.CONTENT))
                                            .build(),
                                    HttpResponse.BodyHandlers.discarding())
                            .join()
                            .statusCode();
                    return HttpExecuteResponse.builder()
                            .response(
                                    SdkHttpResponse.builder().statusCode(status).build())
                            .build();
                }

                @Override
                public void abort() {}
            };
        }

        @Override
        public String clientName() {
            return "Homemade";
        }

        @Override
        public void close() {}
    }
}
