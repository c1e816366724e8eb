package io.pqhttp.internal.engine.portable;

import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.HandshakeSummary;
import io.pqhttp.internal.engine.TransportException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.ByteQueue;
import org.bouncycastle.tls.ContentType;
import org.bouncycastle.tls.HandshakeMessageInput;
import org.bouncycastle.tls.RecordFormat;
import org.bouncycastle.tls.TlsClientProtocol;
import org.bouncycastle.tls.TlsFatalAlert;
import org.jspecify.annotations.Nullable;

/**
 * One TLS connection on bctls. It belongs to its channel's owner, which may lend it to a worker for {@link #connect}
 * and {@link #negotiate}: those do the handshake's arithmetic and run the user's code, and touch no other layer.
 */
public final class TlsLayer implements Layer {
    private static final int MAX_PLAINTEXT = 16 * 1024;
    /** For a connection whose input has outgrown the kept size: four full records. */
    private static final int LARGE_INPUT = 66 * 1024;

    private final Layer below;
    private final Protocol protocol = new Protocol();
    /** Decrypted, and more than the last read had room for. */
    private final ByteQueue plaintext = new ByteQueue();
    /** Records that have come, between its position and its limit. */
    private ByteBuffer input = ByteBuffer.allocate(KEPT_BYTES).flip();

    private @Nullable BcClient negotiation;
    /** The buffer of the read that is under way. */
    private @Nullable ByteBuffer target;
    /** {@link Channel#END} or {@link Channel#CUT}, once it is known. It and a failure come after the data. */
    private int end;

    private @Nullable TransportException failure;

    TlsLayer(Layer below) {
        this.below = below;
    }

    /** Makes the ClientHello. */
    public void connect(BcClient client) throws IOException {
        negotiation = client;
        try {
            protocol.connect(client);
        } catch (IOException e) {
            throw TlsFailures.inHandshake(e);
        }
    }

    /** Takes the handshake's records that have come. Returns what was agreed, or null if it needs more. */
    public @Nullable HandshakeSummary negotiate() throws IOException {
        try {
            while (!protocol.isConnected() && recordSize() > 0) {
                takeRecord();
            }
        } catch (IOException e) {
            throw TlsFailures.inHandshake(e);
        }
        return protocol.isConnected() ? Objects.requireNonNull(negotiation).agreement() : null;
    }

    /** The size of the next record if all of it is here, or zero. */
    private int recordSize() throws IOException {
        if (input.remaining() < RecordFormat.FRAGMENT_OFFSET) {
            return 0;
        }
        short type = input.get(input.position());
        if (!protocol.isConnected() && (type < ContentType.change_cipher_spec || type > ContentType.application_data)) {
            throw new TransportException(
                    TransportException.Kind.PROTOCOL, "the server's reply is not TLS; the port may be for plain http");
        }
        byte[] header =
                Arrays.copyOfRange(input.array(), input.position(), input.position() + RecordFormat.FRAGMENT_OFFSET);
        int size = protocol.previewInputRecord(header).getRecordSize();
        return size <= input.remaining() ? size : 0;
    }

    /** Given exactly one record, bctls decrypts it in place. */
    private void takeRecord() throws IOException {
        int start = input.position();
        int size =
                RecordFormat.FRAGMENT_OFFSET + Short.toUnsignedInt(input.getShort(start + RecordFormat.LENGTH_OFFSET));
        input.position(start + size);
        protocol.offerInput(input.array(), start, size);
    }

    /** Returns a positive number once a whole record is here, and otherwise what the layer below said. */
    int receiveRecord() throws TransportException {
        try {
            while (recordSize() == 0) {
                boolean outgrown = input.limit() == input.capacity() && input.capacity() < LARGE_INPUT;
                input = outgrown ? ByteBuffer.allocate(LARGE_INPUT).put(input) : input.compact();
                int count;
                try {
                    count = below.read(input);
                } finally {
                    input.flip();
                }
                if (count <= 0) {
                    return count;
                }
            }
            return 1;
        } catch (IOException e) {
            throw TlsFailures.of(e);
        }
    }

    @Override
    public int read(ByteBuffer buffer) throws TransportException {
        int start = buffer.position();
        plaintext.removeData(buffer, Math.min(plaintext.available(), buffer.remaining()), 0);
        target = buffer;
        try {
            decrypt(buffer);
        } catch (IOException e) {
            failure = TlsFailures.of(e);
        } finally {
            target = null;
        }
        int count = buffer.position() - start;
        if (count == 0 && failure != null) {
            throw failure;
        }
        return count == 0 ? end : count;
    }

    private void decrypt(ByteBuffer buffer) throws IOException {
        while (buffer.hasRemaining() && !hasEnded()) {
            int result = receiveRecord();
            if (result <= 0) {
                end = result == 0 ? 0 : Channel.CUT;
                return;
            }
            takeRecord();
            end = protocol.isClosed() ? Channel.END : 0;
        }
    }

    boolean hasEnded() {
        return end != 0 || failure != null;
    }

    @Override
    public void write(ByteBuffer source) throws TransportException {
        if (protocol.isClosed()) {
            throw new TransportException(TransportException.Kind.SOCKET, "the TLS connection is closed");
        }
        byte[] piece = new byte[Math.min(source.remaining(), MAX_PLAINTEXT)];
        while (source.hasRemaining()) {
            int size = Math.min(source.remaining(), piece.length);
            source.get(piece, 0, size);
            try {
                protocol.writeApplicationData(piece, 0, size);
            } catch (IOException e) {
                throw TlsFailures.of(e);
            }
            passOutputDown();
        }
    }

    void sendCloseNotify() throws TransportException {
        try {
            protocol.close();
        } catch (IOException e) {
            throw TlsFailures.of(e);
        }
        passOutputDown();
    }

    void passOutputDown() throws TransportException {
        ByteQueue output = protocol.output();
        int size = output.available();
        try {
            output.copyTo(new Down(), size);
        } catch (IOException e) {
            throw TlsFailures.of(e);
        }
        output.removeData(size);
    }

    @Override
    public void trim() {
        if (!input.hasRemaining() && input.capacity() > KEPT_BYTES) {
            input = ByteBuffer.allocate(KEPT_BYTES).flip();
        }
        plaintext.shrink();
        protocol.output().shrink();
        below.trim();
    }

    private final class Down extends OutputStream {
        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value});
        }

        @Override
        public void write(byte[] bytes, int offset, int size) throws IOException {
            below.write(ByteBuffer.wrap(bytes, offset, size));
        }
    }

    private final class Protocol extends TlsClientProtocol {
        ByteQueue output() {
            return outputBuffer.getBuffer();
        }

        /** Data goes straight to the reader, and not through bctls's queue, which never shrinks. */
        @Override
        protected void processRecord(short type, byte[] bytes, int offset, int size) throws IOException {
            ByteBuffer reader = target;
            if (type != ContentType.application_data || reader == null) {
                super.processRecord(type, bytes, offset, size);
                return;
            }
            int fits = Math.min(size, reader.remaining());
            reader.put(bytes, offset, fits);
            plaintext.addData(bytes, offset + fits, size - fits);
        }

        @Override
        protected void handleHandshakeMessage(short type, HandshakeMessageInput message) throws IOException {
            super.handleHandshakeMessage(type, message);
            Objects.requireNonNull(negotiation).onAccepted(type, message);
        }

        @Override
        protected boolean handleRenegotiation() throws IOException {
            throw new TlsFatalAlert(
                    AlertDescription.no_renegotiation,
                    new TransportException(
                            TransportException.Kind.PROTOCOL,
                            "the server asked for TLS renegotiation, which is not supported (servers do that to"
                                    + " ask for a client certificate on some paths only)"));
        }
    }
}
