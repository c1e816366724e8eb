package io.pqhttp.internal.config;

import static software.amazon.awssdk.http.SdkHttpConfigurationOption.TLS_KEY_MANAGERS_PROVIDER;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.TLS_TRUST_MANAGERS_PROVIDER;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.TRUST_ALL_CERTIFICATES;

import io.pqhttp.TlsCipherPreference;
import io.pqhttp.TlsVersion;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.jni.Engine;
import io.pqhttp.internal.jni.Offer;
import io.pqhttp.internal.jni.QuicLibrary;
import io.pqhttp.internal.settings.TlsSettings;
import io.pqhttp.internal.tls.Identities;
import io.pqhttp.internal.tls.Offers;
import io.pqhttp.internal.tls.PostQuantumPolicy;
import io.pqhttp.internal.tls.PostQuantumPolicy.Mode;
import io.pqhttp.internal.tls.Trust;
import io.pqhttp.internal.tls.TrustStores;
import java.util.Arrays;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.TlsTrustManagersProvider;

/** The TLS part of {@link SettingsResolver}. A builder's setting wins over the system property of the same name. */
final class TlsResolver {

    private final Options options;
    private final Layers layers;
    /** The setting that chose the offer, as the user wrote it. */
    private String source = "the default tlsCipherPreference";

    TlsResolver(Options options, Layers layers) {
        this.options = options;
        this.layers = layers;
    }

    TlsSettings resolve() {
        Offer offer = offer();
        boolean postQuantum = Offers.canBePostQuantum(offer);
        Boolean enabled = options.postQuantumTlsEnabled;
        Checks.notBoth(enabled != null && enabled != postQuantum, "postQuantumTlsEnabled(" + enabled + ")", source);
        Mode mode = Fleet.mode(options.requirePostQuantum, options.warnIfNotPostQuantum);
        String requirement =
                options.requirePostQuantum != null ? "requirePostQuantum(true)" : "-D" + Fleet.REQUIRE + "=true";
        Checks.notBoth(mode == Mode.REQUIRE && !postQuantum, requirement, source + ", which is not post-quantum");
        if (options.minTlsVersion == TlsVersion.TLS_1_3) {
            Checks.notBoth(offer.maxVersion() < 13, "minTlsVersion(TLS_1_3)", source + ", which is for TLS 1.2 only");
            offer = offer.atLeast(13);
        }
        Identities identities = Identities.of(layers.chosen(TLS_KEY_MANAGERS_PROVIDER));
        Checks.notBoth(
                identities != null && offer.engine() == Engine.LEGACY,
                "A client certificate, from tlsKeyManagersProvider or javax.net.ssl.keyStore,",
                source + ", whose legacy engine cannot send one");
        PostQuantumPolicy policy = new PostQuantumPolicy(mode, Fleet.exemptHosts(options.postQuantumExemptHosts));
        if (options.usesHttp3()) {
            refuseWhatQuicLacks(offer, identities);
            QuicLibrary.require();
        }
        offer.engine().require();
        boolean resumption = !Boolean.FALSE.equals(options.sessionResumptionEnabled);
        Trust trust = Offers.isCnsa2(offer) ? trust().onlyMlDsa87() : trust();
        Offer today = Offers.of(TlsCipherPreference.TLS_CIPHER_PQ_DEFAULT)
                .atLeast(options.minTlsVersion == TlsVersion.TLS_1_3 ? 13 : 12);
        boolean legacy = offer.engine() == Engine.LEGACY;
        boolean pinned = offer.keyExchange() != null;
        return new TlsSettings(
                offer,
                legacy && !pinned ? today : null,
                // A pin or a legacy constant is about the origin, and no proxy would speak it.
                legacy || pinned ? today : offer,
                policy,
                options.alpn,
                resumption,
                trust,
                identities,
                options.connectionListener);
    }

    private void refuseWhatQuicLacks(Offer offer, @Nullable Identities identities) {
        String http3 = "http3(" + options.http3 + ")";
        Checks.notBoth(offer.engine() == Engine.LEGACY, http3, source + ", whose legacy engine has no QUIC");
        Checks.notBoth(offer.maxVersion() < 13, http3, source + ", which is for TLS 1.2 only");
        Checks.notBoth(
                identities != null,
                http3,
                "a client certificate, from tlsKeyManagersProvider or javax.net.ssl.keyStore, which HTTP/3 cannot send");
        Checks.notBoth(
                Boolean.TRUE.equals(options.sessionResumptionEnabled),
                http3,
                "sessionResumptionEnabled(true), since HTTP/3 resumes no session");
    }

    private Offer offer() {
        if (options.keyExchange != null) {
            Checks.notBoth(options.tlsCipherPreference != null, "keyExchange", "tlsCipherPreference: set only one");
            source = "keyExchange(" + options.keyExchange + ")";
            return Offers.of(options.keyExchange);
        }
        if (options.tlsCipherPreference != null) {
            source = "tlsCipherPreference(" + options.tlsCipherPreference + ")";
            return Offers.of(options.tlsCipherPreference);
        }
        if (Boolean.FALSE.equals(options.postQuantumTlsEnabled)) {
            source = "postQuantumTlsEnabled(false)";
            return Offers.of(TlsCipherPreference.TLS_CIPHER_NON_PQ_DEFAULT);
        }
        String name = Fleet.property(Fleet.PREFERENCE);
        Offer named = name == null ? null : Offers.of(preference(name));
        if (named != null && (options.postQuantumTlsEnabled == null || Offers.canBePostQuantum(named))) {
            source = "-D" + Fleet.PREFERENCE + "=" + name;
            return named;
        }
        return Offers.of(TlsCipherPreference.TLS_CIPHER_PQ_DEFAULT);
    }

    private static TlsCipherPreference preference(String name) {
        for (TlsCipherPreference preference : TlsCipherPreference.values()) {
            if (preference.name().equalsIgnoreCase(name)) {
                return preference;
            }
        }
        throw new IllegalArgumentException("-D" + Fleet.PREFERENCE + " must be one of "
                + Arrays.toString(TlsCipherPreference.values()) + ", not " + Text.quote(name));
    }

    private Trust trust() {
        TlsTrustManagersProvider provider = layers.chosen(TLS_TRUST_MANAGERS_PROVIDER);
        boolean bundle = options.trustedCertificates != null;
        Checks.notBoth(provider != null && bundle, "tlsTrustManagersProvider", "trustedCertificates: set only one");
        if (layers.get(TRUST_ALL_CERTIFICATES)) {
            String other = bundle ? "trustedCertificates" : "tlsTrustManagersProvider";
            Checks.notBoth(provider != null || bundle, "TRUST_ALL_CERTIFICATES", other);
            Log.warn(
                    "TRUST_ALL_CERTIFICATES is set: no certificate is checked, so anyone on the path can read the traffic");
            return Trust.everyone();
        }
        if (options.trustedCertificates != null) {
            return Trust.of(TrustStores.ofPemFile(options.trustedCertificates));
        }
        TrustManager[] managers = provider == null ? null : provider.trustManagers();
        if (managers == null) {
            return Trust.of(TrustStores.ofJvm(!Boolean.FALSE.equals(options.useTrustStoreSystemProperties)));
        }
        for (TrustManager manager : managers) {
            if (manager instanceof X509TrustManager x509) {
                return Trust.of(x509);
            }
        }
        throw new IllegalArgumentException("tlsTrustManagersProvider gave no X509TrustManager");
    }
}
