package io.pqhttp.internal.engine.portable;

import io.pqhttp.internal.engine.Algorithm;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.trust.Identity;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.CertificateEncodingException;
import java.security.interfaces.ECPublicKey;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.util.List;
import org.bouncycastle.tls.Certificate;
import org.bouncycastle.tls.CertificateEntry;
import org.bouncycastle.tls.CertificateRequest;
import org.bouncycastle.tls.SignatureAndHashAlgorithm;
import org.bouncycastle.tls.SignatureScheme;
import org.bouncycastle.tls.TlsContext;
import org.bouncycastle.tls.TlsCredentialedSigner;
import org.bouncycastle.tls.TlsUtils;
import org.bouncycastle.tls.crypto.TlsStreamSigner;

/** A client certificate for one handshake. The key's own provider signs, so its bytes are never asked for. */
final class ClientSigner implements TlsCredentialedSigner, TlsStreamSigner {
    private final Identity identity;
    private final Certificate chain;
    private final Algorithm scheme;
    private final ByteArrayOutputStream signed = new ByteArrayOutputStream();

    ClientSigner(TlsContext context, CertificateRequest request, Identity identity, List<Algorithm> offered)
            throws IOException {
        this.identity = identity;
        boolean tls13 = TlsUtils.isTLSv13(context);
        CertificateEntry[] entries = new CertificateEntry[identity.chain().size()];
        try {
            for (int i = 0; i < entries.length; i++) {
                byte[] der = identity.chain().get(i).getEncoded();
                entries[i] = new CertificateEntry(context.getCrypto().createCertificate(der), null);
            }
        } catch (CertificateEncodingException e) {
            throw failure("the client certificate cannot be encoded: ", e);
        }
        chain = new Certificate(tls13 ? request.getCertificateRequestContext() : null, entries);
        scheme = choose(
                identity.chain().get(0).getPublicKey(), offered, request.getSupportedSignatureAlgorithms(), tls13);
    }

    private static Algorithm choose(PublicKey key, List<Algorithm> offered, List<?> accepted, boolean tls13)
            throws TransportException {
        for (Algorithm scheme : offered) {
            if (fits(key, scheme.name(), tls13)
                    && accepted.contains(SignatureScheme.getSignatureAndHashAlgorithm(scheme.code()))) {
                return scheme;
            }
        }
        throw new TransportException(
                TransportException.Kind.LOCAL,
                "the server accepts no signature that the client's " + key.getAlgorithm() + " key can make");
    }

    private static boolean fits(PublicKey key, String scheme, boolean tls13) {
        if (key instanceof ECPublicKey ec) {
            int bits = ec.getParams().getCurve().getField().getFieldSize();
            return scheme.startsWith(tls13 ? "ecdsa_secp" + bits : "ecdsa");
        }
        return switch (key.getAlgorithm()) {
            case "RSA" -> scheme.startsWith("rsa_pss_rsae") || (!tls13 && scheme.startsWith("rsa_pkcs1"));
            case "RSASSA-PSS" -> scheme.startsWith("rsa_pss_pss");
            default -> false;
        };
    }

    @Override
    public byte[] getSignature() throws IOException {
        String name = scheme.name();
        int bits = Integer.parseInt(name.substring(name.length() - 3));
        boolean pss = SignatureScheme.isRSAPSS(scheme.code());
        String algorithm = pss ? "RSASSA-PSS" : "SHA" + bits + (name.startsWith("rsa") ? "withRSA" : "withECDSA");
        try {
            byte[] signature = fed(identity.signer(algorithm), bits).sign();
            // The server would answer a bad signature only with an alert that names no cause.
            Signature check = Signature.getInstance(algorithm);
            check.initVerify(identity.chain().get(0).getPublicKey());
            if (!fed(check, bits).verify(signature)) {
                throw new SignatureException("the key does not match its certificate");
            }
            return signature;
        } catch (GeneralSecurityException | RuntimeException e) {
            throw failure("the client key could not sign (" + algorithm + "): ", e);
        }
    }

    private Signature fed(Signature operation, int hashBits) throws GeneralSecurityException {
        if (SignatureScheme.isRSAPSS(scheme.code())) {
            String hash = "SHA-" + hashBits;
            operation.setParameter(new PSSParameterSpec(hash, "MGF1", new MGF1ParameterSpec(hash), hashBits / 8, 1));
        }
        operation.update(signed.toByteArray());
        return operation;
    }

    private static TransportException failure(String words, Exception cause) {
        TransportException failure = new TransportException(TransportException.Kind.LOCAL, words + cause.getMessage());
        failure.initCause(cause);
        return failure;
    }

    @Override
    public Certificate getCertificate() {
        return chain;
    }

    @Override
    public SignatureAndHashAlgorithm getSignatureAndHashAlgorithm() {
        return SignatureScheme.getSignatureAndHashAlgorithm(scheme.code());
    }

    @Override
    public TlsStreamSigner getStreamSigner() {
        return this;
    }

    @Override
    public OutputStream getOutputStream() {
        return signed;
    }

    @Override
    public byte[] generateRawSignature(byte[] hash) {
        throw new UnsupportedOperationException("bctls uses the stream signer");
    }
}
