package io.pqhttp.child;

import io.netty.util.concurrent.FastThreadLocalThread;
import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.Audit;
import io.pqhttp.internal.policy.Outcome;
import io.pqhttp.internal.policy.Traffic;
import io.pqhttp.support.Sdk;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.services.kms.KmsAsyncClient;

/**
 * Takes a bundle, and a post-quantum, a classical and a plain URL. It calls them on one loop while the inventory hangs.
 */
public final class StuckInventory {
    private StuckInventory() {}

    public static void main(String[] arguments) throws Exception {
        URI old = URI.create(arguments[2]);
        PqAsyncHttpClient http = (PqAsyncHttpClient) PqAsyncHttpClient.builder()
                .trustedCertificates(Path.of(arguments[0]))
                .tlsNegotiationTimeout(Duration.ofSeconds(60))
                .numEventLoopThreads(1)
                .build();
        KmsAsyncClient modern = client(http, URI.create(arguments[1]));
        KmsAsyncClient classical = client(http, old);
        modern.listKeys().join();
        http.warmUp(old, 1).join();

        CompletableFuture<?> held = classical.listKeys();
        modern.listKeys().join();
        System.out.println("the post-quantum call overtook: " + !held.isDone());

        Traffic other = Traffic.ofOtherClient(Origin.of(old), "Netty", Outcome.NOT_COVERED);
        Runnable onLoop = () -> {
            Audit.countBeforeSending(other);
            System.out.println("another client's loop went on: " + (Audit.holdUntilOnFile(other) != null));
        };
        Thread loop = new FastThreadLocalThread(onLoop);
        loop.start();
        loop.join();

        held.join();
        System.out.println("the classical call was answered");

        URI plain = URI.create(arguments[3]);
        http.warmUp(plain, 1).join();
        CompletableFuture<?> cut = client(http, plain).listKeys();
        http.close();
        System.out.println("a held call ended with its client: "
                + cut.handle((reply, failure) -> failure != null).join());
        Runtime.getRuntime().halt(0);
    }

    private static KmsAsyncClient client(PqAsyncHttpClient http, URI uri) {
        return Sdk.local(KmsAsyncClient.builder(), uri).httpClient(http).build();
    }
}
