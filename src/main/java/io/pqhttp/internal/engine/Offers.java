package io.pqhttp.internal.engine;

import io.pqhttp.KeyExchange;
import io.pqhttp.TlsCipherPreference;
import io.pqhttp.internal.policy.KeyExchanges;

/** The s2n policy behind each public constant. For the current engine they are the ones that aws-crt-java 0.50 uses. */
public final class Offers {
    private static final String DEFAULT_POLICY = "AWS-CRT-SDK-TLSv1.2-2025-PQ";
    private static final String CLASSICAL_2025 = "AWS-CRT-SDK-TLSv1.2-2025";
    private static final String CLASSICAL_2023 = "AWS-CRT-SDK-TLSv1.0-2023";
    private static final String CNSA_2 = "cnsa_2";
    private static final String ALL_LEGACY = "PQ-TLS-1-0-2021-05-26";

    private Offers() {}

    public static Offer of(TlsCipherPreference preference) {
        return switch (preference) {
            case TLS_CIPHER_PQ_DEFAULT -> new Offer(false, DEFAULT_POLICY, null, 12, 13, true);
            case TLS_CIPHER_PREF_CNSA_2 -> new Offer(false, CNSA_2, null, 13, 13, true);
            case TLS_CIPHER_SYSTEM_DEFAULT -> current("AWS-CRT-SDK-TLSv1.0-2025-PQ");
            case TLS_CIPHER_PREF_PQ_TLSv1_2_2023 -> current("AWS-CRT-SDK-TLSv1.2-2023-PQ");
            case TLS_CIPHER_PREF_TLSv1_2_2025 -> current(CLASSICAL_2025);
            case TLS_CIPHER_PREF_TLSv1_0_2023, TLS_CIPHER_NON_PQ_DEFAULT -> current(CLASSICAL_2023);
            case TLS_CIPHER_KMS_PQ_TLSv1_0_2019_06 -> legacy("KMS-PQ-TLS-1-0-2019-06", 12);
            case TLS_CIPHER_PREF_KMS_PQ_SIKE_TLSv1_0_2019_11 -> legacy("PQ-SIKE-TEST-TLS-1-0-2019-11", 12);
            case TLS_CIPHER_PREF_KMS_PQ_TLSv1_0_2020_02 -> legacy("KMS-PQ-TLS-1-0-2020-02", 12);
            case TLS_CIPHER_PREF_KMS_PQ_SIKE_TLSv1_0_2020_02 -> legacy("PQ-SIKE-TEST-TLS-1-0-2020-02", 12);
            case TLS_CIPHER_PREF_KMS_PQ_TLSv1_0_2020_07 -> legacy("KMS-PQ-TLS-1-0-2020-07", 12);
            case TLS_CIPHER_PREF_PQ_TLSv1_0_2021_05 -> legacy(ALL_LEGACY, 13);
        };
    }

    public static Offer of(KeyExchange pinned) {
        int version = pinned.protocol().equals("TLSv1.3") ? 13 : 12;
        return new Offer(
                pinned.legacy(), pinned.legacy() ? ALL_LEGACY : DEFAULT_POLICY, pinned.id(), version, version, true);
    }

    /** Whether a connection under it can be post-quantum. A legacy one always can, by way of the current engine. */
    public static boolean canBePostQuantum(Offer offer) {
        if (offer.keyExchange() != null) {
            return KeyExchanges.isPostQuantum(offer.keyExchange());
        }
        return hasHybrids(offer);
    }

    /** Whether its policy has post-quantum key exchanges, whatever is pinned. */
    public static boolean hasHybrids(Offer offer) {
        return !offer.policy().equals(CLASSICAL_2025) && !offer.policy().equals(CLASSICAL_2023);
    }

    /** Whether it keeps to P-256, P-384 and AES-GCM. */
    public static boolean isNistOnly(Offer offer) {
        return offer.policy().equals(CLASSICAL_2025);
    }

    public static boolean isCnsa2(Offer offer) {
        return offer.policy().equals(CNSA_2);
    }

    private static Offer current(String policy) {
        return new Offer(false, policy, null, 12, 13, false);
    }

    private static Offer legacy(String policy, int maxVersion) {
        return new Offer(true, policy, null, 12, maxVersion, false);
    }
}
