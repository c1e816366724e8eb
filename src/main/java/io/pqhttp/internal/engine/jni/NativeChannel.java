package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.HandshakeSummary;
import io.pqhttp.internal.engine.KeyLog;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A TCP connection and the TLS on it, in crt-native. Its lock keeps {@link #interrupt} apart from {@link #close}. */
public final class NativeChannel implements Channel {
    private static final int READ_AGAIN = 1 << 30;
    private static final int READ_TICKET = 1 << 29;

    /** In the order in which crt-native takes their values. */
    private static final List<String> OPTION_NAMES = optionNames();

    private final int fd;
    private long handle;
    private boolean again;
    private @Nullable Consumer<List<byte[]>> ticketSink;
    private @Nullable KeyLog keyLog;

    /** As {@link Engine#connect}. */
    public NativeChannel(InetAddress address, int port, @Nullable InetAddress local, Map<String, Integer> options)
            throws NativeException {
        int[] values = new int[OPTION_NAMES.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = options.getOrDefault(OPTION_NAMES.get(i), -1);
        }
        String[] failure = new String[1];
        int scope = address instanceof Inet6Address v6 ? v6.getScopeId() : 0;
        byte[] localIp = local == null ? null : local.getAddress();
        handle = NativeException.requireMade(
                Native.channelNew(address.getAddress(), port, scope, localIp, values, failure), failure);
        fd = Native.channelFd(handle);
    }

    private static List<String> optionNames() {
        List<String> names = new ArrayList<>();
        for (byte[] name; (name = Native.socketOptionName(names.size())) != null; ) {
            names.add(Bytes.text(name));
        }
        return names;
    }

    long handle() {
        if (handle == 0) {
            throw new IllegalStateException("the channel is closed");
        }
        return handle;
    }

    int check(int status) throws NativeException {
        if (status <= Status.SYSTEM) {
            throw new NativeException(status, Native.channelError(handle()));
        }
        return status;
    }

    @Override
    public int fd() {
        return fd;
    }

    @Override
    public boolean finishConnect() throws NativeException {
        return check(Native.channelConnect(handle())) == Status.OK;
    }

    @Override
    public int read(ByteBuffer buffer, int size) throws NativeException {
        int result = check(Native.channelRead(handle(), buffer, size));
        again = result > 0 && (result & READ_AGAIN) != 0;
        if (result > 0 && (result & READ_TICKET) != 0) {
            collectTickets();
        }
        int count = result > 0 ? result & (READ_TICKET - 1) : 0;
        buffer.limit(count).position(0);
        return result == Status.END ? END : result == Status.CUT ? CUT : count;
    }

    @Override
    public boolean hasMore() {
        return again;
    }

    @Override
    public boolean write(ByteBuffer buffer) throws NativeException {
        return check(Native.channelWrite(handle(), buffer, buffer.position())) == Status.OK;
    }

    @Override
    public boolean flush() throws NativeException {
        return check(Native.channelFlush(handle())) == Status.OK;
    }

    @Override
    public int await(int interest, int timeoutMillis) {
        return Native.channelAwait(handle(), interest, timeoutMillis);
    }

    @Override
    public int unacknowledged() {
        return Native.channelUnacknowledged(handle());
    }

    @Override
    public long bytesSent() {
        return Native.channelBytes(handle(), true);
    }

    @Override
    public long bytesReceived() {
        return Native.channelBytes(handle(), false);
    }

    @Override
    public void trim() {
        Native.channelTrim(handle());
    }

    public void startTls(TlsConfig config, @Nullable String serverName, byte @Nullable [] ticket)
            throws NativeException {
        ticketSink = null;
        keyLog = config.keyLog;
        check(config.start(handle(), serverName, ticket));
    }

    /** Returns a {@link Status} that is not a failure. */
    public int handshake() throws NativeException {
        int status = Native.tlsHandshake(handle());
        if (keyLog != null) {
            keyLog.append(Bytes.text(Native.tlsTakeSecrets(handle())));
        }
        again = check(status) == READ_AGAIN;
        return again ? Status.BLOCKED : status;
    }

    /** In DER. */
    List<byte[]> peerChain() {
        return Bytes.split(Native.tlsPeerChain(handle()));
    }

    public void trustPeer() {
        Native.tlsTrustPeer(handle());
    }

    public SignRequest signRequest() {
        return new SignRequest(
                SignRequest.Kind.of(Native.tlsSignKind(handle())),
                Native.tlsSignInput(handle()),
                Bytes.split(Native.tlsSignIssuers(handle())));
    }

    public void finishSigning(byte[] signature) throws NativeException {
        check(Native.tlsSignFinish(handle(), signature));
    }

    public HandshakeSummary summary() {
        String[] lines = Bytes.text(Native.tlsSummary(handle())).split("\n", 6);
        return new HandshakeSummary(
                Integer.parseInt(lines[0]), lines[1].equals("1"), lines[2], lines[3], lines[4], lines[5]);
    }

    /** Passes on the tickets that have come, and later ones. Each is a lifetime in seconds, then the session. */
    public void onTickets(Consumer<List<byte[]>> sink) {
        ticketSink = sink;
        collectTickets();
    }

    private void collectTickets() {
        byte[] tickets = Native.tlsTakeTickets(handle());
        if (ticketSink != null && tickets.length > 0) {
            ticketSink.accept(Bytes.split(tickets));
        }
    }

    @Override
    public long blindingNanos() {
        return handle == 0 ? 0 : Native.channelBlindingNanos(handle);
    }

    @Override
    public synchronized void interrupt() {
        if (handle != 0) {
            Native.channelInterrupt(handle);
        }
    }

    @Override
    public void close(boolean graceful) {
        long freed;
        synchronized (this) {
            freed = handle;
            handle = 0;
        }
        Native.channelFree(freed, graceful);
    }
}
