package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.child.Verdicts;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.support.Peers;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x509.AuthorityInformationAccess;
import org.bouncycastle.asn1.x509.CRLDistPoint;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.asn1.x509.DistributionPoint;
import org.bouncycastle.asn1.x509.DistributionPointName;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.X509ObjectIdentifiers;
import org.bouncycastle.cert.X509v2CRLBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509v2CRLBuilder;
import org.bouncycastle.cert.ocsp.BasicOCSPRespBuilder;
import org.bouncycastle.cert.ocsp.CertificateID;
import org.bouncycastle.cert.ocsp.CertificateStatus;
import org.bouncycastle.cert.ocsp.OCSPRespBuilder;
import org.bouncycastle.cert.ocsp.RespID;
import org.bouncycastle.cert.ocsp.RevokedStatus;
import org.bouncycastle.cert.ocsp.jcajce.JcaCertificateID;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.operator.jcajce.JcaDigestCalculatorProviderBuilder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an operator sets in the JVM applies to us as to JSSE. The JDK reads it once, so each case has its own JVM. */
@NotOnFips("It starts a JVM for each case, and those do not require FIPS")
class JvmSecuritySettingsTest extends ClientTest {
    private static final Cert ROOT = Cert.ca("root")
            .rsa()
            .extension(Extension.keyUsage, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign))
            .selfSigned();
    private static final Date HOUR_AGO = Date.from(Instant.now().minus(Duration.ofHours(1)));
    private static final Date TOMORROW = Date.from(Instant.now().plus(Duration.ofDays(1)));
    private static final String ACCEPTED = "jdk accepted, we accepted: ok";
    private static final String REFUSED = "jdk refused, we refused";

    @TempDir
    Path directory;

    private static Cert.Builder leaf() {
        return Cert.leaf("127.0.0.1").keys(Pki.SERVER.keys());
    }

    private LocalServer serving(Cert leaf) {
        return server(Flavor.SYNC, LocalServer.builder().chain(leaf.chain()), ClientTest::ok);
    }

    private List<String> verdicts(ChildJvm jvm, String securityProperties, LocalServer... servers) throws Exception {
        Path store = Cert.save(Cert.store("JKS", false, ROOT), directory.resolve("store"));
        Path properties = Files.writeString(directory.resolve("java.security"), securityProperties);
        return jvm.with("-Djavax.net.ssl.trustStore=" + store, "-Djava.security.properties=" + properties)
                .run(Verdicts.class, Stream.of(servers).map(LocalServer::uri).toArray())
                .lines()
                .filter(line -> line.startsWith("jdk "))
                .toList();
    }

    private static GeneralName location(URI uri) {
        return new GeneralName(GeneralName.uniformResourceIdentifier, uri + "/");
    }

    private static ContentSigner signer() throws Exception {
        return new JcaContentSignerBuilder("SHA256withRSA").build(ROOT.keys().getPrivate());
    }

    @Test
    void certificateOnItsRevocationListIsRefusedAndSoIsOneWithNoList() throws Exception {
        X509v2CRLBuilder list = new JcaX509v2CRLBuilder(ROOT.certificate(), HOUR_AGO).setNextUpdate(TOMORROW);
        URI published = server(
                        Flavor.SYNC_PLAIN,
                        call -> call.reply(200, list.build(signer()).getEncoded()))
                .uri();
        DistributionPointName name = new DistributionPointName(new GeneralNames(location(published)));
        CRLDistPoint points = new CRLDistPoint(new DistributionPoint[] {new DistributionPoint(name, null, null)});
        Cert.Builder listed = leaf().optionalExtension(Extension.cRLDistributionPoints, points);
        Cert revoked = listed.issuedBy(ROOT);
        list.addCRLEntry(revoked.certificate().getSerialNumber(), HOUR_AGO, CRLReason.keyCompromise);
        LocalServer stolen = serving(revoked);

        List<String> verdicts = verdicts(
                new ChildJvm().with("-Dlate.checkRevocation=true", "-Dcom.sun.security.enableCRLDP=true"),
                "",
                serving(listed.issuedBy(ROOT)),
                stolen,
                serving(leaf().issuedBy(ROOT)));

        assertThat(verdicts.get(0)).isEqualTo(ACCEPTED);
        assertThat(verdicts.get(1)).startsWith(REFUSED).contains("/CN=leaf", "revoked", "KEY_COMPROMISE");
        assertThat(verdicts.get(2)).startsWith(REFUSED).contains("checkRevocation is set, and its status is unknown");
        assertThat(stolen.received()).isZero();
    }

    @Test
    void neitherAVerdictNorATicketOutlivesARevocation() throws Exception {
        AtomicBoolean revoked = new AtomicBoolean();
        Cert[] leaf = new Cert[1];
        URI responder = server(Flavor.SYNC_PLAIN, call -> {
                    call.body().readAllBytes();
                    call.reply(200, ocspResponse(leaf[0], revoked.get()));
                })
                .uri();
        leaf[0] = leaf().optionalExtension(
                        Extension.authorityInfoAccess,
                        new AuthorityInformationAccess(X509ObjectIdentifiers.id_ad_ocsp, location(responder)))
                .issuedBy(ROOT);
        LocalServer server =
                server(Flavor.SYNC, LocalServer.builder().chain(leaf[0].chain()).tickets(), call -> {
                    revoked.set(true);
                    call.reply("ok", "Connection", "close");
                });

        List<String> verdicts =
                verdicts(new ChildJvm().with("-Dlate.checkRevocation=true"), "ocsp.enable=true", server, server);

        assertThat(verdicts.get(0)).isEqualTo(ACCEPTED);
        assertThat(verdicts.get(1)).startsWith(REFUSED).contains("revoked");
    }

    private static byte[] ocspResponse(Cert leaf, boolean revoked) throws Exception {
        CertificateID id = new JcaCertificateID(
                new JcaDigestCalculatorProviderBuilder().build().get(CertificateID.HASH_SHA1),
                ROOT.certificate(),
                leaf.certificate().getSerialNumber());
        BasicOCSPRespBuilder response = new BasicOCSPRespBuilder(
                        new RespID(new JcaX509CertificateHolder(ROOT.certificate()).getSubject()))
                .addResponse(id, revoked ? new RevokedStatus(HOUR_AGO) : CertificateStatus.GOOD, HOUR_AGO, TOMORROW);
        return new OCSPRespBuilder()
                .build(OCSPRespBuilder.SUCCESSFUL, response.build(signer(), null, new Date()))
                .getEncoded();
    }

    @Test
    void disabledAlgorithmsApply() throws Exception {
        assertDisabledAlgorithmsApply(new ChildJvm(), "rsa_pkcs1_sha1");
    }

    @ParameterizedTest
    @Tag("interop")
    @ValueSource(strings = {"rsa_pkcs1_sha1 usage CertificateSignature", "SHA1withRSA usage CertificateSignature"})
    void disabledAlgorithmsApplyOnJdk25(String scheme) throws Exception {
        assertDisabledAlgorithmsApply(
                new ChildJvm().javaHome(Peers.path("jdk25").toString()), scheme);
    }

    private void assertDisabledAlgorithmsApply(ChildJvm jvm, String scheme) throws Exception {
        Cert small = Cert.ca("small").keys(Cert.keys("RSA", 1024)).issuedBy(ROOT);
        Cert.Builder postQuantum = Cert.ca("post-quantum").keys(Cert.postQuantumKeys("ML-DSA-44"));

        List<String> verdicts = verdicts(
                jvm,
                "jdk.certpath.disabledAlgorithms=SHA512withRSA\njdk.tls.disabledAlgorithms=RSA keySize < 2048, "
                        + scheme,
                serving(leaf().issuedBy(ROOT)),
                serving(leaf().issuedBy(postQuantum.issuedBy(ROOT))),
                serving(leaf().hash("SHA512").issuedBy(ROOT)),
                serving(leaf().hash("SHA1").issuedBy(ROOT)),
                serving(leaf().issuedBy(small)),
                serving(leaf().issuedBy(postQuantum.issuedBy(small))));

        assertThat(verdicts.get(0)).isEqualTo(ACCEPTED);
        assertThat(verdicts.get(1)).endsWith("we accepted: ok");
        assertThat(verdicts.subList(2, 6))
                .allSatisfy(verdict -> assertThat(verdict)
                        .startsWith(REFUSED)
                        .contains("the JVM does not allow its algorithm or key size"));
    }
}
