package io.pqhttp.internal.async;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.client.Client;
import io.pqhttp.internal.exchange.ExchangeMetrics;
import io.pqhttp.internal.exchange.RequestHead;
import io.pqhttp.internal.exchange.Watchdog;
import io.pqhttp.internal.loop.Timer;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.settings.Settings;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;

/** Starts async exchanges, and answers for those whose response has come whole but has not been taken. Any thread. */
public final class AsyncClient implements SdkAsyncHttpClient {
    private final Client client;
    private final Settings settings;
    private final Undelivered undelivered = new Undelivered();
    private volatile boolean closed;

    public AsyncClient(Settings settings) {
        this.settings = settings;
        client = new Client(settings);
    }

    @Override
    public CompletableFuture<@Nullable Void> execute(AsyncExecuteRequest request) {
        AsyncExchange exchange;
        try {
            exchange = new AsyncExchange(request, new RequestHead(request.request()), undelivered);
        } catch (RuntimeException e) {
            CompletableFuture<@Nullable Void> failed = new CompletableFuture<>();
            AsyncExchange.reportFailure(request.responseHandler(), failed, e);
            return failed;
        }
        CompletableFuture<@Nullable Void> future = exchange.watchedFuture();
        client.submit(exchange);
        return future;
    }

    public CompletableFuture<@Nullable Void> warmUp(URI endpoint, int connections) {
        return client.warmUp(Origin.of(endpoint), connections);
    }

    @Override
    public String clientName() {
        return ExchangeMetrics.CLIENT_NAME;
    }

    @Override
    public void close() {
        closed = true;
        for (AsyncExchange exchange : undelivered.timers.keySet()) {
            exchange.cancel(Failures.clientClosed());
        }
        client.close();
    }

    private final class Undelivered implements AsyncExchange.Keeper {
        private final Map<AsyncExchange, Timer> timers = new ConcurrentHashMap<>();

        @Override
        public void keep(AsyncExchange exchange) {
            try {
                Timer timer = client.newTimer(() -> {
                    if (!exchange.hasSubscriber()) {
                        exchange.cancel(Watchdog.unsubscribed(exchange.head().origin(), settings.timeouts()));
                    }
                });
                timers.put(exchange, timer);
                if (closed) {
                    throw Failures.clientClosed();
                }
                if (!exchange.hasSubscriber()) {
                    timer.fireBy(Clock.after(Clock.SYSTEM.now(), settings.timeouts().read()));
                }
            } catch (IOException e) {
                exchange.cancel(e);
            }
        }

        @Override
        public void drop(AsyncExchange exchange) {
            Timer timer = timers.remove(exchange);
            if (timer != null) {
                timer.cancel();
            }
        }
    }
}
