package io.pqhttp.internal.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.jni.Agreement;
import io.pqhttp.internal.jni.Bytes;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.support.JsseServer;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.Pki;
import io.pqhttp.testing.RandomChain;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.SplittableRandom;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Verdicts without a connection. */
class VerdictTest {
    private static final Agreement TLS_13 = new Agreement(13, false, "TLS_AES_128_GCM_SHA256", "x25519", "", "");
    private static final Origin LOCALHOST = origin("localhost");

    private static Origin origin(String host) {
        return Origin.of("https", host, -1);
    }

    private static byte[] encoded(List<Cert> chain) throws CertificateException {
        List<byte[]> list = new ArrayList<>();
        for (Cert cert : chain) {
            list.add(cert.certificate().getEncoded());
        }
        return Bytes.join(list);
    }

    private static Trust trusting(Cert... anchors) throws CertificateException {
        TrustStore store = new TrustStore("test", Bytes.split(encoded(List.of(anchors))));
        return Trust.of(() -> store);
    }

    private static boolean accepts(RandomChain chain) throws CertificateException {
        Trust trust = trusting(chain.trusted());
        try {
            trust.verify(encoded(chain.sent()), origin(chain.host()), TLS_13);
            return true;
        } catch (CertificateException refused) {
            return false;
        }
    }

    /**
     * JSSE takes no ML-DSA, so the oracle is the same chain with ECDSA, whose verdict JdkVerdictTest holds to JSSE's.
     */
    @Test
    void chainSignedWithMlDsaGetsTheVerdictOfItsClassicalTwin() throws Exception {
        SplittableRandom seeds = new SplittableRandom(Long.getLong("chains.seed", 1));
        List<Boolean> verdicts = new ArrayList<>();
        for (int i = 0; i < Integer.getInteger("chains.count", 60); i++) {
            long seed = seeds.nextLong();
            RandomChain classical = new RandomChain(new Random(seed));
            // ML-DSA has no choice of hash.
            if (!classical.toString().contains("hash")) {
                boolean expected = accepts(classical);
                assertThat(accepts(new RandomChain(new Random(seed), () -> Cert.postQuantumKeys("ML-DSA-44"))))
                        .as("%s", classical)
                        .isEqualTo(expected);
                verdicts.add(expected);
            }
        }
        assertThat(verdicts).contains(true, false);
    }

    @Test
    void hostThatPlainlyMatchesAlsoMatchesForTheJdk() throws Exception {
        String[] labels = {
            "a", "kms", "s3", "1", "0x7f", "a-b", "-a", "a-", "a_b", "xn--a", "", "x".repeat(63), "x".repeat(64)
        };
        String[] endings = {"", ".test", ".amazonaws.com", "amazonaws.com", ".1"};
        Random random = new Random(1);
        List<Boolean> answers = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            String rest = (random.nextBoolean() ? "." + labels[random.nextInt(labels.length)] : "")
                    + endings[random.nextInt(endings.length)];
            String host = labels[random.nextInt(labels.length)] + rest;
            if (host.isEmpty() || host.startsWith(".")) {
                continue;
            }
            String name = List.of(host, host.toUpperCase(Locale.ROOT), "*" + rest, "*." + host, "b" + host)
                    .get(random.nextInt(5));
            Cert leaf = Cert.leaf(name).keys(Pki.SERVER.keys()).issuedBy(Pki.ROOT);
            X509Certificate[] chain = {leaf.certificate()};
            boolean plain = PlainHosts.matches(chain[0], origin(host).certificateName());
            if (plain) {
                HandshakeEngine engine = new HandshakeEngine(new HandshakeSession(chain, origin(host), TLS_13), true);
                assertThatCode(() ->
                                TrustManagers.trusting(List.of(chain)).checkServerTrusted(chain, "UNKNOWN", engine))
                        .as("%s as %s", host, name)
                        .doesNotThrowAnyException();
            }
            answers.add(plain);
        }
        assertThat(answers).contains(true, false);
    }

    @ParameterizedTest
    @ValueSource(strings = {"my root", "MY ROOT", "my   root", "\uff4dy root"})
    void anchorIsFoundHoweverItsNameIsSpelled(String spelling) throws Exception {
        Cert plain = Cert.ca("my root").selfSigned();
        Cert respelled = Cert.ca(spelling).keys(plain.keys()).selfSigned();
        // Its name is in the chain, so the store has no reason to parse all that it holds.
        Cert decoy = Cert.ca("leaf").selfSigned();

        for (List<Cert> pair : List.of(List.of(plain, respelled), List.of(respelled, plain))) {
            byte[] chain = encoded(Cert.leaf("localhost").issuedBy(pair.get(0)).chain());
            assertThat(trusting(decoy, pair.get(1)).verify(chain, LOCALHOST, TLS_13))
                    .isNotNull();
        }
    }

    @Test
    void onlyTheAnchorsThatAChainNamesAreParsed() throws Exception {
        TrustStore store = new TrustStore(
                "test", Bytes.split(encoded(List.of(Cert.ca("other").selfSigned(), Pki.ROOT))));

        assertThat(store.namedIn(Bytes.split(encoded(Pki.SERVER.chain())))).containsExactly(Pki.ROOT.certificate());
    }

    @Test
    void storesVerdictIsKeptForADayAndAManagersOnlyBrieflyForTickets() throws Exception {
        byte[] chain = encoded(Pki.SERVER.chain());
        Trust byStore = trusting(Pki.ROOT);
        Trust byManager = Trust.of((X509TrustManager) JsseServer.trustManagers(Pki.ROOT)[0]);
        long before = Clock.SYSTEM.now();
        Peer stores = byStore.verify(chain, LOCALHOST, TLS_13);
        Peer managers = byManager.verify(chain, LOCALHOST, TLS_13);
        long after = Clock.SYSTEM.now();

        assertThat(byStore.known(chain, LOCALHOST, TLS_13)).isSameAs(stores);
        assertThat(stores.stands(before + 23 * 3600 * Clock.SECOND)).isTrue();
        assertThat(stores.stands(after + 24 * 3600 * Clock.SECOND)).isFalse();
        assertThat(byManager.known(chain, LOCALHOST, TLS_13)).isNull();
        assertThat(managers.stands(before + 29 * Clock.SECOND)).isTrue();
        assertThat(managers.stands(after + 30 * Clock.SECOND)).isFalse();
    }

    @Test
    void cnsa2HoldsEvenWhenEveryoneIsTrusted() throws Exception {
        byte[] chain = encoded(Pki.SERVER.chain());
        Trust trust = Trust.everyone().onlyMlDsa87();

        assertThat(trust.known(chain, LOCALHOST, TLS_13)).isNull();
        assertThatThrownBy(() -> trust.verify(chain, LOCALHOST, TLS_13)).hasMessageContaining("only ML-DSA-87");
    }

    @Test
    void refusalNamesItsCauseAndKeepsTheServersTextOnOneLine() throws Exception {
        Trust trust = trusting(Pki.ROOT);
        byte[] underscore = encoded(Cert.leaf("my_host").issuedBy(Pki.ROOT).chain());
        byte[] twoLines = encoded(Cert.leaf("localhost")
                .issuedBy(Cert.ca("one\ntwo").selfSigned())
                .chain());

        assertThatThrownBy(() -> trust.verify(underscore, origin("my_host"), TLS_13))
                .hasMessageContaining("my_host, which is not a valid DNS name");
        assertThatThrownBy(() -> trust.verify(twoLines, LOCALHOST, TLS_13))
                .hasMessageStartingWith("unknown issuer: /CN=one")
                .hasMessageNotContaining("\n");
        assertThatThrownBy(() -> trust.verify(new byte[0], LOCALHOST, TLS_13)).hasMessageContaining("no certificate");
        assertThatThrownBy(() -> trust.verify(Bytes.join(List.of(new byte[3])), LOCALHOST, TLS_13))
                .hasMessageContaining("certificate number 1 cannot be parsed");
    }
}
