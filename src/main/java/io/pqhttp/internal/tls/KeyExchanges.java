package io.pqhttp.internal.tls;

import java.util.Locale;

/** What the name of a negotiated key exchange says about it. */
public final class KeyExchanges {
    private KeyExchanges() {}

    /** Whether it has a KEM that still stands. SIKE does not. */
    public static boolean isPostQuantum(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.contains("mlkem") || lower.contains("kyber") || lower.contains("bike");
    }

    public static boolean isSike(String name) {
        return name.toLowerCase(Locale.ROOT).contains("sike");
    }

    public static boolean isHybrid(String name) {
        return isPostQuantum(name) || isSike(name);
    }
}
