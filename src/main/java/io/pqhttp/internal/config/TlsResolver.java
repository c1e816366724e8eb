package io.pqhttp.internal.config;

import io.pqhttp.KeyExchange;
import io.pqhttp.TlsCipherPreference;
import io.pqhttp.TlsVersion;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.engine.Engine;
import io.pqhttp.internal.engine.Feature;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.Offers;
import io.pqhttp.internal.policy.PostQuantumPolicy;
import io.pqhttp.internal.policy.Property;
import io.pqhttp.internal.policy.Requirement;
import io.pqhttp.internal.policy.Requirement.Mode;
import io.pqhttp.internal.settings.TlsSettings;
import io.pqhttp.internal.trust.Identities;
import io.pqhttp.internal.trust.Trust;
import io.pqhttp.internal.trust.TrustStores;
import java.nio.file.Path;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.http.SystemPropertyTlsKeyManagersProvider;
import software.amazon.awssdk.http.TlsKeyManagersProvider;
import software.amazon.awssdk.http.TlsTrustManagersProvider;

/** The TLS part of {@link SettingsResolver}. It loads the stores and the libraries that the settings need. */
final class TlsResolver {
    private static final String CLIENT_CERTIFICATE = "client certificate, from tlsKeyManagersProvider,";

    /** An offer, and the setting that chose it, as the user wrote it. */
    private record Choice(Offer offer, String source) {}

    private final Options options;
    private final Engine engine;
    private final Choice choice;

    TlsResolver(Options options, Engine engine) {
        this.options = options;
        this.engine = engine;
        choice = choose();
    }

    private Choice choose() {
        KeyExchange pinned = options.given(Setting.KEY_EXCHANGE);
        TlsCipherPreference preference = options.given(Setting.TLS_CIPHER_PREFERENCE);
        Boolean postQuantum = options.given(Setting.POST_QUANTUM_TLS_ENABLED);
        TlsCipherPreference byProperty = Property.TLS_CIPHER_PREFERENCE.constant(TlsCipherPreference.values());
        if (pinned != null) {
            Checks.notBoth(preference != null, "keyExchange", "tlsCipherPreference: set only one");
            return new Choice(Offers.of(pinned), "keyExchange(" + pinned + ")");
        }
        if (preference != null) {
            return new Choice(Offers.of(preference), "tlsCipherPreference(" + preference + ")");
        }
        if (Boolean.FALSE.equals(postQuantum)) {
            return new Choice(Offers.of(TlsCipherPreference.TLS_CIPHER_NON_PQ_DEFAULT), "postQuantumTlsEnabled(false)");
        }
        if (byProperty != null && (postQuantum == null || Offers.of(byProperty).canBePostQuantum())) {
            return new Choice(Offers.of(byProperty), Property.TLS_CIPHER_PREFERENCE + "=" + byProperty);
        }
        return new Choice(Offers.of(TlsCipherPreference.TLS_CIPHER_PQ_DEFAULT), "the default tlsCipherPreference");
    }

    /** {@code http3} is that setting as the user wrote it, or null if the client uses no QUIC. */
    TlsSettings resolve(Requirement jvm, @Nullable String alpn, @Nullable String http3) {
        int minVersion = options.given(Setting.MIN_TLS_VERSION) == TlsVersion.TLS_1_3 ? 13 : 12;
        Offer offer = choice.offer.atLeast(minVersion);
        Offer usual = Offers.of(TlsCipherPreference.TLS_CIPHER_PQ_DEFAULT).atLeast(minVersion);
        boolean pinned = offer.keyExchange() != null;
        checkOffer(offer, jvm);
        FipsRules.check(
                engine,
                options.get(Setting.REQUIRE_FIPS, false),
                offer.legacy() ? choice.source + " on the legacy engine" : http3);
        Feature needed = offer.needs();
        if (needed != null) {
            engine.require(needed, choice.source);
        }
        TlsKeyManagersProvider keys = keyManagersProvider();
        Identities identities = keys == null ? Identities.ofJvm() : Identities.of(keys);
        boolean hasOwnIdentity = keys != null && identities != null;
        Checks.notBoth(
                hasOwnIdentity && offer.legacy(),
                "A " + CLIENT_CERTIFICATE,
                choice.source + ", whose legacy engine cannot send one");
        if (http3 != null) {
            Checks.notBoth(offer.legacy(), http3, choice.source + ", whose legacy engine has no QUIC");
            Checks.notBoth(!offer.has(13), http3, choice.source + ", which is for TLS 1.2 only");
            Checks.notBoth(hasOwnIdentity, http3, "a " + CLIENT_CERTIFICATE + " which HTTP/3 cannot send");
            engine.require(Feature.QUIC, http3);
        }
        Trust trust = offer.isCnsa2() ? trust().onlyMlDsa87() : trust();
        return new TlsSettings(
                offer,
                offer.legacy() && !pinned ? usual : null,
                // A pin or a legacy constant is about the origin, and no proxy would speak it.
                offer.legacy() || pinned ? usual : offer,
                new PostQuantumPolicy(
                        engine.name(),
                        engine.fipsModule(),
                        jvm,
                        mode(),
                        options.given(Setting.POST_QUANTUM_EXEMPT_HOSTS)),
                alpn,
                options.get(Setting.SESSION_RESUMPTION_ENABLED, true),
                trust,
                identities,
                options.get(Setting.RELOAD_CERTIFICATES, Property.RELOAD_CERTIFICATES.is("true")),
                options.given(Setting.CONNECTION_LISTENER));
    }

    /** Null unless one was asked for. The SDK's defaults name the reader of the JVM's properties for every client. */
    private @Nullable TlsKeyManagersProvider keyManagersProvider() {
        TlsKeyManagersProvider found = options.find(Setting.TLS_KEY_MANAGERS_PROVIDER);
        return found instanceof SystemPropertyTlsKeyManagersProvider
                ? options.given(Setting.TLS_KEY_MANAGERS_PROVIDER)
                : found;
    }

    private Mode mode() {
        if (options.get(Setting.REQUIRE_POST_QUANTUM, false)) {
            return Mode.REQUIRE;
        }
        return options.get(Setting.WARN_IF_NOT_POST_QUANTUM, false) ? Mode.WARN : Mode.ALLOW;
    }

    private void checkOffer(Offer offer, Requirement jvm) {
        boolean hybrid = offer.canBePostQuantum();
        Boolean enabled = options.given(Setting.POST_QUANTUM_TLS_ENABLED);
        Checks.notBoth(enabled != null && enabled != hybrid, "postQuantumTlsEnabled(" + enabled + ")", choice.source);
        String required = jvm.ruleAgainstClassicalClient(mode());
        Checks.notBoth(required != null && !hybrid, "" + required, choice.source + ", which is not post-quantum");
        Checks.notBoth(
                offer.suites().isEmpty(), "minTlsVersion(TLS_1_3)", choice.source + ", which is for TLS 1.2 only");
    }

    private Trust trust() {
        Path bundle = options.given(Setting.TRUSTED_CERTIFICATES);
        TlsTrustManagersProvider provider = options.find(Setting.TLS_TRUST_MANAGERS_PROVIDER);
        Checks.notBoth(
                provider != null && bundle != null, "tlsTrustManagersProvider", "trustedCertificates: set only one");
        if (Boolean.TRUE.equals(options.serviceDefaults.get(SdkHttpConfigurationOption.TRUST_ALL_CERTIFICATES))) {
            Checks.notBoth(bundle != null, "TRUST_ALL_CERTIFICATES", "trustedCertificates");
            Checks.notBoth(provider != null, "TRUST_ALL_CERTIFICATES", "tlsTrustManagersProvider");
            Log.warn(
                    "TRUST_ALL_CERTIFICATES is set: no certificate is checked, so anyone on the path can read the traffic");
            return Trust.everyone();
        }
        if (bundle != null) {
            return Trust.of(TrustStores.ofPemFile(bundle), engine);
        }
        TrustManager[] managers = provider == null ? null : provider.trustManagers();
        if (managers == null) {
            return Trust.of(TrustStores.ofJvm(options.get(Setting.USE_TRUST_STORE_SYSTEM_PROPERTIES, true)), engine);
        }
        for (TrustManager manager : managers) {
            if (manager instanceof X509TrustManager x509) {
                return Trust.of(x509, engine);
            }
        }
        throw new IllegalArgumentException("tlsTrustManagersProvider gave no X509TrustManager");
    }
}
