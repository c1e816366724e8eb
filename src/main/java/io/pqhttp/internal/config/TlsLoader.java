package io.pqhttp.internal.config;

import io.pqhttp.TlsCipherPreference;
import io.pqhttp.TlsVersion;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.jni.Engine;
import io.pqhttp.internal.jni.Offer;
import io.pqhttp.internal.jni.Platform;
import io.pqhttp.internal.jni.PortableLibraries;
import io.pqhttp.internal.jni.QuicLibrary;
import io.pqhttp.internal.settings.TlsSettings;
import io.pqhttp.internal.tls.Identities;
import io.pqhttp.internal.tls.Offers;
import io.pqhttp.internal.tls.PostQuantumPolicy;
import io.pqhttp.internal.tls.Trust;
import io.pqhttp.internal.tls.TrustStores;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.Protocol;

/** Loads the native engines and the stores that {@link ResolvedTls} names, and refuses what those engines lack. */
final class TlsLoader {
    private static final AtomicBoolean WARNED_ON_LINUX = new AtomicBoolean();

    private static final String CLIENT_CERTIFICATE =
            "client certificate, from tlsKeyManagersProvider or javax.net.ssl.keyStore,";

    private TlsLoader() {}

    static TlsSettings load(ResolvedOptions options, @Nullable String alpn) {
        FipsRules.check(options);
        ResolvedTls tls = options.tls();
        int minVersion = tls.minVersion() == TlsVersion.TLS_1_3 ? 13 : 12;
        Offer offer = tls.choice().offer().atLeast(minVersion);
        Offer usual = Offers.of(TlsCipherPreference.TLS_CIPHER_PQ_DEFAULT).atLeast(minVersion);
        boolean legacy = offer.engine() == Engine.LEGACY;
        if (Engine.selected() == Engine.PORTABLE) {
            refuseWhatPortableLacks(options, legacy);
            warnIfUnaskedOnLinux();
            offer = offer.on(Engine.PORTABLE);
            usual = usual.on(Engine.PORTABLE);
        }
        boolean pinned = offer.keyExchange() != null;
        Identities identities = Identities.of(tls.keyManagers());
        Checks.notBoth(
                identities != null && legacy,
                "A " + CLIENT_CERTIFICATE,
                tls.choice().source() + ", whose legacy engine cannot send one");
        if (options.usesHttp3()) {
            refuseWhatQuicLacks(options, offer, identities);
            QuicLibrary.require();
        }
        offer.engine().require();
        InterceptorListing.check();
        return new TlsSettings(
                offer,
                legacy && !pinned ? usual : null,
                // A pin or a legacy constant is about the origin, and no proxy would speak it.
                legacy || pinned ? usual : offer,
                new PostQuantumPolicy(offer.engine().kind(), tls.mode(), tls.exemptHosts()),
                alpn,
                tls.resumption(),
                Offers.isCnsa2(offer) ? trust(tls).onlyMlDsa87() : trust(tls),
                identities,
                tls.reloadCertificates(),
                tls.listener());
    }

    /** A jar that was built on a Mac has the usual name, and could reach production unnoticed. */
    private static void warnIfUnaskedOnLinux() {
        if (Platform.name().startsWith("linux")
                && !Engine.isPortableAskedFor()
                && WARNED_ON_LINUX.compareAndSet(false, true)) {
            Log.warn("This jar of pqhttp has no native library for " + Platform.name()
                    + ", so it uses the slower portable" + " engine. If that is meant, set -Dpqhttp.engine=portable");
        }
    }

    private static void refuseWhatPortableLacks(ResolvedOptions options, boolean legacy) {
        Checks.notBoth(
                legacy, options.tls().choice().source(), "the portable engine, which has no legacy key exchange");
        Checks.notBoth(options.usesHttp3(), "http3(REQUIRED)", "the portable engine, which has no QUIC");
        if (options.get(Setting.PROTOCOL) == Protocol.HTTP2) {
            PortableLibraries.requireHttp2();
        }
    }

    private static void refuseWhatQuicLacks(ResolvedOptions options, Offer offer, @Nullable Identities identities) {
        String http3 = "http3(" + options.given(Setting.HTTP3) + ")";
        String source = options.tls().choice().source();
        Checks.notBoth(offer.engine() == Engine.LEGACY, http3, source + ", whose legacy engine has no QUIC");
        Checks.notBoth(offer.maxVersion() < 13, http3, source + ", which is for TLS 1.2 only");
        Checks.notBoth(identities != null, http3, "a " + CLIENT_CERTIFICATE + " which HTTP/3 cannot send");
        Checks.notBoth(
                options.get(Setting.SESSION_RESUMPTION_ENABLED, false),
                http3,
                "sessionResumptionEnabled(true), since HTTP/3 resumes no session");
    }

    private static Trust trust(ResolvedTls tls) {
        if (tls.trustAll()) {
            Log.warn(
                    "TRUST_ALL_CERTIFICATES is set: no certificate is checked, so anyone on the path can read the traffic");
            return Trust.everyone();
        }
        if (tls.trustedCertificates() != null) {
            return Trust.of(TrustStores.ofPemFile(tls.trustedCertificates()));
        }
        TrustManager[] managers =
                tls.trustManagers() == null ? null : tls.trustManagers().trustManagers();
        if (managers == null) {
            return Trust.of(TrustStores.ofJvm(tls.useTrustStoreProperties()));
        }
        for (TrustManager manager : managers) {
            if (manager instanceof X509TrustManager x509) {
                return Trust.of(x509);
            }
        }
        throw new IllegalArgumentException("tlsTrustManagersProvider gave no X509TrustManager");
    }
}
