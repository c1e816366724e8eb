package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.io.TransportException;
import io.pqhttp.internal.jni.Agreement;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.portable.Crypto;
import io.pqhttp.internal.portable.Negotiation;
import io.pqhttp.internal.portable.PortableChannel;
import io.pqhttp.internal.portable.TlsLayer;
import io.pqhttp.internal.tls.Identities;
import io.pqhttp.internal.tls.Identity;
import io.pqhttp.internal.tls.Peer;
import io.pqhttp.internal.tls.Profile;
import io.pqhttp.internal.transport.Route;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * A handshake on bctls. The loop moves its bytes, and a worker takes each flight. So the worker can wait for the
 * verdict and ask the key manager in the middle of a flight, and a slow first handshake holds up no other connection.
 */
final class PortableHandshake extends Handshake implements Negotiation.Certificates {
    private final PortableChannel channel;
    private final TlsLayer layer;
    /** While there is one, the layer is the worker's. It gives null if the handshake needs more from the server. */
    private @Nullable CompletableFuture<@Nullable Agreement> task;

    private volatile long helloMadeAt = Clock.NEVER;
    private @Nullable Peer peer;

    PortableHandshake(
            Opening opening, PortableChannel channel, Origin origin, Profile profile, PortableTransport transport) {
        super(opening, channel, origin);
        this.channel = channel;
        layer = channel.startTls();
        onWorker(() -> {
            Crypto crypto = transport.crypto(profile.keyLog());
            layer.connect(new Negotiation(crypto, profile.offer(), origin.serverName(), profile.alpn(), this));
            helloMadeAt = opening.loop().now();
            return null;
        });
    }

    /** The first hello in a JVM loads BouncyCastle, which is no fault of the server's. */
    @Override
    public long deadline() {
        long since = helloMadeAt;
        return since == Clock.NEVER
                ? Clock.NEVER
                : Clock.after(since, opening.settings.timeouts().tlsNegotiation());
    }

    private void onWorker(Callable<@Nullable Agreement> work) {
        task = opening.signalOn(opening.factory.threads.onWorker(work));
    }

    @Override
    boolean proceed() throws IOException {
        while (task == null || task.isDone()) {
            Agreement agreement = task == null ? null : takeResult(task);
            if (agreement != null) {
                channel.finishTls(layer);
                agree(agreement, agreement.keyExchange(), Objects.requireNonNull(peer));
                return true;
            }
            int received = channel.exchange(layer);
            if (received < 0) {
                throw closedByServer();
            }
            if (received == 0) {
                if (channel.hasMore()) {
                    opening.signal();
                }
                return false;
            }
            onWorker(layer::negotiate);
        }
        return false;
    }

    private @Nullable Agreement takeResult(CompletableFuture<@Nullable Agreement> done) throws IOException {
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
            throw cause instanceof IOException failure
                    ? failure
                    : Route.handshakeFailure(origin, cause.toString(), cause);
        }
    }

    @Override
    public void verifyServer(byte[] chain, Agreement sofar) throws IOException {
        peer = resultOf(opening.factory.admission.verify(chain, origin, sofar), origin, REFUSED_CERTIFICATE);
    }

    @Override
    public @Nullable Identity chooseClient(List<byte[]> issuers) throws IOException {
        Identities identities = opening.settings.tls().identities();
        try {
            return identities == null ? null : identities.chooseFor(issuers);
        } catch (GeneralSecurityException | RuntimeException e) {
            throw Route.handshakeFailure(origin, NO_IDENTITY + e.getMessage(), e);
        }
    }
}
