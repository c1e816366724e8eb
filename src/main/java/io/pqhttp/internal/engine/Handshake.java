package io.pqhttp.internal.engine;

import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.trust.Identities;
import io.pqhttp.internal.trust.Trust;
import io.pqhttp.internal.trust.VerifiedChain;
import java.io.IOException;
import java.net.InetAddress;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** An engine's side of one TLS handshake over TCP. It never blocks, and has no time limit of its own. */
public interface Handshake {
    String REFUSED_CERTIFICATE = "the server's certificate is refused: ";
    String TRUST_MANAGER = "the trust manager";
    String NO_IDENTITY = "no client certificate could be chosen: ";

    /** How far a handshake has come. */
    enum Progress {
        NEEDS_INPUT,
        NEEDS_WORKER,
        /** It has more to do at once, but lets other connections go first. */
        YIELDING,
        CLOSED_BY_SERVER,
        /** The server named its issuers, so a new connection has to offer another client certificate. */
        WRONG_IDENTITY,
        AGREED
    }

    /** The connection that a handshake is for. It calls {@link #proceed} again when a future that it gave is done. */
    interface Owner {
        /** The other end of its socket. */
        InetAddress address();

        /** Null if there is no client certificate. */
        @Nullable
        Identities identities();

        /** Whether {@link Progress#WRONG_IDENTITY} would lead to another try. */
        boolean mayChangeIdentity();

        /** Its verdict comes before any client certificate. */
        Trust trust();

        /** For a task that runs the user's code, which {@code subject} names. It is cancelled if it takes too long. */
        <T> CompletableFuture<T> onBlockingWorker(String subject, Callable<T> task);

        /** For a task that only computes. */
        <T> CompletableFuture<T> onWorker(Callable<T> task);
    }

    /** Does what needs no waiting. */
    Progress proceed() throws IOException;

    /** Whether it is still loading its library, which takes time that is no fault of the server's. */
    default boolean isLoading() {
        return false;
    }

    /** Once it has agreed. */
    HandshakeSummary summary();

    /** Once it has agreed. */
    VerifiedChain peer();

    /** For a handshake that has been admitted, so that no ticket of a refused session is ever offered. */
    default void keepTickets() {}

    /** The result of a task. If that threw, the handshake fails with {@code failure} and then its message. */
    static <T> T resultOf(CompletableFuture<T> task, Origin origin, String failure) throws IOException {
        try {
            return task.join();
        } catch (CompletionException e) {
            Throwable cause = Failures.causeOf(e);
            throw Failures.handshake(origin, failure + cause.getMessage(), cause);
        }
    }
}
