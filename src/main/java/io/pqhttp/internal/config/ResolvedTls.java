package io.pqhttp.internal.config;

import static io.pqhttp.TlsCipherPreference.TLS_CIPHER_NON_PQ_DEFAULT;
import static io.pqhttp.TlsCipherPreference.TLS_CIPHER_PQ_DEFAULT;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.TRUST_ALL_CERTIFICATES;

import io.pqhttp.ConnectionListener;
import io.pqhttp.KeyExchange;
import io.pqhttp.TlsCipherPreference;
import io.pqhttp.TlsVersion;
import io.pqhttp.internal.jni.Offer;
import io.pqhttp.internal.net.HostPatterns;
import io.pqhttp.internal.tls.Offers;
import io.pqhttp.internal.tls.PostQuantumPolicy.Mode;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.TlsKeyManagersProvider;
import software.amazon.awssdk.http.TlsTrustManagersProvider;

/**
 * The TLS settings in force, from the builder, the system properties and the service's defaults, with no contradiction
 * among them. Every engine reads them here, and derives none for itself.
 */
public record ResolvedTls(
        Choice choice,
        TlsVersion minVersion,
        Mode mode,
        HostPatterns exemptHosts,
        boolean resumption,
        @Nullable ConnectionListener listener,
        boolean trustAll,
        @Nullable Path trustedCertificates,
        @Nullable TlsTrustManagersProvider trustManagers,
        boolean useTrustStoreProperties,
        boolean reloadCertificates,
        @Nullable TlsKeyManagersProvider keyManagers) {

    /**
     * What handshakes offer.
     *
     * @param preference null if one key exchange is pinned
     * @param source the setting that made the choice, as the user wrote it
     */
    public record Choice(Offer offer, @Nullable TlsCipherPreference preference, String source) {
        private Choice(TlsCipherPreference preference, String source) {
            this(Offers.of(preference), preference, source);
        }

        public boolean canBePostQuantum() {
            return Offers.canBePostQuantum(offer);
        }
    }

    static ResolvedTls of(ResolvedOptions options) {
        ResolvedTls tls = new ResolvedTls(
                choose(options),
                options.get(Setting.MIN_TLS_VERSION, TlsVersion.SYSTEM_DEFAULT),
                PolicyProperties.mode(
                        options.given(Setting.REQUIRE_POST_QUANTUM), options.given(Setting.WARN_IF_NOT_POST_QUANTUM)),
                PolicyProperties.exemptHosts(options.given(Setting.POST_QUANTUM_EXEMPT_HOSTS)),
                options.get(Setting.SESSION_RESUMPTION_ENABLED, true),
                options.given(Setting.CONNECTION_LISTENER),
                Boolean.TRUE.equals(options.serviceDefaults().get(TRUST_ALL_CERTIFICATES)),
                options.given(Setting.TRUSTED_CERTIFICATES),
                options.find(Setting.TLS_TRUST_MANAGERS_PROVIDER),
                options.get(Setting.USE_TRUST_STORE_SYSTEM_PROPERTIES, true),
                options.get(Setting.RELOAD_CERTIFICATES, PolicyProperties.reloadCertificates()),
                options.find(Setting.TLS_KEY_MANAGERS_PROVIDER));
        tls.checkChoice(options);
        tls.checkTrust();
        return tls;
    }

    private static Choice choose(ResolvedOptions options) {
        KeyExchange pinned = options.given(Setting.KEY_EXCHANGE);
        TlsCipherPreference preference = options.given(Setting.TLS_CIPHER_PREFERENCE);
        Boolean postQuantum = options.given(Setting.POST_QUANTUM_TLS_ENABLED);
        if (pinned != null) {
            Checks.notBoth(preference != null, "keyExchange", "tlsCipherPreference: set only one");
            return new Choice(Offers.of(pinned), null, "keyExchange(" + pinned + ")");
        }
        if (preference != null) {
            return new Choice(preference, "tlsCipherPreference(" + preference + ")");
        }
        if (Boolean.FALSE.equals(postQuantum)) {
            return new Choice(TLS_CIPHER_NON_PQ_DEFAULT, "postQuantumTlsEnabled(false)");
        }
        TlsCipherPreference byProperty = PolicyProperties.preference();
        if (byProperty != null && (postQuantum == null || Offers.canBePostQuantum(Offers.of(byProperty)))) {
            return new Choice(byProperty, "-D" + PolicyProperties.PREFERENCE + "=" + byProperty);
        }
        return new Choice(TLS_CIPHER_PQ_DEFAULT, "the default tlsCipherPreference");
    }

    private void checkChoice(ResolvedOptions options) {
        Boolean enabled = options.given(Setting.POST_QUANTUM_TLS_ENABLED);
        Checks.notBoth(
                enabled != null && enabled != choice.canBePostQuantum(),
                "postQuantumTlsEnabled(" + enabled + ")",
                choice.source());
        Checks.notBoth(
                mode == Mode.REQUIRE && !choice.canBePostQuantum(),
                options.given(Setting.REQUIRE_POST_QUANTUM) != null
                        ? "requirePostQuantum(true)"
                        : "-D" + PolicyProperties.REQUIRE + "=true",
                choice.source() + ", which is not post-quantum");
        Checks.notBoth(
                minVersion == TlsVersion.TLS_1_3 && choice.offer().maxVersion() < 13,
                "minTlsVersion(TLS_1_3)",
                choice.source() + ", which is for TLS 1.2 only");
    }

    private void checkTrust() {
        boolean bundle = trustedCertificates != null;
        Checks.notBoth(
                trustManagers != null && bundle, "tlsTrustManagersProvider", "trustedCertificates: set only one");
        Checks.notBoth(
                trustAll && (trustManagers != null || bundle),
                "TRUST_ALL_CERTIFICATES",
                bundle ? "trustedCertificates" : "tlsTrustManagersProvider");
    }

    /** The settings that can come from elsewhere than the builder, as a builder would be told them. */
    Options asOptions() {
        return new Options()
                .set(Setting.REQUIRE_POST_QUANTUM, mode == Mode.REQUIRE)
                .set(Setting.WARN_IF_NOT_POST_QUANTUM, mode == Mode.WARN)
                .set(Setting.TLS_CIPHER_PREFERENCE, choice.preference())
                .set(Setting.RELOAD_CERTIFICATES, reloadCertificates)
                .set(Setting.TLS_TRUST_MANAGERS_PROVIDER, trustManagers)
                .set(Setting.TLS_KEY_MANAGERS_PROVIDER, keyManagers);
    }
}
