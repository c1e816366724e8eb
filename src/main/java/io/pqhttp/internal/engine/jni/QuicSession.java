package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.engine.HandshakeSummary;
import io.pqhttp.internal.engine.KeyLog;
import io.pqhttp.internal.engine.Offer;
import io.pqhttp.internal.engine.Scratch;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A QUIC connection and its UDP socket. Packets move only in {@link #receive} and {@link #transmit}. One thread at a
 * time uses it, and must verify the server's chain before it opens a stream.
 */
public final class QuicSession {
    /** In place of a result: the peer has reset the stream or stopped reading it, with {@link #resetCode}. */
    public static final int RESET = Status.RESET;
    /** For {@link #remove}, of a stream with no {@link #backlog}: a lost packet is still sent again. */
    public static final long NO_RESET = -1;

    private static final int MAX_ERROR_BYTES = 320;

    private final int fd;
    private final @Nullable KeyLog keyLog;
    private long handle;

    /**
     * Where to connect, and how.
     *
     * @param serverName empty for an IP address
     * @param offer with only the suites of TLS 1.3
     * @param socketOptions as for {@link Engine#connect}
     */
    public record Target(
            InetSocketAddress peer,
            @Nullable InetAddress local,
            String serverName,
            Offer offer,
            int streamWindow,
            Map<String, Integer> socketOptions,
            @Nullable KeyLog keyLog) {}

    /** {@code chain} is a list of DER certificates, as the server sent them. The bytes are those of the datagrams. */
    public record Handshake(
            HandshakeSummary summary, List<byte[]> chain, long maxStreams, long bytesSent, long bytesReceived) {}

    public QuicSession(Target target) throws NativeException {
        QuicLibrary.require();
        keyLog = target.keyLog();
        byte[] settings = encode(target);
        ByteBuffer buffer = Scratch.borrow();
        try {
            handle = QuicNative.create();
            fd = (int) check(QuicNative.connect(handle, buffer.put(settings), settings.length));
        } catch (NativeException | RuntimeException | Error e) {
            close(0);
            throw e;
        } finally {
            Scratch.giveBack(buffer);
        }
    }

    private static byte[] encode(Target target) {
        InetAddress address = target.peer().getAddress();
        ByteBuffer numbers = ByteBuffer.allocate(7 * Integer.BYTES)
                .putInt(target.peer().getPort())
                .putInt(address instanceof Inet6Address v6 ? v6.getScopeId() : 0)
                .putInt(target.streamWindow())
                .putInt(target.keyLog() == null ? 0 : 1);
        for (String option : List.of("SO_SNDBUF", "SO_RCVBUF", "IP_TOS")) {
            numbers.putInt(target.socketOptions().getOrDefault(option, -1));
        }
        InetAddress local = target.local();
        return Bytes.join(List.of(
                numbers.array(),
                address.getAddress(),
                local == null ? new byte[0] : local.getAddress(),
                Bytes.of(target.serverName()),
                Bytes.of(target.offer().encoded())));
    }

    private long handle() {
        if (handle == 0) {
            throw new IllegalStateException("the QUIC session is closed");
        }
        return handle;
    }

    private long check(long status) throws NativeException {
        if (status > Status.SYSTEM) {
            return status;
        }
        ByteBuffer text = Scratch.borrow();
        try {
            throw new NativeException((int) status, take(text, QuicNative.error(handle(), text, MAX_ERROR_BYTES)));
        } finally {
            Scratch.giveBack(text);
        }
    }

    private static byte[] take(ByteBuffer buffer, long size) {
        byte[] bytes = new byte[(int) size];
        buffer.get(0, bytes);
        return bytes;
    }

    public boolean isClosed() {
        return handle == 0;
    }

    public int fd() {
        return fd;
    }

    /** Takes in what the socket has, and returns whether it may have more. */
    public boolean receive() throws NativeException {
        ByteBuffer workspace = Scratch.borrow();
        try {
            return check(QuicNative.receive(handle(), workspace)) != 0;
        } finally {
            Scratch.giveBack(workspace);
        }
    }

    /** Runs the timers and sends. Returns the nanoseconds until it is due again, or {@link Long#MAX_VALUE}. */
    public long transmit() throws NativeException {
        ByteBuffer workspace = Scratch.borrow();
        try {
            return check(QuicNative.transmit(handle(), workspace));
        } finally {
            Scratch.giveBack(workspace);
        }
    }

    /** Null until the handshake is over. Its outcome is given once. */
    public @Nullable Handshake handshake() throws NativeException {
        ByteBuffer buffer = Scratch.borrow();
        try {
            if (keyLog != null) {
                keyLog.append(
                        Bytes.text(take(buffer, check(QuicNative.takeSecrets(handle(), buffer, buffer.capacity())))));
            }
            long size = check(QuicNative.handshake(handle(), buffer, buffer.capacity()));
            return size < 0 ? null : decode(Bytes.split(take(buffer, size)));
        } finally {
            Scratch.giveBack(buffer);
        }
    }

    private static Handshake decode(List<byte[]> items) {
        ByteBuffer numbers = ByteBuffer.wrap(items.get(0));
        List<String> names = items.subList(1, 5).stream().map(Bytes::text).toList();
        return new Handshake(
                new HandshakeSummary(13, false, names.get(1), names.get(2), names.get(0), names.get(3)),
                items.subList(5, items.size()),
                numbers.getLong(),
                numbers.getLong(),
                numbers.getLong());
    }

    /** Counts only those that decrypted. */
    public long packetsReceived() throws NativeException {
        return check(QuicNative.packetsReceived(handle()));
    }

    public void ping() throws NativeException {
        check(QuicNative.ping(handle()));
    }

    /** A new stream's id, or {@link Status#BLOCKED} while the server allows no more. */
    public long open(boolean bothWays) throws NativeException {
        return check(QuicNative.open(handle(), bothWays));
    }

    /** The id of a stream that the server has opened, or {@link Status#BLOCKED}. Throws once the connection is over. */
    public long accept() throws NativeException {
        return check(QuicNative.accept(handle()));
    }

    /** The id of a stream on which a read or a write may now get further, or {@link Status#BLOCKED}. */
    public long nextWoken() throws NativeException {
        return check(QuicNative.nextWoken(handle()));
    }

    /** Returns a count, which is then the limit of {@code data}, or {@code BLOCKED}, {@code END} or {@link #RESET}. */
    public int read(long stream, ByteBuffer data, int size) throws NativeException {
        int count = (int) check(QuicNative.read(handle(), stream, data, size));
        data.clear().limit(Math.max(count, 0));
        return count;
    }

    /** Takes all the bytes before the position of {@code data}. Returns false if the peer has stopped reading. */
    public boolean write(long stream, ByteBuffer data, boolean last) throws NativeException {
        return check(QuicNative.write(handle(), stream, data, data.position(), last)) != RESET;
    }

    /** How many written bytes flow or congestion control is keeping back, or {@link #RESET}. */
    public int backlog(long stream) throws NativeException {
        return (int) check(QuicNative.backlog(handle(), stream));
    }

    /**
     * Whether nothing more has to be sent on a stream: the peer has acknowledged all of it up to its end, or has
     * stopped reading it. {@link #nextWoken} gives the stream when that becomes true.
     */
    public boolean isDelivered(long stream) throws NativeException {
        return check(QuicNative.isAcknowledged(handle(), stream)) != 0;
    }

    public long resetCode() {
        return QuicNative.resetCode(handle());
    }

    /** Forgets a stream, and resets what is unfinished of it with {@code code}. A failure shows at the next call. */
    public void remove(long stream, long code) {
        QuicNative.remove(handle(), stream, code);
    }

    /** Tells the server, once, and closes the socket. Safe to repeat. It needs no Java memory. */
    public void close(long code) {
        long freed = handle;
        handle = 0;
        if (freed != 0) {
            QuicNative.free(freed, code);
        }
    }
}
