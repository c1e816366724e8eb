package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.loop.Actor;
import io.pqhttp.internal.net.Addresses;
import io.pqhttp.internal.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Iterator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** One opening's wait for a host's addresses. It belongs to that opening's owner. */
final class Lookup {
    private final String host;
    private final Addresses addresses;
    private final CompletableFuture<InetAddress[]> answer;
    private final long timeout;
    private final long deadline;

    Lookup(Actor opening, String host, Settings settings, Addresses addresses) {
        this.host = host;
        this.addresses = addresses;
        answer = opening.signalOn(addresses.resolve(host));
        timeout = settings.limits().acquisitionTimeout();
        deadline = Clock.after(Clock.SYSTEM.now(), timeout);
    }

    long deadline() {
        return deadline;
    }

    /** The addresses in the order to try them, or null while there is no answer. */
    @Nullable
    Iterator<InetAddress> poll(long now) throws IOException {
        if (!answer.isDone()) {
            if (now >= deadline) {
                throw new UnknownHostException(host + ": the lookup took more than " + Clock.describe(timeout)
                        + " (connectionAcquisitionTimeout)");
            }
            return null;
        }
        try {
            return addresses.order(answer.join(), now).iterator();
        } catch (CompletionException e) {
            // The answer is shared, and each request adds to the exception that it gets.
            Throwable cause = e.getCause() == null ? e : e.getCause();
            String reason = cause instanceof UnknownHostException ? cause.getMessage() : host + ": " + cause;
            throw (IOException) new UnknownHostException(reason).initCause(cause);
        }
    }
}
