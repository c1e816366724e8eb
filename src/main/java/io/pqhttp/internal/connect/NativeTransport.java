package io.pqhttp.internal.connect;

import io.pqhttp.internal.io.Channel;
import io.pqhttp.internal.io.Http2Session;
import io.pqhttp.internal.io.Poller;
import io.pqhttp.internal.io.TransportException;
import io.pqhttp.internal.jni.NativeChannel;
import io.pqhttp.internal.jni.NativeHttp2Session;
import io.pqhttp.internal.jni.NativePoller;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.tls.Profile;
import java.net.InetAddress;

/** epoll, s2n-tls and nghttp2. */
final class NativeTransport implements Transport {
    @Override
    public Poller open() throws TransportException {
        return new NativePoller();
    }

    @Override
    public Channel connect(InetAddress address, int port, Settings settings) throws TransportException {
        return new NativeChannel(
                address, port, settings.localAddress(), settings.socketOptions().tcp());
    }

    @Override
    public Handshake handshake(Opening opening, Channel channel, Origin origin, Profile profile) {
        return new NativeHandshake(opening, (NativeChannel) channel, origin, profile);
    }

    @Override
    public Http2Session newSession(int streamWindow, int fieldLimit) throws TransportException {
        return new NativeHttp2Session(streamWindow, fieldLimit);
    }
}
