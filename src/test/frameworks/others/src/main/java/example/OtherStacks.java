package example;

import io.grpc.netty.shaded.io.netty.bootstrap.Bootstrap;
import io.grpc.netty.shaded.io.netty.buffer.ByteBufAllocator;
import io.grpc.netty.shaded.io.netty.buffer.Unpooled;
import io.grpc.netty.shaded.io.netty.channel.Channel;
import io.grpc.netty.shaded.io.netty.channel.nio.NioEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslHandler;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslProvider;
import java.io.File;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.KeyStore;
import java.security.Provider;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.jsse.provider.BouncyCastleJsseProvider;
import org.conscrypt.Conscrypt;
import org.wildfly.openssl.OpenSSLProvider;
import software.amazon.awssdk.crt.io.TlsContext;

/** TLS that is not the JDK's. Its Netty is the one that gRPC has shaded. */
final class OtherStacks {
    private static final byte[] PUT =
            "PUT /bucket/key HTTP/1.1\r\nHost: local\r\nConnection: close\r\nContent-Length: 11\r\n\r\nthe content"
                    .getBytes(StandardCharsets.UTF_8);

    private OtherStacks() {}

    static void write(String way, URI uri) throws Exception {
        switch (way) {
            case "tcnative" -> netty(uri);
            case "conscrypt" -> put(conscrypt(), uri);
            case "conscrypt-socket" -> {
                SSLSocketFactory sockets = conscrypt();
                Conscrypt.setUseEngineSocket(sockets, false);
                put(sockets, uri);
            }
            case "bcjsse" -> put(sockets(new BouncyCastleJsseProvider(new BouncyCastleProvider()), "TLS"), uri);
            case "wildfly" -> put(sockets(new OpenSSLProvider(), "openssl.TLS"), uri);
            case "crt" -> new TlsContext().close();
            default -> throw new IllegalArgumentException(way);
        }
    }

    private static SSLSocketFactory conscrypt() throws Exception {
        return sockets(Conscrypt.newProviderBuilder().provideTrustManager(true).build(), "TLS");
    }

    private static SSLSocketFactory sockets(Provider provider, String protocol) throws Exception {
        // Conscrypt does not work with the JDK's trust manager in TLS 1.3.
        TrustManagerFactory trust = Conscrypt.isConscrypt(provider)
                ? TrustManagerFactory.getInstance("PKIX", provider)
                : TrustManagerFactory.getInstance("PKIX");
        trust.init(KeyStore.getInstance(new File(System.getProperty("javax.net.ssl.trustStore")), (char[]) null));
        SSLContext context = SSLContext.getInstance(protocol, provider);
        context.init(null, trust.getTrustManagers(), null);
        return context.getSocketFactory();
    }

    private static void put(SSLSocketFactory sockets, URI uri) throws IOException {
        try (Socket socket = sockets.createSocket(uri.getHost(), uri.getPort())) {
            socket.getOutputStream().write(PUT);
            if (socket.getInputStream().read() < 0) {
                throw new IOException("There was no reply");
            }
        }
    }

    private static void netty(URI uri) throws Exception {
        SslHandler tls = SslContextBuilder.forClient()
                .sslProvider(SslProvider.OPENSSL)
                .build()
                .newHandler(ByteBufAllocator.DEFAULT, uri.getHost(), uri.getPort());
        Channel channel = new Bootstrap()
                .group(new NioEventLoopGroup(1))
                .channel(NioSocketChannel.class)
                .handler(tls)
                .connect(uri.getHost(), uri.getPort())
                .sync()
                .channel();
        tls.handshakeFuture().sync();
        channel.writeAndFlush(Unpooled.wrappedBuffer(PUT)).sync();
        tls.sslCloseFuture().await(1000);
    }
}
