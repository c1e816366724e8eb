package io.pqhttp;

/** A floor for {@link PqClientBuilder#minTlsVersion}. */
public enum TlsVersion {
    /** TLS 1.3 only. */
    TLS_1_3,
    /** TLS 1.2 and 1.3. */
    SYSTEM_DEFAULT
}
