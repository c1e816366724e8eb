package io.pqhttp.testing;

import io.pqhttp.TlsCipherPreference;
import io.pqhttp.internal.engine.Algorithm;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.Offers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Generates a JVM's TLS settings, and servers that each speak a little of what JSSE and our default both have. */
public final class RandomTlsSettings {
    private static final Offer ALL = Offers.of(TlsCipherPreference.TLS_CIPHER_PQ_DEFAULT);

    private static final List<String> DISABLED = List.of(
            "TLSv1.2",
            "TLSv1.3",
            "AES_128_GCM",
            "AES_256_GCM",
            "CHACHA20_POLY1305",
            "TLS_AES_128_GCM_SHA256",
            "ECDHE_RSA",
            "x25519",
            "secp384r1",
            "secp521r1",
            "RSASSA-PSS",
            "SHA384withRSA",
            "SHA512withRSA",
            "rsa_pss_rsae_sha256",
            "rsa_pkcs1_sha512",
            "rsa_pkcs1_sha384 usage HandshakeSignature",
            "SHA512withRSA usage CertificateSignature",
            "SHA1withRSA usage HandshakeSignature CertificateSignature");
    private static final List<String> SUITES = List.of(
            "TLS_AES_128_GCM_SHA256",
            "TLS_AES_256_GCM_SHA384",
            "TLS_CHACHA20_POLY1305_SHA256",
            "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
            "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
            "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256");
    private static final List<String> GROUPS = List.of("x25519", "secp256r1", "secp384r1", "secp521r1");
    private static final List<String> SCHEMES = List.of(
            "rsa_pss_rsae_sha256",
            "rsa_pss_rsae_sha384",
            "rsa_pss_rsae_sha512",
            "rsa_pkcs1_sha256",
            "rsa_pkcs1_sha384",
            "rsa_pkcs1_sha512");

    private final Random random;

    public RandomTlsSettings(Random random) {
        this.random = random;
    }

    /** The line of a java.security file. Its value may stand in quotes. */
    public String securityProperty() {
        String quote = random.nextInt(3) == 0 ? "\"" : "";
        return "jdk.tls.disabledAlgorithms=" + quote + String.join(", ", some(DISABLED, 2)) + quote;
    }

    /** One of four kinds of system property, by {@code turn}, as an option of the JVM. */
    public String systemProperty(int turn) {
        return "-Djdk.tls."
                + switch (turn % 4) {
                    case 0 -> "client.cipherSuites=" + String.join(",", some(SUITES, 4));
                    case 1 -> "namedGroups=" + String.join(",", some(GROUPS, 2));
                    case 2 -> "client.SignatureSchemes=" + String.join(",", some(SCHEMES, 4));
                    default -> "client.protocols=" + (random.nextBoolean() ? "TLSv1.2" : "TLSv1.3");
                };
    }

    /** For a server with an RSA key. */
    public Offer server() {
        boolean tls13 = random.nextBoolean();
        return new Offer(
                false,
                null,
                few(ALL.suites(), tls13 ? "TLS_.*" : "ECDHE-RSA.*"),
                few(ALL.groups(), "x25519|secp.*"),
                few(ALL.signatures(), tls13 ? "rsa_pss_rsae.*" : "(rsa_pss_rsae|rsa_pkcs1)_sha(256|384|512)"));
    }

    private List<Algorithm> few(List<Algorithm> all, String names) {
        return some(all.stream().filter(each -> each.name().matches(names)).toList(), 1 + random.nextInt(3));
    }

    private <T> List<T> some(List<T> all, int count) {
        List<T> shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, count);
    }
}
