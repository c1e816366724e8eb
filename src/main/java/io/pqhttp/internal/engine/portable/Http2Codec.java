package io.pqhttp.internal.engine.portable;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http2.DefaultHttp2FrameReader;
import io.netty.handler.codec.http2.DefaultHttp2FrameWriter;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersDecoder;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameListener;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.util.AsciiString;
import io.pqhttp.internal.engine.TransportException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Netty's frame reader and writer, with their HPACK, between buffers on the heap. It starts no thread, and uses only
 * what Netty has had since 4.1.94, which the oldest SDK brings. It belongs to its session.
 */
final class Http2Codec {
    /** The default, and the most that we send. */
    static final int FRAME_SIZE = Http2CodecUtil.DEFAULT_MAX_FRAME_SIZE;

    private static final UnpooledByteBufAllocator HEAP = new UnpooledByteBufAllocator(false, true);

    private final DefaultHttp2FrameReader reader;
    private final DefaultHttp2FrameWriter writer = new DefaultHttp2FrameWriter(Http2Codec::isSecret, true);
    /** The reader and the writer work only within a pipeline. */
    private final ChannelHandlerContext context;

    private final ByteBuf input = Unpooled.buffer(0);
    private final ByteBuf output = Unpooled.buffer(0);
    /** The size that the next block of fields has to give the table, or -1. */
    private long newTableSize = -1;

    /** A block's names and values in turn, as they came. Netty's own class would put pseudo-headers first. */
    static final class ReceivedFields extends DefaultHttp2Headers {
        final List<CharSequence> texts = new ArrayList<>();

        ReceivedFields() {
            super(false, 2);
        }

        @Override
        public Http2Headers add(CharSequence name, CharSequence value) {
            texts.add(name);
            texts.add(value);
            return this;
        }
    }

    Http2Codec(int maxFieldBytes) {
        reader = new DefaultHttp2FrameReader(new DefaultHttp2HeadersDecoder(false, maxFieldBytes) {
            @Override
            protected Http2Headers newHeaders() {
                return new ReceivedFields();
            }
        });
        EmbeddedChannel channel = new EmbeddedChannel(new Collector(), new ChannelInboundHandlerAdapter());
        channel.config().setAllocator(HEAP);
        context = channel.pipeline().lastContext();
        output.writeBytes(Http2CodecUtil.connectionPrefaceBuf());
    }

    /** These stay out of HPACK's table (RFC 7541 section 7.1.3). */
    private static boolean isSecret(CharSequence name, CharSequence value) {
        return AsciiString.contentEquals(name, "authorization") || AsciiString.contentEquals(name, "cookie");
    }

    /** Ends the life of the buffer that {@link #received} gave. */
    void receive(ByteBuffer bytes) {
        input.discardReadBytes().writeBytes(bytes);
    }

    /** Reads every whole frame. After a stream's error, another call goes on with the next. */
    void readFrames(Http2FrameListener listener) throws Http2Exception {
        reader.readFrame(context, input, listener);
    }

    /** What the listener's DATA lies in. */
    ByteBuffer received() {
        return ByteBuffer.wrap(input.array());
    }

    int offsetInReceived(ByteBuf data) {
        return data.arrayOffset() + data.readerIndex();
    }

    /** Moves to {@code target} as much of what was written as fits, and returns whether that was all. */
    boolean takeOutput(ByteBuffer target) {
        int size = Math.min(output.readableBytes(), target.remaining());
        target.put(output.array(), output.readerIndex(), size);
        output.skipBytes(size).discardSomeReadBytes();
        return !output.isReadable();
    }

    /** Frees what a large transfer left behind. It ends the life of the buffer that {@link #received} gave. */
    void trim() {
        for (ByteBuf buffer : List.of(input, output)) {
            if (!buffer.isReadable() && buffer.capacity() > Layer.KEPT_BYTES) {
                buffer.clear().capacity(0);
            }
        }
    }

    /**
     * The next block empties the table and then gives it this size. That is right whichever sizes the server has asked
     * for since the last block (RFC 7541 section 4.2). Netty would announce each of them.
     */
    void limitTable(long size) {
        newTableSize = Math.min(size, Http2CodecUtil.DEFAULT_HEADER_TABLE_SIZE);
    }

    /** Takes the list that {@code Http2Session.request} describes. */
    static Http2Headers toFields(ByteBuffer list) {
        Http2Headers fields = new DefaultHttp2Headers(false);
        while (list.hasRemaining()) {
            fields.add(nextText(list).toLowerCase(), nextText(list));
        }
        return fields;
    }

    void writeFields(int stream, Http2Headers fields, boolean last) throws TransportException {
        if (newTableSize >= 0) {
            try {
                writer.headersConfiguration().maxHeaderTableSize(0);
                writer.headersConfiguration().maxHeaderTableSize(newTableSize);
            } catch (Http2Exception e) {
                throw hpackFailure(e);
            }
            newTableSize = -1;
        }
        ChannelFuture written = writer.writeHeaders(context, stream, fields, 0, last, context.newPromise());
        if (written.cause() != null) {
            throw hpackFailure(written.cause());
        }
    }

    private static TransportException hpackFailure(Throwable cause) {
        return new TransportException(TransportException.Kind.LOCAL, "HPACK failed: " + cause);
    }

    private static AsciiString nextText(ByteBuffer list) {
        byte[] text = new byte[list.getInt()];
        list.get(text);
        return new AsciiString(text, false);
    }

    // Each write is done when it returns, and only HPACK can fail for arguments that are in range.

    @SuppressWarnings("FutureReturnValueIgnored")
    void writeData(int stream, ByteBuf data, boolean last) {
        writer.writeData(context, stream, data, 0, last, context.newPromise());
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void writeSettings(Http2Settings settings) {
        writer.writeSettings(context, settings, context.newPromise());
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void writeSettingsAck() {
        writer.writeSettingsAck(context, context.newPromise());
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void writeWindowUpdate(int stream, int size) {
        writer.writeWindowUpdate(context, stream, size, context.newPromise());
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void writeReset(int stream, long code) {
        writer.writeRstStream(context, stream, code, context.newPromise());
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void writePing(boolean ack, long data) {
        writer.writePing(context, ack, data, context.newPromise());
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    void writeGoaway() {
        writer.writeGoAway(context, 0, 0, Unpooled.EMPTY_BUFFER, context.newPromise());
    }

    private final class Collector extends ChannelOutboundHandlerAdapter {
        @Override
        public void write(ChannelHandlerContext ignored, Object message, ChannelPromise promise) {
            ByteBuf bytes = (ByteBuf) message;
            output.writeBytes(bytes);
            bytes.release();
            promise.trySuccess();
        }
    }
}
