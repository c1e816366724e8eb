package io.pqhttp.support;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test over TLS on TCP, with the async client, the sync client and HTTP/2. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(
        value = Flavor.class,
        names = {"ASYNC", "SYNC", "HTTP2"})
public @interface EveryTcpClient {}
