package io.pqhttp.internal.crt;

import static software.amazon.awssdk.http.SdkHttpConfigurationOption.CONNECTION_TIME_TO_LIVE;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.MAX_PENDING_CONNECTION_ACQUIRES;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.PROTOCOL_NEGOTIATION;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.READ_TIMEOUT;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.REAP_IDLE_CONNECTIONS;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.TCP_KEEPALIVE;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.TLS_KEY_MANAGERS_PROVIDER;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.TLS_TRUST_MANAGERS_PROVIDER;
import static software.amazon.awssdk.http.SdkHttpConfigurationOption.WRITE_TIMEOUT;

import io.pqhttp.Http3Mode;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.config.Fleet;
import io.pqhttp.internal.config.Options;
import io.pqhttp.internal.jni.Platform;
import io.pqhttp.internal.tls.PostQuantumPolicy.Mode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Whether the SDK's CRT client stands in, on a platform that this jar has no library for. It names no type of that
 * client, which may be absent.
 */
public final class Fallback {
    private static final boolean NEEDED = !Platform.hasLibrary();
    private static final AtomicBoolean ANNOUNCED = new AtomicBoolean();

    private Fallback() {}

    /** If so, throws unless the CRT client is there and can honour every setting. */
    public static boolean applies(Options options) {
        if (!NEEDED) {
            return false;
        }
        requireCrt();
        List<String> refused = unsupported(options);
        if (!refused.isEmpty()) {
            throw new IllegalArgumentException(situation() + ", which cannot honour " + String.join(", ", refused));
        }
        if (ANNOUNCED.compareAndSet(false, true)) {
            Log.warn(
                    situation() + ". Its connections may not be post-quantum, and it does not report whether they are");
        }
        return true;
    }

    public static UnsupportedOperationException lacks(String method) {
        return new UnsupportedOperationException(situation() + ", which has no " + method);
    }

    private static String situation() {
        return "pqhttp has no native library for " + Platform.name() + ", so it uses the SDK's CRT client";
    }

    private static void requireCrt() {
        try {
            Fallback.class
                    .getModule()
                    .addReads(Class.forName("software.amazon.awssdk.http.crt.AwsCrtHttpClient")
                            .getModule());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(
                    "This jar of pqhttp has no native library for " + Platform.name()
                            + ". To run here, add the dependency"
                            + " software.amazon.awssdk:aws-crt-client, which pqhttp then uses in its place",
                    e);
        }
    }

    /** The preference that is in force, by name. */
    static String preference(Options options) {
        if (options.tlsCipherPreference != null) {
            return options.tlsCipherPreference.name();
        }
        String fleet = options.postQuantumTlsEnabled == null ? Fleet.property(Fleet.PREFERENCE) : null;
        return fleet == null ? "TLS_CIPHER_PQ_DEFAULT" : fleet.toUpperCase(Locale.ROOT);
    }

    private static List<String> unsupported(Options options) {
        Mode mode = Fleet.mode(options.requirePostQuantum, options.warnIfNotPostQuantum);
        String preference = preference(options);
        Map<String, Boolean> isSet = new LinkedHashMap<>();
        isSet.put("requirePostQuantum", mode == Mode.REQUIRE);
        isSet.put("warnIfNotPostQuantum", mode == Mode.WARN);
        isSet.put(
                "tlsCipherPreference " + Text.quote(preference),
                !preference.matches("TLS_CIPHER_(PQ|NON_PQ|SYSTEM)_DEFAULT"));
        isSet.put("keyExchange", options.keyExchange != null);
        isSet.put("sessionResumptionEnabled", Boolean.TRUE.equals(options.sessionResumptionEnabled));
        isSet.put("connectionListener", options.connectionListener != null);
        isSet.put("trustedCertificates", options.trustedCertificates != null);
        isSet.put("tlsTrustManagersProvider", options.standard.containsKey(TLS_TRUST_MANAGERS_PROVIDER));
        isSet.put("tlsKeyManagersProvider", options.standard.containsKey(TLS_KEY_MANAGERS_PROVIDER));
        isSet.put("minConnections", options.minConnections != null && options.minConnections != 0);
        isSet.put("maxPendingConnectionAcquires", options.standard.containsKey(MAX_PENDING_CONNECTION_ACQUIRES));
        isSet.put("useIdleConnectionReaper", Boolean.FALSE.equals(options.standard.get(REAP_IDLE_CONNECTIONS)));
        isSet.put("connectionTimeToLive", options.standard.containsKey(CONNECTION_TIME_TO_LIVE));
        isSet.put("readTimeout", options.standard.containsKey(READ_TIMEOUT));
        isSet.put("writeTimeout", options.standard.containsKey(WRITE_TIMEOUT));
        isSet.put(
                "tcpKeepAlive",
                Boolean.TRUE.equals(options.standard.get(TCP_KEEPALIVE)) && options.tcpKeepAliveConfiguration == null);
        isSet.put("dnsResolver", options.dnsResolver != null);
        isSet.put("localAddress", options.localAddress != null);
        isSet.put("putChannelOption", !options.channelOptions.isEmpty());
        isSet.put("protocolNegotiation", options.standard.containsKey(PROTOCOL_NEGOTIATION));
        isSet.put("maxHttp2Streams", options.maxHttp2Streams != null);
        isSet.put("http2Configuration", options.http2Configuration != null);
        isSet.put("http3(REQUIRED)", options.http3 == Http3Mode.REQUIRED);
        isSet.put("expectContinueEnabled", options.expectContinue);
        return isSet.keySet().stream()
                .filter(name -> Boolean.TRUE.equals(isSet.get(name)))
                .toList();
    }
}
