package io.pqhttp.child;

import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import java.io.IOException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;

/** Gets a URL through the Apache client and then through ours, each with the environment's proxy. */
public final class ProxyVariables {
    private ProxyVariables() {}

    public static void main(String[] arguments) throws IOException {
        PqAsyncHttpClient.create().close();
        try (SdkHttpClient apache = Apache5HttpClient.create();
                SdkHttpClient ours = PqHttpClient.create()) {
            System.out.println("Apache: " + Get.text(apache, arguments[0]));
            System.out.println("ours: " + Get.text(ours, arguments[0]));
        }
    }
}
