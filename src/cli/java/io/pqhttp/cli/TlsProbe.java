package io.pqhttp.cli;

import io.pqhttp.Http3Mode;
import io.pqhttp.KeyExchange;
import io.pqhttp.TlsInfo;
import io.pqhttp.internal.async.AsyncClient;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.client.Client;
import io.pqhttp.internal.config.Options;
import io.pqhttp.internal.config.SettingsResolver;
import java.io.IOException;
import java.net.ConnectException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import javax.net.ssl.SSLHandshakeException;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.utils.AttributeMap;

/** Probes one https or http target, with the library's own connector and checks. */
final class TlsProbe {
    /** The least time that a server gets to send a session ticket. */
    private static final long TICKET_WAIT_MILLIS = 50;

    private final ProbeOptions options;
    private final Target target;
    private final Report report;

    TlsProbe(ProbeOptions options, Target target, Report report) {
        this.options = options;
        this.target = target;
        this.report = report;
    }

    /** Throws as a builder would for options that no target could be probed with. */
    static void check(ProbeOptions options) {
        new Client(SettingsResolver.resolve(clientOptions(options), AttributeMap.empty(), false)).close();
    }

    /** Whatever the system properties say, it offers what the default does and takes what it gets. */
    private static Options clientOptions(ProbeOptions given) {
        Options options = new Options();
        options.requirePostQuantum = false;
        options.trustedCertificates = given.caFile;
        options.proxyConfiguration = given.proxy;
        options.http3 = given.http3 ? Http3Mode.REQUIRED : null;
        options.numEventLoopThreads = 1;
        for (SdkHttpConfigurationOption<Duration> timeout : List.of(
                SdkHttpConfigurationOption.CONNECTION_ACQUIRE_TIMEOUT,
                SdkHttpConfigurationOption.CONNECTION_TIMEOUT,
                SdkHttpConfigurationOption.TLS_NEGOTIATION_TIMEOUT,
                SdkHttpConfigurationOption.READ_TIMEOUT)) {
            options.set(timeout, given.timeout);
        }
        return options;
    }

    void run() throws IOException, InterruptedException {
        if (!target.origin().secure()) {
            shakeHands(unused -> {}, false);
            report.put("protocol", "none").put("note", "It is plain http, which anyone on the path can read.");
        }
        boolean hybrid = !target.origin().secure() || describeBestHandshake();
        report.put("reached", true);
        if (options.request) {
            report.put("status", request(hybrid));
        }
    }

    /** Returns whether the handshake that worked offered the hybrids. */
    private boolean describeBestHandshake() throws IOException, InterruptedException {
        try {
            describe(shakeHands(o -> o.postQuantumTlsEnabled = true, true));
            return true;
        } catch (IOException failure) {
            boolean heardNothing = options.http3 && failure instanceof ConnectException;
            boolean brokeOff =
                    failure instanceof SSLHandshakeException && !(failure.getCause() instanceof CertificateException);
            if (!heardNothing && !brokeOff) {
                throw failure;
            }
            return compareWithClassical(failure);
        }
    }

    private boolean compareWithClassical(IOException hybridFailure) throws IOException, InterruptedException {
        try {
            describe(shakeHands(o -> o.postQuantumTlsEnabled = false, true));
        } catch (IOException alsoFailed) {
            throw hybridFailure;
        }
        try {
            // The first failure may have been chance.
            describe(shakeHands(o -> o.postQuantumTlsEnabled = true, true));
            return true;
        } catch (IOException again) {
            report.put("largeClientHelloDropped", true)
                    .put(
                            "note",
                            "The hybrid handshake failed twice and a classical one worked, so something on the path, or the server"
                                    + " itself, drops large ClientHellos. The usual cause is a firewall or proxy that reads the server's name from"
                                    + " the first packet alone: update it, or have it reassemble the ClientHello. Until then, clients can opt out"
                                    + " with -Dpqhttp.tlsCipherPreference=TLS_CIPHER_NON_PQ_DEFAULT.");
            return false;
        }
    }

    /** Returns the first handshake, and if asked the later ones that tried to resume it. */
    private List<TlsInfo> shakeHands(Consumer<Options> choose, boolean tryResuming)
            throws IOException, InterruptedException {
        List<TlsInfo> seen = new CopyOnWriteArrayList<>();
        Options chosen = clientOptions(options);
        chosen.alpn = "h2,http/1.1";
        chosen.connectionListener = seen::add;
        chosen.set(SdkHttpConfigurationOption.REAP_IDLE_CONNECTIONS, false);
        choose.accept(chosen);
        Client client = new Client(SettingsResolver.resolve(chosen, AttributeMap.empty(), false));
        try {
            client.warmUp(target.origin(), 1).get();
            for (int more = 1;
                    tryResuming && !options.http3 && more <= 2 && seen.stream().noneMatch(TlsInfo::resumed);
                    more++) {
                // A TLS 1.3 ticket comes a round trip after the handshake.
                Thread.sleep(more
                        * Math.max(TICKET_WAIT_MILLIS, seen.get(0).duration().toMillis()));
                client.warmUp(target.origin(), 1 + more).get();
            }
        } catch (ExecutionException e) {
            if (seen.isEmpty()) {
                throw Failures.toThrow(Objects.requireNonNullElse(e.getCause(), e));
            }
        } finally {
            client.close();
        }
        return seen;
    }

    private void describe(List<TlsInfo> handshakes) {
        TlsInfo info = handshakes.get(0);
        report.put("postQuantum", info.postQuantum())
                .put("protocol", info.protocol())
                .put("transport", options.http3 ? "QUIC" : "TCP")
                .put("cipher", info.cipherSuite())
                .put("keyExchange", info.keyExchange())
                .put("signature", info.signatureScheme().orElse(null))
                .put("alpn", info.applicationProtocol().orElse(null))
                .put("resumption", options.http3 ? null : handshakes.stream().anyMatch(TlsInfo::resumed))
                .put("bytesSent", info.bytesSent())
                .put("bytesReceived", info.bytesReceived())
                .put("handshakeMillis", Report.millis(info.duration()));
        X509Certificate leaf = info.peerCertificates().get(0);
        report.put("certificateSubject", leaf.getSubjectX500Principal().getName())
                .put("certificateIssuer", leaf.getIssuerX500Principal().getName())
                .put("certificateSignature", signatureName(leaf))
                .put("certificateExpires", leaf.getNotAfter().toInstant().toString());
    }

    /** JDK 17 knows ML-DSA only by number. */
    private static String signatureName(X509Certificate certificate) {
        return switch (certificate.getSigAlgOID()) {
            case "2.16.840.1.101.3.4.3.17" -> "ML-DSA-44";
            case "2.16.840.1.101.3.4.3.18" -> "ML-DSA-65";
            case "2.16.840.1.101.3.4.3.19" -> "ML-DSA-87";
            default -> certificate.getSigAlgName();
        };
    }

    /** Whether the server takes each key exchange, offered alone. */
    Map<String, Boolean> tryEach() throws InterruptedException {
        Map<String, Boolean> taken = new LinkedHashMap<>();
        for (KeyExchange only : KeyExchange.values()) {
            boolean fits = !options.http3 || (!only.legacy() && only.protocol().equals("TLSv1.3"));
            // Those named so repeat the classical ones on the other engine.
            if (fits && !only.name().startsWith("LEGACY_") && only.isSupported()) {
                try {
                    taken.put(
                            only.name(),
                            !shakeHands(o -> o.keyExchange = only, false).isEmpty());
                } catch (IOException refused) {
                    taken.put(only.name(), false);
                }
            }
        }
        return taken;
    }

    private int request(boolean hybrid) throws IOException, InterruptedException {
        Options chosen = clientOptions(options);
        chosen.postQuantumTlsEnabled = hybrid;
        try (AsyncClient client = new AsyncClient(SettingsResolver.resolve(chosen, AttributeMap.empty(), false))) {
            return HeadRequest.statusOf(client, target);
        }
    }
}
