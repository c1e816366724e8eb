package io.pqhttp.child;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.Security;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/** Turns TLS 1.3 off, serves TLS, and calls itself by each host name that it is given. It needs no SDK. */
public final class UnderAgent {
    private UnderAgent() {}

    /** As an agent, it has JSSE's classes loaded before ours can see them. */
    public static void premain(String options) throws ClassNotFoundException {
        Class.forName("sun.security.ssl.TransportContext", false, null);
        Class.forName("sun.security.ssl.ServerHello$ServerHelloConsumer", false, null);
    }

    public static void main(String[] hosts) throws IOException {
        System.out.println("main has begun");
        Security.setProperty("jdk.tls.disabledAlgorithms", "TLSv1.3");
        for (String host : hosts) {
            try (ServerSocket listener =
                    SSLServerSocketFactory.getDefault().createServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                new Thread(() -> echo(listener)).start();
                System.out.println(host + ": " + call(host, listener.getLocalPort()));
            }
        }
    }

    private static String call(String host, int port) {
        try (SSLSocket socket = (SSLSocket) SSLSocketFactory.getDefault().createSocket(host, port)) {
            socket.getOutputStream().write(7);
            return socket.getInputStream().read() + " by " + socket.getSession().getProtocol();
        } catch (IOException e) {
            return e.toString();
        }
    }

    private static void echo(ServerSocket listener) {
        try (Socket socket = listener.accept()) {
            socket.getOutputStream().write(socket.getInputStream().read());
        } catch (IOException e) {
            System.out.println("the server got no byte");
        }
    }
}
