package io.pqhttp;

/** Whether the async client speaks HTTP/3, which runs over QUIC and so over UDP. */
public enum Http3Mode {
    /** TCP only. */
    DISABLED,
    /** HTTP/3 where it can be had. Otherwise TCP, with the protocol and the policies that it would have had anyway. */
    PREFERRED,
    /** HTTP/3, or the request fails. */
    REQUIRED
}
