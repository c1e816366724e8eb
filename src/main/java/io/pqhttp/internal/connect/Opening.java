package io.pqhttp.internal.connect;

import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.KeyExchanges;
import io.pqhttp.internal.io.Poller;
import io.pqhttp.internal.jni.Engine;
import io.pqhttp.internal.jni.NativeChannel;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.jni.Status;
import io.pqhttp.internal.loop.Actor;
import io.pqhttp.internal.loop.EventLoop;
import io.pqhttp.internal.loop.Timer;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.net.Proxy;
import io.pqhttp.internal.net.Step;
import io.pqhttp.internal.pool.Slots;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.tls.Profile;
import io.pqhttp.internal.transport.Link;
import io.pqhttp.internal.transport.Route;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A connection on its way to the pool: dial, then TLS to a proxy, a tunnel and TLS to the origin, each if it applies.
 * It starts over, before any request byte, to change the engine or the client certificate. Its owner is its loop, or a
 * worker during a legacy handshake, where one step can take a tenth of a second.
 */
final class Opening extends Actor {
    private enum Stage {
        NEW,
        AWAITING_SCOUT,
        DIAL,
        PROXY_TLS,
        TUNNEL,
        TLS,
        READY,
        ENDED
    }

    private final TcpConnector connector;
    private final Settings settings;
    private final Origin origin;
    private final Slots slots;
    private final @Nullable Proxy proxy;
    private final Timer timer;

    private volatile @Nullable IOException aborted;
    private volatile boolean onWorker;

    private Stage stage = Stage.NEW;
    private @Nullable Step step;
    private @Nullable CompletableFuture<?> scout;
    private boolean scouting;
    private Profile profile;
    private boolean changedIdentity;
    private @Nullable Link link;
    private @Nullable InetAddress address;
    private boolean hangUpSeen;
    private boolean hungUp;
    private @Nullable TlsInfo info;

    Opening(TcpConnector connector, Settings settings, Origin origin, Slots slots, EventLoop loop) {
        super(loop);
        this.connector = connector;
        this.settings = settings;
        this.origin = origin;
        this.slots = slots;
        Proxy configured = settings.proxy();
        proxy = configured != null && configured.serves(origin) ? configured : null;
        profile = connector.preferred();
        timer = loop.newTimer(this::signal);
    }

    void begin() {
        slots.attach(cause -> {
            aborted = cause;
            signal();
        });
        loop.execute(this);
    }

    @Override
    protected Executor home() {
        return onWorker ? workers() : loop;
    }

    @Override
    protected boolean step(int signals) {
        if (stage == Stage.ENDED) {
            return true;
        }
        hungUp |= (signals & Poller.HUNG_UP) != 0;
        hangUpSeen |= hungUp;
        if (link != null) {
            link.onSignals(signals);
        }
        try {
            return proceed();
        } catch (Throwable e) {
            fail(e);
            return true;
        }
    }

    /** Returns false if it has moved to another thread. */
    private boolean proceed() throws IOException {
        while (true) {
            IOException stop = aborted;
            if (stop != null) {
                throw stop;
            }
            boolean slow = stage == Stage.TLS && profile.offer().engine() == Engine.LEGACY;
            if (slow != onWorker) {
                onWorker = slow;
                home().execute(this);
                return false;
            }
            if (stage == Stage.READY) {
                finish();
                return true;
            }
            if (!advance()) {
                return true;
            }
        }
    }

    /** Returns whether the stage has changed. */
    private boolean advance() throws IOException {
        if (stage == Stage.NEW || stage == Stage.AWAITING_SCOUT) {
            return chooseEngine();
        }
        Step current = Objects.requireNonNull(step);
        try {
            if (!current.advance(Clock.SYSTEM.now())) {
                timer.fireBy(current.deadline());
                return false;
            }
        } catch (IOException e) {
            boolean mismatch = e.getCause() instanceof NativeException cause && cause.status() == Status.MISMATCH;
            if (stage != Stage.TLS || !mismatch || !switchEngine()) {
                throw e;
            }
            return true;
        }
        if (current instanceof Handshake handshake) {
            afterHandshake(handshake);
        } else {
            nextStage();
        }
        return true;
    }

    private boolean chooseEngine() {
        Profile fallback = origin.secure() ? connector.fallback() : null;
        if (fallback != null && stage == Stage.NEW) {
            EngineMemory.Advice advice = connector.engines().ask(origin, Clock.SYSTEM.now());
            scouting = advice.scouting();
            scout = advice.pending() == null ? null : signalOn(advice.pending());
            stage = Stage.AWAITING_SCOUT;
        }
        if (scout != null && !scout.isDone()) {
            return false;
        }
        if (fallback != null && connector.engines().hasSwitched(origin, Clock.SYSTEM.now())) {
            profile = fallback;
        }
        dial();
        return true;
    }

    private void dial() {
        if (link != null) {
            link.close(true);
            link = null;
        }
        stage = Stage.DIAL;
        Origin target = proxy == null ? origin : proxy.address();
        String description = proxy == null ? origin.toString() : "the proxy " + target.hostAndPort();
        step = new Dial(this, target, description, settings, connector.addresses());
    }

    /** Returns false if there is no other engine to go to. */
    private boolean switchEngine() {
        Profile fallback = connector.fallback();
        if (fallback == null || profile == fallback) {
            return false;
        }
        profile = fallback;
        dial();
        return true;
    }

    private void nextStage() {
        Link connected = Objects.requireNonNull(link);
        long timeout = settings.timeouts().tlsNegotiation();
        if (stage == Stage.DIAL && proxy != null && proxy.address().secure()) {
            stage = Stage.PROXY_TLS;
            step = handshake(proxy.address(), connector.forProxy());
        } else if (stage != Stage.TUNNEL && proxy != null && !isForwarded()) {
            stage = Stage.TUNNEL;
            step = new Tunnel(connected, proxy, origin, timeout);
        } else if (origin.secure()) {
            stage = Stage.TLS;
            step = handshake(origin, profile);
        } else {
            stage = Stage.READY;
        }
    }

    private Handshake handshake(Origin peer, Profile offered) {
        NativeChannel channel = Objects.requireNonNull(link).channel();
        long timeout = settings.timeouts().tlsNegotiation();
        return new Handshake(this, channel, peer, offered, settings.tls(), timeout, !changedIdentity);
    }

    /** Plain HTTP/1.1 goes to the proxy by absolute URL, since many proxies tunnel only to port 443. */
    private boolean isForwarded() {
        return proxy != null && !origin.secure() && settings.http2() == null;
    }

    private void afterHandshake(Handshake handshake) throws IOException {
        if (handshake.outcome() == Handshake.Outcome.WRONG_IDENTITY) {
            changedIdentity = true;
            dial();
            return;
        }
        if (stage == Stage.PROXY_TLS) {
            nextStage();
            return;
        }
        TlsInfo agreed = handshake.info();
        if (profile.offer().engine() == Engine.LEGACY
                && !agreed.postQuantum() && !KeyExchanges.isSike(agreed.keyExchange())
                && switchEngine()) {
            return;
        }
        if (connector.fallback() != null) {
            connector.engines().remember(origin, profile == connector.fallback() && agreed.postQuantum(), Clock.SYSTEM.now());
        }
        connector.admit(origin, agreed);
        handshake.keepTickets();
        info = agreed;
        stage = Stage.READY;
    }

    private void finish() throws IOException {
        Link connected = Objects.requireNonNull(link);
        connected.onSignals(Poller.READABLE | (hangUpSeen ? Poller.HUNG_UP : 0));
        String login = proxy != null && isForwarded() ? proxy.authorization() : null;
        end();
        connector.handOver(connected, new Route(origin, info, isForwarded(), login), slots);
    }

    private void fail(Throwable cause) {
        // A server that takes connections and then says nothing is as dead as one that refuses them.
        if (address != null && stage != Stage.DIAL && stage != Stage.ENDED && cause != aborted) {
            connector.addresses().markFailed(address, Clock.SYSTEM.now());
        }
        end();
        if (step != null) {
            step.abandon();
        }
        if (link != null) {
            link.close(false);
        }
        slots.failed(cause);
    }

    private void end() {
        stage = Stage.ENDED;
        timer.cancel();
        if (scouting) {
            scouting = false;
            connector.engines().report(origin);
        }
    }

    Executor workers() {
        return connector.workers();
    }

    void watch(NativeChannel channel) throws NativeException {
        loop.watch(channel, this);
    }

    void discard(NativeChannel channel) {
        loop.route(channel.fd(), null);
        channel.close(false);
    }

    void connected(NativeChannel channel, InetAddress peer) {
        link = new Link(channel, loop, connector.quarantine());
        address = peer;
    }

    /** Whether a hang-up has been signalled since the last call. */
    boolean takeHangUp() {
        boolean seen = hungUp;
        hungUp = false;
        return seen;
    }
}
