package io.pqhttp.internal;

import io.pqhttp.internal.config.Settings;
import io.pqhttp.internal.connect.TcpConnector;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.Origin;
import io.pqhttp.internal.loop.Threads;
import io.pqhttp.internal.loop.Timer;
import io.pqhttp.internal.pool.Pool;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What the sync and the async client share: threads, a connector and a pool. Safe for any thread. */
public final class Client {
    private final Settings settings;
    private final Threads threads;
    private final TcpConnector connector;
    private final Pool pool;

    public Client(Settings settings) {
        this.settings = settings;
        threads = new Threads(settings.loops());
        connector = new TcpConnector(settings, threads);
        pool = new Pool(settings.limits(), connector, threads);
    }

    /** Whatever goes wrong is the exchange's outcome. */
    public void submit(Exchange exchange) {
        try {
            settings.tls().postQuantum().checkScheme(exchange.head().origin());
            pool.submit(exchange);
        } catch (IOException e) {
            exchange.metrics().pool(settings.limits().maxConcurrency(), 0, 0, 0);
            exchange.fail(e);
        }
    }

    public CompletableFuture<@Nullable Void> warmUp(URI endpoint, int connections) {
        int most = settings.limits().maxConcurrency();
        if (connections < 1 || connections > most) {
            throw new IllegalArgumentException(
                    "connections must be from 1 to maxConcurrency, " + most + ", not " + connections);
        }
        Origin origin = Origin.of(endpoint);
        try {
            settings.tls().postQuantum().checkScheme(origin);
            return pool.warmUp(origin, connections);
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    public Timer newTimer(Runnable task) throws IOException {
        return threads.nextLoop().newTimer(task);
    }

    public void close() {
        pool.close();
        threads.close();
        connector.close();
    }
}
