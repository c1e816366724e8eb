package io.pqhttp.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/** Leaves a test out of the runs on the portable engine: {@code -Pportable} and {@code -DNATIVE=OFF}. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@Tag("not-portable")
public @interface NotOnPortable {
    /** Why. */
    String value();
}
