package io.pqhttp.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/** Marks a test that would show nothing new on another engine. The portable, FIPS and sanitizer runs leave it out. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@Tag("engine-independent")
public @interface EngineIndependent {
    /** Why. */
    String value();
}
