package io.pqhttp.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;

/** The kernel picks a port that is free for TCP alone, and HTTP/3 needs the same number for UDP. */
public final class Ports {
    private Ports() {}

    /** Port 0 stands for one that is free for UDP too. */
    public static ServerSocket listen(int port, int backlog, InetAddress address) throws IOException {
        while (true) {
            ServerSocket listener = new ServerSocket(port, backlog, address);
            if (port != 0 || isFreeForUdp(listener.getLocalPort(), address)) {
                return listener;
            }
            listener.close();
        }
    }

    static boolean isFreeForUdp(int port, InetAddress address) {
        try {
            new DatagramSocket(port, address).close();
            return true;
        } catch (BindException taken) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
