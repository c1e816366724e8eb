package io.pqhttp.compare;

import static io.pqhttp.compare.Trial.FAILS;
import static io.pqhttp.compare.Trial.WORKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.compare.Client.Maker;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.JsseServer;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import io.pqhttp.testing.Relay;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedTrustManager;
import software.amazon.awssdk.http.ProtocolNegotiation;

/** What a client offers in TLS, whom it trusts, and how long it waits. */
final class Handshakes {
    private static final Set<Client> CRT = EnumSet.of(Client.PQ_ASYNC, Client.CRT);

    private Handshakes() {}

    static List<Scenario> refusals() {
        return List.of(
                new Scenario("A server with only CBC suites", Client.EVERY_MAKER, FAILS, trial -> {
                            String[] suites = {"TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256"};
                            URI uri = trial.closing(
                                            new JsseServer(Pki.SERVER, socket -> socket.setEnabledCipherSuites(suites)))
                                    .uri();
                            return reaches(trial, uri);
                        })
                        .but(WORKS, Maker.CRT, Maker.APACHE),
                new Scenario(
                                "A server with only TLS 1.1",
                                Client.EVERY_MAKER,
                                FAILS,
                                trial -> reaches(trial, trial.goServer("-max-version=0x0302")))
                        .but(WORKS, Maker.CRT),
                new Scenario(
                                "A host that is only in the certificate's common name",
                                Client.HTTP1,
                                FAILS,
                                trial -> presenting(
                                        trial, Cert.named("localhost").issuedBy(Pki.INTERMEDIATE)))
                        .but(WORKS, Maker.NETTY, Maker.APACHE),
                new Scenario(
                        "A certificate for another host",
                        Client.TCP,
                        FAILS,
                        trial ->
                                presenting(trial, Cert.leaf("other.pqhttp.test").issuedBy(Pki.INTERMEDIATE))),
                new Scenario(
                        "A certificate signed with SHA-1, under a private root",
                        Client.HTTP1,
                        WORKS,
                        trial -> presenting(
                                trial, Cert.leaf("localhost").hash("SHA1").issuedBy(Pki.INTERMEDIATE))),
                new Scenario(
                                "A certificate for another host, under an X509ExtendedTrustManager that accepts all",
                                Client.HTTP1,
                                FAILS,
                                trial -> {
                                    trial.trust(new AcceptAll());
                                    return presenting(
                                            trial,
                                            Cert.leaf("other.pqhttp.test").issuedBy(Pki.INTERMEDIATE));
                                })
                        .but(WORKS, Maker.NETTY),
                new Scenario(
                                "The failure for an untrusted certificate",
                                Client.EVERY_MAKER,
                                "SSLHandshakeException",
                                trial -> {
                                    trial.trust((TrustManager[]) null);
                                    trial.settings.set("connectionAcquisitionTimeout", Duration.ofSeconds(5));
                                    assertThat(presenting(trial, Pki.SERVER)).isEqualTo(FAILS);
                                    return trial.failedWith(SSLHandshakeException.class::isInstance)
                                            ? "SSLHandshakeException"
                                            : "The pool's timeout";
                                })
                        .but("The pool's timeout", Maker.CRT));
    }

    static List<Scenario> settings() {
        return List.of(
                new Scenario(
                                "javax.net.ssl.trustStore",
                                CRT,
                                "Is trusted",
                                trial -> inJvm(trial)
                                        .replace(WORKS, "Is trusted")
                                        .replace(FAILS, "Is not read"))
                        .but("Is not read", Maker.CRT),
                new Scenario("jdk.tls.client.protocols", Client.HTTP1, "Applies", trial -> {
                            LocalServer server = trial.server(call ->
                                    call.reply(call.connection().handshake().protocol()));
                            return trial.getIn(trusting(trial).with("-Djdk.tls.client.protocols=TLSv1.2"), server.uri())
                                    .replaceAll(".*3$", "Does not apply")
                                    .replaceAll(".*2$", "Applies");
                        })
                        .but("Does not apply", Maker.CRT),
                new Scenario("A chain that jdk.certpath.disabledAlgorithms rules out", Client.HTTP1, FAILS, trial -> {
                    Path properties = Files.writeString(
                            trial.file("security"), "jdk.certpath.disabledAlgorithms=RSA keySize < 3072");
                    return inJvm(trial, "-Djava.security.properties=" + properties);
                }),
                new Scenario(
                                "A second connection to a server that gives tickets",
                                CRT,
                                "Resumes the session",
                                trial -> {
                                    LocalServer server = trial.server(
                                            LocalServer.builder().tickets(),
                                            call -> call.reply("ok", "Connection", "close"));
                                    trial.warmUp(server.uri());
                                    trial.warmUp(server.uri());
                                    return server.handshakes().get(1).resumed()
                                            ? "Resumes the session"
                                            : "Makes a full handshake";
                                })
                        .but("Makes a full handshake", Maker.CRT),
                new Scenario(
                                "ASSUME_PROTOCOL over TLS, to a server that needs ALPN for HTTP/2",
                                Client.HTTP2,
                                WORKS,
                                trial -> {
                                    trial.settings
                                            .set("protocolNegotiation", ProtocolNegotiation.ASSUME_PROTOCOL)
                                            .set("connectionAcquisitionTimeout", Duration.ofSeconds(5));
                                    return trial.expect(
                                            "0",
                                            trial.get(trial.goServer("-http2").resolve("/upload")));
                                })
                        .but(FAILS, Maker.NETTY),
                new Scenario(
                                "A handshake of 7 s, with the default timeouts",
                                Client.EVERY_MAKER,
                                FAILS,
                                trial -> slowHandshake(trial, 7000))
                        .but(WORKS, Maker.CRT),
                new Scenario("A handshake of 7 s, with only connectionTimeout raised", Client.HTTP1, FAILS, trial -> {
                            trial.settings.set("connectionTimeout", Duration.ofSeconds(20));
                            return slowHandshake(trial, 7000);
                        })
                        .but(WORKS, Maker.NETTY, Maker.APACHE),
                new Scenario(
                                "A handshake of 3 s, with only connectionTimeout set, to 1 s",
                                Client.HTTP1,
                                WORKS,
                                trial -> {
                                    trial.settings.set("connectionTimeout", Duration.ofSeconds(1));
                                    return slowHandshake(trial, 3000);
                                })
                        .but(FAILS, Maker.NETTY, Maker.APACHE));
    }

    private static String reaches(Trial trial, URI uri) {
        trial.settings.set("connectionAcquisitionTimeout", Duration.ofSeconds(15));
        return trial.attempt(() -> {
            trial.get(uri).head();
            return WORKS;
        });
    }

    private static String presenting(Trial trial, Cert leaf) throws IOException {
        LocalServer server = trial.server(LocalServer.builder().chain(leaf.chain()), call -> call.reply("ok"));
        return trial.works(URI.create("https://localhost:" + server.port()));
    }

    private static ChildJvm trusting(Trial trial) throws Exception {
        Path store = Cert.save(Cert.store("JKS", false, Pki.ROOT), trial.file("trust.jks"));
        return new ChildJvm()
                .with("-Djavax.net.ssl.trustStore=" + store, "-Djavax.net.ssl.trustStorePassword=" + Cert.PASSWORD);
    }

    private static String inJvm(Trial trial, String... options) throws Exception {
        return trial.getIn(
                trusting(trial).with(options),
                trial.server(call -> call.reply(WORKS)).uri());
    }

    private static String slowHandshake(Trial trial, long millis) throws IOException {
        trial.keepDefaultTimeouts();
        Relay relay =
                trial.closing(new Relay(trial.server(call -> call.reply("ok")).uri(), number -> {
                    AtomicBoolean first = new AtomicBoolean(true);
                    return (toServer, piece, destination) -> {
                        Thread.sleep(first.getAndSet(false) ? millis : 0);
                        Relay.FAITHFUL.pass(toServer, piece, destination);
                    };
                }));
        return trial.works(relay.uri());
    }

    private static final class AcceptAll extends X509ExtendedTrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType, Socket socket) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType, SSLEngine engine) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType, Socket socket) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType, SSLEngine engine) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
