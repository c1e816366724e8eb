package io.pqhttp.testing;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersDecoder;
import io.netty.handler.codec.http2.DefaultHttp2HeadersEncoder;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2HeadersEncoder;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** An HTTP/2 server connection that a test can make misbehave, frame by frame. HPACK is Netty's. */
public final class Http2Peer {
    public static final int DATA = 0;
    public static final int HEADERS = 1;
    public static final int RST_STREAM = 3;
    public static final int SETTINGS = 4;
    public static final int PING = 6;
    public static final int GOAWAY = 7;
    public static final int WINDOW_UPDATE = 8;
    public static final int CONTINUATION = 9;
    public static final int NO_LIMIT = -1;

    static final int END_STREAM = 1;
    static final int MAX_FRAME = 16_384;

    private static final int END_HEADERS = 4;
    private static final int ACK = 1;
    private static final int PREFACE_BYTES = 24;

    private final ServerConnection connection;
    private final Call.Handler handler;
    private final Map<Integer, Http2Call> calls = new ConcurrentHashMap<>();
    private final DefaultHttp2HeadersDecoder decoder = new DefaultHttp2HeadersDecoder(true, 1 << 20);
    private final DefaultHttp2HeadersEncoder encoder =
            new DefaultHttp2HeadersEncoder(Http2HeadersEncoder.NEVER_SENSITIVE, true);
    private final ByteArrayOutputStream block = new ByteArrayOutputStream();
    private final AtomicInteger pings = new AtomicInteger();
    private volatile boolean deaf;
    private volatile int lastStream = Integer.MAX_VALUE;
    private boolean blockEndsStream;
    private int initialWindow = 65_535;

    private Http2Peer(ServerConnection connection, Call.Handler handler) {
        this.connection = connection;
        this.handler = handler;
    }

    public static LocalServer.Script script(int maxStreams, Call.Handler handler) {
        return script(maxStreams, peer -> {}, handler);
    }

    /** {@code onOpen} gets each connection once its first frames are sent. */
    public static LocalServer.Script script(int maxStreams, Consumer<Http2Peer> onOpen, Call.Handler handler) {
        return connection -> {
            Http2Peer peer = new Http2Peer(connection, handler);
            peer.limitStreams(maxStreams);
            onOpen.accept(peer);
            peer.serve();
        };
    }

    /** Sends SETTINGS, which are empty for {@link #NO_LIMIT}. */
    public void limitStreams(int maxStreams) throws IOException {
        byte[] entry =
                ByteBuffer.allocate(6).putShort((short) 3).putInt(maxStreams).array();
        frame(SETTINGS, 0, 0, maxStreams == NO_LIMIT ? new byte[0] : entry);
    }

    /** What the client lets each stream send ahead of its reader. */
    public int initialWindow() {
        return initialWindow;
    }

    private void serve() throws IOException, Http2Exception {
        frame(WINDOW_UPDATE, 0, 0, number(Integer.MAX_VALUE - 65_535));
        DataInputStream in = new DataInputStream(connection.in());
        try {
            in.readFully(new byte[PREFACE_BYTES]);
            while (true) {
                int lengthAndType = in.readInt();
                int flags = in.readUnsignedByte();
                int stream = in.readInt();
                byte[] payload = new byte[lengthAndType >>> 8];
                in.readFully(payload);
                if (!deaf) {
                    onFrame(lengthAndType & 0xff, flags, stream, payload);
                }
            }
        } finally {
            calls.values().forEach(Http2Call::onReset);
        }
    }

    private void onFrame(int type, int flags, int stream, byte[] payload) throws IOException, Http2Exception {
        Http2Call call = calls.get(stream);
        if (type == HEADERS || type == CONTINUATION) {
            blockEndsStream = type == HEADERS ? (flags & END_STREAM) != 0 : blockEndsStream;
            block.write(payload);
            if ((flags & END_HEADERS) != 0) {
                onRequest(stream);
            }
        } else if (type == SETTINGS && (flags & ACK) == 0) {
            for (ByteBuffer entries = ByteBuffer.wrap(payload); entries.hasRemaining(); ) {
                boolean isWindow = entries.getShort() == 4;
                int value = entries.getInt();
                initialWindow = isWindow ? value : initialWindow;
            }
            frame(SETTINGS, ACK, 0, new byte[0]);
        } else if (type == PING && (flags & ACK) == 0) {
            pings.incrementAndGet();
            frame(PING, ACK, 0, payload);
        } else if (call != null && type == DATA) {
            call.onData(payload, (flags & END_STREAM) != 0);
        } else if (call != null && type == WINDOW_UPDATE) {
            call.onWindow(ByteBuffer.wrap(payload).getInt());
        } else if (call != null && type == RST_STREAM) {
            call.onReset();
        }
    }

    private void onRequest(int stream) throws Http2Exception {
        Http2Headers fields = decoder.decodeHeaders(stream, Unpooled.wrappedBuffer(block.toByteArray()));
        block.reset();
        if (stream > lastStream) {
            return;
        }
        Http2Call call = new Http2Call(connection, this, stream, fields, initialWindow);
        call.onData(new byte[0], blockEndsStream);
        calls.put(stream, call);
        Thread thread = new Thread(
                () -> {
                    call.run(handler);
                    calls.remove(stream);
                },
                "local-server-stream");
        thread.setDaemon(true);
        thread.start();
    }

    public int pings() {
        return pings.get();
    }

    /** From now on it reads every frame and acts on none. */
    public void playDead() {
        deaf = true;
    }

    /** Streams after {@code last} are not processed. */
    public void goAway(int last) throws IOException {
        lastStream = last;
        frame(GOAWAY, 0, 0, ByteBuffer.allocate(8).putInt(last).array());
    }

    public static byte[] number(int value) {
        return ByteBuffer.allocate(4).putInt(value).array();
    }

    public synchronized void frame(int type, int flags, int stream, byte[] payload) throws IOException {
        byte[] bytes = ByteBuffer.allocate(9 + payload.length)
                .putInt(payload.length << 8 | type)
                .put((byte) flags)
                .putInt(stream)
                .put(payload)
                .array();
        connection.write(bytes, 0, bytes.length);
    }

    synchronized void headers(int stream, int status, long length, String... fields) throws IOException {
        Http2Headers list = new DefaultHttp2Headers(false).status(Integer.toString(status));
        if (length >= 0) {
            list.add("content-length", Long.toString(length));
        }
        for (int i = 0; i < fields.length; i += 2) {
            list.add(fields[i].toLowerCase(Locale.ROOT), fields[i + 1]);
        }
        ByteBuf encoded = Unpooled.buffer();
        try {
            encoder.encodeHeaders(stream, list, encoded);
        } catch (Http2Exception e) {
            throw new IOException(e);
        }
        byte[] bytes = ByteBufUtil.getBytes(encoded);
        for (int from = 0; from < bytes.length; from += MAX_FRAME) {
            int to = Math.min(from + MAX_FRAME, bytes.length);
            frame(
                    from == 0 ? HEADERS : CONTINUATION,
                    to == bytes.length ? END_HEADERS : 0,
                    stream,
                    Arrays.copyOfRange(bytes, from, to));
        }
    }
}
