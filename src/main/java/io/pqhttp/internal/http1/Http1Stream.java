package io.pqhttp.internal.http1;

import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.Upload;
import io.pqhttp.internal.exchange.Watchdog;
import io.pqhttp.internal.io.Poller;
import io.pqhttp.internal.io.Scratch;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.jni.Status;
import io.pqhttp.internal.settings.Settings;
import io.pqhttp.internal.transport.Link;
import io.pqhttp.internal.transport.Route;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpFullResponse;
import software.amazon.awssdk.http.SdkHttpMethod;

/**
 * One exchange on an HTTP/1.1 connection: it writes the request and reads the response side by side, never waits, and
 * does a bounded amount of work at each call. It belongs to the connection's owner.
 */
final class Http1Stream implements ResponseParser.Sink, IntSupplier {
    private final Exchange exchange;
    private final Link link;
    private final Route route;
    private final int readSize;
    private final ResponseParser parser;
    private final Watchdog watchdog;
    private final Upload upload;
    private boolean chunked;
    private boolean hasMoreToSend;
    private boolean surplus;
    private boolean lost;
    private long bytesWritten;
    private @Nullable NativeException writeFailure;

    Http1Stream(Exchange exchange, Link link, Route route, Settings settings) {
        this.exchange = exchange;
        this.link = link;
        this.route = route;
        upload = new Upload(exchange);
        readSize = settings.readSize();
        boolean head = exchange.head().method() == SdkHttpMethod.HEAD;
        parser = new ResponseParser(head ? ResponseParser.Kind.HEAD : ResponseParser.Kind.ORDINARY, this);
        watchdog = new Watchdog(settings.timeouts(), route.origin(), this);
    }

    Exchange exchange() {
        return exchange;
    }

    boolean isDone() {
        return parser.isDone();
    }

    /** Whether the connection is as it was before this exchange, or is ready for the next. */
    boolean leavesConnectionUsable() {
        if (upload.is(Upload.State.HEAD)) {
            return !lost && !parser.hasStarted() && writeFailure == null;
        }
        boolean allSent = upload.is(Upload.State.DONE) && !link.isStalled();
        return allSent
                && parser.isDone()
                && parser.keepsAlive()
                && !surplus
                && !exchange.head().closesConnection();
    }

    /** Whether the connection went away with no byte of a response. */
    boolean wasLostUnanswered() {
        return lost && !parser.hasStarted();
    }

    boolean waitsToWrite() {
        return link.isStalled() && !upload.is(Upload.State.ABANDONED);
    }

    /** Whether another call would get further without any new event. */
    boolean canProceed() {
        return (hasMoreToSend && upload.isOpen() && !link.isStalled()) || wantsToRead();
    }

    private boolean wantsToRead() {
        return link.isReadable() && exchange.appetite() == Exchange.Appetite.HUNGRY;
    }

    void send() throws IOException {
        hasMoreToSend = false;
        if (upload.is(Upload.State.ABANDONED)) {
            return;
        }
        try {
            if (link.canWrite() && upload.isOpen()) {
                sendNext();
            }
            link.flush();
            if (link.isStalled() || (upload.is(Upload.State.DONE) && bytesWritten > Scratch.SIZE)) {
                bytesWritten = 0;
                watchdog.sampleBacklog();
            }
        } catch (NativeException e) {
            // A server that refuses an upload often says why before it closes.
            writeFailure = e;
            upload.abandon();
            link.onSignals(Poller.READABLE);
        }
    }

    private void sendNext() throws IOException {
        hasMoreToSend = upload.fill();
        ByteBuffer out = Scratch.borrow();
        try {
            if (upload.isHeadReady()) {
                long length = upload.takeHead();
                RequestEncoder.putHead(out, exchange.head(), length, route);
                chunked = length < 0;
            }
            if (upload.is(Upload.State.BODY)) {
                int before = out.position();
                RequestEncoder.putBody(out, exchange.body(), chunked);
                hasMoreToSend = !upload.afterPiece() && (hasMoreToSend || out.position() > before);
            }
            if (out.position() > 0) {
                bytesWritten += out.position();
                watchdog.moved(out.position());
                link.write(out);
            }
        } finally {
            Scratch.giveBack(out);
        }
    }

    /** {@code answeredBefore} tells whether an earlier exchange on the connection got a response. */
    void receive(boolean answeredBefore) throws IOException {
        if (!wantsToRead()) {
            return;
        }
        ByteBuffer in = Scratch.borrow();
        try {
            int count = link.read(in, readSize);
            if (count < 0) {
                onClose(count == Status.END && writeFailure == null);
            } else if (count > 0 && upload.is(Upload.State.HEAD)) {
                lost = true;
                throw new ProtocolException("it came before the request was sent");
            } else {
                watchdog.moved(count);
                parser.parse(in);
                surplus = in.hasRemaining();
            }
        } catch (NativeException e) {
            lost = e.status() == Status.SYSTEM;
            surplus = true;
            upload.abandon();
            throw route.explain(e, answeredBefore || parser.hasStarted());
        } catch (ProtocolException e) {
            throw new IOException("The response from " + route.origin() + " is broken: " + e.getMessage(), e);
        } finally {
            Scratch.giveBack(in);
        }
    }

    private void onClose(boolean authenticated) throws IOException {
        lost = true;
        if (parser.hasStarted()) {
            parser.onClose(authenticated);
            return;
        }
        IOException closed = new EOFException(route.origin() + " closed the connection before it sent a response");
        if (writeFailure != null) {
            closed.initCause(writeFailure);
        }
        throw closed;
    }

    /** Throws on a timeout, and otherwise returns when to come back. */
    long checkTime(long now) throws IOException {
        return watchdog.check(exchange, upload, waitsToWrite(), now);
    }

    /** The time up to the next check is the user's. */
    void pause() {
        watchdog.pause();
    }

    @Override
    public void onContinue() {
        hasMoreToSend |= upload.onStatus(100);
    }

    @Override
    public void onHead(SdkHttpFullResponse.Builder response) {
        if (response.statusCode() >= 300 && link.isStalled()) {
            upload.abandon();
        }
        hasMoreToSend |= upload.onStatus(response.statusCode());
        exchange.onHead(response);
    }

    @Override
    public void onData(ByteBuffer data) {
        exchange.onData(data);
    }

    @Override
    public int getAsInt() {
        return link.channel().unacknowledged();
    }
}
