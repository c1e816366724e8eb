package io.pqhttp.internal.connect;

import io.pqhttp.internal.jni.Agreement;
import io.pqhttp.internal.jni.NativeChannel;
import io.pqhttp.internal.jni.SignRequest;
import io.pqhttp.internal.jni.Status;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.tls.Identities;
import io.pqhttp.internal.tls.Identity;
import io.pqhttp.internal.tls.Peer;
import io.pqhttp.internal.tls.Profile;
import io.pqhttp.internal.tls.Tickets;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A handshake on s2n-tls. Where it needs a verdict or the user's code, it pauses while a worker runs that. */
final class NativeHandshake extends Handshake {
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

    private final NativeChannel channel;
    private final Profile profile;
    private final @Nullable Identities identities;
    private final boolean mayChangeIdentity;
    private State state = State.NEW;
    /** What a worker is doing, in the states that wait for one. */
    private @Nullable CompletableFuture<?> task;

    private @Nullable Identity identity;
    private @Nullable Tickets tickets;
    private Tickets.@Nullable Ticket offered;
    private @Nullable Peer peer;

    NativeHandshake(Opening opening, NativeChannel channel, Origin origin, Profile profile) {
        super(opening, channel, origin);
        this.channel = channel;
        this.profile = profile;
        mayChangeIdentity = opening.mayChangeIdentity();
        identities = opening.settings.tls().identities();
    }

    @Override
    boolean proceed() throws IOException {
        boolean moving = true;
        while (moving && !isOver()) {
            moving = (task == null || task.isDone()) && takeStep();
        }
        return isOver();
    }

    private boolean isOver() {
        return state == State.AGREED || state == State.WRONG_IDENTITY;
    }

    /** Returns whether to go on at once. */
    private boolean takeStep() throws IOException {
        switch (state) {
            case NEW -> chooseIdentity();
            case CHOOSING_IDENTITY -> start((Identity) takeResult(NO_IDENTITY));
            case VERIFYING -> {
                peer = (Peer) takeResult(REFUSED_CERTIFICATE);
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
            case Status.OK -> onAgreed();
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
            default -> throw closedByServer();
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

    private void onAgreed() {
        Agreement agreement = channel.agreement();
        Tickets.Ticket resumed = agreement.resumed() ? Objects.requireNonNull(offered) : null;
        peer = resumed == null ? Objects.requireNonNull(peer) : resumed.peer();
        String keyExchange =
                resumed != null && agreement.version() == 12 ? resumed.keyExchange() : agreement.keyExchange();
        agree(agreement, keyExchange, peer);
        state = State.AGREED;
    }

    @Override
    boolean needsAnotherIdentity() {
        return state == State.WRONG_IDENTITY;
    }

    @Override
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
