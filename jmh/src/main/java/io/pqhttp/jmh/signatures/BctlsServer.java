package io.pqhttp.jmh.signatures;

import io.pqhttp.internal.engine.portable.Crypto;
import io.pqhttp.jmh.shared.Tally;
import io.pqhttp.testing.Cert;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.cert.CertificateEncodingException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.tls.AbstractTlsServer;
import org.bouncycastle.tls.Certificate;
import org.bouncycastle.tls.CertificateEntry;
import org.bouncycastle.tls.CipherSuite;
import org.bouncycastle.tls.NamedGroup;
import org.bouncycastle.tls.ProtocolVersion;
import org.bouncycastle.tls.SignatureScheme;
import org.bouncycastle.tls.TlsCredentials;
import org.bouncycastle.tls.TlsServerProtocol;
import org.bouncycastle.tls.crypto.TlsCryptoParameters;
import org.bouncycastle.tls.crypto.impl.bc.BcDefaultTlsCredentialedSigner;

/** An https server on bctls, which can sign a handshake with SLH-DSA. It takes one connection at a time. */
public final class BctlsServer {
    private static final Tally NOTHING = new Tally(0, 0, 0, 0, Double.NaN);

    private final Crypto crypto = new Crypto(null);
    private final AtomicReference<Tally> seen = new AtomicReference<>(NOTHING);
    private final ServerSocket listener;
    private final Certificate chain;
    private final AsymmetricKeyParameter key;
    private final int scheme;

    private BctlsServer(InetAddress address, Cert leaf, int scheme) throws IOException, CertificateEncodingException {
        List<CertificateEntry> entries = new ArrayList<>();
        for (Cert each : leaf.chain()) {
            entries.add(new CertificateEntry(
                    crypto.createCertificate(each.certificate().getEncoded()), null));
        }
        chain = new Certificate(new byte[0], entries.toArray(new CertificateEntry[0]));
        key = PrivateKeyFactory.createKey(leaf.keys().getPrivate().getEncoded());
        this.scheme = scheme;
        listener = new ServerSocket(0, 50, address);
    }

    /**
     * Its arguments are the address to listen on and the file to add each root to. It answers the name of a
     * {@link BctlsChain} with the port of a new server, and that port with what the server has seen since it was last
     * asked.
     */
    public static void main(String[] arguments) throws IOException, CertificateEncodingException {
        Map<String, BctlsServer> byPort = new HashMap<>();
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            if (byPort.containsKey(line)) {
                System.out.println(byPort.get(line).seen.getAndSet(NOTHING));
                continue;
            }
            BctlsChain kind = BctlsChain.valueOf(line);
            Cert leaf = kind.issue(arguments[0]);
            Files.writeString(
                    Path.of(arguments[1]), leaf.root().pem(), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            BctlsServer server = new BctlsServer(InetAddress.getByName(arguments[0]), leaf, kind.scheme());
            new Thread(server::serveAll).start();
            byPort.put("" + server.listener.getLocalPort(), server);
            System.out.println(server.listener.getLocalPort());
        }
        System.exit(0);
    }

    private void serveAll() {
        try (listener) {
            while (true) {
                try (Socket socket = listener.accept()) {
                    serve(socket);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void serve(Socket socket) throws IOException {
        TlsServerProtocol tls = new TlsServerProtocol();
        tls.accept(new Negotiation());
        Wire wire = new Wire(socket, tls);
        wire.handshake();
        seen.accumulateAndGet(new Tally(1, 0, wire.bytesIn(), wire.bytesOut(), Double.NaN), Tally::plus);
        wire.readThrough("\r\n\r\n");
        wire.send("HTTP/1.1 200 OK\r\nContent-Length: 1\r\nConnection: close\r\n\r\nx");
    }

    private final class Negotiation extends AbstractTlsServer {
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
        public int[] getSupportedGroups() {
            return new int[] {NamedGroup.X25519MLKEM768};
        }

        @Override
        public TlsCredentials getCredentials() {
            return new BcDefaultTlsCredentialedSigner(
                    new TlsCryptoParameters(context),
                    crypto,
                    key,
                    chain,
                    SignatureScheme.getSignatureAndHashAlgorithm(scheme));
        }
    }
}
