package io.pqhttp.internal.connect;

import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.Handshake;
import io.pqhttp.internal.engine.JvmLimits;
import io.pqhttp.internal.engine.TlsContext;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.loop.Workers.Task;
import io.pqhttp.internal.net.Step;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.Property;
import io.pqhttp.internal.trust.Identities;
import io.pqhttp.internal.trust.Trust;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.SocketTimeoutException;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Drives an engine's handshake over TCP: gives it workers and verdicts, times it, and words its failures. */
final class TcpHandshake implements Step, Handshake.Owner {
    /** A ClientHello past this many bytes is likely to take two packets. */
    private static final int ONE_PACKET = 1200;

    private final Opening opening;
    private final Origin origin;
    private final Channel channel;
    private final TlsContext context;
    private final CompletableFuture<JvmLimits> limits;
    private final long sentBefore;
    private final long receivedBefore;
    private long startedAt;
    private HandshakeTimeout timeout;
    /** Null until the JVM's limits are known. */
    private @Nullable Handshake handshake;

    private KeyShares.@Nullable Hello hello;
    private @Nullable TlsInfo info;
    /** The last task that may block. */
    private @Nullable Task<?> task;

    TcpHandshake(Opening opening, Channel channel, Origin origin, TlsContext context) {
        this.opening = opening;
        this.channel = channel;
        this.origin = origin;
        startedAt = opening.loop().now();
        timeout = new HandshakeTimeout(startedAt, opening.settings.timeouts().tlsNegotiation());
        sentBefore = channel.bytesSent();
        receivedBefore = channel.bytesReceived();
        this.context = context;
        limits = opening.signalOn(opening.factory.admission.jvmLimits());
    }

    @Override
    public long deadline() {
        return handshake == null ? startedAt + Admission.LIMITS_WAIT : timeout.deadline();
    }

    @Override
    public boolean advance(long now) throws IOException {
        if (handshake == null) {
            if (!Admission.hasLimits(limits, deadline(), now, origin)) {
                return false;
            }
            hello = opening.factory.keyShares.helloFor(origin, Admission.allowed(context.offer(), limits, origin), now);
            handshake = context.newHandshake(channel, origin, hello.sent(), this);
            startedAt = now;
            timeout = new HandshakeTimeout(now, timeout.limit());
        }
        if (handshake.isLoading()) {
            timeout = new HandshakeTimeout(now, timeout.limit());
        }
        if (task != null && task.lastMoved() > timeout.startedAt()) {
            timeout = new HandshakeTimeout(task.lastMoved(), timeout.limit());
        }
        try {
            if (isOver(handshake)) {
                return true;
            }
            timeout.check(now, task == null || task.isDone() ? "it" : task.subject());
            return false;
        } catch (TransportException e) {
            boolean reset = e.kind() == TransportException.Kind.SOCKET;
            throw Failures.handshake(origin, e.getMessage() + (reset ? middleboxHint() : "") + otherHints(), e);
        } catch (SocketTimeoutException | EOFException e) {
            throw Failures.handshake(origin, e.getMessage() + middleboxHint() + otherHints(), e);
        }
    }

    private boolean isOver(Handshake running) throws IOException {
        switch (running.proceed()) {
            case CLOSED_BY_SERVER -> throw new EOFException("the server closed the connection");
            case YIELDING -> opening.signal();
            case NEEDS_WORKER -> {}
            case NEEDS_INPUT -> {
                // A close that came with the last bytes is not announced again.
                if (opening.takeHangUp()) {
                    opening.signal();
                }
            }
            case AGREED ->
                info = new CompletedHandshake(
                        origin,
                        running.summary(),
                        running.peer(),
                        channel.bytesSent() - sentBefore,
                        channel.bytesReceived() - receivedBefore,
                        opening.loop().now() - startedAt);
            case WRONG_IDENTITY -> {
                return true;
            }
        }
        return info != null;
    }

    private String otherHints() {
        return Admission.explain(context.offer()) + (channel.bytesReceived() > receivedBefore ? identityHint() : "");
    }

    /** As {@link Identities#hint}. */
    String identityHint() {
        return opening.factory.identityHint(context.offer().legacy() ? "the legacy engine" : null);
    }

    /** Only for a large hello that got no byte in reply. */
    private String middleboxHint() {
        long size = channel.bytesSent() - sentBefore;
        if (size <= ONE_PACKET || channel.bytesReceived() > receivedBefore) {
            return "";
        }
        return ". Nothing came back for a post-quantum ClientHello of " + size + " bytes. A likely cause is a firewall"
                + " or proxy on the path that drops or resets a ClientHello larger than one packet. To check, compare"
                + " `openssl s_client -connect " + origin.hostAndPort()
                + " -groups X25519MLKEM768` with `-groups X25519`."
                + " To opt out of post-quantum TLS, set postQuantumTlsEnabled(false) or "
                + Property.TLS_CIPHER_PREFERENCE + "=TLS_CIPHER_NON_PQ_DEFAULT";
    }

    /** Once it is over. Null if it was broken off, to be made again with another client certificate. */
    @Nullable
    TlsInfo info() {
        return info;
    }

    /** Once it is over. */
    KeyShares.Hello hello() {
        return Objects.requireNonNull(hello);
    }

    @Override
    public InetAddress address() {
        return opening.address();
    }

    /** As {@link Handshake#keepTickets}. */
    void keepTickets() {
        Objects.requireNonNull(handshake).keepTickets();
    }

    @Override
    public @Nullable Identities identities() {
        Identities identities = opening.settings.tls().identities();
        return identities != null && identities.isUsable() && !context.offer().legacy() ? identities : null;
    }

    @Override
    public boolean mayChangeIdentity() {
        return opening.mayChangeIdentity();
    }

    @Override
    public Trust trust() {
        return opening.settings.tls().trust();
    }

    @Override
    public <T> CompletableFuture<T> onBlockingWorker(String subject, Callable<T> work) {
        Task<T> started = opening.factory.workers.submit(subject, origin, work);
        task = started;
        return opening.signalOn(started);
    }

    @Override
    public void abandon() {
        if (task != null) {
            task.cancel(false);
        }
    }

    @Override
    public <T> CompletableFuture<T> onWorker(Callable<T> task) {
        return opening.signalOn(opening.factory.threads.onWorker(task));
    }
}
