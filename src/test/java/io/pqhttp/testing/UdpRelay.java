package io.pqhttp.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A UDP relay on loopback that counts what it carries, and holds or drops each datagram as it is told. */
public final class UdpRelay implements AutoCloseable {
    public static final long DROP = -1;

    /** Called from the relay's one thread. */
    public interface Fate {
        /** The nanoseconds to hold a datagram for, or {@link #DROP}. */
        long of(boolean toServer, int size);
    }

    private static final int MAX_CLIENTS = 256;
    private static final int BUFFER_BYTES = 4 << 20;

    private final Selector selector = Selector.open();
    private final DatagramChannel front;
    private final InetSocketAddress target;
    private final Fate fate;
    private final Map<SocketAddress, DatagramChannel> backs = new LinkedHashMap<>(16, 0.75f, true);
    private final ScheduledExecutorService delayer = Executors.newSingleThreadScheduledExecutor();
    private final Thread thread = new Thread(this::run, "udp-relay");
    private final AtomicLong toServer = new AtomicLong();
    private final AtomicLong toClient = new AtomicLong();
    private final AtomicInteger clients = new AtomicInteger();
    private volatile boolean closed;

    /** {@code port} is its own, or 0 for any. */
    public UdpRelay(int port, int targetPort, Fate fate) throws IOException {
        this.fate = fate;
        target = new InetSocketAddress(InetAddress.getLoopbackAddress(), targetPort);
        front = open(port, null);
        thread.setDaemon(true);
        thread.start();
    }

    private DatagramChannel open(int port, SocketAddress client) throws IOException {
        DatagramChannel channel = DatagramChannel.open(StandardProtocolFamily.INET)
                .setOption(StandardSocketOptions.SO_RCVBUF, BUFFER_BYTES)
                .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, client);
        return channel;
    }

    public URI uri() {
        return URI.create("https://127.0.0.1:" + front.socket().getLocalPort());
    }

    /** Sockets that have sent to it. */
    public int clients() {
        return clients.get();
    }

    public long bytesToServer() {
        return toServer.get();
    }

    public long bytesToClient() {
        return toClient.get();
    }

    private void run() {
        ByteBuffer buffer = ByteBuffer.allocateDirect(65_536);
        try {
            while (!closed) {
                selector.select();
                for (SelectionKey key : selector.selectedKeys()) {
                    DatagramChannel from = (DatagramChannel) key.channel();
                    for (SocketAddress sender; key.isValid() && (sender = from.receive(buffer.clear())) != null; ) {
                        pass(buffer.flip(), sender, (SocketAddress) key.attachment());
                    }
                }
                selector.selectedKeys().clear();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void pass(ByteBuffer datagram, SocketAddress sender, SocketAddress client) throws IOException {
        boolean forward = client == null;
        (forward ? toServer : toClient).addAndGet(datagram.remaining());
        DatagramChannel via = forward ? backFor(sender) : front;
        SocketAddress to = forward ? target : client;
        long delay = fate.of(forward, datagram.remaining());
        if (delay == 0) {
            via.send(datagram, to);
        } else if (delay > 0) {
            ByteBuffer copy =
                    ByteBuffer.allocate(datagram.remaining()).put(datagram).flip();
            delayer.schedule(() -> via.send(copy, to), delay, TimeUnit.NANOSECONDS);
        }
    }

    /** The client that has been silent for longest makes room. */
    private DatagramChannel backFor(SocketAddress client) throws IOException {
        DatagramChannel back = backs.get(client);
        if (back == null) {
            if (backs.size() == MAX_CLIENTS) {
                backs.remove(backs.keySet().iterator().next()).close();
            }
            back = open(0, client);
            backs.put(client, back);
            clients.incrementAndGet();
        }
        return back;
    }

    @Override
    public void close() throws IOException, InterruptedException {
        closed = true;
        selector.wakeup();
        thread.join();
        delayer.shutdownNow();
        for (DatagramChannel back : backs.values()) {
            back.close();
        }
        front.close();
        selector.close();
    }
}
