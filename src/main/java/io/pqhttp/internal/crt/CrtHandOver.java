package io.pqhttp.internal.crt;

import static io.pqhttp.TlsCipherPreference.TLS_CIPHER_NON_PQ_DEFAULT;
import static io.pqhttp.TlsCipherPreference.TLS_CIPHER_PQ_DEFAULT;
import static io.pqhttp.TlsCipherPreference.TLS_CIPHER_SYSTEM_DEFAULT;

import io.pqhttp.Http3Mode;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.config.FipsRules;
import io.pqhttp.internal.config.HonouredSettings;
import io.pqhttp.internal.config.ResolvedOptions;
import io.pqhttp.internal.config.Setting;
import io.pqhttp.internal.jni.Platform;
import io.pqhttp.internal.jni.PortableLibraries;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;

/**
 * Hands a client's work to the SDK's CRT client, on a platform that this jar has no library for. It names no type of
 * that client, which may be absent.
 */
public final class CrtHandOver {
    private static final AtomicBoolean ANNOUNCED = new AtomicBoolean();
    private static final AtomicBoolean WARNED_OF_KEY_STORE = new AtomicBoolean();

    private CrtHandOver() {}

    /** What the newest CRT client honours. {@link CrtClients} passes it on, and refuses what an older one lacks. */
    private static HonouredSettings honoured() {
        return new HonouredSettings(
                Set.of(
                        Setting.POST_QUANTUM_TLS_ENABLED,
                        Setting.POST_QUANTUM_EXEMPT_HOSTS,
                        Setting.MIN_TLS_VERSION,
                        Setting.USE_TRUST_STORE_SYSTEM_PROPERTIES,
                        Setting.MAX_CONCURRENCY,
                        Setting.CONNECTION_MAX_IDLE_TIME,
                        Setting.CONNECTION_ACQUISITION_TIMEOUT,
                        Setting.CONNECTION_TIMEOUT,
                        Setting.TLS_NEGOTIATION_TIMEOUT,
                        Setting.CONNECTION_HEALTH_CONFIGURATION,
                        Setting.PROTOCOL,
                        Setting.READ_BUFFER_SIZE_IN_BYTES,
                        Setting.PROXY_CONFIGURATION,
                        Setting.TCP_KEEP_ALIVE_CONFIGURATION,
                        Setting.NUM_EVENT_LOOP_THREADS),
                Map.of(
                        Setting.REQUIRE_POST_QUANTUM, Set.of(false),
                        Setting.WARN_IF_NOT_POST_QUANTUM, Set.of(false),
                        Setting.TLS_CIPHER_PREFERENCE,
                                Set.of(TLS_CIPHER_PQ_DEFAULT, TLS_CIPHER_NON_PQ_DEFAULT, TLS_CIPHER_SYSTEM_DEFAULT),
                        Setting.SESSION_RESUMPTION_ENABLED, Set.of(false),
                        Setting.MIN_CONNECTIONS, Set.of(0),
                        Setting.RELOAD_CERTIFICATES, Set.of(false),
                        Setting.USE_IDLE_CONNECTION_REAPER, Set.of(true),
                        Setting.HTTP3, Set.of(Http3Mode.DISABLED, Http3Mode.PREFERRED),
                        Setting.EXPECT_CONTINUE_ENABLED, Set.of(false),
                        Setting.TCP_KEEP_ALIVE, Set.of(false)));
    }

    public static SdkAsyncHttpClient async(ResolvedOptions options) {
        check("software.amazon.awssdk.http.crt.AwsCrtAsyncHttpClient", "", options);
        return announce(new CrtClients(options).async());
    }

    public static SdkHttpClient sync(ResolvedOptions options) {
        check("software.amazon.awssdk.http.crt.AwsCrtHttpClient", ", 2.22.0 or later", options);
        return announce(new CrtClients(options).sync());
    }

    public static UnsupportedOperationException lacks(String method) {
        return new UnsupportedOperationException(situation() + ", which has no " + method);
    }

    static String situation() {
        return "pqhttp has no native library for " + Platform.name() + ", and its portable engine needs the dependency "
                + PortableLibraries.TLS + ", so it uses the SDK's CRT client";
    }

    private static void check(String clientClass, String version, ResolvedOptions options) {
        FipsRules.refuse(
                options.given(Setting.REQUIRE_FIPS),
                "the hand-over to the SDK's CRT client (this jar has no library for " + Platform.name() + ")");
        try {
            CrtHandOver.class.getModule().addReads(Class.forName(clientClass).getModule());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(
                    "This jar of pqhttp has no native library for " + Platform.name()
                            + ". To run here, add the dependency " + PortableLibraries.TLS
                            + ". Or add software.amazon.awssdk:aws-crt-client" + version
                            + ", which pqhttp then uses in its place, with no post-quantum policy",
                    e);
        }
        List<String> refused = honoured().refused(options);
        if (!refused.isEmpty()) {
            throw new IllegalArgumentException(situation() + ", which cannot honour " + String.join(", ", refused));
        }
    }

    private static <C> C announce(C client) {
        if (ANNOUNCED.compareAndSet(false, true)) {
            Log.warn(
                    situation() + ". Its connections may not be post-quantum, and it does not report whether they are");
        }
        // No refusal, since the property is the whole JVM's, and is often set for a server or for another client.
        if (!System.getProperty("javax.net.ssl.keyStore", "").isEmpty()
                && WARNED_OF_KEY_STORE.compareAndSet(false, true)) {
            Log.warn(situation() + ", which sends no client certificate from javax.net.ssl.keyStore");
        }
        return client;
    }
}
