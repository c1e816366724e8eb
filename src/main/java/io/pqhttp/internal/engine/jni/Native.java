package io.pqhttp.internal.engine.jni;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The entry points of crt-native, whose headers give their contracts. Text crosses as UTF-8 bytes and every buffer is
 * direct. A call that makes an object returns its handle, or 0 with the reason in {@code failure[0]}; most others
 * return a {@link Status}.
 */
final class Native {
    private Native() {}

    static native long engineLoad(byte @Nullable [] path, boolean plainC, String[] failure);

    static native byte[] engineDescribe(long engine);

    static native long engineLiveBytes(long engine);

    static native long engineFailAllocation(long engine, long nth);

    static native long configNew(
            long engine,
            byte[] offer,
            boolean tickets,
            byte @Nullable [] alpn,
            byte @Nullable [] clientChain,
            boolean keyLog,
            String[] failure);

    static native void configRelease(long engine, long config);

    static native boolean certificateVerify(byte[] certificate, byte[] issuerKey, String[] failure);

    static native long pollerNew(String[] failure);

    static native void pollerFree(long poller);

    static native int pollerWatch(long poller, long channel, int interest, boolean known);

    static native void pollerWatchInput(long poller, int fd, String[] failure);

    static native int pollerWait(long poller, ByteBuffer events, int timeoutMillis);

    static native void pollerWake(long poller);

    /** The name of the socket option with this index in {@code options}, or null past the last. */
    static native byte @Nullable [] socketOptionName(int index);

    static native long channelNew(
            byte[] ip, int port, int scope, byte @Nullable [] localIp, int[] options, String[] failure);

    static native void channelFree(long channel, boolean graceful);

    static native int channelFd(long channel);

    static native byte[] channelError(long channel);

    static native long channelBytes(long channel, boolean sent);

    static native int channelConnect(long channel);

    static native int channelRead(long channel, ByteBuffer buffer, int size);

    static native int channelWrite(long channel, ByteBuffer buffer, int size);

    static native int channelFlush(long channel);

    static native int channelAwait(long channel, int interest, int timeoutMillis);

    static native int channelUnacknowledged(long channel);

    static native void channelTrim(long channel);

    static native long channelBlindingNanos(long channel);

    static native void channelInterrupt(long channel);

    static native int tlsStart(
            long channel, long engine, long config, byte @Nullable [] serverName, byte @Nullable [] ticket);

    static native int tlsHandshake(long channel);

    static native byte[] tlsPeerChain(long channel);

    static native void tlsTrustPeer(long channel);

    static native int tlsSignKind(long channel);

    static native byte[] tlsSignInput(long channel);

    static native byte[] tlsSignIssuers(long channel);

    static native int tlsSignFinish(long channel, byte[] signature);

    static native byte[] tlsSummary(long channel);

    static native byte[] tlsTakeTickets(long channel);

    /** Lines of a key log. */
    static native byte[] tlsTakeSecrets(long channel);

    static native long h2New(int streamWindow, int fieldLimit, String[] failure);

    static native void h2Free(long session);

    static native byte[] h2Error(long session);

    static native int h2Request(long session, ByteBuffer fields, int size, boolean hasBody);

    static native int h2Write(long session, int stream, ByteBuffer body, int size, boolean last);

    static native int h2Queued(long session, int stream);

    static native int h2Consume(long session, int stream, int size);

    static native int h2Cancel(long session, int stream);

    static native int h2Ping(long session);

    static native int h2Finish(long session);

    static native int h2RemoteWindow(long session);

    static native int h2Receive(long session, ByteBuffer input, int size);

    static native int h2Send(long session, ByteBuffer output, int size);

    static native byte @Nullable [] h2TakeLog(long session);

    static native byte @Nullable [] huffmanDecode(byte[] input);

    static native byte @Nullable [] mlKemGenerate(int level, String[] failure);

    static native byte @Nullable [] mlKemDecapsulate(int level, byte[] secretKey, byte[] ciphertext, String[] failure);
}
