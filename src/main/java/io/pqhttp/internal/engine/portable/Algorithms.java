package io.pqhttp.internal.engine.portable;

import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.Offers;
import io.pqhttp.internal.policy.KeyExchanges;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.tls.CipherSuite;
import org.bouncycastle.tls.NamedGroup;
import org.bouncycastle.tls.SignatureScheme;

/** What an offer means in bctls's codes, in the native engine's order and under its names. */
final class Algorithms {
    private record Named(int code, String name) {}

    private static final List<Named> GROUPS = List.of(
            new Named(NamedGroup.X25519MLKEM768, "X25519MLKEM768"),
            new Named(NamedGroup.SecP256r1MLKEM768, "SecP256r1MLKEM768"),
            new Named(NamedGroup.SecP384r1MLKEM1024, "SecP384r1MLKEM1024"),
            new Named(NamedGroup.MLKEM1024, "MLKEM1024"),
            new Named(NamedGroup.secp256r1, "secp256r1"),
            new Named(NamedGroup.x25519, "x25519"),
            new Named(NamedGroup.secp384r1, "secp384r1"));

    private static final List<Named> SUITES = List.of(
            new Named(CipherSuite.TLS_AES_128_GCM_SHA256, "TLS_AES_128_GCM_SHA256"),
            new Named(CipherSuite.TLS_AES_256_GCM_SHA384, "TLS_AES_256_GCM_SHA384"),
            new Named(CipherSuite.TLS_CHACHA20_POLY1305_SHA256, "TLS_CHACHA20_POLY1305_SHA256"),
            new Named(CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, "ECDHE-ECDSA-AES128-GCM-SHA256"),
            new Named(CipherSuite.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256, "ECDHE-RSA-AES128-GCM-SHA256"),
            new Named(CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384, "ECDHE-ECDSA-AES256-GCM-SHA384"),
            new Named(CipherSuite.TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384, "ECDHE-RSA-AES256-GCM-SHA384"),
            new Named(CipherSuite.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256, "ECDHE-ECDSA-CHACHA20-POLY1305"),
            new Named(CipherSuite.TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256, "ECDHE-RSA-CHACHA20-POLY1305"),
            new Named(CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256, "ECDHE-ECDSA-AES128-SHA256"),
            new Named(CipherSuite.TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256, "ECDHE-RSA-AES128-SHA256"),
            new Named(CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA384, "ECDHE-ECDSA-AES256-SHA384"),
            new Named(CipherSuite.TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA384, "ECDHE-RSA-AES256-SHA384"),
            new Named(CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA, "ECDHE-ECDSA-AES128-SHA"),
            new Named(CipherSuite.TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA, "ECDHE-RSA-AES128-SHA"),
            new Named(CipherSuite.TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA, "ECDHE-ECDSA-AES256-SHA"),
            new Named(CipherSuite.TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA, "ECDHE-RSA-AES256-SHA"));

    static final List<Integer> CLASSICAL_SIGNATURES = List.of(
            SignatureScheme.ecdsa_secp256r1_sha256,
            SignatureScheme.ecdsa_secp384r1_sha384,
            SignatureScheme.ecdsa_secp521r1_sha512,
            SignatureScheme.rsa_pss_pss_sha256,
            SignatureScheme.rsa_pss_pss_sha384,
            SignatureScheme.rsa_pss_pss_sha512,
            SignatureScheme.rsa_pss_rsae_sha256,
            SignatureScheme.rsa_pss_rsae_sha384,
            SignatureScheme.rsa_pss_rsae_sha512,
            SignatureScheme.rsa_pkcs1_sha256,
            SignatureScheme.rsa_pkcs1_sha384,
            SignatureScheme.rsa_pkcs1_sha512);

    /** TLS 1.2 only, and bctls has no names for them. */
    private static final List<Named> SHA224_SIGNATURES =
            List.of(new Named(0x0303, "ecdsa_sha224"), new Named(0x0301, "rsa_pkcs1_sha224"));

    private Algorithms() {}

    static List<Integer> groups(Offer offer) {
        String only = offer.keyExchange() == null && Offers.isCnsa2(offer) ? "MLKEM1024" : offer.keyExchange();
        List<Integer> codes = new ArrayList<>();
        for (Named group : GROUPS) {
            boolean usual = KeyExchanges.isPostQuantum(group.name)
                    ? Offers.canBePostQuantum(offer)
                    : group.code != NamedGroup.x25519 || !Offers.isNistOnly(offer);
            if (only == null ? usual : only.equals(group.name)) {
                codes.add(group.code);
            }
        }
        return codes;
    }

    static int[] suites(Offer offer) {
        if (Offers.isCnsa2(offer)) {
            return new int[] {CipherSuite.TLS_AES_256_GCM_SHA384};
        }
        return SUITES.stream()
                .filter(suite -> isOffered(suite.name, offer))
                .mapToInt(Named::code)
                .toArray();
    }

    private static boolean isOffered(String suite, Offer offer) {
        int version = suite.startsWith("TLS_") ? 13 : 12;
        boolean allowed = suite.contains("GCM")
                || (!Offers.isNistOnly(offer) && (suite.contains("CHACHA20") || !offer.aeadOnly()));
        return allowed && version >= offer.minVersion() && version <= offer.maxVersion();
    }

    static List<Integer> signatures(Offer offer) {
        if (Offers.isCnsa2(offer)) {
            return List.of(SignatureScheme.mldsa87);
        }
        List<Integer> schemes = new ArrayList<>(CLASSICAL_SIGNATURES);
        if (offer.minVersion() == 12 && !Offers.isNistOnly(offer)) {
            SHA224_SIGNATURES.forEach(scheme -> schemes.add(scheme.code));
        }
        if (offer.maxVersion() == 13 && Offers.hasHybrids(offer)) {
            schemes.addAll(List.of(SignatureScheme.mldsa44, SignatureScheme.mldsa65, SignatureScheme.mldsa87));
        }
        return schemes;
    }

    /** Empty for a code that we never offer. */
    static String groupName(int code) {
        return name(GROUPS, code);
    }

    static String signatureName(int code) {
        String own = name(SHA224_SIGNATURES, code);
        return own.isEmpty() ? SignatureScheme.getName(code) : own;
    }

    static String suiteName(int code) {
        return name(SUITES, code);
    }

    private static String name(List<Named> table, int code) {
        for (Named entry : table) {
            if (entry.code == code) {
                return entry.name;
            }
        }
        return "";
    }
}
