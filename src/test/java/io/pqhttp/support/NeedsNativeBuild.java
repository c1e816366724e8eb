package io.pqhttp.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/** Leaves a test out of {@code -DNATIVE=OFF}, which has no native server and may have neither Linux nor bash. */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@Tag("native-build")
public @interface NeedsNativeBuild {
    /** Why. */
    String value();
}
