package io.pqhttp.internal.connect;

import io.pqhttp.TlsInfo;
import io.pqhttp.internal.engine.KeyLog;
import io.pqhttp.internal.engine.Poller;
import io.pqhttp.internal.engine.TlsContext;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.http1.Http1Connection;
import io.pqhttp.internal.http2.Http2Connection;
import io.pqhttp.internal.loop.Actor;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.loop.Workers.Task;
import io.pqhttp.internal.net.AddressRace;
import io.pqhttp.internal.net.Proxy;
import io.pqhttp.internal.net.Socks;
import io.pqhttp.internal.net.Step;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.KeyExchanges;
import io.pqhttp.internal.pool.Connection;
import io.pqhttp.internal.pool.PoolEntry;
import io.pqhttp.internal.settings.Http2Settings;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.transport.Link;
import io.pqhttp.internal.transport.Route;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProxySelector;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * A connection on its way to the pool. Over TCP it dials, through SOCKS if the JVM says so. It then speaks TLS to a
 * proxy, asks it for a tunnel and speaks TLS to the origin, each if it applies. Over QUIC one step does it all. Both
 * end at {@link Admission}.
 *
 * <p>It dials again, before any request byte, to go from QUIC to TCP or to change the offer, the client certificate or
 * the address. Its owner is its loop, or a worker during a legacy handshake, where one step can take a tenth of a
 * second.
 */
final class Opening extends Actor implements AddressRace.Dialer<TcpAttempt> {
    private enum State {
        /** The first state with reloadCertificates. */
        RELOAD,
        /** The JVM's ProxySelector is asked about SOCKS. */
        SELECT,
        NEW,
        /** Another connection is finding out whether the origin speaks the legacy offer. */
        AWAITING_TRIAL,
        QUIC,
        DIAL,
        SOCKS,
        PROXY_TLS,
        TUNNEL,
        TLS,
        READY,
        /** It is admitted, and waits for the listener and the key log. */
        ANNOUNCE,
        /** It has failed, and waits for the same. */
        ANNOUNCE_FAILURE,
        ENDED
    }

    final ConnectionFactory factory;
    final Settings settings;

    private final Origin origin;
    private final @Nullable Proxy proxy;
    private final PoolEntry entry;
    private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
    private volatile @Nullable Executor worker;
    private State state;
    private @Nullable Step step;
    private @Nullable CompletableFuture<?> legacyTrial;
    private TlsContext context;
    /** A server that names its issuers gets one more try with another client certificate. */
    private int identityChangesLeft = 1;

    private @Nullable Task<Socks> selection;
    private @Nullable Socks socks;
    private AddressRace.@Nullable Attempt<TcpAttempt> tcp;
    private @Nullable QuicHandshake quic;
    private @Nullable Route route;
    private @Nullable Throwable failure;
    private boolean hungUp;
    /** How many addresses the pool has had to choose among, at most. Zero if the connection is not spread. */
    private int choices;
    /** What went wrong at one address, when another has been given a try. */
    private @Nullable IOException firstFault;

    Opening(ConnectionFactory factory, Origin origin, @Nullable Proxy proxy, PoolEntry entry, EventLoop loop) {
        super(loop);
        this.factory = factory;
        this.origin = origin;
        this.proxy = proxy;
        this.entry = entry;
        settings = factory.settings;
        context = factory.preferred;
        state = settings.tls().reloadCertificates() ? State.RELOAD : State.SELECT;
    }

    void begin() {
        entry.attach(this);
        schedule();
    }

    boolean mayChangeIdentity() {
        return identityChangesLeft > 0;
    }

    EventLoop loop() {
        return loop;
    }

    @Override
    protected @Nullable Executor worker() {
        return worker;
    }

    @Override
    protected boolean step(int signals) throws IOException {
        hungUp |= (signals & Poller.HUNG_UP) != 0;
        if (tcp != null && state != State.ENDED) {
            tcp.step().link.onSignals(signals);
        }
        while (state != State.ENDED) {
            boolean slow = state == State.TLS && context.offer().legacy();
            if (slow != (worker != null)) {
                worker = slow ? factory.threads.computing() : null;
                schedule();
                return false;
            }
            if (!advance()) {
                break;
            }
        }
        return true;
    }

    /** Returns whether the state has changed. */
    private boolean advance() throws IOException {
        if (step == null || state == State.READY) {
            return leaveStateWithNoStep();
        }
        Step current = step;
        try {
            if (!current.advance(loop.now())) {
                timer.fireBy(current.deadline());
                return false;
            }
        } catch (IOException e) {
            boolean mismatch = e.getCause() instanceof TransportException cause
                    && cause.kind() == TransportException.Kind.MISMATCH;
            if ((state == State.TLS && mismatch && leaveLegacyOffer()) || leaveAddress(current, e)) {
                return true;
            }
            throw e;
        }
        afterStep(current);
        return true;
    }

    private boolean leaveStateWithNoStep() throws IOException {
        switch (state) {
            case READY -> admit();
            case RELOAD -> enter(State.RELOAD, new Reload(this));
            case SELECT -> selectSocks();
            default -> {
                if (state != State.NEW || !factory.triesQuic(origin, proxy, Objects.requireNonNull(socks))) {
                    return chooseOffer();
                }
                dialQuic();
            }
        }
        return true;
    }

    private void selectSocks() throws IOException {
        ProxySelector selector = ProxySelector.getDefault();
        if (Socks.mayBlock(selector)) {
            selection = factory.workers.submit(Socks.SELECTOR, peer(), () -> Socks.select(selector, peer()));
            enter(State.SELECT, Wait.beforeConnecting(this, selection));
        } else {
            socks = Socks.select(selector, peer());
            state = State.NEW;
        }
    }

    private void enter(State next, @Nullable Step work) {
        step = work;
        state = next;
    }

    private boolean chooseOffer() {
        TlsContext fallback = origin.secure() ? factory.fallback : null;
        if (fallback != null && state == State.NEW) {
            CompletableFuture<?> running = factory.legacyFallback.awaitOrTry(origin, ended, loop.now());
            legacyTrial = running == null ? null : signalOn(running);
            state = State.AWAITING_TRIAL;
        }
        if (legacyTrial != null && !legacyTrial.isDone()) {
            return false;
        }
        if (fallback != null && factory.legacyFallback.hasSwitched(origin, loop.now())) {
            context = fallback;
        }
        dialTcp();
        return true;
    }

    /** Returns false if there is no other offer to go to. */
    private boolean leaveLegacyOffer() {
        TlsContext fallback = factory.fallback;
        if (fallback == null || context == fallback) {
            return false;
        }
        context = fallback;
        dialTcp();
        return true;
    }

    /** One bad node among many must not fail a request, so its handshake is made once more, at another address. */
    private boolean leaveAddress(Step handshake, IOException fault) {
        InetAddress bad = handshake instanceof QuicHandshake overQuic ? overQuic.reached() : null;
        bad = state == State.TLS ? address() : bad;
        if (bad == null || choices < 2 || firstFault != null) {
            return false;
        }
        firstFault =
                new IOException(bad.getHostAddress() + " is passed over for a minute: " + fault.getMessage(), fault);
        handshake.abandon();
        (state == State.TLS ? factory.tcpAddresses : factory.quicAddresses).markFailed(bad, loop.now());
        dialAgain();
        return true;
    }

    /** Returns whether a finished handshake is dropped for another, which may be post-quantum where it was not. */
    private boolean leaveClassical(Step handshake, KeyShares.Hello hello, TlsInfo agreed) {
        if (factory.keyShares.mustRetry(origin, hello, agreed)) {
            handshake.abandon();
            dialAgain();
            return true;
        }
        return !agreed.postQuantum()
                && settings.tls().postQuantum().requires(origin)
                && leaveAddress(handshake, new SSLException(origin + " is not post-quantum there"));
    }

    private void dialAgain() {
        if (state == State.QUIC) {
            dialQuic();
        } else {
            dialTcp();
        }
    }

    private void dialQuic() {
        enter(State.QUIC, new QuicHandshake(this, origin, entry.waiting()));
    }

    private void dialTcp() {
        if (tcp != null) {
            tcp.step().link.close(true);
            tcp = null;
        }
        if (Objects.requireNonNull(socks).applies()) {
            enter(State.SOCKS, new SocksDial(this, socks, peer()));
        } else {
            dialDirectly();
        }
    }

    private void dialDirectly() {
        String description = proxy == null ? origin.toString() : "the proxy " + peer().hostAndPort();
        enter(State.DIAL, new Dial<>(this, peer().host(), description, factory.tcpAddresses, this));
    }

    /** The other end of the TCP connection. */
    private Origin peer() {
        return proxy == null ? origin : proxy.address();
    }

    /** The address that it has reached. */
    InetAddress address() {
        return quic != null
                ? quic.winner().address
                : Objects.requireNonNull(tcp).address();
    }

    @Override
    public InetAddress choose(List<InetAddress> addresses) {
        // A second try takes the resolver's order, so that spreading fails no request that the first address would
        // serve.
        if (proxy != null || firstFault != null || !factory.tcpAddresses.spreads(origin.host())) {
            return addresses.get(0);
        }
        choices = Math.max(choices, addresses.size());
        return entry.chooseAddress(addresses);
    }

    @Override
    public TcpAttempt dial(InetAddress address, long now) throws IOException {
        return new TcpAttempt(this, address, peer().port(), now);
    }

    @SuppressWarnings("unchecked") // Only dialDirectly makes a Dial the step.
    private void afterStep(Step done) throws IOException {
        switch (state) {
            case RELOAD -> enter(State.SELECT, null);
            case SELECT -> {
                socks = ((Wait) done).resultOf(Objects.requireNonNull(selection));
                enter(State.NEW, null);
            }
            case QUIC -> afterQuic((QuicHandshake) done);
            case DIAL -> afterDial(((Dial<TcpAttempt>) done).race().winner());
            case SOCKS -> afterDial(((SocksDial) done).winner());
            case PROXY_TLS, TLS -> afterHandshake((TcpHandshake) done);
            case ANNOUNCE -> {
                ((Wait) done).warnOfFailures();
                handOver();
            }
            case ANNOUNCE_FAILURE -> {
                ((Wait) done).warnOfFailures();
                endInFailure();
            }
            default -> startNextOverTcp();
        }
    }

    private void afterQuic(QuicHandshake done) {
        TlsInfo agreed = done.info();
        if (agreed == null) {
            done.abandon();
            dialTcp();
        } else if (!leaveClassical(done, done.hello(), agreed)) {
            quic = done;
            state = State.READY;
        }
    }

    /** {@code winner} is null where the JVM goes direct for want of its SOCKS servers. */
    private void afterDial(AddressRace.@Nullable Attempt<TcpAttempt> winner) {
        if (winner == null) {
            dialDirectly();
            return;
        }
        tcp = winner;
        state = State.DIAL;
        winner.step().link.onSignals(hungUp ? Poller.HUNG_UP : 0);
        startNextOverTcp();
    }

    private void startNextOverTcp() {
        TcpAttempt connected = Objects.requireNonNull(tcp).step();
        if (state == State.DIAL && proxy != null && proxy.address().secure()) {
            enter(State.PROXY_TLS, new TcpHandshake(this, connected.link.channel(), proxy.address(), factory.forProxy));
        } else if (state != State.TUNNEL && proxy != null && forwardingProxy() == null) {
            enter(
                    State.TUNNEL,
                    new Tunnel(
                            connected.link, proxy, origin, settings.timeouts().tlsNegotiation()));
        } else if (origin.secure()) {
            enter(State.TLS, new TcpHandshake(this, connected.link.channel(), origin, context));
        } else {
            state = State.READY;
        }
    }

    /** Plain HTTP/1.1 goes to the proxy by absolute URL, since many proxies tunnel only to port 443. */
    private @Nullable Proxy forwardingProxy() {
        return !origin.secure() && settings.http2() == null ? proxy : null;
    }

    private void afterHandshake(TcpHandshake done) {
        TlsInfo agreed = done.info();
        if (agreed == null) {
            identityChangesLeft--;
            dialTcp();
        } else if (state == State.PROXY_TLS) {
            startNextOverTcp();
        } else {
            afterHandshakeWithOrigin(done, agreed);
        }
    }

    private void afterHandshakeWithOrigin(TcpHandshake done, TlsInfo agreed) {
        boolean hybrid = agreed.postQuantum() || KeyExchanges.isSike(agreed.keyExchange());
        if ((!hybrid && leaveLegacyOffer()) || leaveClassical(done, done.hello(), agreed)) {
            return;
        }
        if (factory.fallback != null) {
            factory.legacyFallback.remember(origin, context == factory.fallback && agreed.postQuantum(), loop.now());
        }
        state = State.READY;
    }

    /** Puts what the last step made to the gate, and announces it. */
    private void admit() throws IOException {
        if (quic != null) {
            TlsInfo info = Objects.requireNonNull(quic.info());
            route = factory.admission.admit(origin, info, true, null, factory.identityHint("HTTP/3"));
            factory.keyShares.onAdmitted(origin, quic.hello(), info, loop.now());
        } else if (origin.secure()) {
            TcpHandshake handshake = (TcpHandshake) Objects.requireNonNull(step);
            TlsInfo info = Objects.requireNonNull(handshake.info());
            route = factory.admission.admit(origin, info, false, null, handshake.identityHint());
            factory.keyShares.onAdmitted(origin, handshake.hello(), info, loop.now());
            handshake.keepTickets();
        } else {
            route = factory.admission.admit(origin, null, false, forwardingProxy(), "");
        }
        if (choices > 0) {
            entry.onConnected(address());
        }
        if (firstFault != null) {
            factory.admission.announcer.passedOver(this, origin, firstFault);
        }
        if (!announce(State.ANNOUNCE, factory.admission.announcer.opened(this, entry, route, address()))) {
            handOver();
        }
    }

    /** Has the key log written, and waits for that and for the listener. Returns false if there is neither. */
    private boolean announce(State waiting, @Nullable Task<?> listener) {
        KeyLog keyLog = factory.keyLog;
        if (listener == null && keyLog == null) {
            return false;
        }
        List<Task<?>> tasks = new ArrayList<>();
        if (listener != null) {
            tasks.add(listener);
        }
        if (keyLog != null) {
            tasks.add(factory.workers.submit("the file", keyLog, Executors.callable(keyLog::flush)));
        }
        enter(waiting, Wait.besideHandshake(this, tasks));
        return true;
    }

    /** Gives the admitted connection to the protocol that is to run on it. */
    private void handOver() throws IOException {
        Route admitted = Objects.requireNonNull(route);
        if (quic != null) {
            endWith(quic.connection(admitted, entry), quic.winner().session.fd());
            return;
        }
        Link link = Objects.requireNonNull(tcp).step().link;
        link.onSignals(Poller.READABLE);
        Http2Settings http2 = settings.http2();
        endWith(
                http2 == null
                        ? new Http1Connection(link, admitted, entry, settings)
                        : new Http2Connection(link, admitted, entry, settings, http2, settings.engine()),
                link.channel().fd());
    }

    private void endWith(Connection connection, int fd) {
        end();
        connection.open(fd);
    }

    private void end() {
        state = State.ENDED;
        timer.cancel();
        ended.complete(null);
    }

    @Override
    protected void abort(Throwable cause) {
        if (state == State.ENDED) {
            return;
        }
        if (step != null) {
            step.abandon();
        }
        if (quic != null) {
            quic.abandon();
        }
        if (tcp != null) {
            tcp.step().abandon();
            // A server that takes connections and then says nothing is as dead as one that refuses them.
            if (cause != stopCause()) {
                factory.tcpAddresses.markFailed(tcp.address(), loop.now());
            }
            tcp = null;
        }
        if (failure == null) {
            failure = cause;
            if (cause != stopCause()) {
                factory.keyShares.forget(origin);
            }
            if (firstFault != null && cause != stopCause()) {
                cause.addSuppressed(firstFault);
            }
            ended.complete(null);
            if (cause != stopCause()
                    && announce(State.ANNOUNCE_FAILURE, factory.admission.announcer.failedOpening(origin, cause))) {
                signal();
                return;
            }
        }
        endInFailure();
    }

    private void endInFailure() {
        end();
        entry.onClosed(failure);
    }

    /** Whether a hang-up has been signalled since the last call. */
    boolean takeHangUp() {
        boolean seen = hungUp;
        hungUp = false;
        return seen;
    }
}
