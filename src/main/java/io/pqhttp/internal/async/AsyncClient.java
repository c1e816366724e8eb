package io.pqhttp.internal.async;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.client.Client;
import io.pqhttp.internal.exchange.RequestHead;
import io.pqhttp.internal.exchange.Watchdog;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.loop.Timer;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.Traffic;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.settings.Timeouts;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;

/** Starts async exchanges. Safe for any thread. */
public final class AsyncClient implements SdkAsyncHttpClient {
    private final Client client;
    private final Timeouts timeouts;
    private final UnreadResponses unread = new UnreadResponses();
    private volatile boolean closed;

    public AsyncClient(Settings settings) {
        timeouts = settings.timeouts();
        client = new Client(settings);
    }

    @Override
    public CompletableFuture<@Nullable Void> execute(AsyncExecuteRequest request) {
        AsyncExchange exchange;
        CompletableFuture<@Nullable Void> future;
        try {
            exchange = new AsyncExchange(request, new RequestHead(request.request()), unread);
            future = exchange.watchedFuture();
        } catch (Throwable e) {
            future = new CompletableFuture<>();
            AsyncExchange.reportFailure(request.responseHandler(), future, e);
            return future;
        }
        client.submit(exchange);
        return future;
    }

    public CompletableFuture<@Nullable Void> warmUp(URI endpoint, int connections) {
        return client.warmUp(Origin.of(endpoint), connections);
    }

    @Override
    public String clientName() {
        return Traffic.OUR_CLIENT;
    }

    @Override
    public void close() {
        closed = true;
        for (AsyncExchange exchange : unread.timers.keySet()) {
            exchange.cancel(Failures.clientClosed());
        }
        client.close();
    }

    /** Fails such an exchange when the client closes, or if nothing subscribes within the read timeout. */
    private final class UnreadResponses implements AsyncExchange.Unread {
        private final Map<AsyncExchange, Timer> timers = new ConcurrentHashMap<>();

        @Override
        public void add(AsyncExchange exchange) {
            try {
                EventLoop loop = client.nextLoop();
                Timer timer = loop.newTimer(() -> failIfUnsubscribed(exchange));
                timers.put(exchange, timer);
                if (closed) {
                    throw Failures.clientClosed();
                }
                if (!exchange.hasSubscriber()) {
                    timer.fireBy(Clock.after(loop.now(), timeouts.read()));
                }
            } catch (IOException e) {
                exchange.cancel(e);
            }
        }

        private void failIfUnsubscribed(AsyncExchange exchange) {
            try {
                if (!exchange.hasSubscriber()) {
                    exchange.cancel(Watchdog.unsubscribed(exchange.head().origin(), timeouts));
                }
            } catch (OutOfMemoryError e) {
                exchange.cancel(e);
            }
        }

        @Override
        public void remove(AsyncExchange exchange) {
            Timer timer = timers.remove(exchange);
            if (timer != null) {
                timer.cancel();
            }
        }
    }
}
