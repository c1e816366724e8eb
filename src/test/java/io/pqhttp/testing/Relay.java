package io.pqhttp.testing;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;

/** A TCP relay on loopback that counts what it carries, and lets a test tamper with it. */
public final class Relay implements AutoCloseable {
    /** Sees each piece on one connection, from that direction's own thread. Throwing resets the connection. */
    public interface Filter {
        void pass(boolean toServer, byte[] piece, Socket destination) throws IOException, InterruptedException;
    }

    public static final Filter FAITHFUL =
            (toServer, piece, destination) -> destination.getOutputStream().write(piece);

    private final ServerSocket listener = new ServerSocket(0, 4096, InetAddress.getLoopbackAddress());
    private final URI target;
    private final IntFunction<Filter> filters;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicInteger connections = new AtomicInteger();
    private final AtomicLong toServer = new AtomicLong();
    private final AtomicLong toClient = new AtomicLong();
    private final Thread acceptor;

    /** {@code filters} gives the filter for the connection with that number, from 0. */
    public Relay(URI target, IntFunction<Filter> filters) throws IOException {
        this.target = target;
        this.filters = filters;
        acceptor = spawn(this::acceptAll);
    }

    public URI uri() {
        return URI.create(target.getScheme() + "://" + target.getHost() + ":" + listener.getLocalPort());
    }

    public int connections() {
        return connections.get();
    }

    /** Connections of which either end is still open. */
    public int open() {
        return sockets.size() / 2;
    }

    public long bytesToServer() {
        return toServer.get();
    }

    public long bytesToClient() {
        return toClient.get();
    }

    private static Thread spawn(Runnable task) {
        Thread thread = new Thread(task, "relay");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private void acceptAll() {
        while (!listener.isClosed()) {
            try {
                join(listener.accept());
            } catch (IOException closedOrRefused) {
                // The loop's condition tells which.
            }
        }
    }

    private void join(Socket client) throws IOException {
        Socket server;
        try {
            server = new Socket(InetAddress.getLoopbackAddress(), target.getPort());
        } catch (IOException e) {
            client.close();
            throw e;
        }
        Filter filter = filters.apply(connections.getAndIncrement());
        AtomicInteger running = new AtomicInteger(2);
        for (Socket socket : new Socket[] {client, server}) {
            socket.setTcpNoDelay(true);
            sockets.add(socket);
        }
        spawn(() -> pump(client, server, true, filter, running));
        spawn(() -> pump(server, client, false, filter, running));
    }

    private void pump(Socket from, Socket to, boolean forward, Filter filter, AtomicInteger running) {
        byte[] buffer = new byte[64 * 1024];
        try {
            InputStream in = from.getInputStream();
            for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                (forward ? toServer : toClient).addAndGet(count);
                filter.pass(forward, Arrays.copyOf(buffer, count), to);
            }
            to.shutdownOutput();
            if (running.decrementAndGet() == 0) {
                end(from, false);
                end(to, false);
            }
        } catch (IOException | InterruptedException e) {
            end(from, true);
            end(to, true);
        }
    }

    private void end(Socket socket, boolean reset) {
        try (socket) {
            socket.setSoLinger(reset, 0);
        } catch (IOException alreadyClosed) {
            // Nothing is left to do.
        }
        sockets.remove(socket);
    }

    @Override
    public void close() throws IOException, InterruptedException {
        listener.close();
        acceptor.join();
        sockets.forEach(socket -> end(socket, true));
    }
}
