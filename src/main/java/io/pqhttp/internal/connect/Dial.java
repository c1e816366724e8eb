package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.jni.NativeChannel;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.net.Addresses;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.net.Step;
import io.pqhttp.internal.settings.Settings;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * From a host name to a TCP connection. An address that is slow gets company, and the first to connect wins (RFC 8305).
 */
final class Dial implements Step {
    static final long HEAD_START = 250 * Clock.MILLISECOND;

    private record Attempt(InetAddress address, NativeChannel channel, long deadline) {}

    private final Opening opening;
    private final Origin target;
    private final String description;
    private final Settings settings;
    private final Addresses addresses;
    private final Lookup lookup;
    private final List<Attempt> attempts = new ArrayList<>(2);
    private final List<String> failures = new ArrayList<>();
    private @Nullable Iterator<InetAddress> untried;
    private long nextStart;

    Dial(Opening opening, Origin target, String description, Settings settings, Addresses addresses) {
        this.opening = opening;
        this.target = target;
        this.description = description;
        this.settings = settings;
        this.addresses = addresses;
        lookup = new Lookup(opening, target.host(), settings, addresses);
    }

    @Override
    public boolean advance(long now) throws IOException {
        untried = untried != null ? untried : lookup.poll(now);
        if (untried == null) {
            return false;
        }
        while (!finishOne(now)) {
            if (!untried.hasNext() && attempts.isEmpty()) {
                throw new ConnectException("Could not connect to " + description + ": " + String.join("; ", failures));
            }
            if (!untried.hasNext() || (!attempts.isEmpty() && now < nextStart)) {
                return false;
            }
            start(untried.next(), now);
        }
        return true;
    }

    private void start(InetAddress address, long now) {
        NativeChannel channel = null;
        try {
            channel = new NativeChannel(
                    address,
                    target.port(),
                    settings.localAddress(),
                    settings.socketOptions().tcp());
            opening.watch(channel);
            attempts.add(new Attempt(
                    address, channel, Clock.after(now, settings.timeouts().connect())));
            nextStart = now + HEAD_START;
        } catch (NativeException e) {
            if (channel != null) {
                opening.discard(channel);
            }
            note(address, e.getMessage(), now);
        }
    }

    private boolean finishOne(long now) {
        for (int i = 0; i < attempts.size(); i++) {
            Attempt attempt = attempts.get(i);
            String failure = now >= attempt.deadline()
                    ? "no answer within " + Clock.describe(settings.timeouts().connect()) + " (connectionTimeout)"
                    : null;
            try {
                if (attempt.channel().finishConnect()) {
                    win(i, now);
                    return true;
                }
            } catch (NativeException e) {
                failure = e.getMessage();
            }
            if (failure != null) {
                opening.discard(attempts.remove(i--).channel());
                note(attempt.address(), failure, now);
            }
        }
        return false;
    }

    private void win(int index, long now) {
        for (Attempt slower : attempts.subList(0, index)) {
            addresses.markFailed(slower.address(), now);
        }
        Attempt winner = attempts.remove(index);
        abandon();
        opening.connected(winner.channel(), winner.address());
    }

    private void note(InetAddress address, @Nullable String failure, long now) {
        failures.add(address.getHostAddress() + ": " + failure);
        addresses.markFailed(address, now);
        nextStart = now;
    }

    @Override
    public long deadline() {
        if (untried == null) {
            return lookup.deadline();
        }
        return Math.min(
                untried.hasNext() ? nextStart : Clock.NEVER, attempts.get(0).deadline());
    }

    @Override
    public void abandon() {
        for (Attempt attempt : attempts) {
            opening.discard(attempt.channel());
        }
        attempts.clear();
    }
}
