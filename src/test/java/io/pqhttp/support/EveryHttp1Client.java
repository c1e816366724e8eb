package io.pqhttp.support;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test with both clients on HTTP/1.1, with and without TLS. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(
        value = Flavor.class,
        names = {"ASYNC", "ASYNC_PLAIN", "SYNC", "SYNC_PLAIN"})
public @interface EveryHttp1Client {}
