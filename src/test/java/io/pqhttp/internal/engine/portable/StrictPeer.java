package io.pqhttp.internal.engine.portable;

import static io.pqhttp.testing.Http2Peer.CONTINUATION;
import static io.pqhttp.testing.Http2Peer.DATA;
import static io.pqhttp.testing.Http2Peer.GOAWAY;
import static io.pqhttp.testing.Http2Peer.HEADERS;
import static io.pqhttp.testing.Http2Peer.RST_STREAM;
import static io.pqhttp.testing.Http2Peer.SETTINGS;
import static io.pqhttp.testing.Http2Peer.WINDOW_UPDATE;
import static io.pqhttp.testing.Http2Peer.number;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http2.DefaultHttp2HeadersDecoder;
import io.netty.handler.codec.http2.Http2Exception;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.zip.CRC32;

/**
 * An HTTP/2 server with no socket, which fails the test at the first frame that oversteps a window or a setting that
 * the client has acknowledged. Its answer to a request is the checksum of that request's path, note and body.
 */
final class StrictPeer {
    static final int TABLE_SIZE = 1;
    static final int MAX_STREAMS = 3;
    static final int INITIAL_WINDOW = 4;
    static final int FRAME_SIZE = 5;

    private static final int END_STREAM = 1;
    private static final int ACK = 1;
    private static final int END_HEADERS = 4;
    private static final int FRAME_HEADER = 9;
    private static final byte STATUS_200 = (byte) 0x88;

    record Setting(int id, int value) {}

    private static final class Stream {
        final CRC32 checksum = new CRC32();
        /** Beyond the initial window, which may change. */
        long credit;

        boolean ended;
    }

    /** What the client has yet to be given. */
    final ByteBuf output = Unpooled.buffer();

    private final ByteBuf input = Unpooled.buffer();
    private final ByteBuf block = Unpooled.buffer();
    private final DefaultHttp2HeadersDecoder decoder = new DefaultHttp2HeadersDecoder(true, 1 << 20);
    private final Queue<List<Setting>> unacknowledged = new ArrayDeque<>();
    private final Map<Integer, Stream> open = new TreeMap<>();
    private int prefaceLeft = 24;
    private int lastId;
    private int maxStreams = Integer.MAX_VALUE;
    private int initialWindow = 65_535;
    private int frameSize = 16_384;
    private long connectionWindow = 65_535;
    private long tableSize = 4096;
    private long allowedTableSize = 4096;
    /** The least that the table has been allowed since the last block of fields. */
    private long leastTableSize = 4096;

    List<Integer> openStreams() {
        return List.copyOf(open.keySet());
    }

    void frame(int type, int flags, int stream, byte[] payload) {
        output.writeInt(payload.length << 8 | type).writeByte(flags).writeInt(stream);
        output.writeBytes(payload);
    }

    void change(Setting... settings) {
        ByteBuffer payload = ByteBuffer.allocate(6 * settings.length);
        for (Setting setting : settings) {
            payload.putShort((short) setting.id()).putInt(setting.value());
        }
        unacknowledged.add(List.of(settings));
        frame(SETTINGS, 0, 0, payload.array());
    }

    /** Stream 0 is the connection. */
    void grant(int stream, int bytes) {
        if (stream == 0) {
            connectionWindow += bytes;
        } else {
            open.get(stream).credit += bytes;
        }
        frame(WINDOW_UPDATE, 0, stream, number(bytes));
    }

    /** Does nothing unless the request has ended. */
    void answer(int id) {
        if (open.get(id).ended && !block.isReadable()) {
            frame(HEADERS, END_HEADERS, id, new byte[] {STATUS_200});
            frame(DATA, END_STREAM, id, number((int) open.remove(id).checksum.getValue()));
        }
    }

    void reset(int id, int code) {
        open.remove(id);
        frame(RST_STREAM, 0, id, number(code));
    }

    void receive(ByteBuffer bytes) throws Http2Exception {
        input.writeBytes(bytes);
        int preface = Math.min(prefaceLeft, input.readableBytes());
        prefaceLeft -= preface;
        input.skipBytes(preface);
        while (input.readableBytes() >= FRAME_HEADER
                && input.readableBytes() >= FRAME_HEADER + input.getUnsignedMedium(input.readerIndex())) {
            int length = input.readUnsignedMedium();
            assertThat(length).as("the size of a frame").isLessThanOrEqualTo(frameSize);
            onFrame(input.readByte(), input.readByte(), input.readInt(), input.readSlice(length));
        }
        input.discardReadBytes();
    }

    private void onFrame(int type, int flags, int id, ByteBuf payload) throws Http2Exception {
        assertThat(type).as("a frame's type, which is not to be GOAWAY").isNotEqualTo(GOAWAY);
        if (type == HEADERS) {
            assertThat(id).as("a new stream's id").isGreaterThan(lastId);
            assertThat(open.size()).as("the streams beside a new one").isLessThan(maxStreams);
            lastId = id;
            open.put(id, new Stream());
            open.get(id).ended = (flags & END_STREAM) != 0;
        }
        assertThat(id).as("the stream of a frame of type %d", type).isLessThanOrEqualTo(lastId);
        if (type == HEADERS || type == CONTINUATION) {
            block.writeBytes(payload);
            if ((flags & END_HEADERS) != 0) {
                onBlock(id);
            }
        } else if (type == DATA) {
            onData(open.get(id), payload, (flags & END_STREAM) != 0);
        } else if (type == RST_STREAM) {
            open.remove(id);
        } else if (type == SETTINGS && (flags & ACK) == 0) {
            frame(SETTINGS, ACK, 0, new byte[0]);
        } else if (type == SETTINGS) {
            for (Setting setting : unacknowledged.remove()) {
                apply(setting);
            }
        }
    }

    private void apply(Setting setting) throws Http2Exception {
        switch (setting.id()) {
            case MAX_STREAMS -> maxStreams = setting.value();
            case INITIAL_WINDOW -> initialWindow = setting.value();
            case FRAME_SIZE -> frameSize = setting.value();
            default -> {
                decoder.maxHeaderTableSize(setting.value());
                allowedTableSize = setting.value();
                leastTableSize = Math.min(leastTableSize, setting.value());
            }
        }
    }

    private void onBlock(int id) throws Http2Exception {
        // RFC 7541 section 4.2. Netty's decoder holds the client only to the last size.
        ByteBuf start = block.duplicate();
        long least = tableSize;
        for (int updates = 1; (start.getByte(start.readerIndex()) & 0xe0) == 0x20; updates++) {
            assertThat(updates).as("the updates of the table's size").isLessThanOrEqualTo(2);
            tableSize = readSize(start);
            least = Math.min(least, tableSize);
        }
        assertThat(least).as("the least size of the table").isLessThanOrEqualTo(leastTableSize);
        leastTableSize = allowedTableSize;

        var fields = decoder.decodeHeaders(id, block);
        block.clear();
        if (open.containsKey(id)) {
            open.get(id).checksum.update(("" + fields.path() + fields.get("note")).getBytes(StandardCharsets.UTF_8));
        }
    }

    private static long readSize(ByteBuf in) {
        long size = in.readByte() & 0x1f;
        boolean more = size == 0x1f;
        for (int shift = 0; more; shift += 7) {
            byte next = in.readByte();
            size += (next & 0x7fL) << shift;
            more = next < 0;
        }
        return size;
    }

    /** {@code stream} is null if we have reset it. */
    private void onData(Stream stream, ByteBuf data, boolean last) {
        connectionWindow -= data.readableBytes();
        assertThat(connectionWindow).as("the connection's window").isNotNegative();
        if (stream != null) {
            assertThat(stream.ended).as("DATA after the end").isFalse();
            stream.credit -= data.readableBytes();
            if (data.isReadable()) {
                assertThat(initialWindow + stream.credit)
                        .as("a stream's window")
                        .isNotNegative();
            }
            stream.checksum.update(data.nioBuffer());
            stream.ended = last;
        }
    }
}
