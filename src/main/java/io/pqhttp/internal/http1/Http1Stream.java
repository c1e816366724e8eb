package io.pqhttp.internal.http1;

import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.Poller;
import io.pqhttp.internal.engine.Scratch;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.exchange.Exchange;
import io.pqhttp.internal.exchange.Transfer;
import io.pqhttp.internal.exchange.Upload;
import io.pqhttp.internal.exchange.Watchdog;
import io.pqhttp.internal.pool.Lease;
import io.pqhttp.internal.pool.Resend;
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
    /** What this exchange has learned of its connection. */
    private enum Health {
        SOUND,
        /** The server broke the protocol, or sent more than one response. */
        BROKEN,
        /** The server closed or reset it. */
        LOST
    }

    private final Lease lease;
    private final Exchange exchange;
    private final Link link;
    private final Route route;
    private final int readSize;
    private final boolean reused;
    private final ResponseParser parser;
    private final Watchdog watchdog;
    private final Upload upload;
    private Health health = Health.SOUND;
    private @Nullable TransportException writeFailure;
    /** As {@link Upload#takeHead} gave it, once the head is written. */
    private long declaredLength = Long.MIN_VALUE;

    private boolean hasMoreToSend;
    private long bytesSinceSample;

    /** {@code reused} tells whether the connection has been idle, so that the server may have closed it meanwhile. */
    Http1Stream(Lease lease, Link link, Route route, Settings settings, boolean reused) {
        this.lease = lease;
        this.link = link;
        this.route = route;
        this.reused = reused;
        exchange = lease.exchange();
        upload = new Upload(exchange, link.loop().clock());
        readSize = settings.readSize();
        boolean head = exchange.head().method() == SdkHttpMethod.HEAD;
        parser = new ResponseParser(head ? ResponseParser.Kind.HEAD : ResponseParser.Kind.ORDINARY, this);
        watchdog = new Watchdog(settings.timeouts(), route.origin(), this);
    }

    Lease lease() {
        return lease;
    }

    Exchange exchange() {
        return exchange;
    }

    Upload upload() {
        return upload;
    }

    private boolean isHeadWritten() {
        return declaredLength != Long.MIN_VALUE;
    }

    /** Whether the connection is as it was before this exchange, or is ready for the next. */
    boolean leavesConnectionUsable() {
        if (health != Health.SOUND || writeFailure != null || needsOrderlyClose()) {
            return false;
        }
        return upload.is(Upload.State.HEAD)
                || (upload.is(Upload.State.SENT)
                        && !link.isStalled()
                        && parser.isDone()
                        && parser.keepsAlive()
                        && !exchange.head().closesConnection());
    }

    /** How long the server says that it keeps the connection when idle, or {@link Clock#NEVER}. */
    long keepAliveTimeout() {
        return parser.keepAliveTimeout();
    }

    /** For an exchange that has failed. */
    Resend resend() {
        return health == Health.LOST ? Resend.afterLoss(reused, isHeadWritten(), parser.hasStarted()) : Resend.NEVER;
    }

    /** What to wait for, in {@link Poller}'s flags. */
    int interest() {
        return (parser.isDone() ? 0 : Poller.READABLE)
                | (link.isStalled() && !upload.isGivenUp() ? Poller.WRITABLE : 0);
    }

    /** Whether another call would get further without any new event. */
    boolean canProceed() {
        return (hasMoreToSend && upload.isOpen() && !link.isStalled()) || wantsToRead();
    }

    private boolean wantsToRead() {
        return link.isReadable() && !parser.isDone() && exchange.readerState() == Exchange.ReaderState.WAITING;
    }

    /** Where no acknowledgement can be seen, a response that came first is the only sign of an upload in doubt. */
    boolean mustLookBeforeSending() {
        return upload.isLarge()
                && (upload.isOpen() || link.isStalled())
                && !link.channel().seesAcknowledgements();
    }

    /** Whether only the way in which the server closes can show that it has read the request. */
    private boolean needsOrderlyClose() {
        return upload.wasAnsweredFirst() && upload.isLarge() && !link.channel().seesAcknowledgements();
    }

    void send() throws IOException {
        hasMoreToSend = false;
        if (upload.isGivenUp() || writeFailure != null) {
            return;
        }
        try {
            if (link.canWrite() && upload.isOpen()) {
                sendNext();
            }
            if (link.flush() && !upload.isLarge()) {
                upload.onArrived();
            }
            if (link.isStalled() || (!upload.isOpen() && bytesSinceSample > Scratch.SIZE)) {
                bytesSinceSample = 0;
                watchdog.sampleBacklog();
            }
        } catch (TransportException e) {
            // A server that refuses an upload often says why before it closes, so what has come is still read.
            writeFailure = e;
            upload.onWriteFailure();
            link.onSignals(Poller.HUNG_UP);
        }
    }

    private void sendNext() throws IOException {
        hasMoreToSend = upload.fill();
        ByteBuffer out = Scratch.FOR_CALLERS.borrow();
        try {
            if (upload.isHeadReady()) {
                declaredLength = upload.takeHead();
                RequestEncoder.putHead(out, exchange.head(), declaredLength, route.forwardingProxy());
            }
            if (upload.is(Upload.State.BODY)) {
                int before = out.position();
                RequestEncoder.putBody(out, exchange.body(), declaredLength < 0);
                hasMoreToSend = !upload.afterPiece() && (hasMoreToSend || out.position() > before);
            }
            if (out.position() > 0) {
                bytesSinceSample += out.position();
                watchdog.moved(out.position());
                link.write(out);
            }
        } finally {
            Scratch.FOR_CALLERS.giveBack(out);
        }
    }

    /** {@code answeredBefore} tells whether an earlier exchange on the connection got a response. */
    void receive(boolean answeredBefore) throws IOException {
        if (wantsToRead()) {
            read(answeredBefore);
        }
        checkArrival();
        upload.afterArrivalCheck();
        TransportException failure = writeFailure;
        if (failure == null || upload.isExchangeComplete()) {
            return;
        }
        if (parser.isDone()) {
            throw new IOException(
                    route.origin() + " answered, but did not take the whole request: " + failure.getMessage(), failure);
        }
        if (!link.isReadable()) {
            throw route.explain(failure, true);
        }
    }

    /** A response from a server that has read everything has acknowledged everything too. */
    private void checkArrival() {
        if (!upload.is(Upload.State.WRITTEN) || !parser.hasStarted() || link.isStalled()) {
            return;
        }
        if (needsOrderlyClose()) {
            if (!parser.isDone()) {
                // Many servers break a response off when their client closes.
                return;
            }
            link.channel().endOutput();
        }
        int backlog = link.channel().unacknowledged();
        if (backlog == 0) {
            upload.onArrived();
        } else if (backlog == Channel.RESET) {
            writeFailure = new TransportException(TransportException.Kind.SOCKET, "it reset the connection");
            upload.onWriteFailure();
        } else {
            watchdog.sampleBacklog();
        }
    }

    private void read(boolean answeredBefore) throws IOException {
        ByteBuffer in = Scratch.FOR_CALLERS.borrow();
        // Until the bytes are parsed, so that whatever is thrown on the way closes the connection.
        health = Health.BROKEN;
        try {
            int count = link.read(in, readSize);
            if (count < 0) {
                onClose(count == Channel.END && writeFailure == null);
            } else if (count > 0 && !isHeadWritten()) {
                health = Health.LOST;
                throw new ProtocolException("it came before the request was sent");
            } else {
                watchdog.moved(count);
                parser.parse(in);
                health = in.hasRemaining() ? Health.BROKEN : Health.SOUND;
            }
            if (parser.isDone()) {
                // First, or a refusal of a request that has arrived whole would cost the connection.
                checkArrival();
                upload.onResponseEnd();
            }
        } catch (TransportException e) {
            health = e.kind() == TransportException.Kind.SOCKET ? Health.LOST : Health.BROKEN;
            throw route.explain(e, answeredBefore || parser.hasStarted());
        } catch (ProtocolException e) {
            throw route.brokenResponse(e);
        } finally {
            Scratch.FOR_CALLERS.giveBack(in);
        }
    }

    private void onClose(boolean authenticated) throws IOException {
        health = Health.LOST;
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
        return watchdog.check(exchange, upload, link.isStalled() && writeFailure == null, now);
    }

    /** As {@link Watchdog#transfer}. */
    @Nullable
    Transfer transfer(long now) {
        return watchdog.transfer(exchange, upload, now);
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
        hasMoreToSend |= upload.onStatus(response.statusCode());
        upload.onHead(response);
    }

    @Override
    public void onData(ByteBuffer data) {
        upload.onData(data);
    }

    /** For the watchdog: how many sent bytes are still in the kernel. */
    @Override
    public int getAsInt() {
        return link.channel().unacknowledged();
    }
}
