package io.pqhttp.jmh;

import io.pqhttp.KeyExchange;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The embedded server, once for each key exchange. It prints their ports. Each closes after one reply, which tells the
 * nanoseconds of CPU that its side of the handshake took.
 */
public final class HandshakeServers {
    private HandshakeServers() {}

    public static void main(String[] arguments) throws IOException {
        boolean portable = Boolean.parseBoolean(arguments[0]);
        Files.writeString(Path.of(arguments[1]), Pki.ROOT.pem());
        System.out.println(Stream.of(KeyExchange.values())
                .map(only -> LocalServer.builder().only(only).portable(portable).start(connection -> {
                    // This thread has done nothing else yet.
                    String cpu =
                            Long.toString(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
                    connection.readHead();
                    connection.write("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: " + cpu.length()
                            + "\r\n\r\n" + cpu);
                }))
                .map(server -> Integer.toString(server.port()))
                .collect(Collectors.joining(" ")));
        System.in.transferTo(OutputStream.nullOutputStream());
    }
}
