package io.pqhttp.internal.jni;

/**
 * What a handshake agreed, as the engine reports it.
 *
 * @param version 12 or 13
 * @param keyExchange empty for a resumed TLS 1.2 session, which has none
 * @param signature the server's signature scheme, or empty if it has signed nothing
 * @param alpn empty if there is none
 */
public record Agreement(
        int version, boolean resumed, String cipher, String keyExchange, String signature, String alpn) {}
