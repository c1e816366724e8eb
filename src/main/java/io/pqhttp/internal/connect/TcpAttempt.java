package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.net.Step;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.transport.Link;
import java.io.IOException;
import java.net.InetAddress;
import java.net.SocketTimeoutException;

/** A TCP connection to one address, until it is made. */
final class TcpAttempt implements Step {
    final Link link;

    private final long timeout;
    private final long deadline;

    TcpAttempt(Opening opening, InetAddress address, int port, long now) throws TransportException {
        Settings settings = opening.settings;
        timeout = settings.timeouts().connect();
        deadline = Clock.after(now, timeout);
        Channel channel = settings.engine().connect(address, port, settings.localAddress(), settings.socketOptions());
        try {
            link = new Link(channel, opening.loop(), opening.factory.delayedClose);
            opening.loop().watch(channel, opening);
        } catch (Throwable e) {
            opening.loop().unwatch(channel.fd());
            channel.close(false);
            throw e;
        }
    }

    @Override
    public boolean advance(long now) throws IOException {
        boolean connected = link.channel().finishConnect();
        if (!connected && now >= deadline) {
            throw new SocketTimeoutException("no answer within " + Clock.describe(timeout) + " (connectionTimeout)");
        }
        return connected;
    }

    @Override
    public long deadline() {
        return deadline;
    }

    @Override
    public void abandon() {
        link.close(false);
    }
}
