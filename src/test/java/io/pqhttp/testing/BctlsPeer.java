package io.pqhttp.testing;

import io.pqhttp.internal.engine.Algorithm;
import io.pqhttp.internal.engine.Offer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.security.cert.CertificateEncodingException;
import java.security.interfaces.ECKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Vector;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.tls.AbstractTlsServer;
import org.bouncycastle.tls.Certificate;
import org.bouncycastle.tls.CertificateEntry;
import org.bouncycastle.tls.CipherSuite;
import org.bouncycastle.tls.NamedGroup;
import org.bouncycastle.tls.ProtocolName;
import org.bouncycastle.tls.ProtocolVersion;
import org.bouncycastle.tls.SecurityParameters;
import org.bouncycastle.tls.ServerName;
import org.bouncycastle.tls.SignatureScheme;
import org.bouncycastle.tls.TlsCredentials;
import org.bouncycastle.tls.crypto.TlsCryptoParameters;
import org.bouncycastle.tls.crypto.impl.bc.BcDefaultTlsCredentialedSigner;
import org.bouncycastle.tls.crypto.impl.bc.BcTlsCrypto;

/** What one connection of a {@link JavaListener} accepts. It speaks TLS 1.3 only. */
final class BctlsPeer extends AbstractTlsServer {
    private static final BcTlsCrypto CRYPTO = new BcTlsCrypto(new SecureRandom());
    private static final Map<Integer, Integer> ECDSA_BY_BITS = Map.of(
            256, SignatureScheme.ecdsa_secp256r1_sha256,
            384, SignatureScheme.ecdsa_secp384r1_sha384,
            521, SignatureScheme.ecdsa_secp521r1_sha512);

    private final List<Cert> chain;
    private final int[] groups;
    private final String alpn;

    /** {@code alpn} may be null. */
    BctlsPeer(List<Cert> chain, Offer offer, String alpn) {
        super(CRYPTO);
        this.chain = chain;
        this.alpn = alpn;
        groups = offer.groups().stream()
                .filter(group -> offer.keyExchange() == null || group.name().equals(offer.keyExchange()))
                .mapToInt(Algorithm::code)
                .toArray();
    }

    ServerConnection.Handshake summary(long bytesIn, long bytesOut) {
        SecurityParameters agreed = context.getSecurityParametersConnection();
        Vector<?> names = agreed.getClientServerNames();
        return new ServerConnection.Handshake(
                "TLSv1.3",
                false,
                agreed.getCipherSuite() == CipherSuite.TLS_AES_128_GCM_SHA256
                        ? "TLS_AES_128_GCM_SHA256"
                        : "TLS_AES_256_GCM_SHA384",
                NamedGroup.getName(agreed.getNegotiatedGroup()),
                names == null ? "-" : new String(((ServerName) names.get(0)).getNameData(), StandardCharsets.US_ASCII),
                bytesIn,
                bytesOut,
                0);
    }

    @Override
    protected ProtocolVersion[] getSupportedVersions() {
        return ProtocolVersion.TLSv13.only();
    }

    @Override
    protected int[] getSupportedCipherSuites() {
        return new int[] {CipherSuite.TLS_AES_128_GCM_SHA256, CipherSuite.TLS_AES_256_GCM_SHA384};
    }

    @Override
    public int[] getSupportedGroups() {
        return groups.clone();
    }

    @Override
    protected Vector<ProtocolName> getProtocolNames() {
        // As s2n does, it names none where the client lacks its own.
        ProtocolName own = alpn == null ? null : ProtocolName.asUtf8Encoding(alpn);
        return clientProtocolNames != null && clientProtocolNames.contains(own) ? new Vector<>(List.of(own)) : null;
    }

    @Override
    public TlsCredentials getCredentials() throws IOException {
        List<CertificateEntry> entries = new ArrayList<>();
        for (Cert each : chain) {
            try {
                entries.add(new CertificateEntry(
                        CRYPTO.createCertificate(each.certificate().getEncoded()), null));
            } catch (CertificateEncodingException e) {
                throw new IOException(e);
            }
        }
        var key = chain.get(0).keys().getPrivate();
        int scheme = key instanceof ECKey ec
                ? ECDSA_BY_BITS.get(ec.getParams().getOrder().bitLength())
                : SignatureScheme.rsa_pss_rsae_sha256;
        return new BcDefaultTlsCredentialedSigner(
                new TlsCryptoParameters(context),
                CRYPTO,
                PrivateKeyFactory.createKey(key.getEncoded()),
                new Certificate(new byte[0], entries.toArray(new CertificateEntry[0])),
                SignatureScheme.getSignatureAndHashAlgorithm(scheme));
    }
}
