package io.pqhttp.support;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pqhttp.testing.Ports;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.condition.OS;

/** A loopback port that answers no datagram, and no SYN because its backlog is full. */
public final class BlackHole implements AutoCloseable {
    private final ServerSocket listener;
    private final DatagramSocket datagrams;
    private final List<Socket> filling = new ArrayList<>();

    public BlackHole(InetAddress address, int port) throws IOException {
        assumeTrue(OS.LINUX.isCurrentOs(), "Needs Linux, which ignores a SYN when the backlog is full");
        listener = Ports.listen(port, 1, address);
        datagrams = new DatagramSocket(listener.getLocalSocketAddress());
        try {
            while (true) {
                Socket socket = new Socket();
                filling.add(socket);
                socket.connect(listener.getLocalSocketAddress(), 100);
            }
        } catch (SocketTimeoutException full) {
            // That is the aim.
        }
    }

    public int port() {
        return listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        for (Socket socket : filling) {
            socket.close();
        }
        listener.close();
        datagrams.close();
    }
}
