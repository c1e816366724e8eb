package io.pqhttp.child;

import io.pqhttp.PqHttpClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Gets a URL before and after crt-native/test/clock_step.c sets the wall clock back. */
public final class ClockStep {
    private ClockStep() {}

    public static void main(String[] arguments) throws IOException {
        try (PqHttpClient client = PqHttpClient.create()) {
            long before = System.currentTimeMillis();
            System.out.println(Get.text(client, arguments[0]));
            Files.createFile(Path.of(System.getenv("CLOCK_STEP_FILE")));
            System.out.println("the clock went back: " + (System.currentTimeMillis() < before));
            System.out.println(Get.text(client, arguments[0]));
            System.out.println(Get.text(client, arguments[0]));
        }
    }
}
