package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.engine.Handshake;
import io.pqhttp.internal.engine.HandshakeSummary;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.trust.Identities;
import io.pqhttp.internal.trust.Identity;
import io.pqhttp.internal.trust.SentChain;
import io.pqhttp.internal.trust.VerifiedChain;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A handshake on s2n-tls. Where it needs a verdict or the user's code, it pauses while a worker runs that. */
final class NativeHandshake implements Handshake {
    private enum State {
        NEW,
        CHOOSING_IDENTITY,
        NEGOTIATING,
        VERIFYING,
        SIGNING
    }

    private final NativeChannel channel;
    private final Origin origin;
    private final Offer offer;
    private final NativeTlsContext context;
    private final Owner owner;
    private State state = State.NEW;
    /** What a worker is doing, in the states that wait for one. */
    private @Nullable CompletableFuture<?> task;

    private @Nullable Identity identity;
    private @Nullable Tickets tickets;
    private Tickets.@Nullable Ticket offered;
    private @Nullable VerifiedChain peer;
    private @Nullable HandshakeSummary summary;

    NativeHandshake(NativeChannel channel, Origin origin, Offer offer, NativeTlsContext context, Owner owner) {
        this.channel = channel;
        this.origin = origin;
        this.offer = offer;
        this.context = context;
        this.owner = owner;
    }

    @Override
    public Progress proceed() throws IOException {
        Progress progress = null;
        while (progress == null) {
            progress = task == null || task.isDone() ? takeStep() : Progress.NEEDS_WORKER;
        }
        return progress;
    }

    /** Returns null to go on at once. */
    private @Nullable Progress takeStep() throws IOException {
        switch (state) {
            case NEW -> chooseIdentity();
            case CHOOSING_IDENTITY -> start((Identity) takeResult(NO_IDENTITY));
            case VERIFYING -> {
                peer = (VerifiedChain) takeResult(REFUSED_CERTIFICATE);
                channel.trustPeer();
            }
            case SIGNING -> {
                String kind = channel.signRequest().kind().name();
                if (takeResult("the client key could not sign (" + kind + "): ") instanceof byte[] signature) {
                    channel.finishSigning(signature);
                } else {
                    return Progress.WRONG_IDENTITY;
                }
            }
            default -> {
                return negotiate();
            }
        }
        return null;
    }

    private void await(State waiting, CompletableFuture<?> work) {
        task = work;
        state = waiting;
    }

    private @Nullable Object takeResult(String failure) throws IOException {
        Object result = Handshake.resultOf(Objects.requireNonNull(task), origin, failure);
        task = null;
        state = State.NEGOTIATING;
        return result;
    }

    private void chooseIdentity() throws IOException {
        Identities manager = owner.identities();
        if (manager == null) {
            start(null);
        } else {
            await(State.CHOOSING_IDENTITY, owner.onBlockingWorker("the key manager", () -> manager.choose(origin)));
        }
    }

    private void start(@Nullable Identity chosen) throws IOException {
        identity = chosen;
        NativeTlsContext.Shared shared = context.with(offer, chosen);
        tickets = shared.tickets();
        offered = tickets == null ? null : tickets.take(origin, owner.address(), Clock.SYSTEM.now());
        channel.startTls(shared.config(), origin.serverName(), offered == null ? null : offered.session());
        state = State.NEGOTIATING;
    }

    private @Nullable Progress negotiate() throws IOException {
        switch (channel.handshake()) {
            case Status.OK -> {
                onAgreed();
                return Progress.AGREED;
            }
            case Status.NEED_TRUST -> verify(channel.summary().chain(channel.peerChain(), origin));
            case Status.NEED_SIGN -> sign(channel.signRequest());
            case Status.BLOCKED -> {
                return channel.hasMore() ? Progress.YIELDING : Progress.NEEDS_INPUT;
            }
            default -> {
                return Progress.CLOSED_BY_SERVER;
            }
        }
        return null;
    }

    private void verify(SentChain chain) {
        VerifiedChain known = owner.trust().known(chain);
        await(
                State.VERIFYING,
                known != null
                        ? CompletableFuture.completedFuture(known)
                        : owner.onBlockingWorker(
                                TRUST_MANAGER, () -> owner.trust().verify(chain)));
    }

    /** The task gives the signature, or null for {@link Progress#WRONG_IDENTITY}. */
    private void sign(SignRequest request) {
        Identities manager = Objects.requireNonNull(owner.identities());
        Identity current = Objects.requireNonNull(identity);
        await(
                State.SIGNING,
                owner.onBlockingWorker(
                        "the client key",
                        () -> owner.mayChangeIdentity() && manager.prefersAnother(origin, current, request.issuers())
                                ? null
                                : request.signBy(current)));
    }

    private void onAgreed() {
        HandshakeSummary agreed = channel.summary();
        Tickets.Ticket resumed = agreed.resumed() ? Objects.requireNonNull(offered) : null;
        peer = resumed == null ? peer : resumed.peer();
        summary = resumed != null && agreed.version() == 12
                ? new HandshakeSummary(
                        12, true, agreed.cipher(), resumed.keyExchange(), agreed.signature(), agreed.alpn())
                : agreed;
    }

    @Override
    public HandshakeSummary summary() {
        return Objects.requireNonNull(summary);
    }

    @Override
    public VerifiedChain peer() {
        return Objects.requireNonNull(peer);
    }

    @Override
    public void keepTickets() {
        Tickets store = tickets;
        if (store == null) {
            return;
        }
        VerifiedChain verified = Objects.requireNonNull(peer);
        String keyExchange = summary().keyExchange();
        int version = summary().version();
        if (version == 12 && summary().resumed() && offered != null) {
            // A TLS 1.2 server need not issue another, and this one stays good.
            store.add(origin, offered);
        }
        InetAddress issuer = owner.address();
        if (offered != null && !summary().resumed() && !offered.issuer().equals(issuer)) {
            store.onNotShared(origin);
        }
        Origin key = origin;
        channel.onTickets(issued -> store.addAll(key, issuer, issued, verified, keyExchange, version));
    }
}
