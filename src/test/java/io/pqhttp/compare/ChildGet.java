package io.pqhttp.compare;

import io.pqhttp.support.Body;
import io.pqhttp.support.Calls;
import io.pqhttp.support.TestClient;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.Executors;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/**
 * One GET, for scenarios that need their own environment or system properties. The arguments are a client and a URL.
 */
final class ChildGet {
    static final String MARK = "outcome: ";
    static final String BUILD_FAILS = "build() fails";

    private ChildGet() {}

    public static void main(String[] arguments) {
        System.out.println(MARK + get(Client.valueOf(arguments[0]), URI.create(arguments[1])));
        Runtime.getRuntime().halt(0);
    }

    private static String get(Client client, URI uri) {
        String onFailure = BUILD_FAILS;
        try {
            SdkAutoCloseable built = client.settings().build(Trial.PATIENCE);
            onFailure = Trial.FAILS;
            SdkHttpRequest request = TestClient.request(SdkHttpMethod.GET, uri).build();
            return Calls.start(built, request, Body.of(""), Executors.newCachedThreadPool())
                    .text();
        } catch (IOException | RuntimeException e) {
            System.out.println(e);
            return onFailure;
        }
    }
}
