package io.pqhttp.internal.engine.portable;

import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.engine.Handshake;
import io.pqhttp.internal.engine.HandshakeSummary;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.trust.Identities;
import io.pqhttp.internal.trust.Identity;
import io.pqhttp.internal.trust.SentChain;
import io.pqhttp.internal.trust.VerifiedChain;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * A handshake on bctls. The loop moves its bytes, and a worker takes each flight. So the worker can ask the trust
 * manager and the key manager in the middle of a flight, and a slow first handshake holds up no other connection.
 */
final class PortableHandshake implements Handshake, BcClient.Certificates {
    private final PortableChannel channel;
    private final Origin origin;
    private final Owner owner;
    private final TlsLayer layer;
    /** While there is one, the layer is the worker's. It gives null if the handshake needs more from the server. */
    private @Nullable CompletableFuture<@Nullable HandshakeSummary> task;

    private boolean loading = true;
    private @Nullable VerifiedChain peer;
    private @Nullable HandshakeSummary summary;

    PortableHandshake(PortableChannel channel, Origin origin, Offer offer, PortableTlsContext context, Owner owner) {
        this.channel = channel;
        this.origin = origin;
        this.owner = owner;
        layer = channel.startTls();
        task = owner.onWorker(() -> {
            layer.connect(context.newClient(origin, offer, this));
            return null;
        });
    }

    /** The first hello in a JVM loads BouncyCastle. */
    @Override
    public boolean isLoading() {
        return loading;
    }

    @Override
    public Progress proceed() throws IOException {
        while (task == null || task.isDone()) {
            loading = false;
            summary = task == null ? null : takeResult(task);
            if (summary != null) {
                channel.finishTls(layer);
                return Progress.AGREED;
            }
            int received = channel.exchange(layer);
            if (received <= 0) {
                return received < 0
                        ? Progress.CLOSED_BY_SERVER
                        : channel.hasMore() ? Progress.YIELDING : Progress.NEEDS_INPUT;
            }
            task = owner.onBlockingWorker("the trust manager or key manager", layer::negotiate);
        }
        return Progress.NEEDS_WORKER;
    }

    @Override
    public HandshakeSummary summary() {
        return Objects.requireNonNull(summary);
    }

    @Override
    public VerifiedChain peer() {
        return Objects.requireNonNull(peer);
    }

    private @Nullable HandshakeSummary takeResult(CompletableFuture<@Nullable HandshakeSummary> done)
            throws IOException {
        task = null;
        try {
            return done.join();
        } catch (CompletionException e) {
            Throwable cause = Failures.causeOf(e);
            try {
                channel.send(layer);
            } catch (TransportException alertNotSent) {
                cause.addSuppressed(alertNotSent);
            }
            throw cause instanceof IOException failure ? failure : Failures.handshake(origin, cause.toString(), cause);
        }
    }

    @Override
    public void verifyServer(List<byte[]> chain, HandshakeSummary sofar) throws IOException {
        SentChain sent = sofar.chain(chain, origin);
        VerifiedChain known = owner.trust().known(sent);
        try {
            peer = known != null ? known : owner.trust().verify(sent);
        } catch (GeneralSecurityException | RuntimeException e) {
            throw Failures.handshake(origin, REFUSED_CERTIFICATE + e.getMessage(), e);
        }
    }

    @Override
    public @Nullable Identity chooseClient(List<byte[]> issuers) throws IOException {
        Identities identities = owner.identities();
        try {
            return identities == null ? null : identities.chooseFor(issuers);
        } catch (GeneralSecurityException | RuntimeException e) {
            throw Failures.handshake(origin, NO_IDENTITY + e.getMessage(), e);
        }
    }
}
