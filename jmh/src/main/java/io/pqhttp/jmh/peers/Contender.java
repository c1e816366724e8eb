package io.pqhttp.jmh.peers;

import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import io.pqhttp.jmh.shared.AsyncCaller;
import io.pqhttp.jmh.shared.Caller;
import io.pqhttp.jmh.shared.SyncCaller;
import java.util.List;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.ProtocolNegotiation;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.crt.AwsCrtAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtHttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.utils.AttributeMap;

/** A client under test, with its defaults but for the protocol and the size of its pool. */
enum Contender {
    PQHTTP("pqhttp"),
    CRT("CRT"),
    NETTY("Netty"),
    PQHTTP_SYNC("pqhttp"),
    CRT_SYNC("CRT"),
    APACHE("Apache");

    static final List<Contender> ASYNC = List.of(PQHTTP, CRT, NETTY);
    static final List<Contender> SYNC = List.of(PQHTTP_SYNC, CRT_SYNC, APACHE);

    final String label;

    Contender(String label) {
        this.label = label;
    }

    List<String> jvmOptions() {
        return this == NETTY ? List.of("-Djdk.tls.namedGroups=X25519MLKEM768,x25519") : List.of();
    }

    /** Apache has the JDK's TLS, which on JDK 17 has no hybrid. */
    boolean isPostQuantum() {
        return this != APACHE;
    }

    Caller open(Protocol protocol, int connections) {
        AttributeMap.Builder options =
                AttributeMap.builder().put(SdkHttpConfigurationOption.MAX_CONNECTIONS, connections);
        if (protocol == Protocol.HTTP2) {
            options.put(SdkHttpConfigurationOption.PROTOCOL, protocol)
                    .put(SdkHttpConfigurationOption.PROTOCOL_NEGOTIATION, ProtocolNegotiation.ALPN);
        }
        return switch (this) {
            case PQHTTP -> new AsyncCaller(PqAsyncHttpClient.builder().buildWithDefaults(options.build()));
            case CRT -> new AsyncCaller(AwsCrtAsyncHttpClient.builder().buildWithDefaults(options.build()));
            case NETTY -> new AsyncCaller(NettyNioAsyncHttpClient.builder().buildWithDefaults(options.build()));
            case PQHTTP_SYNC -> new SyncCaller(PqHttpClient.builder().buildWithDefaults(options.build()));
            case CRT_SYNC -> new SyncCaller(AwsCrtHttpClient.builder().buildWithDefaults(options.build()));
            case APACHE -> new SyncCaller(Apache5HttpClient.builder().buildWithDefaults(options.build()));
        };
    }
}
