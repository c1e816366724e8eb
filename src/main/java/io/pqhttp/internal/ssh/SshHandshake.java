package io.pqhttp.internal.ssh;

import java.io.EOFException;
import java.io.IOException;
import java.math.BigInteger;
import java.security.PublicKey;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.sshd.client.kex.DHGClient;
import org.apache.sshd.client.kex.DHGEXClient;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.OpenSshCertificate;
import org.apache.sshd.common.kex.AbstractDH;
import org.apache.sshd.common.kex.DHFactory;
import org.apache.sshd.common.kex.KexProposalOption;
import org.apache.sshd.common.kex.KeyExchange;
import org.apache.sshd.common.kex.KeyExchangeFactory;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.apache.sshd.common.signature.Signature;
import org.jspecify.annotations.Nullable;

/**
 * Sets one session up, and follows its key exchanges. The first proves which key the server holds, and
 * {@link SshConnector} then judges that key before anyone logs in. Each later one must show the same key. MINA's
 * threads call it.
 */
final class SshHandshake implements SessionListener {
    /** The first kind of algorithm of which the server has none of ours, and those that it has. */
    record Mismatch(KexProposalOption kind, List<String> serverOffer) {}

    final CompletableFuture<@Nullable Void> established = new CompletableFuture<>();

    /** As the server sent it. MINA hands on only the bare key of a certificate that is not valid. */
    volatile @Nullable OpenSshCertificate certificate;

    volatile @Nullable Mismatch mismatch;

    private final List<DHFactory> offer;
    private final Algorithms algorithms;
    private final HostCheck hostCheck;
    private final Consumer<Session> afterLaterExchange;
    private volatile List<NamedFactory<Signature>> hostKeyOrder = List.of();
    private volatile @Nullable PublicKey firstKey;

    SshHandshake(
            List<DHFactory> offer, Algorithms algorithms, HostCheck hostCheck, Consumer<Session> afterLaterExchange) {
        this.offer = offer;
        this.algorithms = algorithms;
        this.hostCheck = hostCheck;
        this.afterLaterExchange = afterLaterExchange;
    }

    /** Comes before anything is sent. */
    void attach(ClientSession session) {
        session.setKeyExchangeFactories(
                offer.stream().<KeyExchangeFactory>map(Exchange::new).toList());
        session.setCipherFactories(algorithms.ciphers());
        session.setMacFactories(algorithms.macs());
        session.setSignatureFactories(algorithms.signatures());
        session.setServerKeyVerifier((same, address, key) -> isFirstKey(KnownHosts.bare(key)));
        hostCheck.configure(session);
        hostKeyOrder = session.getSignatureFactories();
        session.addSessionListener(this);
    }

    private boolean isFirstKey(PublicKey key) {
        if (firstKey == null) {
            firstKey = key;
        }
        return KeyUtils.compareKeys(firstKey, key);
    }

    @Override
    public void sessionNegotiationEnd(
            Session session,
            Map<KexProposalOption, String> ours,
            Map<KexProposalOption, String> theirs,
            Map<KexProposalOption, String> agreed,
            @Nullable Throwable failure) {
        for (KexProposalOption kind : KexProposalOption.VALUES) {
            if (failure != null && mismatch == null && !agreed.containsKey(kind)) {
                mismatch =
                        new Mismatch(kind, List.of(theirs.getOrDefault(kind, "").split(",", -1)));
            }
        }
    }

    @Override
    public void sessionEvent(Session session, SessionListener.Event event) {
        if (event == SessionListener.Event.KeyEstablished && !established.complete(null)) {
            afterLaterExchange.accept(session);
        } else if (event == SessionListener.Event.Authenticated) {
            // MINA has reordered them for the login, and a later key exchange would then ask for another host key.
            session.setSignatureFactories(hostKeyOrder);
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

    private static void refuseIf(String subject, @Nullable String weakness) throws IOException {
        if (weakness != null) {
            throw new SshException(SshConstants.SSH2_DISCONNECT_KEY_EXCHANGE_FAILED, subject + weakness);
        }
    }

    /** MINA's key exchange, with the checks of OpenSSH's that it lacks. */
    private final class Exchange implements KeyExchangeFactory {
        private final DHFactory method;

        Exchange(DHFactory method) {
            this.method = method;
        }

        @Override
        public String getName() {
            return method.getName();
        }

        @Override
        public KeyExchange createKeyExchange(Session session) {
            if (method.isGroupExchange()) {
                return new DHGEXClient(method, session) {
                    @Override
                    protected AbstractDH getDH(BigInteger prime, BigInteger generator) throws Exception {
                        refuseIf("it chose ", algorithms.weaknessOfGroup(prime.bitLength()));
                        return super.getDH(prime, generator);
                    }
                };
            }
            return new DHGClient(method, session) {
                @Override
                protected void verifyCertificate(Session same, OpenSshCertificate sent) throws Exception {
                    if (!established.isDone()) {
                        certificate = sent;
                    }
                    String signature = sent.getSignatureAlgorithm();
                    refuseIf(
                            "its certificate is signed with ",
                            algorithms.allows(signature)
                                    ? algorithms.weakness(sent.getCaPubKey())
                                    : signature + ", which uses SHA-1" + Algorithms.howToAllow(signature));
                    super.verifyCertificate(same, sent);
                }
            };
        }
    }
}
