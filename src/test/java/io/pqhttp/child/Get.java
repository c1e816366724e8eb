package io.pqhttp.child;

import io.pqhttp.PqHttpClient;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/** Prints the body of each URL, with a client of every default that it never closes. */
public final class Get {
    private Get() {}

    public static void main(String[] urls) throws IOException {
        PqHttpClient client = PqHttpClient.create();
        for (String url : urls) {
            System.out.println(text(client, url));
        }
    }

    public static String text(SdkHttpClient client, String url) throws IOException {
        SdkHttpRequest request = SdkHttpRequest.builder()
                .method(SdkHttpMethod.GET)
                .uri(URI.create(url))
                .build();
        try (InputStream body = client.prepareRequest(
                        HttpExecuteRequest.builder().request(request).build())
                .call()
                .responseBody()
                .orElseThrow()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
