package io.pqhttp.testing;

import io.netty.handler.codec.http2.Http2Headers;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/** A stream of an {@link Http2Peer}. It opens its window as its handler reads, and keeps to the client's. */
public final class Http2Call extends Call {
    public static final int NO_ERROR = 0;
    public static final int INTERNAL_ERROR = 2;
    public static final int REFUSED_STREAM = 7;

    private final Http2Peer peer;
    private final int id;
    private final Queue<ByteBuffer> received = new ArrayDeque<>();
    private boolean requestEnded;
    private boolean responseEnded;
    private boolean reset;
    private long window;

    Http2Call(ServerConnection connection, Http2Peer peer, int id, Http2Headers fields, int window) {
        super(connection);
        this.peer = peer;
        this.id = id;
        this.window = window;
        fields.forEach(
                field -> addHeader(field.getKey().toString(), field.getValue().toString()));
    }

    public Http2Peer peer() {
        return peer;
    }

    public int id() {
        return id;
    }

    void run(Handler handler) {
        try {
            try {
                handler.handle(this);
            } catch (Exception e) {
                reset(INTERNAL_ERROR);
            }
            end();
        } catch (IOException clientLeft) {
            // Tests assert on what the client saw.
        }
    }

    @Override
    public void end() throws IOException {
        if (!isReset() && !responseEnded) {
            responseEnded = true;
            peer.frame(Http2Peer.DATA, Http2Peer.END_STREAM, id, new byte[0]);
        }
    }

    public void reset(int code) throws IOException {
        if (!isReset()) {
            onReset();
            peer.frame(Http2Peer.RST_STREAM, 0, id, Http2Peer.number(code));
        }
    }

    private synchronized boolean isReset() {
        return reset;
    }

    synchronized void onData(byte[] data, boolean last) {
        if (data.length > 0) {
            received.add(ByteBuffer.wrap(data));
        }
        requestEnded = last;
        notifyAll();
    }

    synchronized void onWindow(int increment) {
        window += increment;
        notifyAll();
    }

    synchronized void onReset() {
        reset = true;
        notifyAll();
    }

    private synchronized void await(BooleanSupplier condition) throws IOException {
        try {
            while (!reset && !condition.getAsBoolean()) {
                wait();
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
        if (reset) {
            throw new IOException("the stream was reset");
        }
    }

    @Override
    public synchronized void awaitCancel() throws InterruptedException {
        while (!reset) {
            wait();
        }
    }

    private synchronized int take(byte[] target, int offset, int length) throws IOException {
        await(() -> requestEnded || !received.isEmpty());
        ByteBuffer first = received.peek();
        if (first == null) {
            return -1;
        }
        int count = Math.min(length, first.remaining());
        if (!first.get(target, offset, count).hasRemaining()) {
            received.remove();
        }
        return count;
    }

    @Override
    public InputStream body() {
        return new BulkInputStream() {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                int count = length == 0 ? 0 : take(target, offset, length);
                if (count > 0) {
                    peer.frame(Http2Peer.WINDOW_UPDATE, 0, id, Http2Peer.number(count));
                }
                return count;
            }
        };
    }

    @Override
    public void interim(int status) throws IOException {
        peer.headers(id, status, -1);
    }

    @Override
    public void respond(int status, long length, String... fields) throws IOException {
        peer.headers(id, status, length, fields);
    }

    private synchronized int reserve(int wanted) throws IOException {
        await(() -> window > 0);
        int granted = (int) Math.min(Math.min(wanted, Http2Peer.MAX_FRAME), window);
        window -= granted;
        return granted;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int from = offset; from < offset + length; ) {
            int count = reserve(offset + length - from);
            peer.frame(Http2Peer.DATA, 0, id, Arrays.copyOfRange(bytes, from, from + count));
            from += count;
        }
    }
}
