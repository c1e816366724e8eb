package io.pqhttp.cli;

import io.pqhttp.KeyExchange;
import io.pqhttp.NotPostQuantumException;
import io.pqhttp.ProxyConfiguration;
import io.pqhttp.TlsInfo;
import io.pqhttp.internal.policy.Property;
import io.pqhttp.internal.policy.Traffic;
import io.pqhttp.internal.probe.Failure;
import io.pqhttp.internal.probe.TlsHandshakes;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;

/** Probes one https or http target, with the library's own connector and checks. */
final class TlsProbe {
    private final ProbeOptions options;
    private final Target target;
    private final ProbeResult report;
    private final TlsHandshakes handshakes;

    TlsProbe(ProbeOptions options, Target target, ProbeResult report) {
        this.options = options;
        this.target = target;
        this.report = report;
        handshakes = new TlsHandshakes(options.caFile, proxy(), options.http3, options.timeout);
    }

    /** Where a client would use no proxy, an https target gets {@code HTTPS_PROXY}, as it does in curl. */
    private @Nullable ProxyConfiguration proxy() {
        if (options.proxy != null
                || options.http3
                || !target.is("https")
                || ProxyConfiguration.builder().build().host() != null) {
            return options.proxy;
        }
        return ProxyConfiguration.builder()
                .useSystemPropertyValues(false)
                .scheme("https")
                .build();
    }

    void run() throws IOException, InterruptedException {
        if (options.http3 && (target.is("http") || handshakes.goesThroughProxy(target.origin()))) {
            throw new IllegalArgumentException("--http3 is set, but " + target.origin()
                    + (target.is("http") ? " is plain http" : " is reached through a proxy, which QUIC cannot use"));
        }
        try {
            reach();
        } catch (SSLHandshakeException e) {
            // A server that refuses all that is offered today may still speak a legacy hybrid.
            if (options.all && Failure.of(e).cause() == Failure.Cause.TLS_ERROR) {
                report.put("keyExchanges", tryEach());
            }
            Failure.Cause cause = Failure.of(e).cause();
            if (cause == Failure.Cause.CERTIFICATE || cause == Failure.Cause.UNKNOWN_ISSUER) {
                describeUnverified();
            }
            throw e;
        }
        report.put("keyExchanges", options.all && target.is("https") ? tryEach() : null);
    }

    /** A refused certificate says nothing of the key exchange, so the report must not call the server classical. */
    private void describeUnverified() throws InterruptedException {
        report.facts.remove("postQuantum");
        // With no check of certificates, a login could be sent to a stranger who poses as the proxy.
        if (handshakes.goesThroughTlsProxy(target.origin()) || !target.is("https")) {
            return;
        }
        try {
            TlsHandshakes.Seen seen = handshakes.offerUnverified(target.origin());
            TlsInfo info = seen.handshakes.get(0);
            report.put("postQuantum", info.postQuantum())
                    .put("address", seen.address())
                    .put("protocol", info.protocol())
                    .put("keyExchange", info.keyExchange())
                    .put("note", "The key exchange is that of a second handshake, which checked no certificate.");
        } catch (IOException alsoFailed) {
            // It stays unknown.
        }
    }

    private void reach() throws IOException, InterruptedException {
        if (target.is("http")) {
            report.put("address", handshakes.offerUsual(target.origin(), true).address());
            report.put("protocol", "none").put("note", "It is plain http, which anyone on the path can read.");
        }
        boolean hybrid = target.is("http") || describeBestHandshake();
        report.put("reached", true);
        if (options.request) {
            report.put("status", request(hybrid));
        }
    }

    /** Returns whether the handshake that worked offered the hybrids. */
    private boolean describeBestHandshake() throws IOException, InterruptedException {
        try {
            describe(handshakes.offerUsual(target.origin(), true));
            return true;
        } catch (IOException failure) {
            if (!couldBeALargeClientHello(Failure.of(failure))) {
                throw failure;
            }
            return compareWithClassical(failure);
        }
    }

    private boolean couldBeALargeClientHello(Failure failure) {
        return switch (failure.phase()) {
            // QUIC's first packet is the ClientHello.
            case CONNECT -> options.http3;
            case TLS_HANDSHAKE ->
                failure.cause() != Failure.Cause.CERTIFICATE && failure.cause() != Failure.Cause.UNKNOWN_ISSUER;
            case LOOKUP, OTHER -> false;
        };
    }

    private boolean compareWithClassical(IOException hybridFailure) throws IOException, InterruptedException {
        try {
            describe(handshakes.offerUsual(target.origin(), false));
        } catch (IOException alsoFailed) {
            throw hybridFailure;
        }
        try {
            // The first failure may have been chance.
            describe(handshakes.offerUsual(target.origin(), true));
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

    private void describe(TlsHandshakes.Seen seen) {
        TlsInfo info = seen.handshakes.get(0);
        report.put("postQuantum", info.postQuantum())
                .put("address", seen.address())
                .put("protocol", info.protocol())
                .put("transport", options.http3 ? "QUIC" : "TCP")
                .put("cipher", info.cipherSuite())
                .put("keyExchange", info.keyExchange())
                .put("signature", info.signatureScheme().orElse(null))
                .put("alpn", info.applicationProtocol().orElse(null))
                .put(
                        "resumption",
                        options.http3 ? null : seen.handshakes.stream().anyMatch(TlsInfo::resumed))
                .put("bytesSent", info.bytesSent())
                .put("bytesReceived", info.bytesReceived())
                .put("handshakeMillis", ProbeResult.millis(info.duration()));
        X509Certificate leaf = info.peerCertificates().get(0);
        report.put("certificateSubject", leaf.getSubjectX500Principal().getName())
                .put("certificateIssuer", leaf.getIssuerX500Principal().getName())
                .put("certificateSignature", Traffic.signatureOf(leaf))
                .put("certificateExpires", leaf.getNotAfter().toInstant().toString());
    }

    /** Whether the server takes each key exchange, offered alone. */
    private Map<String, Boolean> tryEach() throws InterruptedException {
        Map<String, Boolean> taken = new LinkedHashMap<>();
        for (KeyExchange only : KeyExchange.values()) {
            boolean fits = !options.http3 || (!only.legacy() && only.protocol().equals("TLSv1.3"));
            // Those named so repeat the classical ones on the other engine.
            if (fits && !only.name().startsWith("LEGACY_") && only.isSupported()) {
                try {
                    handshakes.offerOnly(target.origin(), only);
                    taken.put(only.name(), true);
                } catch (IOException refused) {
                    taken.put(only.name(), false);
                }
            }
        }
        return taken;
    }

    private int request(boolean hybrid) throws IOException, InterruptedException {
        try (SdkAsyncHttpClient client = handshakes.newClient(hybrid)) {
            return HeadRequest.statusOf(client, target);
        } catch (NotPostQuantumException e) {
            throw new IOException("--request was not sent, since " + Property.REQUIRE_POST_QUANTUM
                    + "=true and the target is not post-quantum. To send it, add the host to " + Property.EXEMPT_HOSTS);
        }
    }
}
