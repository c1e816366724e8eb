package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.KeyLog;
import io.pqhttp.internal.io.Channel;
import io.pqhttp.internal.io.Http2Session;
import io.pqhttp.internal.io.Poller;
import io.pqhttp.internal.io.TransportException;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.portable.Crypto;
import io.pqhttp.internal.portable.NettyHttp2Session;
import io.pqhttp.internal.portable.NioPoller;
import io.pqhttp.internal.portable.PortableChannel;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.tls.Profile;
import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** NIO, bctls and Netty's HTTP/2 codec. No class of those libraries is loaded but through this one. */
final class PortableTransport implements Transport {
    private @Nullable Crypto crypto;

    @Override
    public Poller open() throws TransportException {
        return new NioPoller();
    }

    @Override
    public Channel connect(InetAddress address, int port, Settings settings) throws TransportException {
        return new PortableChannel(
                address, port, settings.localAddress(), settings.socketOptions().tcp());
    }

    @Override
    public Handshake handshake(Opening opening, Channel channel, Origin origin, Profile profile) {
        return new PortableHandshake(opening, (PortableChannel) channel, origin, profile, this);
    }

    /** Made on first use, so that a generator which was seeded before a checkpoint is never used after it. */
    synchronized Crypto crypto(@Nullable KeyLog keyLog) {
        if (crypto == null) {
            crypto = new Crypto(keyLog);
        }
        return crypto;
    }

    @Override
    public Http2Session newSession(int streamWindow, int fieldLimit) throws TransportException {
        return new NettyHttp2Session(streamWindow, fieldLimit);
    }
}
