package io.pqhttp.internal.connect;

import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.io.Channel;
import io.pqhttp.internal.io.TransportException;
import io.pqhttp.internal.jni.Agreement;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.net.Step;
import io.pqhttp.internal.tls.Negotiated;
import io.pqhttp.internal.tls.Peer;
import io.pqhttp.internal.transport.Route;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** One TLS handshake over TCP: its time limit, the words of its failures and its outcome, on any engine. */
abstract class Handshake implements Step {
    static final String REFUSED_CERTIFICATE = "the server's certificate is refused: ";
    static final String NO_IDENTITY = "no client certificate could be chosen: ";

    /** A ClientHello past this many bytes is likely to take two packets. */
    private static final int ONE_PACKET = 1200;

    final Opening opening;
    final Origin origin;

    private final Channel channel;
    private final long timeout;
    private final long startedAt;
    private final long sentBefore;
    private final long receivedBefore;
    private @Nullable Negotiated info;

    Handshake(Opening opening, Channel channel, Origin origin) {
        this.opening = opening;
        this.channel = channel;
        this.origin = origin;
        timeout = opening.settings.timeouts().tlsNegotiation();
        startedAt = opening.loop().now();
        sentBefore = channel.bytesSent();
        receivedBefore = channel.bytesReceived();
    }

    /** Does what needs no waiting, and returns whether the handshake is over. */
    abstract boolean proceed() throws IOException;

    @Override
    public long deadline() {
        return Clock.after(startedAt, timeout);
    }

    @Override
    public boolean advance(long now) throws IOException {
        try {
            if (proceed()) {
                return true;
            }
        } catch (TransportException e) {
            boolean reset = e.kind() == TransportException.Kind.SOCKET;
            throw Route.handshakeFailure(origin, e.getMessage() + (reset ? middleboxHint() : ""), e);
        }
        if (now >= deadline()) {
            String reason = "it took more than " + Clock.describe(timeout) + " (tlsNegotiationTimeout)";
            throw Route.handshakeFailure(origin, reason + middleboxHint(), new SocketTimeoutException(reason));
        }
        return false;
    }

    /** For a task that is done. If it threw, the handshake fails with {@code failure} and then its message. */
    static <T> T resultOf(CompletableFuture<T> task, Origin origin, String failure) throws IOException {
        try {
            return task.join();
        } catch (CompletionException e) {
            Throwable cause = Failures.causeOf(e);
            throw Route.handshakeFailure(origin, failure + cause.getMessage(), cause);
        }
    }

    final IOException closedByServer() {
        String reason = "the server closed the connection";
        return Route.handshakeFailure(origin, reason + middleboxHint(), new EOFException(reason));
    }

    /** Only for a large hello that got no byte in reply. */
    private String middleboxHint() {
        long hello = channel.bytesSent() - sentBefore;
        if (hello <= ONE_PACKET || channel.bytesReceived() > receivedBefore) {
            return "";
        }
        return ". Nothing came back for a post-quantum ClientHello of " + hello + " bytes. A likely cause is a firewall"
                + " or proxy on the path that drops or resets a ClientHello larger than one packet. To check, compare"
                + " `openssl s_client -connect " + origin.hostAndPort()
                + " -groups X25519MLKEM768` with `-groups X25519`."
                + " To opt out of post-quantum TLS, set postQuantumTlsEnabled(false) or"
                + " -Dpqhttp.tlsCipherPreference=TLS_CIPHER_NON_PQ_DEFAULT";
    }

    final void agree(Agreement agreement, String keyExchange, Peer peer) {
        info = new Negotiated(
                origin,
                agreement,
                keyExchange,
                peer,
                channel.bytesSent() - sentBefore,
                channel.bytesReceived() - receivedBefore,
                opening.loop().now() - startedAt);
    }

    final TlsInfo info() {
        return Objects.requireNonNull(info);
    }

    /** For a handshake that is over: whether it was broken off, to be made again with another client certificate. */
    boolean needsAnotherIdentity() {
        return false;
    }

    /** For a handshake that has been admitted, so that no ticket of a refused session is ever offered. */
    void keepTickets() {}
}
