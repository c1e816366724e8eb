package io.pqhttp.support;

import io.pqhttp.testing.Cert;
import io.pqhttp.testing.Pki;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.function.Consumer;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** The JDK's TLS as a peer: one request a connection, answered with the name of the client's certificate. */
public final class JsseServer implements AutoCloseable {
    private final SSLServerSocket listener;
    private final Thread thread = new Thread(this::serveAll, "jsse-server");

    /**
     * With any {@code clientCas}, it demands a certificate from one of them. Make every setting inside
     * {@code configure}: the JDK copies them when {@code accept} is called, which is before a client connects.
     */
    public JsseServer(Cert identity, Consumer<SSLServerSocket> configure, Cert... clientCas) throws Exception {
        this(InetAddress.getLoopbackAddress(), identity, configure, clientCas);
    }

    public JsseServer(InetAddress address, Cert identity, Consumer<SSLServerSocket> configure, Cert... clientCas)
            throws Exception {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keyManagers(identity), clientCas.length == 0 ? null : trustManagers(clientCas), null);
        listener = (SSLServerSocket) context.getServerSocketFactory().createServerSocket(0, 50, address);
        listener.setNeedClientAuth(clientCas.length > 0);
        configure.accept(listener);
        thread.start();
    }

    public static JsseServer speaking(String protocol, Cert... clientCas) throws Exception {
        return new JsseServer(Pki.SERVER, socket -> socket.setEnabledProtocols(new String[] {protocol}), clientCas);
    }

    public static KeyManager[] keyManagers(Cert... identities) {
        try {
            KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
            factory.init(Cert.store("JKS", true, identities), Cert.PASSWORD.toCharArray());
            return factory.getKeyManagers();
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public static TrustManager[] trustManagers(Cert... anchors) {
        try {
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(Cert.store("JKS", false, anchors));
            return factory.getTrustManagers();
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public URI uri() {
        return URI.create("https://127.0.0.1:" + listener.getLocalPort());
    }

    private void serveAll() {
        while (!listener.isClosed()) {
            try (SSLSocket socket = (SSLSocket) listener.accept()) {
                BufferedReader in =
                        new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
                in.lines().takeWhile(line -> !line.isEmpty()).forEach(line -> {});
                String name = clientName(socket);
                socket.getOutputStream().write(("HTTP/1.0 200 OK\r\n\r\n" + name).getBytes(StandardCharsets.UTF_8));
            } catch (IOException | UncheckedIOException clientLeft) {
                // Tests assert on what the client saw.
            }
        }
    }

    private static String clientName(SSLSocket socket) {
        try {
            return socket.getSession().getPeerPrincipal().getName();
        } catch (SSLPeerUnverifiedException sentNone) {
            return "anonymous";
        }
    }

    @Override
    public void close() throws IOException, InterruptedException {
        listener.close();
        thread.join();
    }
}
