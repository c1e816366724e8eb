package io.pqhttp.internal.settings;

/** Its streams have the limits of HTTP/2's. */
public record Http3Settings(boolean required, Http2Settings streams) {}
