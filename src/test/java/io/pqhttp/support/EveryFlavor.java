package io.pqhttp.support;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test with every client and protocol, with and without TLS. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(Flavor.class)
public @interface EveryFlavor {}
