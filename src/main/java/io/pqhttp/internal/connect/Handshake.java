package io.pqhttp.internal.connect;

import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.io.TransportException;
import io.pqhttp.internal.jni.Agreement;
import io.pqhttp.internal.jni.NativeChannel;
import io.pqhttp.internal.jni.SignRequest;
import io.pqhttp.internal.jni.Status;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.net.Step;
import io.pqhttp.internal.tls.Identities;
import io.pqhttp.internal.tls.Identity;
import io.pqhttp.internal.tls.Negotiated;
import io.pqhttp.internal.tls.Peer;
import io.pqhttp.internal.tls.Profile;
import io.pqhttp.internal.tls.Tickets;
import io.pqhttp.internal.transport.Route;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** One TLS handshake over TCP. Where it needs a verdict or the user's code, it pauses while a worker runs that. */
final class Handshake implements Step {
    /** A ClientHello past this many bytes is likely to take two packets. */
    private static final int ONE_PACKET = 1200;

    private enum State {
        NEW,
        CHOOSING_IDENTITY,
        NEGOTIATING,
        VERIFYING,
        SIGNING,
        AGREED,
        /** The server named its issuers, and the key manager has another answer for them. */
        WRONG_IDENTITY
    }

    private final Opening opening;
    private final NativeChannel channel;
    private final Origin origin;
    private final Profile profile;
    private final @Nullable Identities identities;
    private final boolean mayChangeIdentity;
    private final long timeout;
    private final long startedAt;
    private final long sentBefore;
    private final long receivedBefore;
    private State state = State.NEW;
    /** What a worker is doing, in the states that wait for one. */
    private @Nullable CompletableFuture<?> task;

    private @Nullable Identity identity;
    private @Nullable Tickets tickets;
    private Tickets.@Nullable Ticket offered;
    private @Nullable Peer peer;
    private @Nullable Negotiated info;

    Handshake(Opening opening, NativeChannel channel, Origin origin, Profile profile, boolean mayChangeIdentity) {
        this.opening = opening;
        this.channel = channel;
        this.origin = origin;
        this.profile = profile;
        this.mayChangeIdentity = mayChangeIdentity;
        identities = opening.settings.tls().identities();
        timeout = opening.settings.timeouts().tlsNegotiation();
        startedAt = opening.loop().now();
        sentBefore = channel.bytesSent();
        receivedBefore = channel.bytesReceived();
    }

    @Override
    public long deadline() {
        return Clock.after(startedAt, timeout);
    }

    @Override
    public boolean advance(long now) throws IOException {
        try {
            boolean moving = true;
            while (moving && !isOver()) {
                moving = (task == null || task.isDone()) && proceed();
            }
        } catch (TransportException e) {
            boolean reset = e.kind() == TransportException.Kind.SOCKET;
            throw Route.handshakeFailure(origin, e.getMessage() + (reset ? middleboxHint() : ""), e);
        }
        if (!isOver() && now >= deadline()) {
            String reason = "it took more than " + Clock.describe(timeout) + " (tlsNegotiationTimeout)";
            throw Route.handshakeFailure(origin, reason + middleboxHint(), new SocketTimeoutException(reason));
        }
        return isOver();
    }

    private boolean isOver() {
        return state == State.AGREED || state == State.WRONG_IDENTITY;
    }

    /** Returns whether to go on at once. */
    private boolean proceed() throws IOException {
        switch (state) {
            case NEW -> chooseIdentity();
            case CHOOSING_IDENTITY -> start((Identity) takeResult("no client certificate could be chosen: "));
            case VERIFYING -> {
                peer = (Peer) takeResult("the server's certificate is refused: ");
                channel.trustPeer();
            }
            case SIGNING -> {
                String kind = channel.signRequest().kind().name();
                if (takeResult("the client key could not sign (" + kind + "): ") instanceof byte[] signature) {
                    channel.finishSigning(signature);
                } else {
                    state = State.WRONG_IDENTITY;
                }
            }
            default -> {
                return negotiate();
            }
        }
        return true;
    }

    private void await(State waiting, CompletableFuture<?> work) {
        task = opening.signalOn(work);
        state = waiting;
    }

    private @Nullable Object takeResult(String failure) throws IOException {
        Object result = resultOf(Objects.requireNonNull(task), origin, failure);
        task = null;
        state = State.NEGOTIATING;
        return result;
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

    private void chooseIdentity() throws IOException {
        Identities manager = identities;
        if (manager == null) {
            start(null);
        } else {
            await(State.CHOOSING_IDENTITY, opening.factory.threads.onWorker(() -> manager.choose(origin)));
        }
    }

    private void start(@Nullable Identity chosen) throws IOException {
        identity = chosen;
        Profile.Shared shared = profile.with(chosen);
        tickets = shared.tickets();
        offered = tickets == null ? null : tickets.take(origin, opening.loop().now());
        channel.startTls(shared.config(), origin.serverName(), offered == null ? null : offered.session());
        state = State.NEGOTIATING;
    }

    private boolean negotiate() throws IOException {
        switch (channel.handshake()) {
            case Status.OK -> agree();
            case Status.NEED_TRUST ->
                await(
                        State.VERIFYING,
                        opening.factory.admission.verify(channel.peerChain(), origin, channel.agreement()));
            case Status.NEED_SIGN -> sign(channel.signRequest());
            case Status.BLOCKED -> {
                // A close that came with the last bytes is not announced again.
                if (channel.hasMore() || opening.takeHangUp()) {
                    opening.signal();
                }
                return false;
            }
            default -> {
                String reason = "the server closed the connection";
                throw Route.handshakeFailure(origin, reason + middleboxHint(), new EOFException(reason));
            }
        }
        return true;
    }

    /** The task gives the signature, or null for {@link State#WRONG_IDENTITY}. */
    private void sign(SignRequest request) {
        Identities manager = Objects.requireNonNull(identities);
        Identity current = Objects.requireNonNull(identity);
        await(
                State.SIGNING,
                opening.factory.threads.onWorker(
                        () -> mayChangeIdentity && manager.prefersAnother(origin, current, request.issuers())
                                ? null
                                : current.sign(request)));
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

    private void agree() {
        Agreement agreement = channel.agreement();
        Tickets.Ticket resumed = agreement.resumed() ? Objects.requireNonNull(offered) : null;
        peer = resumed == null ? Objects.requireNonNull(peer) : resumed.peer();
        String keyExchange =
                resumed != null && agreement.version() == 12 ? resumed.keyExchange() : agreement.keyExchange();
        info = new Negotiated(
                origin,
                agreement,
                keyExchange,
                peer,
                channel.bytesSent() - sentBefore,
                channel.bytesReceived() - receivedBefore,
                opening.loop().now() - startedAt);
        state = State.AGREED;
    }

    /** For a handshake that is over: whether it was broken off, to be made again with another client certificate. */
    boolean needsAnotherIdentity() {
        return state == State.WRONG_IDENTITY;
    }

    TlsInfo info() {
        return Objects.requireNonNull(info);
    }

    /** For a handshake that has been admitted, so that no ticket of a refused session is ever offered. */
    void keepTickets() {
        Tickets store = tickets;
        if (store == null) {
            return;
        }
        Peer verified = Objects.requireNonNull(peer);
        String keyExchange = info().keyExchange();
        int version = info().protocol().equals("TLSv1.3") ? 13 : 12;
        if (version == 12 && info().resumed() && offered != null) {
            // A TLS 1.2 server need not issue another, and this one stays good.
            store.add(origin, offered);
        }
        Origin key = origin;
        channel.onTickets(issued -> store.addAll(key, issued, verified, keyExchange, version));
    }
}
