package io.pqhttp.agent.sdk;

import io.pqhttp.ChannelOption;
import io.pqhttp.Http2Configuration;
import io.pqhttp.PqAsyncHttpClient;
import java.time.Duration;
import java.util.Map;
import software.amazon.awssdk.http.ProtocolNegotiation;

/** The settings of the Netty client. */
final class NettySettings {
    private NettySettings() {}

    static void take(Given given, PqAsyncHttpClient.Builder ours) throws IllegalAccessException {
        // One chooses the TLS library that pqhttp replaces. As for the other, no lookup of ours blocks an event loop.
        given.passOver("sslProvider", "useNonBlockingDnsResolver");
        ours.maxHttp2Streams(given.take("maxHttp2Streams", Integer.class));
        // Older SDKs lack that type.
        Object negotiation = given.take("protocolNegotiation", Object.class);
        if (negotiation != null) {
            ours.protocolNegotiation((ProtocolNegotiation) negotiation);
        }
        Given http2 = given.takeNested("http2Configuration");
        if (http2 != null) {
            ours.http2Configuration(Http2Configuration.builder()
                    .maxStreams(http2.take("maxStreams", Long.class))
                    .initialWindowSize(http2.take("initialWindowSize", Integer.class))
                    .healthCheckPingPeriod(http2.take("healthCheckPingPeriod", Duration.class))
                    .build());
            http2.finish();
        }
        Given loops = given.takeNested("eventLoopGroupBuilder");
        if (loops != null) {
            Integer threads = loops.take("numberOfThreads", Integer.class);
            // Zero is Netty's way to ask for the default.
            ours.numEventLoopThreads(threads == null || threads == 0 ? null : threads);
            loops.finish();
        }
        Given channel = given.takeNested("sdkChannelOptions");
        if (channel != null) {
            Map<?, ?> options = channel.require("options", Map.class);
            for (Map.Entry<?, ?> option : options.entrySet()) {
                ours.putChannelOption(optionNamed(option.getKey().toString()), option.getValue());
            }
        }
    }

    private static ChannelOption<?> optionNamed(String name) throws IllegalAccessException {
        try {
            return (ChannelOption<?>) ChannelOption.class.getField(name).get(null);
        } catch (NoSuchFieldException e) {
            throw Given.cannotHonour("putChannelOption(" + name + ")");
        }
    }
}
