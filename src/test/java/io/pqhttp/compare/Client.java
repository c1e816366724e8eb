package io.pqhttp.compare;

import io.pqhttp.Http3Mode;
import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.TestClient;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.ProtocolNegotiation;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.http.crt.AwsCrtAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtHttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;

/** One of our clients or the SDK's, with a protocol. */
enum Client {
    PQ_ASYNC(Maker.PQHTTP, Flavor.ASYNC, PqAsyncHttpClient::builder),
    PQ_SYNC(Maker.PQHTTP, Flavor.SYNC, PqHttpClient::builder),
    PQ_HTTP2(Maker.PQHTTP, Flavor.HTTP2, () -> PqAsyncHttpClient.builder().protocol(Protocol.HTTP2)),
    PQ_HTTP3(
            Maker.PQHTTP,
            Flavor.HTTP3,
            () -> PqAsyncHttpClient.builder().http3(Http3Mode.REQUIRED).readBufferSizeInBytes(TestClient.FIXED_WINDOW)),
    NETTY(Maker.NETTY, Flavor.ASYNC, NettyNioAsyncHttpClient::builder),
    NETTY_HTTP2(
            Maker.NETTY,
            Flavor.HTTP2,
            () -> NettyNioAsyncHttpClient.builder()
                    .protocol(Protocol.HTTP2)
                    .protocolNegotiation(ProtocolNegotiation.ALPN)),
    APACHE(Maker.APACHE, Flavor.SYNC, Apache5HttpClient::builder),
    CRT(Maker.CRT, Flavor.ASYNC, AwsCrtAsyncHttpClient::builder),
    CRT_SYNC(Maker.CRT, Flavor.SYNC, AwsCrtHttpClient::builder),
    CRT_HTTP2(Maker.CRT, Flavor.HTTP2, () -> AwsCrtAsyncHttpClient.builder().protocol(Protocol.HTTP2));

    enum Maker {
        PQHTTP,
        NETTY,
        APACHE,
        CRT
    }

    static final Set<Client> ASYNC_HTTP1 = EnumSet.of(PQ_ASYNC, NETTY);
    static final Set<Client> SYNC = EnumSet.of(PQ_SYNC, APACHE);
    static final Set<Client> HTTP1 = EnumSet.of(PQ_ASYNC, PQ_SYNC, NETTY, APACHE);
    static final Set<Client> HTTP2 = EnumSet.of(PQ_HTTP2, NETTY_HTTP2);
    static final Set<Client> MULTIPLEXED = with(HTTP2, PQ_HTTP3);
    static final Set<Client> ASYNC = with(MULTIPLEXED, PQ_ASYNC, NETTY);
    static final Set<Client> TCP = with(HTTP1, PQ_HTTP2, NETTY_HTTP2);
    static final Set<Client> EVERY_PROTOCOL = with(TCP, PQ_HTTP3);
    static final Set<Client> EVERY_MAKER = with(HTTP1, CRT);

    final Maker maker;
    final Flavor flavor;
    private final Supplier<Object> builders;

    Client(Maker maker, Flavor flavor, Supplier<Object> builders) {
        this.maker = maker;
        this.flavor = flavor;
        this.builders = builders;
    }

    static Set<Client> with(Set<Client> some, Client... more) {
        Set<Client> all = EnumSet.copyOf(some);
        all.addAll(List.of(more));
        return all;
    }

    static Set<Client> without(Set<Client> some, Client... fewer) {
        Set<Client> rest = EnumSet.copyOf(some);
        List.of(fewer).forEach(rest::remove);
        return rest;
    }

    Settings settings() {
        return new Settings(builders.get());
    }
}
