package io.pqhttp.internal.connect;

import io.pqhttp.internal.io.Channel;
import io.pqhttp.internal.io.Http2Session;
import io.pqhttp.internal.io.Poller;
import io.pqhttp.internal.io.TransportException;
import io.pqhttp.internal.jni.Engine;
import io.pqhttp.internal.net.Origin;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.tls.Profile;
import java.net.InetAddress;

/** All that differs between the native engines and the portable one, for one client. Safe for any thread. */
interface Transport extends Poller.Factory, Http2Session.Factory {
    static Transport of(Settings settings) {
        return settings.tls().offer().engine() == Engine.PORTABLE ? new PortableTransport() : new NativeTransport();
    }

    /** Starts to connect. */
    Channel connect(InetAddress address, int port, Settings settings) throws TransportException;

    /** Over a channel of this transport's. */
    Handshake handshake(Opening opening, Channel channel, Origin origin, Profile profile);
}
