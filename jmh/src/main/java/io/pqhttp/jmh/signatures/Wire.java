package io.pqhttp.jmh.signatures;

import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import org.bouncycastle.tls.TlsProtocol;

/** Either end of a bctls connection, on a socket. Each flight leaves in one write, and so fills its packets. */
final class Wire {
    private final Socket socket;
    private final TlsProtocol tls;
    private final byte[] buffer = new byte[64 * 1024];
    private long bytesIn;
    private long bytesOut;

    Wire(Socket socket, TlsProtocol tls) throws IOException {
        this.socket = socket;
        this.tls = tls;
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(30_000);
    }

    /** The client's last flight is left to go with its request. */
    void handshake() throws IOException {
        while (tls.isHandshaking()) {
            flush();
            receive();
        }
    }

    void send(String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.US_ASCII);
        tls.writeApplicationData(bytes, 0, bytes.length);
        flush();
    }

    void readThrough(String end) throws IOException {
        StringBuilder text = new StringBuilder();
        while (text.indexOf(end) < 0) {
            if (tls.getAvailableInputBytes() == 0) {
                receive();
            }
            text.append(new String(buffer, 0, tls.readInput(buffer, 0, buffer.length), StandardCharsets.US_ASCII));
        }
    }

    long bytesIn() {
        return bytesIn;
    }

    long bytesOut() {
        return bytesOut;
    }

    private void flush() throws IOException {
        byte[] flight = new byte[tls.getAvailableOutputBytes()];
        bytesOut += tls.readOutput(flight, 0, flight.length);
        socket.getOutputStream().write(flight);
    }

    private void receive() throws IOException {
        int count = socket.getInputStream().read(buffer);
        if (count < 0) {
            throw new EOFException("the peer closed the connection");
        }
        bytesIn += count;
        tls.offerInput(buffer, 0, count);
    }
}
