package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.net.AddressRace;
import io.pqhttp.internal.net.Addresses;
import io.pqhttp.internal.net.Step;
import java.io.IOException;
import java.net.InetAddress;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** From a host name to a connection with one of its addresses: the lookup, and then the race. */
final class Dial<A extends Step> implements Step {
    private final String host;
    private final String description;
    private final Addresses addresses;
    private final AddressRace.Dialer<A> dialer;
    private final CompletableFuture<InetAddress[]> lookup;
    private final long lookupTimeout;
    private final long lookupDeadline;
    private @Nullable AddressRace<A> race;

    /** {@code description} names the peer in the message of a failure. */
    Dial(Opening opening, String host, String description, Addresses addresses, AddressRace.Dialer<A> dialer) {
        this.host = host;
        this.description = description;
        this.addresses = addresses;
        this.dialer = dialer;
        lookup = opening.signalOn(addresses.resolve(host));
        lookupTimeout = opening.settings.limits().acquisitionTimeout();
        lookupDeadline = Clock.after(opening.loop().now(), lookupTimeout);
    }

    @Override
    public boolean advance(long now) throws IOException {
        if (race == null && lookup.isDone()) {
            race = new AddressRace<>(description, addresses, addresses.order(answer(), now), dialer);
        }
        if (race == null && now >= lookupDeadline) {
            String reason = "the lookup took more than " + Clock.describe(lookupTimeout);
            throw unknownHost(
                    host + ": " + reason + " (connectionAcquisitionTimeout)", new SocketTimeoutException(reason));
        }
        return race != null && race.advance(now);
    }

    private InetAddress[] answer() throws IOException {
        try {
            return lookup.join();
        } catch (CompletionException e) {
            // The answer is shared, and each request adds to the exception that it gets.
            Throwable cause = Failures.causeOf(e);
            throw unknownHost(cause instanceof UnknownHostException ? cause.getMessage() : host + ": " + cause, cause);
        }
    }

    private static IOException unknownHost(@Nullable String message, Throwable cause) {
        return (IOException) new UnknownHostException(message).initCause(cause);
    }

    /** Once the lookup is over. */
    AddressRace<A> race() {
        return Objects.requireNonNull(race);
    }

    @Override
    public long deadline() {
        return race == null ? lookupDeadline : race.deadline();
    }

    @Override
    public void abandon() {
        if (race != null) {
            race.abandon();
        }
    }
}
