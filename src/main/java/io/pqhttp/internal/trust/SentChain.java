package io.pqhttp.internal.trust;

import io.pqhttp.internal.origin.Origin;
import java.util.List;

/**
 * The certificates that a server sent, with what else a verdict on them depends on.
 *
 * @param certificates in DER, the leaf first
 * @param protocol such as {@code TLSv1.3}
 * @param cipherSuite as {@code TlsInfo} names it
 */
public record SentChain(List<byte[]> certificates, Origin origin, String protocol, String cipherSuite) {
    /** JSSE's authentication type in TLS 1.3. It asks for a key that may sign. */
    static final String SIGNING = "UNKNOWN";

    /** How the server's key is used, as JSSE names it. In TLS 1.2 that follows from the suite. */
    String authType() {
        if (protocol.equals("TLSv1.3")) {
            return SIGNING;
        }
        if (cipherSuite.startsWith("ECDHE-")) {
            return cipherSuite.contains("-ECDSA-") ? "ECDHE_ECDSA" : "ECDHE_RSA";
        }
        return "RSA";
    }
}
