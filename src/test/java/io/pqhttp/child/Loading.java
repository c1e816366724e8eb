package io.pqhttp.child;

import io.pqhttp.Http3Mode;
import io.pqhttp.KeyExchange;
import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import io.pqhttp.PqRuntime;
import io.pqhttp.TlsCipherPreference;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;

/** Ways of loading the library. The first argument names one, and the second is a server's URL. */
public final class Loading {
    private Loading() {}

    public static void main(String[] arguments) throws Exception {
        Loading.class.getDeclaredMethod(arguments[0], String.class).invoke(null, arguments[1]);
    }

    static void callAndHalt(String url) throws IOException {
        PqRuntime.kemCodePaths();
        System.out.println(Get.text(PqHttpClient.create(), url));
        Runtime.getRuntime().halt(0);
    }

    static void buildTwice(String unused) {
        for (int i = 0; i < 2; i++) {
            try {
                PqAsyncHttpClient.create().close();
            } catch (IllegalStateException e) {
                System.out.println(e.getMessage());
            }
        }
        System.out.println("supported: " + TlsCipherPreference.TLS_CIPHER_PQ_DEFAULT.isSupported());
    }

    static void showWhereFrom(String url) throws IOException {
        System.out.println(Get.text(PqHttpClient.create(), url));
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("/pqhttp-") && line.contains(".so"))
                .map(line -> line.substring(line.indexOf('/')))
                .distinct()
                .forEach(System.out::println);
    }

    /** Loads this class path twice more, as a servlet container would, and then lets go of it. */
    static void inTwoLoaders(String url) throws Exception {
        List<WeakReference<ClassLoader>> loaders = callInTwoLoaders(url);
        for (int i = 0; i < 100 && loaders.stream().anyMatch(loader -> loader.get() != null); i++) {
            System.gc();
            Thread.sleep(20);
        }
        System.out.println("left: "
                + loaders.stream().filter(loader -> loader.get() != null).count());
        System.out.println(Get.text(PqHttpClient.create(), url));
    }

    private static List<WeakReference<ClassLoader>> callInTwoLoaders(String url) throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(":")) {
            path.add(Path.of(entry).toUri().toURL());
        }
        CyclicBarrier bothOpen = new CyclicBarrier(2);
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        List<FutureTask<Object>> calls = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            ClassLoader loader = new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
            Method tenant =
                    loader.loadClass(Loading.class.getName()).getMethod("asTenant", String.class, CyclicBarrier.class);
            calls.add(new FutureTask<>(() -> tenant.invoke(null, url, bothOpen)));
            Thread thread = new Thread(calls.get(i));
            thread.setContextClassLoader(loader);
            thread.start();
            loaders.add(new WeakReference<>(loader));
        }
        for (FutureTask<Object> call : calls) {
            System.out.println(call.get());
        }
        return loaders;
    }

    public static String asTenant(String url, CyclicBarrier bothOpen) throws Exception {
        AtomicBoolean ownLoader = new AtomicBoolean();
        try (PqHttpClient client = PqHttpClient.builder()
                .connectionListener(info ->
                        ownLoader.set(Thread.currentThread().getContextClassLoader() == Loading.class.getClassLoader()))
                .build()) {
            bothOpen.await();
            return Get.text(client, url) + ", own loader in callbacks: " + ownLoader;
        }
    }

    /** Prints what each builder's setting leads to. */
    static void tryOptionalEngines(String url) {
        Map<String, UnaryOperator<PqAsyncHttpClient.Builder>> settings = new TreeMap<>(Map.of(
                "default", b -> b,
                "http3", b -> b.http3(Http3Mode.REQUIRED),
                "legacy", b -> b.keyExchange(KeyExchange.LEGACY_X25519)));
        System.out.println(PqRuntime.platform());
        settings.forEach((name, setting) -> {
            PqAsyncHttpClient.Builder builder = PqAsyncHttpClient.builder()
                    .connectionTimeout(Duration.ofMinutes(1))
                    .tlsNegotiationTimeout(Duration.ofMinutes(1))
                    .connectionListener(info -> System.out.println(name + ": " + info.keyExchange()));
            try (PqAsyncHttpClient client = setting.apply(builder).build()) {
                client.warmUp(URI.create(url), 1).join();
            } catch (IllegalStateException e) {
                System.out.println(name + ": " + e.getMessage());
            }
        });
    }
}
