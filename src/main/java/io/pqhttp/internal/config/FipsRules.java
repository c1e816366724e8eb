package io.pqhttp.internal.config;

import io.pqhttp.internal.engine.Engine;
import io.pqhttp.internal.engine.Feature;
import io.pqhttp.internal.policy.Property;
import org.jspecify.annotations.Nullable;

/** What {@code requireFips} refuses. The JVM's property is a floor, which a builder cannot turn off. */
public final class FipsRules {
    private static final String OUTSIDE = ", whose cryptography runs outside AWS-LC's FIPS module";

    private FipsRules() {}

    /**
     * Throws {@link IllegalArgumentException} if the JVM requires FIPS, for something that never runs on the module.
     */
    public static void refuse(String outside) {
        Checks.notBoth(Property.REQUIRE_FIPS.is("true"), Property.REQUIRE_FIPS + "=true", outside + OUTSIDE);
    }

    /** {@code outside} names a setting of this client that leads outside the module, if it has one. */
    static void check(Engine engine, boolean onBuilder, @Nullable String outside) {
        if (!onBuilder && !Property.REQUIRE_FIPS.is("true")) {
            return;
        }
        String setting = onBuilder ? "requireFips(true)" : Property.REQUIRE_FIPS + "=true";
        engine.require(Feature.FIPS, setting);
        Checks.notBoth(outside != null, setting, outside + OUTSIDE);
        Checks.notBoth(
                Property.KEY_LOG_FILE.value() != null,
                setting,
                Property.KEY_LOG_FILE + ", which writes secrets in the clear");
        if (engine.fipsModule() == null) {
            throw new IllegalStateException(setting + " needs AWS-LC's FIPS module, which " + engine
                    + " does not have. Use the jar with the classifier fips, and take the ordinary jar off the class"
                    + " path, where it would shadow that one");
        }
    }
}
