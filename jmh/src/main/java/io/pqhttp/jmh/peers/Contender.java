package io.pqhttp.jmh.peers;

import io.netty.handler.ssl.SslProvider;
import io.pqhttp.Http3Mode;
import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import io.pqhttp.jmh.shared.AsyncCaller;
import io.pqhttp.jmh.shared.Caller;
import io.pqhttp.jmh.shared.Lab;
import io.pqhttp.jmh.shared.SyncCaller;
import java.util.List;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.ProtocolNegotiation;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtHttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.utils.AttributeMap;

/** A client under test, with its defaults but for the protocol. Each runs in a JVM of its own. */
enum Contender {
    PQHTTP("pqhttp"),
    PQHTTP_HTTP3("pqhttp"),
    PQHTTP_SYNC("pqhttp"),
    /** The sync client, in a JVM that has a {@link ClassCache}. */
    CACHED("pqhttp with a class cache"),
    PORTABLE("portable engine"),
    /** Asks for Apache, and is moved by the agent. */
    AGENT("agent"),
    /** Under the same policy, with pqhttp named in its code. */
    NO_AGENT("pqhttp with no agent"),
    CRT("CRT"),
    CRT_SYNC("CRT"),
    /** Only under the transfer manager. It has no HTTP client of the SDK's. */
    S3_CRT("S3 CRT"),
    NETTY("Netty"),
    NETTY_JDK("Netty on JDK TLS"),
    APACHE("Apache"),
    URL_CONNECTION("URLConnection");

    final String label;

    Contender(String label) {
        this.label = label;
    }

    List<String> jvmOptions(Lab lab) {
        String policy = "-Dpqhttp.requirePostQuantum=true";
        return switch (this) {
            case NETTY -> List.of("-Djdk.tls.namedGroups=X25519MLKEM768,x25519");
            case PORTABLE -> List.of("-Dpqhttp.engine=portable");
            case AGENT -> List.of("-javaagent:" + lab.libraryTarget().resolve("pqhttp-agent.jar"), policy);
            case NO_AGENT -> List.of(policy);
            default -> List.of();
        };
    }

    /** The JDK's own TLS has no hybrid on JDK 17. */
    boolean isPostQuantum() {
        return this != APACHE && this != NETTY_JDK && this != URL_CONNECTION;
    }

    boolean isSync() {
        return switch (this) {
            case PQHTTP_SYNC, CACHED, CRT_SYNC, APACHE, URL_CONNECTION, AGENT, NO_AGENT -> true;
            default -> false;
        };
    }

    boolean usesHttp3() {
        return this == PQHTTP_HTTP3;
    }

    /** As the server names it. */
    String expectedProtocol(Protocol asked) {
        return usesHttp3() ? "HTTP/3" : asked == Protocol.HTTP2 ? "HTTP/2" : "HTTP/1.1";
    }

    Caller open(Protocol protocol) {
        return isSync() ? new SyncCaller(sync()) : new AsyncCaller(async(protocol));
    }

    SdkAsyncHttpClient async(Protocol protocol) {
        AttributeMap.Builder options = AttributeMap.builder();
        if (protocol == Protocol.HTTP2) {
            options.put(SdkHttpConfigurationOption.PROTOCOL, protocol)
                    .put(SdkHttpConfigurationOption.PROTOCOL_NEGOTIATION, ProtocolNegotiation.ALPN);
        }
        SdkAsyncHttpClient.Builder<?> builder = switch (this) {
            case CRT, S3_CRT -> AwsCrtAsyncHttpClient.builder();
            case NETTY -> NettyNioAsyncHttpClient.builder();
            case NETTY_JDK -> NettyNioAsyncHttpClient.builder().sslProvider(SslProvider.JDK);
            case PQHTTP_HTTP3 -> PqAsyncHttpClient.builder().http3(Http3Mode.REQUIRED);
            default -> PqAsyncHttpClient.builder();
        };
        return builder.buildWithDefaults(options.build());
    }

    SdkHttpClient sync() {
        return switch (this) {
            case CRT_SYNC -> AwsCrtHttpClient.create();
            case APACHE, AGENT -> Apache5HttpClient.create();
            case URL_CONNECTION -> UrlConnectionHttpClient.create();
            default -> PqHttpClient.create();
        };
    }
}
