package io.pqhttp.internal.trust;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.config.Engines;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.support.JsseServer;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.Pki;
import io.pqhttp.testing.RandomChain;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Verdicts without a connection. */
class VerdictTest {
    private static final Origin LOCALHOST = origin("localhost");

    private static Origin origin(String host) {
        return Origin.of("https", host, -1);
    }

    private static SentChain sent(List<byte[]> chain, Origin origin) {
        return new SentChain(chain, origin, "TLSv1.3", "TLS_AES_128_GCM_SHA256");
    }

    private static List<byte[]> encoded(List<Cert> chain) throws CertificateException {
        List<byte[]> list = new ArrayList<>();
        for (Cert cert : chain) {
            list.add(cert.certificate().getEncoded());
        }
        return list;
    }

    private static Trust trusting(Cert... anchors) throws CertificateException {
        TrustStore store = new TrustStore(
                "test", () -> Stream.of(anchors).map(Cert::certificate).toList());
        return Trust.of(() -> store, Engines.load());
    }

    private static boolean accepts(RandomChain chain) throws CertificateException {
        Trust trust = trusting(chain.trusted());
        try {
            trust.verify(sent(encoded(chain.sent()), origin(chain.host())));
            return true;
        } catch (CertificateException refused) {
            return false;
        }
    }

    /**
     * JSSE takes no ML-DSA, so the oracle is the same chain with ECDSA, whose verdict JdkVerdictTest holds to JSSE's.
     */
    @Test
    @NotOnFips("Its module has no ML-DSA")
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

    @ParameterizedTest
    @ValueSource(strings = {"my root", "MY ROOT", "my   root", "\uff4dy root"})
    void anchorIsFoundHoweverItsNameIsSpelled(String spelling) throws Exception {
        Cert plain = Cert.ca("my root").selfSigned();
        Cert respelled = Cert.ca(spelling).keys(plain.keys()).selfSigned();

        Cert decoy = Cert.ca("leaf").selfSigned();

        for (List<Cert> pair : List.of(List.of(plain, respelled), List.of(respelled, plain))) {
            List<byte[]> chain =
                    encoded(Cert.leaf("localhost").issuedBy(pair.get(0)).chain());
            assertThat(trusting(decoy, pair.get(1)).verify(sent(chain, LOCALHOST)))
                    .isNotNull();
        }
    }

    @Test
    void storesVerdictIsKeptForADayAndAManagersOnlyBrieflyForTickets() throws Exception {
        List<byte[]> chain = encoded(Pki.SERVER.chain());
        Trust byStore = trusting(Pki.ROOT);
        Trust byManager = Trust.of((X509TrustManager) JsseServer.trustManagers(Pki.ROOT)[0], Engines.load());
        long before = Clock.SYSTEM.now();
        VerifiedChain stores = byStore.verify(sent(chain, LOCALHOST));
        VerifiedChain managers = byManager.verify(sent(chain, LOCALHOST));
        long after = Clock.SYSTEM.now();

        assertThat(byStore.known(sent(chain, LOCALHOST))).isSameAs(stores);
        assertThat(stores.stands(before + 23 * 3600 * Clock.SECOND)).isTrue();
        assertThat(stores.stands(after + 24 * 3600 * Clock.SECOND)).isFalse();
        assertThat(byManager.known(sent(chain, LOCALHOST))).isNull();
        assertThat(managers.stands(before + 29 * Clock.SECOND)).isTrue();
        assertThat(managers.stands(after + 30 * Clock.SECOND)).isFalse();
    }

    @Test
    void cnsa2HoldsEvenWhenEveryoneIsTrusted() throws Exception {
        List<byte[]> chain = encoded(Pki.SERVER.chain());
        Trust trust = Trust.everyone().onlyMlDsa87();

        assertThat(trust.known(sent(chain, LOCALHOST))).isNull();
        assertThatThrownBy(() -> trust.verify(sent(chain, LOCALHOST))).hasMessageContaining("only ML-DSA-87");
    }

    @Test
    void refusalNamesItsCauseAndKeepsTheServersTextOnOneLine() throws Exception {
        Trust trust = trusting(Pki.ROOT);
        List<byte[]> underscore =
                encoded(Cert.leaf("my_host").issuedBy(Pki.ROOT).chain());
        List<byte[]> twoLines = encoded(Cert.leaf("localhost")
                .issuedBy(Cert.ca("one\ntwo").selfSigned())
                .chain());

        assertThatThrownBy(() -> trust.verify(sent(underscore, origin("my_host"))))
                .hasMessageContaining("my_host, which is not a valid DNS name");
        assertThatThrownBy(() -> trust.verify(sent(twoLines, LOCALHOST)))
                .hasMessageStartingWith("unknown issuer: /CN=one")
                .hasMessageNotContaining("\n");
        assertThatThrownBy(() -> trust.verify(sent(List.of(), LOCALHOST))).hasMessageContaining("no certificate");
        assertThatThrownBy(() -> trust.verify(sent(List.of(new byte[3]), LOCALHOST)))
                .hasMessageContaining("certificate number 1 cannot be parsed");
    }
}
