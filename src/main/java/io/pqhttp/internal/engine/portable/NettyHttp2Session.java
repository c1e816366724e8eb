package io.pqhttp.internal.engine.portable;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameAdapter;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.engine.Http2Session;
import io.pqhttp.internal.engine.TransportException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The streams and windows of one HTTP/2 connection, over Netty's codec. It belongs to its connection's owner. */
public final class NettyHttp2Session implements Http2Session {
    /** Each stream's own window bounds memory, so the shared one need never make a stream wait for another. */
    private static final int CONNECTION_WINDOW = 1 << 30;
    /** A server that asks for more answers than this, and reads none, is flooding us. */
    private static final int MAX_UNSENT_ACKS = 1000;

    private static final class Stream {
        final int id;
        final ByteBuf body = Unpooled.buffer(0);
        /** Null once they are written, which opens the stream. */
        @Nullable
        Http2Headers fields;

        Request request;
        boolean responseEnded;
        long sendWindow;
        long receiveWindow;
        long fieldBytes;

        Stream(int id, Request request, int sendWindow, int receiveWindow) {
            this.id = id;
            this.request = request;
            this.sendWindow = sendWindow;
            this.receiveWindow = receiveWindow;
        }
    }

    private enum Request {
        OPEN,
        /** The last of its body is queued. */
        ENDING,
        SENT
    }

    private final Http2Codec codec;
    private final Http2Log log = new Http2Log();
    private final Receiver receiver = new Receiver();
    private final Map<Integer, Stream> streams = new HashMap<>();
    /** Those that are not open yet, in order. The server may have lowered its limit since they were given slots. */
    private final ArrayDeque<Stream> unopened = new ArrayDeque<>();
    /** The streams that still have a body to send. Each sends one frame in its turn. */
    private final ArrayDeque<Stream> senders = new ArrayDeque<>();
    /** By stream. It is returned only in {@link #send}, so a server that reads nothing runs out of window. */
    private final Map<Integer, Integer> unreturnedPadding = new HashMap<>();

    private final int streamWindow;
    private final int fieldLimit;
    private int lastId = -1;
    private int lastOpenedId = -1;
    private boolean goingAway;
    private int remoteWindow = Http2CodecUtil.DEFAULT_WINDOW_SIZE;
    private long sendWindow = Http2CodecUtil.DEFAULT_WINDOW_SIZE;
    private int unreturnedBytes;
    private int unsentAcks;
    /** Null until the server's first SETTINGS. */
    private @Nullable Long maxStreams;

    public NettyHttp2Session(int streamWindow, int fieldLimit) {
        this.streamWindow = streamWindow;
        this.fieldLimit = fieldLimit;
        // Up to twice the limit, fields that are too large cost only their own stream.
        codec = new Http2Codec(2 * fieldLimit);
        codec.writeSettings(new Http2Settings()
                .pushEnabled(false)
                .initialWindowSize(streamWindow)
                .maxHeaderListSize(fieldLimit));
        codec.writeWindowUpdate(0, CONNECTION_WINDOW - Http2CodecUtil.DEFAULT_WINDOW_SIZE);
    }

    @Override
    public int request(ByteBuffer fields, boolean hasBody) {
        lastId += 2;
        if (goingAway) {
            log.add(CLOSED, lastId, (int) Http2Error.REFUSED_STREAM.code(), 0);
            return lastId;
        }
        Stream stream = new Stream(lastId, hasBody ? Request.OPEN : Request.SENT, remoteWindow, streamWindow);
        stream.fields = Http2Codec.toFields(fields.duplicate().flip());
        streams.put(lastId, stream);
        unopened.add(stream);
        return lastId;
    }

    /** Opens the next stream if the server allows one more, and returns whether it did. */
    private boolean openNext() throws TransportException {
        if (unopened.isEmpty() || (maxStreams != null && streams.size() - unopened.size() >= maxStreams)) {
            return false;
        }
        Stream stream = unopened.remove();
        codec.writeFields(stream.id, Objects.requireNonNull(stream.fields), stream.request == Request.SENT);
        stream.fields = null;
        lastOpenedId = stream.id;
        if (stream.request != Request.SENT) {
            senders.add(stream);
        }
        return true;
    }

    @Override
    public void write(int id, ByteBuffer body, boolean last) {
        Stream stream = streams.get(id);
        if (stream != null) {
            stream.body.discardReadBytes().writeBytes(body.duplicate().flip());
            stream.request = last ? Request.ENDING : Request.OPEN;
        }
    }

    @Override
    public int queued(int id) {
        Stream stream = streams.get(id);
        return stream == null ? 0 : stream.body.readableBytes();
    }

    @Override
    public void consume(int id, int size) {
        Stream stream = streams.get(id);
        if (stream != null && !stream.responseEnded && size > 0) {
            stream.receiveWindow += size;
            codec.writeWindowUpdate(id, size);
        }
    }

    @Override
    public void cancel(int id) {
        reset(id, Http2Error.CANCEL);
    }

    private void reset(int id, Http2Error error) {
        Stream stream = streams.get(id);
        if (stream != null) {
            if (stream.fields == null) {
                codec.writeReset(id, error.code());
            }
            remove(stream, error.code());
        }
    }

    private void remove(Stream stream, long code) {
        streams.remove(stream.id);
        (stream.fields == null ? senders : unopened).remove(stream);
        unreturnedPadding.remove(stream.id);
        log.add(CLOSED, stream.id, (int) code, stream.request == Request.SENT ? 1 : 0);
    }

    private void removeIfDone(Stream stream) {
        if (stream.responseEnded && stream.request == Request.SENT) {
            remove(stream, Http2Error.NO_ERROR.code());
        }
    }

    @Override
    public void ping() {
        codec.writePing(false, 0);
    }

    @Override
    public void finish() {
        codec.writeGoaway();
    }

    @Override
    public int remoteWindow() {
        return remoteWindow;
    }

    @Override
    public int send(ByteBuffer output) throws TransportException {
        output.clear();
        unreturnedPadding.forEach(this::consume);
        unreturnedPadding.clear();
        int idleTurns = 0;
        while (codec.takeOutput(output)) {
            unsentAcks = 0;
            if (openNext()) {
                idleTurns = 0;
            } else if (idleTurns < senders.size()) {
                idleTurns = sendFrame(senders.remove()) ? 0 : idleTurns + 1;
            } else {
                break;
            }
        }
        if (streams.isEmpty()) {
            codec.trim();
        }
        return output.position();
    }

    /** Returns whether the stream had something that it could send. */
    private boolean sendFrame(Stream stream) {
        long window = Math.max(0, Math.min(sendWindow, stream.sendWindow));
        int size = (int) Math.min(Math.min(stream.body.readableBytes(), Http2Codec.FRAME_SIZE), window);
        boolean last = stream.request == Request.ENDING && size == stream.body.readableBytes();
        if (size > 0 || last) {
            sendWindow -= size;
            stream.sendWindow -= size;
            codec.writeData(stream.id, stream.body.readRetainedSlice(size), last);
        }
        if (last) {
            stream.request = Request.SENT;
            removeIfDone(stream);
        } else {
            senders.add(stream);
        }
        return size > 0 || last;
    }

    @Override
    public ByteBuffer receive(ByteBuffer input) {
        codec.receive(input.duplicate().position(0));
        while (true) {
            try {
                codec.readFrames(receiver);
                return codec.received();
            } catch (Http2Exception e) {
                String reason = e.error() + " (" + Text.escape(String.valueOf(e.getMessage())) + ")";
                int id = Http2Exception.streamId(e);
                if (e instanceof Http2Exception.HeaderListSizeException) {
                    log.add(OVERSIZE, id, 0, 0);
                } else {
                    log.add(VIOLATION, id, reason, "");
                }
                if (id == 0) {
                    return codec.received();
                }
                reset(id, e.error());
            }
        }
    }

    @Override
    public byte @Nullable [] takeLog() {
        return log.take();
    }

    /** It holds nothing but heap. */
    @Override
    public void close() {}

    /** The rules of RFC 9113 that depend on what came before a frame. Netty's reader has the others. */
    private final class Receiver extends Http2FrameAdapter {
        /** What each field counts for, beside its name and value. */
        private static final int FIELD_OVERHEAD = 32;

        private void requireSettings() throws Http2Exception {
            if (maxStreams == null) {
                throw Http2Exception.connectionError(Http2Error.PROTOCOL_ERROR, "its first frame is not SETTINGS");
            }
        }

        /** Null for a stream that is closed, to which frames may still be on their way. */
        private @Nullable Stream find(int id) throws Http2Exception {
            requireSettings();
            if (id > lastOpenedId || id % 2 == 0) {
                throw Http2Exception.connectionError(Http2Error.PROTOCOL_ERROR, "stream %d was never opened", id);
            }
            return streams.get(id);
        }

        private @Nullable Stream findResponding(int id) throws Http2Exception {
            Stream stream = find(id);
            if (stream != null && stream.responseEnded) {
                throw Http2Exception.streamError(id, Http2Error.STREAM_CLOSED, "a frame after the response's end");
            }
            return stream;
        }

        private void onResponseEnd(Stream stream) {
            stream.responseEnded = true;
            log.add(RESPONSE_END, stream.id, 0, 0);
            removeIfDone(stream);
        }

        @Override
        public int onDataRead(ChannelHandlerContext context, int id, ByteBuf data, int padding, boolean last)
                throws Http2Exception {
            int size = data.readableBytes();
            unreturnedBytes += size + padding;
            if (unreturnedBytes >= CONNECTION_WINDOW / 2) {
                codec.writeWindowUpdate(0, unreturnedBytes);
                unreturnedBytes = 0;
            }
            Stream stream = findResponding(id);
            if (stream == null) {
                return 0;
            }
            stream.receiveWindow -= size + padding;
            if (stream.receiveWindow < 0) {
                throw Http2Exception.connectionError(Http2Error.FLOW_CONTROL_ERROR, "DATA past a stream's window");
            }
            if (size > 0) {
                log.add(DATA, id, codec.offsetInReceived(data), size);
            }
            if (last) {
                onResponseEnd(stream);
            } else if (padding > 0) {
                unreturnedPadding.merge(id, padding, Integer::sum);
            }
            return 0;
        }

        @Override
        public void onHeadersRead(ChannelHandlerContext context, int id, Http2Headers fields, int padding, boolean last)
                throws Http2Exception {
            Stream stream = findResponding(id);
            if (stream == null) {
                return;
            }
            List<CharSequence> texts = ((Http2Codec.ReceivedFields) fields).texts;
            for (int i = 0; i < texts.size(); i += 2) {
                stream.fieldBytes += texts.get(i).length() + texts.get(i + 1).length() + FIELD_OVERHEAD;
                if (stream.fieldBytes > fieldLimit) {
                    log.add(OVERSIZE, id, 0, 0);
                    reset(id, Http2Error.INTERNAL_ERROR);
                    return;
                }
                log.add(FIELD, id, texts.get(i), texts.get(i + 1));
            }
            log.add(FIELDS_END, id, 0, 0);
            if (last) {
                onResponseEnd(stream);
            }
        }

        @Override
        public void onHeadersRead(
                ChannelHandlerContext context,
                int id,
                Http2Headers fields,
                int dependency,
                short weight,
                boolean exclusive,
                int padding,
                boolean last)
                throws Http2Exception {
            onHeadersRead(context, id, fields, padding, last);
        }

        @Override
        public void onRstStreamRead(ChannelHandlerContext context, int id, long code) throws Http2Exception {
            Stream stream = find(id);
            if (stream != null) {
                remove(stream, code);
            }
        }

        @Override
        public void onSettingsRead(ChannelHandlerContext context, Http2Settings settings) throws Http2Exception {
            if (Boolean.TRUE.equals(settings.pushEnabled())) {
                throw Http2Exception.connectionError(Http2Error.PROTOCOL_ERROR, "a server cannot enable push");
            }
            if (settings.initialWindowSize() != null) {
                for (Stream stream : streams.values()) {
                    stream.sendWindow += (long) settings.initialWindowSize() - remoteWindow;
                    if (stream.sendWindow > Integer.MAX_VALUE) {
                        throw Http2Exception.connectionError(Http2Error.FLOW_CONTROL_ERROR, "a window past 2^31-1");
                    }
                }
                remoteWindow = settings.initialWindowSize();
            }
            Long tableSize = settings.headerTableSize();
            // Many servers start by announcing the default or more, which changes nothing.
            if (tableSize != null && (maxStreams != null || tableSize < Http2CodecUtil.DEFAULT_HEADER_TABLE_SIZE)) {
                codec.limitTable(tableSize);
            }
            if (settings.maxConcurrentStreams() != null) {
                maxStreams = settings.maxConcurrentStreams();
            } else if (maxStreams == null) {
                maxStreams = Http2CodecUtil.MAX_CONCURRENT_STREAMS;
            }
            countAck();
            codec.writeSettingsAck();
            log.add(SETTINGS, 0, maxStreams.intValue(), 0);
        }

        private void countAck() throws Http2Exception {
            if (++unsentAcks > MAX_UNSENT_ACKS) {
                throw Http2Exception.connectionError(Http2Error.ENHANCE_YOUR_CALM, "Flooding with PING or SETTINGS");
            }
        }

        @Override
        public void onPingRead(ChannelHandlerContext context, long data) throws Http2Exception {
            requireSettings();
            countAck();
            codec.writePing(true, data);
        }

        @Override
        public void onPingAckRead(ChannelHandlerContext context, long data) {
            log.add(PING_ACK, 0, 0, 0);
        }

        @Override
        public void onPushPromiseRead(
                ChannelHandlerContext context, int id, int promised, Http2Headers fields, int padding)
                throws Http2Exception {
            throw Http2Exception.connectionError(Http2Error.PROTOCOL_ERROR, "PUSH_PROMISE, though push is off");
        }

        @Override
        public void onGoAwayRead(ChannelHandlerContext context, int lastStream, long code, ByteBuf debug) {
            goingAway = true;
            log.add(GOAWAY, 0, (int) code, 0);
            for (Stream stream : List.copyOf(streams.values())) {
                if (stream.id > lastStream || stream.fields != null) {
                    remove(stream, Http2Error.REFUSED_STREAM.code());
                }
            }
        }

        @Override
        public void onWindowUpdateRead(ChannelHandlerContext context, int id, int size) throws Http2Exception {
            Stream stream = id == 0 ? null : find(id);
            if (id == 0) {
                sendWindow += size;
            } else if (stream != null) {
                stream.sendWindow += size;
            }
            if ((stream == null ? sendWindow : stream.sendWindow) > Integer.MAX_VALUE) {
                throw Http2Exception.streamError(id, Http2Error.FLOW_CONTROL_ERROR, "a window past 2^31-1");
            }
        }
    }
}
