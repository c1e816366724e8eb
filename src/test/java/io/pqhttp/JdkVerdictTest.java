package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.child.Verdicts;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseClient;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.NeedsNativeBuild;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.Peers;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.GoServer;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import io.pqhttp.testing.RandomChain;
import io.pqhttp.testing.RandomTlsSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Generated chains, stores and JVM settings get the verdict that a JSSE client gives them. {@code -Dchains.seed} picks
 * others, and {@code -Dchains.count} and {@code -Dsettings.count} more.
 */
@NotOnFips("It is slow, and the verdict is the JDK's")
class JdkVerdictTest extends ClientTest {
    private static final long SEED = Long.getLong("chains.seed", 1);
    private static final int COUNT = Integer.getInteger("chains.count", 40);
    private static final int SETTINGS = Integer.getInteger("settings.count", 4);
    private static final String STORE = "javax.net.ssl.trustStore";

    @TempDir
    Path directory;

    /** Ours trusts the bundle or the managers, or with neither what the properties name. */
    private record Store(String description, Path bundle, TrustManager[] managers) {}

    @ParameterizedTest
    @Timeout(900)
    @CsvSource({"ASYNC,X25519_MLKEM768", "SYNC,TLS12_X25519", "ASYNC,X25519_KYBER512_R3", "HTTP3,X25519_MLKEM768"})
    void verdictIsTheJdks(Flavor flavor, KeyExchange keyExchange) throws Exception {
        if (keyExchange.legacy()) {
            assumeNative("the legacy engine");
        }
        // Each row has chains of its own. The key derivation of PKCS #12 would otherwise take most of the time.
        SplittableRandom seeds = new SplittableRandom(SEED * 31 + (flavor + " " + keyExchange).hashCode());
        for (String use : List.of("certPbe", "keyPbe", "mac")) {
            setProperty("keystore.pkcs12." + use + "IterationCount", 1);
        }
        List<Boolean> verdicts = new ArrayList<>();
        for (int i = 0; i < COUNT; i++) {
            Random random = new Random(seeds.nextLong());
            RandomChain chain = new RandomChain(random);
            Store store = store(random, chain.trusted(), directory.resolve("store" + i));
            boolean expected = jdkAccepts(chain, store, keyExchange == KeyExchange.TLS12_X25519);
            String refusal = ourRefusal(flavor, keyExchange, chain, store);

            assertThat(refusal == null)
                    .as("chain %d, %s, in %s; we said: %s", i, chain, store.description(), refusal)
                    .isEqualTo(expected);
            verdicts.add(expected);
        }
        assertThat(Collections.frequency(verdicts, true)).isBetween(COUNT / 5, COUNT - COUNT / 5);
    }

    @Test
    @NeedsNativeBuild("Its servers are s2n's")
    void verdictIsTheJdksUnderItsSettings() throws Exception {
        compareUnderSettings(System.getProperty("java.home"), 17);
    }

    @Test
    @Tag("interop")
    @NeedsNativeBuild("Its servers are s2n's")
    void verdictIsThatOfJdk25UnderItsSettings() throws Exception {
        compareUnderSettings(Peers.path("jdk25").toString(), 25);
    }

    /** The JDK reads its settings once, so each has a JVM of its own. */
    private void compareUnderSettings(String javaHome, int salt) throws Exception {
        Random random = new Random(new SplittableRandom(SEED * 31 + salt).nextLong());
        RandomTlsSettings generator = new RandomTlsSettings(random);
        Cert root = Cert.ca("root").rsa().selfSigned();
        List<Offer> offers = Stream.generate(generator::server).limit(24).toList();
        List<Object> urls = new ArrayList<>();
        for (Offer offer : offers) {
            String hash =
                    List.of("SHA1", "SHA256", "SHA256", "SHA384", "SHA512").get(random.nextInt(5));
            Cert leaf =
                    Cert.leaf("127.0.0.1").keys(Pki.SERVER.keys()).hash(hash).issuedBy(root);
            urls.add(server(Flavor.SYNC, LocalServer.builder().only(offer).chain(leaf.chain()), ClientTest::ok)
                    .uri());
        }
        Path store = Cert.save(Cert.store("JKS", false, root), directory.resolve("store"));
        List<String> all = new ArrayList<>();
        for (int turn = 0; turn < SETTINGS; turn++) {
            String security = generator.securityProperty();
            String option = generator.systemProperty(turn);
            Path file = Files.writeString(directory.resolve("java.security"), security);
            List<String> verdicts = new ChildJvm()
                    .javaHome(javaHome)
                    .with(option, "-D" + STORE + "=" + store, "-Djava.security.properties=" + file)
                    .run(Verdicts.class, urls.toArray())
                    .lines()
                    .filter(line -> line.startsWith("jdk "))
                    .toList();

            assertThat(verdicts).hasSameSizeAs(offers);
            for (int i = 0; i < verdicts.size(); i++) {
                assertThat(verdicts.get(i))
                        .as(
                                "%s and %s, with a server of %s",
                                option, security, offers.get(i).encoded())
                        .matches("jdk accepted, we accepted: ok|jdk refused, we refused: .*jdk\\.tls\\..*");
            }
            all.addAll(verdicts);
        }
        assertThat(all)
                .anyMatch(line -> line.startsWith("jdk accepted"))
                .anyMatch(line -> line.startsWith("jdk refused"));
    }

    private Store store(Random random, Cert[] trusted, Path file) throws Exception {
        int kind = random.nextInt(8);
        if (kind < 3) {
            return new Store("a bundle", Files.writeString(file, Cert.pem(List.of(trusted))), null);
        }
        if (kind == 3) {
            return new Store("a trust manager", null, JsseServer.trustManagers(trusted));
        }
        String type = List.of("JKS", "PKCS12", "JCEKS").get(random.nextInt(3));
        // The certificate of a key is trusted too. PKCS #12 takes only a chain that links up.
        boolean withKeys = random.nextInt(4) == 0 && !type.equals("PKCS12");
        String password = List.of(Cert.PASSWORD, Cert.PASSWORD, Cert.PASSWORD, Cert.PASSWORD, "", "", "wrong")
                .get(random.nextInt(7));
        String namedType = random.nextInt(8) == 0 ? "JKS" : type;
        setProperty(STORE, Cert.save(Cert.store(type, withKeys, trusted), file));
        setProperty(STORE + "Type", namedType);
        setProperty(STORE + "Password", password);
        if (password.isEmpty() && random.nextBoolean()) {
            System.clearProperty(STORE + "Password");
        }
        return new Store(
                type + " as " + namedType + ", keys " + withKeys + ", password '" + password + "'", null, null);
    }

    private static boolean jdkAccepts(RandomChain chain, Store store, boolean tls12) throws Exception {
        TrustManager[] managers = store.bundle() != null ? JsseServer.trustManagers(chain.trusted()) : store.managers();
        if (managers == null) {
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            try {
                factory.init((KeyStore) null);
            } catch (GeneralSecurityException unreadable) {
                return false;
            }
            managers = factory.getTrustManagers();
        }
        KeyExchange classical = tls12 ? KeyExchange.TLS12_X25519 : KeyExchange.X25519;
        try (LocalServer server =
                LocalServer.builder().only(classical).chain(chain.sent()).serve(ClientTest::ok)) {
            return JsseClient.accepts(managers, chain.host(), server.port());
        }
    }

    /** Null if the request was answered. */
    private String ourRefusal(Flavor flavor, KeyExchange keyExchange, RandomChain chain, Store store) throws Exception {
        boolean quic = flavor == Flavor.HTTP3;
        try (LocalServer server = quic
                        ? server(Flavor.HTTP2, ClientTest::ok)
                        : LocalServer.builder()
                                .only(keyExchange)
                                .chain(chain.sent())
                                .serve(ClientTest::ok);
                GoServer gateway = quic ? gateway(server, chain.sent()) : null;
                TestClient client = new TestClient(
                        flavor,
                        b -> b.keyExchange(keyExchange)
                                .trustedCertificates(store.bundle())
                                .tlsTrustManagersProvider(store.managers() == null ? null : store::managers)
                                .dnsResolver(ClientTest::loopbackOnly))) {
            try {
                assertThat(client.get(named(chain.host(), server.uri())).text()).isEqualTo("ok");
                return null;
            } catch (IOException e) {
                assertThat(e).as("%s", chain).isInstanceOf(SSLHandshakeException.class);
                assertThat(e).as("%s", chain).hasCauseInstanceOf(CertificateException.class);
                assertThat(server.received()).isZero();
                return e.getMessage();
            }
        } catch (IllegalArgumentException unreadable) {
            assertThat(unreadable).hasMessageStartingWith(STORE);
            return unreadable.getMessage();
        }
    }
}
