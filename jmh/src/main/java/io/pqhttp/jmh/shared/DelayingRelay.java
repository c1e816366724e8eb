package io.pqhttp.jmh.shared;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A TCP relay on loopback that adds a round-trip time, and one more for the TCP handshake that it cannot itself slow.
 * It delays bytes and not packets, so no congestion window shows through it. It lasts as long as its process.
 */
final class DelayingRelay {
    private final ServerSocket listener = new ServerSocket(0, 4096, InetAddress.getLoopbackAddress());
    private final ExecutorService readers = Executors.newCachedThreadPool();
    private final ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor();

    private final int targetPort;
    private final long roundTripNanos;

    DelayingRelay(int targetPort, long roundTripNanos) throws IOException {
        this.targetPort = targetPort;
        this.roundTripNanos = roundTripNanos;
        readers.submit(this::acceptAll);
    }

    int port() {
        return listener.getLocalPort();
    }

    private Void acceptAll() throws IOException {
        while (true) {
            Socket client = listener.accept();
            long connectedAt = System.nanoTime() + roundTripNanos;
            Socket server = new Socket(InetAddress.getLoopbackAddress(), targetPort);
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            AtomicInteger open = new AtomicInteger(2);
            readers.execute(() -> pump(client, server, connectedAt, open));
            // A server that speaks first, as SSH's does, learns of the connection half a round trip after the client.
            readers.execute(() -> pump(server, client, connectedAt + roundTripNanos / 2, open));
        }
    }

    private void pump(Socket from, Socket to, long earliest, AtomicInteger open) {
        Queue<Delivery> queue = new ConcurrentLinkedQueue<>();
        byte[] buffer = new byte[64 * 1024];
        try {
            for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                byte[] piece = Arrays.copyOf(buffer, count);
                later(queue, earliest, () -> to.getOutputStream().write(piece));
            }
        } catch (IOException reset) {
            // It is passed on as an end.
        }
        later(queue, earliest, to::shutdownOutput);
        later(queue, earliest, () -> {
            if (open.decrementAndGet() == 0) {
                from.close();
                to.close();
            }
        });
    }

    private interface Delivery {
        void run() throws IOException;
    }

    /** Each timer delivers the oldest, so that two which are due together cannot change places. */
    private void later(Queue<Delivery> queue, long earliest, Delivery delivery) {
        queue.add(delivery);
        long delay = Math.max(0, earliest - System.nanoTime()) + roundTripNanos / 2;
        writer.schedule(
                () -> {
                    queue.remove().run();
                    return null;
                },
                delay,
                TimeUnit.NANOSECONDS);
    }
}
