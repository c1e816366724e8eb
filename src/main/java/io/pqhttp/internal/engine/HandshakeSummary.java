package io.pqhttp.internal.engine;

import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.trust.SentChain;
import java.util.List;

/**
 * What a handshake agreed, as the engine reports it.
 *
 * @param version 12 or 13
 * @param keyExchange for a resumed TLS 1.2 session, which has none of its own, that of the session it resumes
 * @param signature the server's signature scheme, or empty if it has signed nothing
 * @param alpn empty if there is none
 */
public record HandshakeSummary(
        int version, boolean resumed, String cipher, String keyExchange, String signature, String alpn) {
    public String protocol() {
        return version == 13 ? "TLSv1.3" : "TLSv1.2";
    }

    /** {@code certificates} are in DER, the leaf first. */
    public SentChain chain(List<byte[]> certificates, Origin origin) {
        return new SentChain(certificates, origin, protocol(), cipher);
    }
}
