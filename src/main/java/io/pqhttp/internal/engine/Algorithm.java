package io.pqhttp.internal.engine;

/**
 * A cipher suite, a key exchange or a signature scheme.
 *
 * @param code its number in a ClientHello, or {@link #NO_CODE}
 * @param name as {@code TlsInfo} reports it. For a suite or a key exchange, that is s2n-tls's name.
 */
public record Algorithm(int code, String name) {
    /** For a key exchange of the legacy engine, which goes by its name alone. */
    static final int NO_CODE = -1;

    /** Of a suite: 12 or 13. */
    int version() {
        return code >> 8 == 0x13 ? 13 : 12;
    }

    /** Of a suite: whether it is one of the legacy engine's hybrids, whose codes are private. */
    boolean isHybrid() {
        return code >> 8 == 0xff;
    }

    /** Of a key exchange: whether it is ECDHE alone. */
    public boolean isCurve() {
        return code >> 8 == 0;
    }

    /** Of a key exchange: whether it is ML-KEM alone. */
    public boolean isPureKem() {
        return code >> 8 == 2;
    }
}
