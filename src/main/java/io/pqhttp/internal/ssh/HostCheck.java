package io.pqhttp.internal.ssh;

import io.pqhttp.internal.policy.Audit;
import io.pqhttp.internal.policy.Fact;
import java.io.IOException;
import java.nio.file.Path;
import java.security.PublicKey;
import org.apache.sshd.client.keyverifier.AcceptAllServerKeyVerifier;
import org.apache.sshd.client.keyverifier.ServerKeyVerifier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.config.keys.OpenSshCertificate;
import org.jspecify.annotations.Nullable;

/** Judges the host key of one connection. */
public interface HostCheck {
    /** Comes before the session sends anything. */
    default void configure(ClientSession session) {}

    /**
     * Why the key is refused, as the rest of a sentence about it, or null.
     *
     * @param key a certificate if the server's has a valid signature, dates and names, and otherwise the bare key
     * @param sent the server's certificate, valid or not
     */
    @Nullable
    String refusal(ClientSession session, PublicKey key, @Nullable OpenSshCertificate sent);

    /** Gives the check for each connection. */
    interface Source {
        HostCheck of(String host, int port) throws IOException;
    }

    static Source listedIn(Path file) {
        return (host, port) -> new KnownHosts(file, host, port);
    }

    static Source by(ServerKeyVerifier verifier) {
        if (verifier instanceof AcceptAllServerKeyVerifier) {
            Audit.note(Fact.SECRECY_VOIDED_BY, Fact.ANY_HOST_KEY);
        }
        return (host, port) -> (session, key, sent) ->
                verifier.verifyServerKey(session, session.getIoSession().getRemoteAddress(), key)
                        ? null
                        : "was refused by hostKeyVerifier";
    }
}
