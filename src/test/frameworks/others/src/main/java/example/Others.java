package example;

import com.amazonaws.ClientConfiguration;
import com.amazonaws.client.builder.AwsClientBuilder.EndpointConfiguration;
import com.amazonaws.services.s3.AmazonS3ClientBuilder;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.apache.kafka.clients.admin.Admin;

/** Clients that are not the SDK v2's, in a JVM that has no such SDK. */
public class Others {
    public static void main(String[] arguments) {
        Ways.run(arguments, (way, url) -> write(way, URI.create(url + "/bucket/key")));
    }

    private static void write(String way, URI uri) throws Exception {
        switch (way) {
            case "java.net.http" ->
                HttpClient.newHttpClient()
                        .send(
                                HttpRequest.newBuilder(uri)
                                        .PUT(HttpRequest.BodyPublishers.ofByteArray(Ways.CONTENT))
                                        .build(),
                                HttpResponse.BodyHandlers.discarding());
            case "twice" -> {
                write("java.net.http", uri);
                write("java.net.http", uri);
            }
            case "HttpsURLConnection" -> {
                HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
                connection.setRequestMethod("PUT");
                connection.setDoOutput(true);
                connection.getOutputStream().write(Ways.CONTENT);
                connection.getInputStream().close();
            }
            case "okhttp" -> {
                Request put = new Request.Builder()
                        .url(uri.toURL())
                        .put(RequestBody.create(Ways.CONTENT))
                        .build();
                new OkHttpClient().newCall(put).execute().close();
            }
            case "sdk-v1" ->
                AmazonS3ClientBuilder.standard()
                        .withEndpointConfiguration(
                                new EndpointConfiguration("https://" + uri.getAuthority(), "us-east-1"))
                        .withClientConfiguration(new ClientConfiguration().withMaxErrorRetry(0))
                        .enablePathStyleAccess()
                        .build()
                        .putObject("bucket", "key", new String(Ways.CONTENT, StandardCharsets.UTF_8));
            case "pgjdbc" -> {
                try (Connection database = DriverManager.getConnection(
                        "jdbc:postgresql://" + uri.getAuthority() + "/postgres?user=test")) {
                    database.createStatement().execute("select 'the content'");
                }
            }
            case "kafka" -> {
                try (Admin admin =
                        Admin.create(Map.of("bootstrap.servers", uri.getAuthority(), "security.protocol", "SSL"))) {
                    admin.describeCluster().clusterId().get(30, TimeUnit.SECONDS);
                }
            }
            default -> OtherStacks.write(way, uri);
        }
    }
}
