package io.pqhttp.internal.net;

import io.pqhttp.internal.base.Clock;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Connects to one of a host's addresses, for TCP, QUIC or SSH. While one address is slow to answer the next is tried
 * beside it, and the first to connect wins (RFC 8305). Those that fail or lose are tried last next time.
 *
 * @param <A> an attempt on one address. It throws, with a short reason, when it fails or its time is up.
 */
public final class AddressRace<A extends Step> implements Step {
    /** How long an address is tried alone. */
    public static final long HEAD_START = 250 * Clock.MILLISECOND;

    private static final int MAX_ATTEMPTS = 16;

    /** Makes the attempts. */
    public interface Dialer<A> {
        /** If it throws, it holds nothing. */
        A dial(InetAddress address, long now) throws IOException;

        /** Which address of a family to try first. The rest follow in the resolver's order. */
        default InetAddress choose(List<InetAddress> addresses) {
            return addresses.get(0);
        }
    }

    /** An attempt that is under way, or has won. */
    public record Attempt<A>(InetAddress address, A step) {}

    private final String target;
    private final Addresses addresses;
    private final List<InetAddress> untried;
    private final Dialer<A> dialer;
    private final List<Attempt<A>> running = new ArrayList<>(2);
    private final List<String> failures = new ArrayList<>();
    private final Set<Class<?>> familiesTried = new HashSet<>(4);
    private int attempts;
    private long nextStart;

    /** {@code target} is for the message of a failure. {@code ordered} comes from {@link Addresses#order}. */
    public AddressRace(String target, Addresses addresses, List<InetAddress> ordered, Dialer<A> dialer) {
        this.target = target;
        this.addresses = addresses;
        this.dialer = dialer;
        untried = new ArrayList<>(ordered);
    }

    /** @throws ConnectException when every address has failed. Its cause is the last one's failure. */
    @Override
    public boolean advance(long now) throws ConnectException {
        while (!advanceRunning(now)) {
            if (!hasNext() || now < nextStart) {
                return false;
            }
            start(takeNext(now), now);
        }
        return true;
    }

    private boolean hasNext() {
        return !untried.isEmpty() && attempts < MAX_ATTEMPTS;
    }

    private InetAddress takeNext(long now) {
        InetAddress first = untried.get(0);
        InetAddress chosen =
                familiesTried.add(first.getClass()) ? dialer.choose(addresses.leadingGroup(untried, now)) : first;
        untried.remove(chosen);
        if (!chosen.equals(first) && untried.size() > 1 && untried.get(1).getClass() != first.getClass()) {
            // It is the other family's turn.
            Collections.swap(untried, 0, 1);
        }
        attempts++;
        return chosen;
    }

    private void start(InetAddress address, long now) throws ConnectException {
        A step = null;
        try {
            step = dialer.dial(address, now);
            running.add(new Attempt<>(address, step));
            step = null;
            nextStart = now + HEAD_START;
        } catch (IOException e) {
            onFailure(address, e, now);
        } finally {
            if (step != null) {
                step.abandon();
            }
        }
    }

    private boolean advanceRunning(long now) throws ConnectException {
        for (int i = 0; i < running.size(); i++) {
            Attempt<A> attempt = running.get(i);
            try {
                if (attempt.step().advance(now)) {
                    keepOnly(i, now);
                    return true;
                }
            } catch (IOException e) {
                attempt.step().abandon();
                running.remove(i--);
                onFailure(attempt.address(), e, now);
            }
        }
        return false;
    }

    private void keepOnly(int winner, long now) {
        while (running.size() > winner + 1) {
            running.remove(winner + 1).step().abandon();
        }
        while (running.size() > 1) {
            Attempt<A> slower = running.remove(0);
            slower.step().abandon();
            addresses.markFailed(slower.address(), now);
        }
        addresses.markConnected(winner().address(), now);
    }

    private void onFailure(InetAddress address, IOException cause, long now) throws ConnectException {
        failures.add(address.getHostAddress() + ": " + cause.getMessage());
        addresses.markFailed(address, now);
        nextStart = now;
        if (running.isEmpty() && !hasNext()) {
            throw (ConnectException)
                    new ConnectException("Could not connect to " + target + ": " + failures()).initCause(cause);
        }
    }

    /** Each address that has failed, with its reason. */
    public String failures() {
        return String.join("; ", failures);
    }

    /** Once {@link #advance} has returned true. {@link #abandon} would still close it. */
    public Attempt<A> winner() {
        return running.get(0);
    }

    @Override
    public long deadline() {
        long deadline = hasNext() ? nextStart : Clock.NEVER;
        for (Attempt<A> attempt : running) {
            deadline = Math.min(deadline, attempt.step().deadline());
        }
        return deadline;
    }

    @Override
    public void abandon() {
        while (!running.isEmpty()) {
            running.get(0).step().abandon();
            running.remove(0);
        }
    }
}
