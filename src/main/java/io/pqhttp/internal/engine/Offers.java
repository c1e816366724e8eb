package io.pqhttp.internal.engine;

import io.pqhttp.KeyExchange;
import io.pqhttp.TlsCipherPreference;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What each public constant offers, on every engine. The orders are those of aws-crt-java's s2n-tls policies. */
public final class Offers {
    private static final Algorithm AES_128 = new Algorithm(0x1301, "TLS_AES_128_GCM_SHA256");
    private static final Algorithm AES_256 = new Algorithm(0x1302, "TLS_AES_256_GCM_SHA384");
    private static final List<Algorithm> TLS_13 =
            List.of(AES_128, AES_256, new Algorithm(0x1303, "TLS_CHACHA20_POLY1305_SHA256"));
    private static final List<Algorithm> GCM = List.of(
            new Algorithm(0xc02b, "ECDHE-ECDSA-AES128-GCM-SHA256"),
            new Algorithm(0xc02f, "ECDHE-RSA-AES128-GCM-SHA256"),
            new Algorithm(0xc02c, "ECDHE-ECDSA-AES256-GCM-SHA384"),
            new Algorithm(0xc030, "ECDHE-RSA-AES256-GCM-SHA384"));
    private static final List<Algorithm> CHACHA = List.of(
            new Algorithm(0xcca9, "ECDHE-ECDSA-CHACHA20-POLY1305"),
            new Algorithm(0xcca8, "ECDHE-RSA-CHACHA20-POLY1305"));
    private static final List<Algorithm> CBC = List.of(
            new Algorithm(0xc023, "ECDHE-ECDSA-AES128-SHA256"),
            new Algorithm(0xc027, "ECDHE-RSA-AES128-SHA256"),
            new Algorithm(0xc024, "ECDHE-ECDSA-AES256-SHA384"),
            new Algorithm(0xc028, "ECDHE-RSA-AES256-SHA384"),
            new Algorithm(0xc009, "ECDHE-ECDSA-AES128-SHA"),
            new Algorithm(0xc013, "ECDHE-RSA-AES128-SHA"),
            new Algorithm(0xc00a, "ECDHE-ECDSA-AES256-SHA"),
            new Algorithm(0xc014, "ECDHE-RSA-AES256-SHA"));
    /** RSA key transport, which has no forward secrecy. */
    private static final List<Algorithm> RSA = List.of(
            new Algorithm(0x009c, "AES128-GCM-SHA256"),
            new Algorithm(0x009d, "AES256-GCM-SHA384"),
            new Algorithm(0x003c, "AES128-SHA256"),
            new Algorithm(0x003d, "AES256-SHA256"),
            new Algorithm(0x002f, "AES128-SHA"),
            new Algorithm(0x0035, "AES256-SHA"));
    /** TLS 1.2's hybrids, each for the KEMs whose names start as its second word does. */
    private static final List<Algorithm> LEGACY_SUITES = List.of(
            new Algorithm(0xff0c, "ECDHE-KYBER-RSA-AES256-GCM-SHA384"),
            new Algorithm(0xff04, "ECDHE-BIKE-RSA-AES256-GCM-SHA384"),
            new Algorithm(0xff08, "ECDHE-SIKE-RSA-AES256-GCM-SHA384"));

    private static final Algorithm ML_KEM_1024 = new Algorithm(0x0202, "MLKEM1024");
    private static final List<Algorithm> ML_KEM = List.of(
            new Algorithm(0x11ec, "X25519MLKEM768"),
            new Algorithm(0x11eb, "SecP256r1MLKEM768"),
            new Algorithm(0x11ed, "SecP384r1MLKEM1024"),
            ML_KEM_1024);
    private static final Algorithm P256 = new Algorithm(23, "secp256r1");
    private static final Algorithm P384 = new Algorithm(24, "secp384r1");
    private static final Algorithm X25519 = new Algorithm(29, "x25519");
    private static final List<Algorithm> CURVES = List.of(P256, X25519, P384, new Algorithm(25, "secp521r1"));

    private static final String KYBER_R2 = "kyber512r2";
    private static final String BIKE_R1 = "BIKE1r1-Level1";
    private static final String BIKE_R2 = "BIKE1r2-Level1";
    private static final String SIKE_R1 = "SIKEp503r1-KEM";
    private static final String SIKE_R3 = "SIKEp434r3-KEM";

    /** None has SHA-1: RFC 9155 forbids it, and some servers choose it whenever it is offered. */
    private static final List<Algorithm> SHA_256_UP = List.of(
            new Algorithm(0x0809, "rsa_pss_pss_sha256"),
            new Algorithm(0x080a, "rsa_pss_pss_sha384"),
            new Algorithm(0x080b, "rsa_pss_pss_sha512"),
            new Algorithm(0x0804, "rsa_pss_rsae_sha256"),
            new Algorithm(0x0805, "rsa_pss_rsae_sha384"),
            new Algorithm(0x0806, "rsa_pss_rsae_sha512"),
            new Algorithm(0x0401, "rsa_pkcs1_sha256"),
            new Algorithm(0x0501, "rsa_pkcs1_sha384"),
            new Algorithm(0x0601, "rsa_pkcs1_sha512"),
            new Algorithm(0x0403, "ecdsa_secp256r1_sha256"),
            new Algorithm(0x0503, "ecdsa_secp384r1_sha384"),
            new Algorithm(0x0603, "ecdsa_secp521r1_sha512"));

    private static final List<Algorithm> CLASSICAL =
            join(SHA_256_UP, List.of(new Algorithm(0x0301, "rsa_pkcs1_sha224"), new Algorithm(0x0303, "ecdsa_sha224")));
    private static final Algorithm ML_DSA_87 = new Algorithm(0x0906, "mldsa87");
    private static final List<Algorithm> ML_DSA =
            List.of(new Algorithm(0x0904, "mldsa44"), new Algorithm(0x0905, "mldsa65"), ML_DSA_87);

    private Offers() {}

    public static Offer of(TlsCipherPreference preference) {
        return switch (preference) {
            case TLS_CIPHER_PQ_DEFAULT -> postQuantum(join(TLS_13, GCM, CHACHA));
            case TLS_CIPHER_SYSTEM_DEFAULT, TLS_CIPHER_PREF_PQ_TLSv1_2_2023 ->
                postQuantum(join(TLS_13, GCM, CHACHA, CBC));
            case TLS_CIPHER_PREF_CNSA_2 ->
                new Offer(false, null, List.of(AES_256), List.of(ML_KEM_1024), List.of(ML_DSA_87));
            case TLS_CIPHER_PREF_TLSv1_2_2025 ->
                new Offer(false, null, join(List.of(AES_128, AES_256), GCM), List.of(P256, P384), SHA_256_UP);
            case TLS_CIPHER_NON_PQ_DEFAULT -> new Offer(false, null, join(TLS_13, GCM, CHACHA, CBC), CURVES, CLASSICAL);
            case TLS_CIPHER_PREF_TLSv1_0_2023 ->
                new Offer(false, null, join(TLS_13, GCM, CHACHA, CBC, RSA), CURVES, CLASSICAL);
            case TLS_CIPHER_KMS_PQ_TLSv1_0_2019_06 -> legacyTls12(BIKE_R1, SIKE_R1);
            case TLS_CIPHER_PREF_KMS_PQ_SIKE_TLSv1_0_2019_11 -> legacyTls12(SIKE_R1);
            case TLS_CIPHER_PREF_KMS_PQ_TLSv1_0_2020_02 -> legacyTls12(BIKE_R2, SIKE_R3, BIKE_R1, SIKE_R1);
            case TLS_CIPHER_PREF_KMS_PQ_SIKE_TLSv1_0_2020_02 -> legacyTls12(SIKE_R3, SIKE_R1);
            case TLS_CIPHER_PREF_KMS_PQ_TLSv1_0_2020_07 -> legacyTls12(KYBER_R2, BIKE_R2, SIKE_R3, BIKE_R1, SIKE_R1);
            case TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05 -> legacyOf2021();
        };
    }

    public static Offer of(KeyExchange pinned) {
        String id = pinned.id();
        boolean tls13 = pinned.protocol().equals("TLSv1.3");
        if (!pinned.legacy()) {
            return tls13
                    ? new Offer(false, id, TLS_13, groupNamed(id), join(CLASSICAL, ML_DSA))
                    : new Offer(false, id, join(GCM, CHACHA), groupNamed(id), CLASSICAL);
        }
        // The legacy engine always offers a hybrid's curve too, so Admission checks the outcome.
        String[] parts = id.split("[+_]", 2);
        List<Algorithm> curve = groupNamed(parts[0]);
        if (parts.length == 1) {
            return new Offer(true, id, tls13 ? TLS_13 : GCM, curve, CLASSICAL);
        }
        List<Algorithm> hybrid = legacy(tls13 ? id : parts[1]);
        return new Offer(true, id, tls13 ? TLS_13 : suitesFor(hybrid), join(hybrid, curve), CLASSICAL);
    }

    private static Offer postQuantum(List<Algorithm> suites) {
        return new Offer(false, null, suites, join(ML_KEM, CURVES), join(CLASSICAL, ML_DSA));
    }

    private static Offer legacyTls12(String... names) {
        List<Algorithm> kems = legacy(names);
        return new Offer(true, null, join(suitesFor(kems), GCM, CBC), join(kems, List.of(P256, P384)), CLASSICAL);
    }

    private static Offer legacyOf2021() {
        List<Algorithm> groups = new ArrayList<>();
        for (String kem : List.of("kyber-512-r3", "bike-l1-r3", "kyber-512-r2", "bike-1l1fo-r2", "sike-p434-r3")) {
            groups.addAll(legacy("x25519_" + kem, "secp256r1_" + kem));
        }
        groups.addAll(legacy("kyber512r3", "BIKEr3-Level1", KYBER_R2, BIKE_R2, SIKE_R3, BIKE_R1, SIKE_R1));
        return new Offer(
                true,
                null,
                join(TLS_13, LEGACY_SUITES, GCM, CBC),
                join(groups, List.of(X25519, P256, P384)),
                CLASSICAL);
    }

    private static List<Algorithm> legacy(String... names) {
        return List.of(names).stream()
                .map(name -> new Algorithm(Algorithm.NO_CODE, name))
                .toList();
    }

    private static List<Algorithm> suitesFor(List<Algorithm> kems) {
        return LEGACY_SUITES.stream()
                .filter(suite -> kems.stream()
                        .anyMatch(kem -> kem.name()
                                .toUpperCase(Locale.ROOT)
                                .startsWith(suite.name().split("-", -1)[1])))
                .toList();
    }

    private static List<Algorithm> groupNamed(String name) {
        return join(ML_KEM, CURVES).stream()
                .filter(group -> group.name().equals(name))
                .toList();
    }

    @SafeVarargs
    private static List<Algorithm> join(List<Algorithm>... lists) {
        List<Algorithm> all = new ArrayList<>();
        for (List<Algorithm> list : lists) {
            all.addAll(list);
        }
        return List.copyOf(all);
    }
}
