package io.pqhttp.child;

import java.io.IOException;
import java.net.URI;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpFullRequest;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.crt.AwsCrtHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3AsyncClient;

/** Takes a URL, and calls it by each of the CRT's clients that follow. Only "s3" has a service client. */
public final class CrtClients {
    private CrtClients() {}

    public static void main(String[] arguments) {
        for (int i = 1; i < arguments.length; i++) {
            try {
                call(arguments[i], URI.create(arguments[0]));
                System.out.println(arguments[i] + " was answered");
            } catch (IOException | RuntimeException e) {
                System.out.println(arguments[i] + " failed: " + e);
            }
        }
    }

    private static void call(String client, URI uri) throws IOException {
        switch (client) {
            case "default" -> get(uri, AwsCrtHttpClient.builder());
            case "trustStore" -> get(uri, AwsCrtHttpClient.builder().useTrustStoreSystemProperties(true));
            case "classical" -> get(uri, AwsCrtHttpClient.builder().postQuantumTlsEnabled(false));
            case "s3" -> deleteBucket(uri);
            default -> throw new IllegalArgumentException(client);
        }
    }

    private static void get(URI uri, AwsCrtHttpClient.Builder builder) throws IOException {
        SdkHttpFullRequest request =
                SdkHttpFullRequest.builder().method(SdkHttpMethod.GET).uri(uri).build();
        try (SdkHttpClient http = builder.build()) {
            http.prepareRequest(HttpExecuteRequest.builder().request(request).build())
                    .call();
        }
    }

    private static void deleteBucket(URI uri) {
        try (S3AsyncClient s3 = S3AsyncClient.crtBuilder()
                .endpointOverride(uri)
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .credentialsProvider(AnonymousCredentialsProvider.create())
                .retryConfiguration(retry -> retry.numRetries(1))
                .build()) {
            s3.deleteBucket(request -> request.bucket("bucket")).join();
        }
    }
}
