package io.pqhttp.child;

import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import io.pqhttp.PqRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import software.amazon.awssdk.http.Protocol;

/** One program that requires post-quantum, and says what it ran on. */
public final class OnEngine {
    private OnEngine() {}

    public static void main(String[] arguments) throws IOException {
        try (PqHttpClient client = PqHttpClient.builder()
                .requirePostQuantum(true)
                .tlsNegotiationTimeout(Duration.ofMinutes(1))
                .connectionListener(info -> System.out.println(info.keyExchange()))
                .build()) {
            System.out.println(Get.text(client, arguments[0]) + " on " + PqRuntime.engine());
            System.out.println("native code: "
                    + Files.readString(Path.of("/proc/self/maps")).contains("jni.Native.so"));
            PqAsyncHttpClient.builder().protocol(Protocol.HTTP2).build().close();
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }
}
