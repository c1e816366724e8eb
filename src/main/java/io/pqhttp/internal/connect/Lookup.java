package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.net.Addresses;
import io.pqhttp.internal.net.Step;
import java.net.InetAddress;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Waits for a host's addresses. Connections share a lookup, and the first whose time is over ends it for all of them,
 * so that the next one asks afresh.
 */
final class Lookup implements Step {
    private final String host;
    private final Addresses addresses;
    private final CompletableFuture<InetAddress[]> answer;
    private final long timeout;
    private final long deadline;

    Lookup(Opening opening, String host, Addresses addresses) {
        this.host = host;
        this.addresses = addresses;
        answer = opening.signalOn(addresses.resolve(host));
        timeout = opening.settings.limits().acquisitionTimeout();
        deadline = Clock.after(opening.loop().now(), timeout);
    }

    @Override
    public boolean advance(long now) {
        if (now >= deadline) {
            abandon();
        }
        return answer.isDone();
    }

    /** Once it is over: the addresses, in the order to try them. */
    List<InetAddress> addresses(long now) throws UnknownHostException {
        try {
            return addresses.order(answer.join(), now);
        } catch (CancellationException e) {
            String reason = "the lookup took more than " + Clock.describe(timeout);
            throw unknownHost(
                    host + ": " + reason + " (connectionAcquisitionTimeout)", new SocketTimeoutException(reason));
        } catch (CompletionException e) {
            // The answer is shared, and each request adds to the exception that it gets.
            Throwable cause = Failures.causeOf(e);
            throw unknownHost(cause instanceof UnknownHostException ? cause.getMessage() : host + ": " + cause, cause);
        }
    }

    private static UnknownHostException unknownHost(@Nullable String message, Throwable cause) {
        return (UnknownHostException) new UnknownHostException(message).initCause(cause);
    }

    @Override
    public long deadline() {
        return deadline;
    }

    @Override
    public void abandon() {
        answer.cancel(false);
    }
}
