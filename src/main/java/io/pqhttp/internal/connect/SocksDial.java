package io.pqhttp.internal.connect;

import io.pqhttp.internal.net.AddressRace.Attempt;
import io.pqhttp.internal.net.Socks;
import io.pqhttp.internal.net.Step;
import io.pqhttp.internal.origin.Origin;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * From a host name to a connection with it through SOCKS, as a {@link java.net.Socket} makes one. The first server that
 * can be reached is asked for each of the host's addresses in turn, or for its name if the JVM cannot look that up.
 */
final class SocksDial implements Step {
    private enum State {
        LOOKUP,
        DIAL,
        /** The selector is being told of a server that could not be reached. */
        REPORT,
        TUNNEL,
        DONE
    }

    private final Opening opening;
    private final Socks socks;
    private final Origin peer;
    private final Lookup lookup;
    private final Queue<InetSocketAddress> servers;
    private final Queue<InetSocketAddress> targets = new ArrayDeque<>();
    private final List<String> failures = new ArrayList<>();
    private State state = State.LOOKUP;
    private Step step;
    private @Nullable Dial<TcpAttempt> dial;
    private @Nullable IOException unreachable;

    SocksDial(Opening opening, Socks socks, Origin peer) {
        this.opening = opening;
        this.socks = socks;
        this.peer = peer;
        servers = new ArrayDeque<>(socks.servers());
        lookup = new Lookup(opening, peer.host(), opening.factory.tcpAddresses);
        step = lookup;
    }

    @Override
    public boolean advance(long now) throws IOException {
        while (state != State.DONE) {
            try {
                if (!step.advance(now)) {
                    return false;
                }
                afterStep(now);
            } catch (IOException e) {
                onFailure(e, now);
            }
        }
        return true;
    }

    private void afterStep(long now) throws IOException {
        switch (state) {
            case LOOKUP -> {
                findTargets(now);
                dialServer();
            }
            case DIAL -> {
                Attempt<TcpAttempt> made = Objects.requireNonNull(dial).race().winner();
                SocksTunnel tunnel = new SocksTunnel(
                        opening, made.step().link, servers.element(), made.address(), targets.element());
                step = tunnel;
                state = State.TUNNEL;
                tunnel.start();
            }
            case REPORT -> {
                ((Wait) step).warnOfFailures();
                if (!servers.isEmpty()) {
                    dialServer();
                } else if (socks.thenDirect()) {
                    state = State.DONE;
                } else {
                    throw Objects.requireNonNull(unreachable);
                }
            }
            default -> state = State.DONE;
        }
    }

    /** What the user's own resolver refuses stays refused. */
    private void findTargets(long now) throws UnknownHostException {
        try {
            lookup.addresses(now).forEach(address -> targets.add(new InetSocketAddress(address, peer.port())));
        } catch (UnknownHostException e) {
            if (opening.settings.resolver() != null) {
                throw e;
            }
            targets.add(InetSocketAddress.createUnresolved(peer.host(), peer.port()));
        }
    }

    private void dialServer() {
        InetSocketAddress server = servers.element();
        dial = new Dial<>(
                opening,
                server.getHostString(),
                "the SOCKS proxy " + Socks.describe(server),
                opening.factory.socksAddresses,
                (address, now) -> new TcpAttempt(opening, address, server.getPort(), now));
        step = dial;
        state = State.DIAL;
    }

    private void onFailure(IOException cause, long now) throws IOException {
        abandon();
        dial = null;
        switch (state) {
            case DIAL -> reportServer(servers.remove(), cause);
            case TUNNEL -> tryNextTarget(cause, now);
            default -> throw cause;
        }
    }

    private void reportServer(InetSocketAddress server, IOException cause) {
        unreachable = cause instanceof UnknownHostException
                ? (IOException) new UnknownHostException("The SOCKS proxy " + cause.getMessage()).initCause(cause)
                : cause;
        step = Wait.beforeConnecting(opening, opening.factory.workers.submit(Socks.SELECTOR, peer, () -> {
            socks.connectFailed(server, cause);
            return null;
        }));
        state = State.REPORT;
    }

    private void tryNextTarget(IOException cause, long now) throws ConnectException {
        InetSocketAddress target = targets.remove();
        boolean aboutTarget = cause instanceof ConnectException;
        if (aboutTarget && !target.isUnresolved()) {
            opening.factory.tcpAddresses.markFailed(target.getAddress(), now);
            failures.add(target.getAddress().getHostAddress() + ": " + cause.getMessage());
        } else {
            failures.add(String.valueOf(cause.getMessage()));
        }
        if (!aboutTarget || targets.isEmpty()) {
            throw (ConnectException) new ConnectException("The SOCKS proxy " + Socks.describe(servers.element())
                            + " gave no connection to " + peer.hostAndPort() + ": " + String.join("; ", failures))
                    .initCause(cause);
        }
        dialServer();
    }

    /**
     * Once it is over: the connection, with the peer's address if that is known and otherwise the server's. Null if no
     * server could be reached, and the selector allows a direct connection.
     */
    @Nullable
    Attempt<TcpAttempt> winner() {
        if (dial == null) {
            return null;
        }
        Attempt<TcpAttempt> made = dial.race().winner();
        InetAddress address = targets.element().getAddress();
        return address == null ? made : new Attempt<>(address, made.step());
    }

    @Override
    public long deadline() {
        return step.deadline();
    }

    @Override
    public void abandon() {
        step.abandon();
        if (dial != null) {
            dial.abandon();
        }
    }
}
