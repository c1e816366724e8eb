package io.pqhttp.internal.ssh;

import java.io.EOFException;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.sshd.client.keyverifier.ServerKeyVerifier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.kex.KexProposalOption;
import org.apache.sshd.common.kex.KeyExchangeFactory;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.jspecify.annotations.Nullable;

/** Sets one session up, and follows its key exchanges: the first, and each later one. MINA's threads call it. */
final class SshHandshake implements SessionListener {
    /** Is given the session after each key exchange, and throws to end the session. */
    interface Check {
        void accept(Session session) throws IOException;
    }

    final CompletableFuture<@Nullable Void> established = new CompletableFuture<>();

    private final List<KeyExchangeFactory> offer;
    private final ServerKeyVerifier verifier;
    private final Check check;
    private volatile Map<KexProposalOption, String> ours = Map.of();
    private volatile Map<KexProposalOption, String> theirs = Map.of();

    SshHandshake(List<KeyExchangeFactory> offer, ServerKeyVerifier verifier, Check check) {
        this.offer = offer;
        this.verifier = verifier;
        this.check = check;
    }

    /** Comes before anything is sent. */
    void attach(ClientSession session) {
        session.setKeyExchangeFactories(offer);
        session.setServerKeyVerifier(verifier);
        if (verifier instanceof KnownHosts file) {
            file.configure(session);
        }
        session.addSessionListener(this);
    }

    @Override
    public void sessionNegotiationStart(
            Session session, Map<KexProposalOption, String> client, Map<KexProposalOption, String> server) {
        ours = Map.copyOf(client);
        theirs = Map.copyOf(server);
    }

    @Override
    public void sessionEvent(Session session, SessionListener.Event event) {
        if (event == SessionListener.Event.KeyEstablished) {
            try {
                check.accept(session);
                established.complete(null);
            } catch (IOException refused) {
                session.exceptionCaught(refused);
            }
        }
    }

    @Override
    public void sessionException(Session session, Throwable cause) {
        established.completeExceptionally(cause);
    }

    @Override
    public void sessionDisconnect(Session session, int reason, String message, String language, boolean initiator) {
        established.completeExceptionally(new EOFException((initiator ? "" : "the server disconnected: ") + message));
    }

    @Override
    public void sessionClosed(Session session) {
        established.completeExceptionally(new EOFException("the server closed the connection"));
    }

    List<String> serverOffer(KexProposalOption kind) {
        return List.of(theirs.getOrDefault(kind, "").split(",", -1));
    }

    /** Whether the server has made an offer, and none of it is ours. */
    boolean lacksShared(KexProposalOption kind) {
        return !theirs.isEmpty()
                && Collections.disjoint(
                        serverOffer(kind), List.of(ours.getOrDefault(kind, "").split(",", -1)));
    }

    @Nullable
    String hostKeyRefusal() {
        return verifier instanceof KnownHosts file ? file.refusal() : null;
    }
}
