package io.pqhttp.support;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test over TLS with the async client, the sync client, HTTP/2 and HTTP/3. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(
        value = Flavor.class,
        names = {"ASYNC", "SYNC", "HTTP2", "HTTP3"})
public @interface EveryClient {}
