package io.pqhttp.internal.config;

import io.pqhttp.internal.base.KeyLog;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.jni.Engine;
import io.pqhttp.internal.jni.FipsModule;
import io.pqhttp.internal.jni.Offer;
import io.pqhttp.internal.tls.Offers;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What {@code requireFips} refuses, and what the FIPS jar refuses with or without it. */
public final class FipsRules {
    private static final String PROPERTY = "pqhttp.requireFips";
    private static final String OUTSIDE = ", whose cryptography runs outside AWS-LC's FIPS module";

    private FipsRules() {}

    /** The setting that requires FIPS, as the user wrote it, or null if none does. The builder's own value wins. */
    static @Nullable String requiredBy(@Nullable Boolean own) {
        String value = System.getProperty(PROPERTY, "false");
        // A value that is mistyped must not pass for "false".
        boolean byProperty = switch (value.trim().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default ->
                throw new IllegalArgumentException(
                        "-D" + PROPERTY + " must be true or false, not " + Text.quote(value));
        };
        if (own != null) {
            return own ? "requireFips(true)" : null;
        }
        return byProperty ? "-D" + PROPERTY + "=true" : null;
    }

    /**
     * Throws {@link IllegalArgumentException} if FIPS is required.
     *
     * @param own the builder's value, if it has one
     * @param outside what is about to be used in place of the module
     */
    public static void refuse(@Nullable Boolean own, String outside) {
        String setting = requiredBy(own);
        if (setting != null) {
            Checks.notBoth(true, setting, outside + OUTSIDE);
        }
    }

    /** For a client of our own engines. */
    static void check(ResolvedOptions options) {
        Boolean own = options.given(Setting.REQUIRE_FIPS);
        Offer offer = options.tls().choice().offer();
        String source = options.tls().choice().source();
        if (Engine.selected() == Engine.PORTABLE) {
            refuse(own, "the portable engine");
        }
        if (offer.engine() == Engine.LEGACY) {
            refuse(own, source + " on the legacy engine");
        }
        if (options.usesHttp3()) {
            refuse(own, "http3(" + options.given(Setting.HTTP3) + ")");
        }
        String setting = requiredBy(own);
        if (setting != null) {
            Checks.notBoth(
                    !System.getProperty(KeyLog.PROPERTY, "").isBlank(),
                    setting,
                    "-D" + KeyLog.PROPERTY + ", which writes secrets in the clear");
            FipsModule.require(setting);
        }
        Checks.notBoth(
                offer.engine() == Engine.CURRENT && FipsModule.refuses(offer.keyExchange()),
                source,
                "the FIPS jar, since X25519 alone is not approved");
        Checks.notBoth(
                Offers.isCnsa2(offer) && FipsModule.version() != null,
                source,
                "the FIPS jar, whose module has no ML-DSA");
    }
}
