package io.pqhttp.testing;

import io.pqhttp.internal.engine.Offer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.interfaces.ECKey;
import java.security.interfaces.RSAKey;
import java.util.function.Supplier;
import org.bouncycastle.tls.TlsServerProtocol;

/** Listens with the JDK's sockets and bctls, in a build that has no native code. */
final class JavaListener implements Listener {
    private final ServerSocket listener;
    private final Supplier<BctlsPeer> peers;

    JavaListener(LocalServer.Builder builder) {
        Offer offer = builder.offer;
        Object key = builder.chain.get(0).keys().getPrivate();
        if (offer != null) {
            require(!offer.legacy(), "the key exchanges of 2019 to 2021");
            require(offer.has(13), "TLS 1.2");
            require(!builder.tickets, "session tickets");
            require(key instanceof RSAKey || key instanceof ECKey, "a key that is neither RSA nor ECDSA");
        }
        var chain = builder.chain;
        String alpn = builder.alpn;
        peers = () -> new BctlsPeer(chain, offer, alpn);
        try {
            listener = Ports.listen(builder.port, 4096, builder.address);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void require(boolean met, String feature) {
        if (!met) {
            throw new LocalServer.NativeServerNeeded(feature);
        }
    }

    @Override
    public int port() {
        return listener.getLocalPort();
    }

    @Override
    public Wire accept() {
        while (!listener.isClosed()) {
            try {
                return new Accepted(listener.accept());
            } catch (IOException closedOrClientLeft) {
                // The loop's condition tells which.
            }
        }
        return null;
    }

    @Override
    public void shutdown() {
        quietly(listener);
    }

    @Override
    public void close() {}

    private static void quietly(AutoCloseable step) {
        try {
            step.close();
        } catch (Exception clientLeft) {
            // Tests assert on what the client saw.
        }
    }

    private final class Accepted implements Wire {
        private final Socket socket;
        private TlsServerProtocol tls;
        private long bytesIn;
        private long bytesOut;

        Accepted(Socket socket) {
            this.socket = socket;
            quietly(() -> socket.setTcpNoDelay(true));
        }

        @Override
        public ServerConnection.Handshake handshake() {
            BctlsPeer peer = peers.get();
            tls = new TlsServerProtocol(new In(), new Out());
            try {
                tls.accept(peer);
                return peer.summary(bytesIn, bytesOut);
            } catch (IOException refused) {
                return null;
            }
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            InputStream in = tls == null ? socket.getInputStream() : tls.getInputStream();
            return Math.max(0, in.read(target, offset, length));
        }

        @Override
        public int write(byte[] bytes, int offset, int length) throws IOException {
            (tls == null ? socket.getOutputStream() : tls.getOutputStream()).write(bytes, offset, length);
            return length;
        }

        @Override
        public void shutdown() {
            quietly(socket);
        }

        @Override
        public void close(ServerConnection.Ending ending) {
            if (tls != null && ending == ServerConnection.Ending.CLOSE_NOTIFY) {
                quietly(tls::close);
            }
            quietly(() -> {
                // Unread bytes make the kernel reset a connection, but the JDK would first end it in order.
                if (ending == ServerConnection.Ending.RESET
                        || socket.getInputStream().available() > 0) {
                    socket.setSoLinger(true, 0);
                }
            });
            quietly(socket);
        }

        /** Counts, and keeps bctls from closing the socket. So does {@link Out}. */
        private final class In extends BulkInputStream {
            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                int count = socket.getInputStream().read(target, offset, length);
                bytesIn += Math.max(0, count);
                return count;
            }
        }

        private final class Out extends OutputStream {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value});
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                socket.getOutputStream().write(bytes, offset, length);
                bytesOut += length;
            }
        }
    }
}
