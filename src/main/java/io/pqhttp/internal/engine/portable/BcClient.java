package io.pqhttp.internal.engine.portable;

import io.pqhttp.internal.engine.Algorithm;
import io.pqhttp.internal.engine.HandshakeSummary;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.trust.Identity;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Vector;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.tls.AbstractTlsClient;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.CertificateRequest;
import org.bouncycastle.tls.CertificateStatusRequest;
import org.bouncycastle.tls.HandshakeType;
import org.bouncycastle.tls.KeyExchangeAlgorithm;
import org.bouncycastle.tls.NameType;
import org.bouncycastle.tls.ProtocolName;
import org.bouncycastle.tls.ProtocolVersion;
import org.bouncycastle.tls.SecurityParameters;
import org.bouncycastle.tls.ServerName;
import org.bouncycastle.tls.SignatureAndHashAlgorithm;
import org.bouncycastle.tls.SignatureScheme;
import org.bouncycastle.tls.TlsAuthentication;
import org.bouncycastle.tls.TlsCredentials;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.TlsServerCertificate;
import org.bouncycastle.tls.TlsUtils;
import org.bouncycastle.tls.crypto.TlsCertificate;
import org.jspecify.annotations.Nullable;

/** Our side of one handshake: what it offers, whom it asks about certificates, and what it agreed. */
@SuppressWarnings({"JdkObsolete", "rawtypes"}) // bctls takes and gives raw Vectors.
public final class BcClient extends AbstractTlsClient implements TlsAuthentication {
    /** As the native engine's. */
    private static final int MAX_CHAIN = 16;

    private static final int MAX_MESSAGE_BYTES = 64 * 1024;

    /** Each call may block, and ends the handshake if it throws. bctls itself checks no chain and no host name. */
    public interface Certificates {
        /** {@code chain} is in DER. */
        void verifyServer(List<byte[]> chain, HandshakeSummary sofar) throws IOException;

        /** Comes only after the server is verified. {@code issuers} are DER names. */
        @Nullable
        Identity chooseClient(List<byte[]> issuers) throws IOException;
    }

    private final Offer offer;
    private final @Nullable String serverName;
    private final @Nullable String alpn;
    private final Certificates certificates;
    private boolean verified;
    private int tls12Group = -1;
    private String signature = "";

    public BcClient(
            Crypto crypto, Offer offer, @Nullable String serverName, @Nullable String alpn, Certificates certificates) {
        super(crypto);
        this.offer = offer;
        this.serverName = serverName;
        this.alpn = alpn;
        this.certificates = certificates;
    }

    @Override
    protected ProtocolVersion[] getSupportedVersions() {
        ProtocolVersion highest = offer.has(13) ? ProtocolVersion.TLSv13 : ProtocolVersion.TLSv12;
        return highest.downTo(offer.has(12) ? ProtocolVersion.TLSv12 : ProtocolVersion.TLSv13);
    }

    @Override
    protected int[] getSupportedCipherSuites() {
        return offer.suites().stream().mapToInt(Algorithm::code).toArray();
    }

    @Override
    protected Vector<Integer> getSupportedGroups(Vector roles) {
        return new Vector<>(offer.groups().stream().map(Algorithm::code).toList());
    }

    @Override
    public Vector<Integer> getEarlyKeyShareGroups() {
        Stream<Algorithm> shares =
                offer.groups().stream().filter(group -> offer.keyShares().contains(group.name()));
        return new Vector<>(shares.map(Algorithm::code).toList());
    }

    @Override
    protected Vector<SignatureAndHashAlgorithm> getSupportedSignatureAlgorithms() {
        Vector<SignatureAndHashAlgorithm> algorithms = new Vector<>();
        for (Algorithm scheme : offer.signatures()) {
            algorithms.add(SignatureScheme.getSignatureAndHashAlgorithm(scheme.code()));
        }
        return algorithms;
    }

    @Override
    protected @Nullable Vector<ServerName> getSNIServerNames() {
        return serverName == null
                ? null
                : new Vector<>(
                        List.of(new ServerName(NameType.host_name, serverName.getBytes(StandardCharsets.US_ASCII))));
    }

    @Override
    protected @Nullable Vector<ProtocolName> getProtocolNames() {
        return alpn == null
                ? null
                : new Vector<>(Stream.of(alpn.split(",", -1))
                        .map(ProtocolName::asUtf8Encoding)
                        .toList());
    }

    @Override
    protected @Nullable CertificateStatusRequest getCertificateStatusRequest() {
        return null;
    }

    @Override
    public int getMaxCertificateChainLength() {
        return MAX_CHAIN;
    }

    @Override
    public int getMaxHandshakeMessageSize() {
        return MAX_MESSAGE_BYTES;
    }

    /** Which signatures a chain may have is part of the verdict, which is the same for every engine. */
    @Override
    public boolean shouldCheckSigAlgOfPeerCerts() {
        return false;
    }

    /** We never renegotiate, so a server without RFC 5746 is no more of a risk to us than to the native engine. */
    @Override
    public void notifySecureRenegotiation(boolean supported) {}

    @Override
    public TlsAuthentication getAuthentication() {
        return this;
    }

    @Override
    public void notifyServerCertificate(TlsServerCertificate sent) throws IOException {
        List<byte[]> chain = new ArrayList<>();
        for (TlsCertificate certificate : sent.getCertificate().getCertificateList()) {
            chain.add(certificate.getEncoded());
        }
        try {
            certificates.verifyServer(chain, agreement());
        } catch (IOException refusal) {
            throw new TlsFatalAlert(AlertDescription.bad_certificate, refusal);
        }
        verified = true;
    }

    @Override
    public @Nullable TlsCredentials getClientCredentials(CertificateRequest request) throws IOException {
        if (!verified) {
            throw new TlsFatalAlert(AlertDescription.handshake_failure, "an unverified server asked for a certificate");
        }
        List<byte[]> issuers = new ArrayList<>();
        for (Object name : Objects.requireNonNullElse(request.getCertificateAuthorities(), List.of())) {
            issuers.add(((X500Name) name).getEncoded());
        }
        Identity identity;
        try {
            identity = certificates.chooseClient(issuers);
        } catch (IOException failure) {
            throw new TlsFatalAlert(AlertDescription.internal_error, failure);
        }
        return identity == null ? null : new ClientSigner(context, request, identity, offer.signatures());
    }

    /** bctls keeps neither the server's signature scheme nor a TLS 1.2 group, so they are read from its messages. */
    void onAccepted(short type, ByteArrayInputStream message) throws TlsFatalAlert {
        if (type != HandshakeType.server_key_exchange && type != HandshakeType.certificate_verify) {
            return;
        }
        message.reset();
        ByteBuffer body = ByteBuffer.wrap(message.readAllBytes()).position(4);
        if (type == HandshakeType.server_key_exchange) {
            // RFC 8422 section 5.4: the kind of curve, its name and a point.
            tls12Group = Short.toUnsignedInt(body.position(5).getShort());
            int point = Byte.toUnsignedInt(body.get());
            body.position(body.position() + point);
        }
        signature = nameIn(offer.signatures(), Short.toUnsignedInt(body.getShort()));
        // bctls takes any scheme that was offered, but these are offered for TLS 1.2 (RFC 8446 section 4.4.3).
        if (type == HandshakeType.certificate_verify
                && (signature.startsWith("rsa_pkcs1") || signature.endsWith("sha224"))) {
            throw new TlsFatalAlert(
                    AlertDescription.illegal_parameter, "TLS 1.3 forbids a handshake signed with " + signature);
        }
    }

    HandshakeSummary agreement() {
        SecurityParameters state = context.getSecurityParameters();
        boolean tls13 = TlsUtils.isTLSv13(state.getNegotiatedVersion());
        boolean keyTransport = state.getKeyExchangeAlgorithm() == KeyExchangeAlgorithm.RSA;
        ProtocolName protocol = state.getApplicationProtocol();
        return new HandshakeSummary(
                tls13 ? 13 : 12,
                false,
                nameIn(offer.suites(), state.getCipherSuite()),
                keyTransport ? "RSA" : nameIn(offer.groups(), tls13 ? state.getNegotiatedGroup() : tls12Group),
                signature,
                protocol == null ? "" : protocol.getUtf8Decoding());
    }

    /** Empty for a code that was not offered. */
    private static String nameIn(List<Algorithm> offered, int code) {
        return offered.stream()
                .filter(each -> each.code() == code)
                .map(Algorithm::name)
                .findFirst()
                .orElse("");
    }
}
