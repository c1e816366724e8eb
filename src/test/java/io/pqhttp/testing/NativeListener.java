package io.pqhttp.testing;

import io.pqhttp.internal.engine.Offer;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.InetAddress;
import java.nio.ByteBuffer;

/** Listens with s2n-tls, by way of {@link NativeServer}. */
final class NativeListener implements Listener {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final long table;
    private final long config;
    private final int listener;

    NativeListener(LocalServer.Builder builder) {
        Offer offer = builder.offer;
        String library = offer != null && offer.legacy() ? "libserver-legacy.so" : "libserver-current.so";
        table = NativeServer.table(builder.library != null ? builder.library : library, builder.portable);
        config = offer == null
                ? 0
                : NativeServer.configNew(
                        table,
                        builder.policy != null ? builder.policy : offer.encoded(),
                        offer.keyExchange(),
                        Cert.pem(builder.chain),
                        builder.chain.get(0).keyPem(),
                        builder.alpn,
                        builder.tickets,
                        builder.wholeFlights);
        listener = listen(builder.address, builder.port);
        if (listener < 0 || (offer != null && config == 0)) {
            throw new IllegalStateException("could not start a server for " + offer);
        }
    }

    /** As {@link Ports#listen}, for a native socket. */
    private static int listen(InetAddress address, int port) {
        while (true) {
            int fd = NativeServer.listen(ByteBuffer.wrap(address.getAddress()).getInt(), port);
            if (fd < 0 || port != 0 || Ports.isFreeForUdp(NativeServer.port(fd), address)) {
                return fd;
            }
            NativeServer.close(fd, false);
        }
    }

    @Override
    public int port() {
        return NativeServer.port(listener);
    }

    @Override
    public Wire accept() {
        int fd = NativeServer.accept(listener);
        return fd < 0 ? null : new Accepted(fd);
    }

    @Override
    public void shutdown() {
        NativeServer.shutdown(listener);
    }

    @Override
    public void close() {
        NativeServer.close(listener, false);
        if (config != 0) {
            NativeServer.configFree(table, config);
        }
    }

    private final class Accepted implements Wire {
        private final int fd;
        private long tls;

        Accepted(int fd) {
            this.fd = fd;
        }

        @Override
        public ServerConnection.Handshake handshake() {
            String[] outcome = new String[1];
            long cpuBefore = THREADS.getCurrentThreadCpuTime();
            tls = NativeServer.handshake(table, config, fd, outcome);
            long cpu = THREADS.getCurrentThreadCpuTime() - cpuBefore;
            if (tls == 0) {
                return null;
            }
            String[] words = outcome[0].split(" ");
            return new ServerConnection.Handshake(
                    words[0],
                    words[1].equals("1"),
                    words[2],
                    words[3],
                    words[4],
                    Long.parseLong(words[5]),
                    Long.parseLong(words[6]),
                    cpu);
        }

        @Override
        public int read(byte[] target, int offset, int length) {
            return NativeServer.read(table, tls, fd, target, offset, length);
        }

        @Override
        public int write(byte[] bytes, int offset, int length) {
            return NativeServer.write(table, tls, fd, bytes, offset, length);
        }

        @Override
        public void shutdown() {
            NativeServer.shutdown(fd);
        }

        @Override
        public void close(ServerConnection.Ending ending) {
            if (tls != 0 && ending == ServerConnection.Ending.CLOSE_NOTIFY) {
                NativeServer.closeNotify(table, tls);
            }
            if (tls != 0) {
                NativeServer.free(table, tls);
            }
            NativeServer.close(fd, ending == ServerConnection.Ending.RESET);
        }
    }
}
