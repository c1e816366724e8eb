package io.pqhttp.child;

import io.pqhttp.KeyExchange;
import io.pqhttp.PqHttpClient;
import io.pqhttp.PqRuntime;
import io.pqhttp.support.Sdk;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;

/** What has to happen in a process of its own. The first argument names it, and the second is a server's URL. */
public final class Scenarios {
    private Scenarios() {}

    public static void main(String[] arguments) throws Exception {
        Scenarios.class.getDeclaredMethod(arguments[0], String.class).invoke(null, arguments[1]);
    }

    static void callFromAShutdownHook(String url) {
        PqHttpClient client = PqHttpClient.create();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                System.out.println("hook: " + Get.text(client, url));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }));
    }

    static void listLibraries(String url) throws IOException {
        Get.text(PqHttpClient.create(), url);
        System.out.println(
                "legacy mapped: " + Files.readString(Path.of("/proc/self/maps")).contains("pqhttp-legacy"));
    }

    /** The argument is a list of KEY_EXCHANGE=URL. Each is connected to twice. */
    static void shakeHands(String targets) throws IOException {
        System.out.println(PqRuntime.kemCodePaths());
        for (String target : targets.split(",")) {
            String[] parts = target.split("=");
            for (int i = 0; i < 2; i++) {
                try (PqHttpClient client = PqHttpClient.builder()
                        .keyExchange(KeyExchange.valueOf(parts[0]))
                        .tlsNegotiationTimeout(Duration.ofMinutes(1))
                        .build()) {
                    System.out.println(parts[0] + " " + Get.text(client, parts[1]));
                }
            }
        }
    }

    static void callKmsWithNoClientNamed(String url) {
        try (KmsClient sync = Sdk.local(KmsClient.builder(), URI.create(url)).build();
                KmsAsyncClient async =
                        Sdk.local(KmsAsyncClient.builder(), URI.create(url)).build()) {
            for (Supplier<?> call :
                    List.<Supplier<?>>of(sync::listKeys, () -> async.listKeys().join())) {
                try {
                    System.out.println(call.get());
                } catch (RuntimeException e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }

    static void runOutOfDescriptors(String url) throws IOException {
        PqHttpClient warm = PqHttpClient.create();
        PqHttpClient cold = PqHttpClient.create();
        Get.text(warm, url);
        List<InputStream> hoard = new ArrayList<>();
        try {
            while (true) {
                hoard.add(new FileInputStream("/dev/null"));
            }
        } catch (IOException exhausted) {
            for (PqHttpClient client : List.of(warm, cold)) {
                try {
                    Get.text(client, url);
                } catch (IOException e) {
                    System.out.println("failed: " + e.getMessage());
                }
            }
        }
        for (InputStream held : hoard) {
            held.close();
        }
        System.out.println("recovered: " + Get.text(warm, url) + Get.text(cold, url));
    }

    static void openFiveHundred(String url) throws IOException {
        for (KeyExchange keyExchange : List.of(KeyExchange.X25519, KeyExchange.LEGACY_X25519)) {
            PqHttpClient.builder()
                    .keyExchange(keyExchange)
                    .maxConcurrency(500)
                    .tlsNegotiationTimeout(Duration.ofMinutes(1))
                    .connectionTimeout(Duration.ofMinutes(1))
                    .build()
                    .warmUp(URI.create(url), 500);
            System.out.println(keyExchange + " open");
        }
    }

    /** Needs JDK 21 or later, and is meant for one carrier. The server answers only when all are waiting. */
    static void callFromVirtualThreads(String url) throws Exception {
        ExecutorService virtual = (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        PqHttpClient client = PqHttpClient.builder()
                .maxConcurrency(100)
                .connectionAcquisitionTimeout(Duration.ofMinutes(1))
                .build();
        int answered = 0;
        for (Future<String> call :
                virtual.invokeAll(Collections.<Callable<String>>nCopies(1000, () -> Get.text(client, url)))) {
            answered += call.get().equals("ok") ? 1 : 0;
        }
        System.out.println(answered + " answered");

        CompletableFuture<Thread> caller = new CompletableFuture<>();
        Future<String> alone = virtual.submit(() -> {
            caller.complete(Thread.currentThread());
            return Get.text(client, url);
        });
        while (caller.get().getState() != Thread.State.TIMED_WAITING) {
            Thread.sleep(1);
        }
        caller.get().interrupt();
        try {
            alone.get();
        } catch (ExecutionException e) {
            System.out.println(e.getCause());
        }
    }
}
