package io.pqhttp.internal.connect;

import io.pqhttp.TlsInfo;
import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.jni.Agreement;
import io.pqhttp.internal.jni.NativeChannel;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.jni.SignRequest;
import io.pqhttp.internal.jni.Status;
import io.pqhttp.internal.net.IpLiteral;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.net.Step;
import io.pqhttp.internal.settings.TlsSettings;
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
import java.security.GeneralSecurityException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** One TLS handshake. Where it needs the user's code, it pauses while a worker runs that. */
final class Handshake implements Step {
    /** A ClientHello past this many bytes is likely to take two packets. */
    private static final int ONE_PACKET = 1200;

    /** How a handshake that did not throw has ended. */
    enum Outcome {
        AGREED,
        /** The server named its issuers, and the key manager has a better certificate for them. */
        WRONG_IDENTITY
    }

    /** Runs on a worker, and returns what the owner is to do next. */
    private interface Errand {
        Continuation run() throws GeneralSecurityException;
    }

    private interface Continuation {
        void run() throws IOException;
    }

    private final Opening opening;
    private final NativeChannel channel;
    private final Origin origin;
    private final Profile profile;
    private final TlsSettings tls;
    private final boolean mayChangeIdentity;
    private final long timeout;
    private final long startedAt = Clock.SYSTEM.now();
    private final long sentBefore;
    private final long receivedBefore;

    private @Nullable CompletableFuture<Continuation> errand;
    private String errandFailure = "";
    private boolean begun;
    private @Nullable Identity identity;
    private @Nullable Tickets tickets;
    private Tickets.@Nullable Ticket offered;
    private @Nullable Peer peer;
    private @Nullable Outcome outcome;
    private @Nullable Negotiated info;

    Handshake(
            Opening opening,
            NativeChannel channel,
            Origin origin,
            Profile profile,
            TlsSettings tls,
            long timeout,
            boolean mayChangeIdentity) {
        this.opening = opening;
        this.channel = channel;
        this.origin = origin;
        this.profile = profile;
        this.tls = tls;
        this.timeout = timeout;
        this.mayChangeIdentity = mayChangeIdentity;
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
            if (!begun) {
                begun = true;
                chooseIdentity();
            }
            boolean moving = true;
            while (moving && outcome == null) {
                moving = errand == null ? negotiate() : finishErrand(errand);
            }
        } catch (NativeException e) {
            throw Route.handshakeFailure(
                    origin, e.getMessage() + (e.status() == Status.SYSTEM ? middleboxHint() : ""), e);
        }
        if (outcome == null && now >= deadline()) {
            String reason = "it took more than " + Clock.describe(timeout) + " (tlsNegotiationTimeout)";
            throw Route.handshakeFailure(origin, reason + middleboxHint(), new SocketTimeoutException(reason));
        }
        return outcome != null;
    }

    /** Returns whether to go on at once. */
    private boolean negotiate() throws IOException {
        int status = channel.handshake();
        switch (status) {
            case Status.OK -> agree();
            case Status.NEED_TRUST -> verify();
            case Status.NEED_SIGN -> sign();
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

    private void sendOut(String failure, Errand task) {
        CompletableFuture<Continuation> result = new CompletableFuture<>();
        errand = opening.signalOn(result);
        errandFailure = failure;
        opening.workers().execute(() -> {
            try {
                result.complete(task.run());
            } catch (Throwable e) {
                result.completeExceptionally(e);
            }
        });
    }

    private boolean finishErrand(CompletableFuture<Continuation> result) throws IOException {
        if (!result.isDone()) {
            return false;
        }
        errand = null;
        try {
            result.join().run();
            return true;
        } catch (CompletionException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw Route.handshakeFailure(origin, errandFailure + cause.getMessage(), cause);
        }
    }

    private void chooseIdentity() throws IOException {
        Identities identities = tls.identities();
        if (identities == null) {
            start(null);
            return;
        }
        sendOut("no client certificate could be chosen: ", () -> {
            Identity chosen = identities.choose(origin);
            return () -> start(chosen);
        });
    }

    private void start(@Nullable Identity chosen) throws IOException {
        identity = chosen;
        Profile.Shared shared = profile.with(chosen);
        tickets = shared.tickets();
        offered = tickets == null ? null : tickets.take(origin, Clock.SYSTEM.now());
        // An address is never sent as a server name (RFC 6066 section 3).
        String serverName = IpLiteral.parse(origin.host()) == null ? origin.certificateName() : null;
        channel.startTls(shared.config(), serverName, offered == null ? null : offered.session());
    }

    private void verify() throws IOException {
        byte[] chain = channel.peerChain();
        Agreement sofar = channel.agreement();
        Peer known = tls.trust().known(chain, origin);
        if (known != null) {
            accept(known);
        } else {
            sendOut("the server's certificate is refused: ", () -> {
                Peer verified = tls.trust().verify(chain, origin, sofar);
                return () -> accept(verified);
            });
        }
    }

    private void accept(Peer verified) {
        peer = verified;
        channel.trustPeer();
    }

    private void sign() {
        SignRequest request = channel.signRequest();
        Identities identities = Objects.requireNonNull(tls.identities());
        Identity current = Objects.requireNonNull(identity);
        sendOut("the client key could not sign (" + request.kind() + "): ", () -> {
            if (mayChangeIdentity && identities.prefersAnother(origin, current, request.issuers())) {
                return () -> outcome = Outcome.WRONG_IDENTITY;
            }
            byte[] signature = current.sign(request);
            return () -> channel.finishSigning(signature);
        });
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
                Clock.SYSTEM.now() - startedAt);
        outcome = Outcome.AGREED;
    }

    Outcome outcome() {
        return Objects.requireNonNull(outcome);
    }

    TlsInfo info() {
        return Objects.requireNonNull(info);
    }

    /** For a handshake that has passed every policy, so that no ticket of a refused session is ever offered. */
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
