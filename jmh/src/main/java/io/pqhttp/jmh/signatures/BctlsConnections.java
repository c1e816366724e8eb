package io.pqhttp.jmh.signatures;

import io.pqhttp.internal.engine.portable.Crypto;
import io.pqhttp.jmh.shared.Trial;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertPathValidator;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.Vector;
import org.bouncycastle.tls.AbstractTlsClient;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.CipherSuite;
import org.bouncycastle.tls.NamedGroup;
import org.bouncycastle.tls.ProtocolVersion;
import org.bouncycastle.tls.ServerOnlyTlsAuthentication;
import org.bouncycastle.tls.SignatureAndHashAlgorithm;
import org.bouncycastle.tls.SignatureScheme;
import org.bouncycastle.tls.TlsAuthentication;
import org.bouncycastle.tls.TlsClientProtocol;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.TlsServerCertificate;
import org.bouncycastle.tls.crypto.TlsCertificate;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A new connection and one GET on bctls alone, which offers only the trial's signature scheme. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SampleTime)
public class BctlsConnections {
    /** Over bctls's default, which two signatures of SLH-DSA-192f outgrow. */
    private static final int MAX_MESSAGE_BYTES = 128 * 1024;

    private final Crypto crypto = new Crypto(null);
    private final URI server = Trial.current().uri();
    private final int scheme = BctlsChain.valueOf(Trial.current().text("chain")).scheme();
    private final Set<TrustAnchor> anchors = new HashSet<>();

    @Setup
    public void readRoots() throws IOException, GeneralSecurityException {
        ConnectionsWithProvider.registerProvider();
        try (InputStream roots = Files.newInputStream(Path.of(Trial.current().text("roots")))) {
            for (Certificate root : CertificateFactory.getInstance("X.509").generateCertificates(roots)) {
                anchors.add(new TrustAnchor((X509Certificate) root, null));
            }
        }
    }

    @Benchmark
    public void connectAndAsk() throws IOException {
        try (Socket socket = new Socket(server.getHost(), server.getPort())) {
            TlsClientProtocol tls = new TlsClientProtocol();
            tls.connect(new Negotiation());
            Wire wire = new Wire(socket, tls);
            wire.handshake();
            wire.send("GET / HTTP/1.1\r\nHost: " + server.getAuthority() + "\r\nConnection: close\r\n\r\n");
            wire.readThrough("\r\n\r\nx");
        }
    }

    /**
     * The JDK remembers a good signature on a certificate, so as in pqhttp only the first connection pays for those.
     */
    private void validate(TlsCertificate[] sent) throws IOException, GeneralSecurityException {
        CertificateFactory factory = CertificateFactory.getInstance("X.509");
        List<Certificate> chain = new ArrayList<>();
        for (TlsCertificate each : sent) {
            chain.add(factory.generateCertificate(new ByteArrayInputStream(each.getEncoded())));
        }
        PKIXParameters parameters = new PKIXParameters(anchors);
        parameters.setRevocationEnabled(false);
        CertPathValidator.getInstance("PKIX").validate(factory.generateCertPath(chain), parameters);
    }

    @SuppressWarnings("rawtypes") // bctls takes and gives raw Vectors.
    private final class Negotiation extends AbstractTlsClient {
        Negotiation() {
            super(crypto);
        }

        @Override
        protected ProtocolVersion[] getSupportedVersions() {
            return ProtocolVersion.TLSv13.only();
        }

        @Override
        protected int[] getSupportedCipherSuites() {
            return new int[] {CipherSuite.TLS_AES_128_GCM_SHA256};
        }

        @Override
        protected Vector<Integer> getSupportedGroups(Vector roles) {
            return getEarlyKeyShareGroups();
        }

        @Override
        public Vector<Integer> getEarlyKeyShareGroups() {
            return new Vector<>(List.of(NamedGroup.X25519MLKEM768));
        }

        @Override
        protected Vector<SignatureAndHashAlgorithm> getSupportedSignatureAlgorithms() {
            return new Vector<>(List.of(SignatureScheme.getSignatureAndHashAlgorithm(scheme)));
        }

        @Override
        public int getMaxHandshakeMessageSize() {
            return MAX_MESSAGE_BYTES;
        }

        @Override
        public TlsAuthentication getAuthentication() {
            return new ServerOnlyTlsAuthentication() {
                @Override
                public void notifyServerCertificate(TlsServerCertificate sent) throws IOException {
                    try {
                        validate(sent.getCertificate().getCertificateList());
                    } catch (GeneralSecurityException e) {
                        throw new TlsFatalAlert(AlertDescription.bad_certificate, e);
                    }
                }
            };
        }
    }
}
