package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.JsseClient;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.NeedsNativeBuild;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.Call;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.security.KeyPair;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.GeneralSubtree;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.NameConstraints;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** One suite of generated chains for both engines, with the JDK's verdict beside ours. */
@NeedsNativeBuild("It holds each engine to handshakes that s2n signed")
class CertificateTest extends ClientTest {
    private static final String HOST = "api.pqhttp.test";
    private static final Duration DAY = Duration.ofDays(1);
    private static final KeyPair LEAF_KEYS = Cert.keys("RSA", 2048);
    private static final Cert ROOT = Cert.ca("root").selfSigned();
    private static final Cert MIDDLE = Cert.ca("middle").issuedBy(ROOT);

    /** @param refusal what our message says, or null if we accept */
    record Case(String name, String host, List<Cert> sent, List<Cert> trusted, String refusal, boolean jdkAccepts) {
        Case trusting(Cert... anchors) {
            return new Case(name, host, sent, List.of(anchors), refusal, jdkAccepts);
        }

        Case at(String otherHost) {
            return new Case(name, otherHost, sent, trusted, refusal, jdkAccepts);
        }

        Case thoughTheJdkAccepts() {
            return new Case(name, host, sent, trusted, refusal, true);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private static Cert.Builder leaf(String... hosts) {
        return Cert.leaf(hosts.length == 0 ? new String[] {HOST} : hosts).keys(LEAF_KEYS);
    }

    private static Case good(String name, List<Cert> sent) {
        return new Case(name, HOST, sent, List.of(ROOT), null, true);
    }

    private static Case good(String name, Cert.Builder leaf) {
        return good(name, leaf.issuedBy(MIDDLE).chain());
    }

    private static Case bad(String name, List<Cert> sent, String refusal) {
        return new Case(name, HOST, sent, List.of(ROOT), refusal, false);
    }

    private static Case bad(String name, Cert.Builder leaf, String refusal) {
        return bad(name, leaf.issuedBy(MIDDLE).chain(), refusal);
    }

    private static List<Cert> under(Cert.Builder ca) {
        return leaf().issuedBy(ca.issuedBy(ROOT)).chain();
    }

    private static Cert.Builder onlyName(int type, String name) {
        return leaf().extension(Extension.subjectAlternativeName, new GeneralNames(new GeneralName(type, name)));
    }

    private static Cert.Builder constrained(String permitted, String excluded) {
        Function<String, GeneralSubtree[]> subtree = name -> name == null
                ? null
                : new GeneralSubtree[] {new GeneralSubtree(new GeneralName(GeneralName.dNSName, name))};
        return Cert.ca("constrained")
                .extension(
                        Extension.nameConstraints,
                        new NameConstraints(subtree.apply(permitted), subtree.apply(excluded)));
    }

    private static Stream<Case> names() {
        return Stream.of(
                good("exact name", leaf("other.test", "API.pqhttp.test")),
                good("wildcard", leaf("*.pqhttp.test")),
                good("IP address", leaf("127.0.0.1")).at("127.0.0.1"),
                bad("wrong name", leaf("other.pqhttp.test"), "not for api.pqhttp.test, but for other.pqhttp.test"),
                bad("wildcard for two labels", leaf("*.pqhttp.test"), "wrong host name")
                        .at("a.b.pqhttp.test"),
                bad("wildcard for no label", leaf("*.api.pqhttp.test"), "wrong host name"),
                good("a private CA's wildcard for one label", leaf("*.minio")).at("bucket.minio"),
                bad("wildcard for an address", leaf("*.0.0.1"), "wrong host name")
                        .at("127.0.0.1"),
                bad("another address", leaf("127.0.0.2"), "but for IP 127.0.0.2")
                        .at("127.0.0.1"),
                bad("address as a DNS name", onlyName(GeneralName.dNSName, "127.0.0.1"), "wrong host name")
                        .at("127.0.0.1"),
                bad("name as a URI", onlyName(GeneralName.uniformResourceIdentifier, HOST), "no DNS or IP"),
                bad("name before a NUL", onlyName(GeneralName.dNSName, HOST + "\0.evil.test"), "wrong host name"),
                bad("common name only", Cert.named(HOST).keys(LEAF_KEYS), "no DNS or IP")
                        .thoughTheJdkAccepts());
    }

    private static Stream<Case> properties() {
        Cert.Builder noSubCas = Cert.ca("last").extension(Extension.basicConstraints, new BasicConstraints(0));
        return Stream.of(
                bad("expired", leaf().valid(DAY.multipliedBy(-9), DAY.negated()), "expired at"),
                bad("not yet valid", leaf().valid(DAY, DAY.multipliedBy(9)), "not yet valid"),
                bad(
                        "expired intermediate",
                        under(Cert.ca("old").valid(DAY.multipliedBy(-9), DAY.negated())),
                        "CN=old expired"),
                good("inside name constraints", under(constrained("pqhttp.test", null))),
                bad("outside name constraints", under(constrained("other.test", null)), "permitted subtree"),
                bad("excluded name", under(constrained(null, "pqhttp.test")), "excluded subtree"),
                bad(
                        "for clients only",
                        leaf().extension(
                                        Extension.extendedKeyUsage,
                                        new ExtendedKeyUsage(KeyPurposeId.id_kp_clientAuth)),
                        "purpose"),
                bad(
                        "key may not sign",
                        leaf().extension(Extension.keyUsage, new KeyUsage(KeyUsage.keyEncipherment)),
                        "key usage"),
                bad(
                        "issuer is no CA",
                        under(Cert.named("plain").extension(Extension.basicConstraints, new BasicConstraints(false))),
                        "invalid CA"),
                bad(
                        "issuer may not sign",
                        under(Cert.ca("crl").extension(Extension.keyUsage, new KeyUsage(KeyUsage.cRLSign))),
                        "/CN=crl is refused: CA key usage"),
                bad(
                        "path too long",
                        leaf().issuedBy(Cert.ca("sub").issuedBy(noSubCas.issuedBy(ROOT)))
                                .chain(),
                        "path length"),
                bad(
                        "unknown critical extension",
                        leaf().extension(new ASN1ObjectIdentifier("2.999.1"), DERNull.INSTANCE),
                        "critical extension"),
                bad("512-bit issuer", under(Cert.ca("weak").keys(Cert.keys("RSA", 512))), "RSA 512 bit key"),
                good("SHA-1 under a private CA", leaf().hash("SHA1")),
                good(
                        "for any use",
                        leaf().extension(
                                        Extension.extendedKeyUsage,
                                        new ExtendedKeyUsage(KeyPurposeId.anyExtendedKeyUsage))));
    }

    private static Stream<Case> paths() {
        Cert leaf = leaf().issuedBy(MIDDLE);
        Cert lower = Cert.ca("lower").issuedBy(MIDDLE);
        Cert oldRoot =
                Cert.ca("old root").valid(DAY.multipliedBy(-9), DAY.negated()).selfSigned();
        Cert crossSigned = Cert.ca("root")
                .keys(ROOT.keys())
                .valid(DAY.multipliedBy(-9), DAY.negated())
                .issuedBy(oldRoot);
        Cert twin = Cert.ca("root").selfSigned();
        Cert expired = leaf().valid(DAY.multipliedBy(-9), DAY.negated()).issuedBy(MIDDLE);
        Cert selfSigned = leaf().selfSigned();
        List<Cert> crowded = new ArrayList<>(List.of(leaf));
        IntStream.range(0, 7).forEach(i -> crowded.add(Cert.ca("unrelated " + i).selfSigned()));
        crowded.add(MIDDLE);
        return Stream.of(
                good("root sent too", List.of(leaf, MIDDLE, ROOT)),
                good("unordered", List.of(leaf().issuedBy(lower), ROOT, MIDDLE, lower)),
                good("extra certificates", crowded),
                good("expired cross-sign beside a valid root", List.of(leaf, MIDDLE, crossSigned))
                        .trusting(oldRoot, ROOT),
                good("first of two roots with one name", leaf.chain()).trusting(ROOT, twin),
                good("second of two roots with one name", leaf().issuedBy(twin).chain())
                        .trusting(ROOT, twin),
                good("expired anchor", leaf().issuedBy(oldRoot).chain()).trusting(oldRoot),
                bad("expired and unordered", List.of(expired, ROOT, MIDDLE), "/CN=leaf expired at"),
                good("intermediate as the anchor", List.of(leaf)).trusting(MIDDLE),
                good("self-signed and trusted", selfSigned.chain()).trusting(selfSigned),
                bad("self-signed", selfSigned.chain(), "unknown issuer"),
                bad("intermediate missing", List.of(leaf), "unknown issuer: /CN=middle"),
                bad(
                        "forged issuer of the same name",
                        List.of(leaf().issuedBy(Cert.ca("middle").selfSigned()), MIDDLE),
                        "signature"));
    }

    static Stream<Case> cases() {
        return Stream.of(names(), properties(), paths()).flatMap(group -> group);
    }

    @ParameterizedTest
    @MethodSource("cases")
    void bothEnginesGiveTheVerdict(Case test) throws Exception {
        Cert[] trusted = test.trusted().toArray(Cert[]::new);
        for (KeyExchange keyExchange : List.of(
                KeyExchange.X25519_MLKEM768,
                KeyExchange.TLS12_X25519,
                KeyExchange.X25519_KYBER512_R3,
                KeyExchange.TLS12_KYBER512_R3)) {
            if ((isPortable() || PqRuntime.fipsModule().isPresent()) && !keyExchange.isSupported()) {
                continue;
            }
            LocalServer server =
                    server(Flavor.ASYNC, LocalServer.builder().only(keyExchange).chain(test.sent()), ClientTest::ok);
            assertVerdict(test, Flavor.ASYNC, keyExchange, server);
            assertThat(server.received() == 0).isEqualTo(test.refusal() != null);
        }
        assertThat(jdkAccepts(test, trusted)).as("the JDK's verdict").isEqualTo(test.jdkAccepts());
    }

    @ParameterizedTest
    @MethodSource("cases")
    void http3GivesTheSameVerdict(Case test) throws Exception {
        AtomicInteger requests = new AtomicInteger();
        LocalServer server = server(Flavor.HTTP2, call -> {
            requests.incrementAndGet();
            ok(call);
        });
        gateway(server, test.sent());

        assertVerdict(test, Flavor.HTTP3, KeyExchange.X25519_MLKEM768, server);
        assertThat(requests).hasValue(test.refusal() == null ? 1 : 0);
    }

    private void assertVerdict(Case test, Flavor flavor, KeyExchange keyExchange, LocalServer server) throws Exception {
        Pending pending = client(
                        flavor,
                        b -> b.keyExchange(keyExchange)
                                .trustedCertificates(Cert.bundle(test.trusted().toArray(Cert[]::new)))
                                .dnsResolver(ClientTest::loopbackOnly))
                .get(named(test.host(), server.uri()));
        if (test.refusal() == null) {
            assertThat(pending.text()).isEqualTo("ok");
        } else {
            assertThatThrownBy(pending::head, "%s", keyExchange)
                    .isInstanceOf(SSLHandshakeException.class)
                    .hasCauseInstanceOf(CertificateException.class)
                    .hasMessageContaining(test.refusal());
        }
    }

    private boolean jdkAccepts(Case test, Cert[] trusted) throws Exception {
        LocalServer server = server(Flavor.ASYNC, LocalServer.builder().chain(test.sent()), ClientTest::ok);
        return JsseClient.accepts(JsseServer.trustManagers(trusted), test.host(), server.port());
    }

    @Test
    void acceptedChainIsNotAcceptedForAnotherHostNorAnotherChainForThatHost() throws Exception {
        Call.Handler closing = call -> call.reply("ok", "Connection", "close");
        LocalServer server = server(Flavor.ASYNC, closing);
        TestClient client = client(Flavor.ASYNC, b -> b.dnsResolver(ClientTest::loopbackOnly));
        client.get(server.uri()).bytes();

        assertThatThrownBy(client.get(named("elsewhere.test", server.uri()))::head)
                .hasMessageContaining("wrong host name");
        server.close();
        server(
                Flavor.ASYNC,
                LocalServer.builder()
                        .port(server.port())
                        .chain(leaf("127.0.0.1").selfSigned().chain()),
                closing);
        assertThatThrownBy(client.get(server.uri())::head).hasMessageContaining("unknown issuer");
    }

    @ParameterizedTest
    @EnumSource(
            value = KeyExchange.class,
            names = {"X25519", "TLS12_X25519", "LEGACY_X25519", "LEGACY_TLS12_SECP256R1"})
    @NotOnFips("It pins key exchanges that FIPS refuses. FipsIT has its like.")
    void serverThatHasTheCertificateButNotItsKeyIsRefused(KeyExchange keyExchange) throws Exception {
        Cert impostor = new Cert(Pki.SERVER.certificate(), LEAF_KEYS, Pki.INTERMEDIATE);
        JsseServer server = closing(new JsseServer(impostor, socket -> {}));

        assertThatThrownBy(client(Flavor.ASYNC, b -> b.keyExchange(keyExchange)).get(server.uri())::head)
                .isInstanceOf(SSLHandshakeException.class)
                .message()
                .containsPattern(isPortable() ? "decrypt_error" : "S2N_ERR_VERIFY_SIGNATURE|S2N_ERR_BAD_MESSAGE");
    }
}
