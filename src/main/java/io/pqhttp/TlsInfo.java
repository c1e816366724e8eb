package io.pqhttp;

import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What one handshake agreed. It is immutable. Do not implement this: later releases may add methods. */
public interface TlsInfo {
    /** The origin's host name or IP address. */
    String host();

    /** The origin's port. */
    int port();

    /** {@code TLSv1.3} or {@code TLSv1.2}. */
    String protocol();

    /** Such as {@code TLS_AES_128_GCM_SHA256}, or for TLS 1.2 {@code ECDHE-RSA-AES128-GCM-SHA256}. */
    String cipherSuite();

    /**
     * Such as {@code X25519MLKEM768}: a {@link KeyExchange#id()}, or {@code RSA} for TLS 1.2's key transport. A resumed
     * TLS 1.2 session has none of its own, and gives that of the session it resumes.
     */
    String keyExchange();

    /** Whether this handshake's key exchange had ML-KEM, Kyber or BIKE in it. SIKE is broken and does not count. */
    boolean postQuantum();

    /**
     * How the server signed this handshake, by IANA's name, such as {@code rsa_pss_rsae_sha256} or {@code mldsa65}. A
     * resumed handshake has no signature, and nor has TLS 1.2's key transport.
     */
    Optional<String> signatureScheme();

    /** Whether it resumed an earlier session. */
    boolean resumed();

    /** The protocol that the server chose by ALPN. */
    Optional<String> applicationProtocol();

    /**
     * The chain as the server sent it, the leaf first, here or in the session that was resumed. Parsed at each call.
     */
    List<X509Certificate> peerCertificates();

    /** The bytes of TLS records, or in HTTP/3 of UDP payloads, sent in the handshake. */
    long bytesSent();

    /** The bytes received by the end of the handshake. */
    long bytesReceived();

    /** From the TCP connection, or in HTTP/3 the first datagram, to the end of the handshake. */
    Duration duration();
}
