package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.engine.Poller;
import io.pqhttp.internal.engine.Scratch;
import io.pqhttp.internal.loop.Workers.Task;
import io.pqhttp.internal.net.Socks;
import io.pqhttp.internal.net.Step;
import io.pqhttp.internal.transport.Link;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Asks a SOCKS server for a connection to one target: in version 5 (RFC 1928, with the login of RFC 1929) or version 4.
 * It throws {@link ConnectException} where another address of the target might do better. Its messages are bare
 * reasons.
 */
final class SocksTunnel implements Step {
    private static final byte CONNECT = 1;
    private static final byte NO_LOGIN = 0;
    private static final byte PASSWORD = 2;
    private static final byte IPV4 = 1;
    private static final byte NAME = 3;
    private static final byte IPV6 = 4;
    private static final byte GRANTED_IN_4 = 90;
    private static final int MAX_TEXT = 255;
    /** For a login, which is the longest message. */
    private static final int MAX_MESSAGE = 3 + 2 * MAX_TEXT;

    /** By reply code, from 1. */
    private static final List<String> REFUSALS = List.of(
            "general failure",
            "not allowed by its rules",
            "network unreachable",
            "host unreachable",
            "connection refused",
            "TTL expired",
            "command not supported",
            "address type not supported");

    private enum Awaited {
        METHOD,
        AUTHENTICATOR,
        LOGIN,
        /** As far as the first byte of the address, which for a name is its length. */
        CONNECTION,
        REST_OF_ADDRESS,
        CONNECTION_IN_4,
        NOTHING
    }

    private final Opening opening;
    private final Link link;
    private final InetSocketAddress server;
    private final InetAddress serverAddress;
    private final InetSocketAddress target;
    private Awaited awaited = Awaited.NOTHING;
    private ByteBuffer reply = ByteBuffer.allocate(0);
    private long deadline;
    private @Nullable Task<PasswordAuthentication> login;
    private @Nullable Wait forLogin;

    /** An unresolved {@code target} is sent by name. */
    SocksTunnel(Opening opening, Link link, InetSocketAddress server, InetAddress reached, InetSocketAddress target) {
        this.opening = opening;
        this.link = link;
        this.server = server;
        this.target = target;
        serverAddress = reached;
    }

    void start() throws IOException {
        if (!Socks.isVersion4()) {
            send(message(5, 2, NO_LOGIN, PASSWORD), Awaited.METHOD, 2);
        } else if (target.getAddress() instanceof Inet4Address address) {
            ByteBuffer request = message(4, CONNECT).putShort((short) target.getPort());
            request.put(address.getAddress()).put(latin1(System.getProperty("user.name", "")));
            send(request.put((byte) 0), Awaited.CONNECTION_IN_4, 8);
        } else {
            throw new ConnectException("socksProxyVersion is 4, which needs an IPv4 address");
        }
    }

    @Override
    public boolean advance(long now) throws IOException {
        if (awaited == Awaited.AUTHENTICATOR && Objects.requireNonNull(forLogin).advance(now)) {
            sendLogin(forLogin.resultOf(Objects.requireNonNull(login)));
        }
        link.onSignals(Poller.WRITABLE);
        link.flush();
        while (awaited != Awaited.NOTHING && awaited != Awaited.AUTHENTICATOR && receive(now)) {
            onReply();
        }
        return awaited == Awaited.NOTHING;
    }

    /** Reads no more than the reply, since what follows it is the target's. Returns whether it is whole. */
    private boolean receive(long now) throws IOException {
        ByteBuffer buffer = Scratch.borrow();
        try {
            int count = 1;
            while (reply.hasRemaining() && count > 0) {
                count = link.read(buffer.clear(), reply.remaining());
                if (count < 0) {
                    throw new ProtocolException("it closed the connection");
                }
                reply.put(buffer.limit(count));
            }
        } finally {
            Scratch.giveBack(buffer);
        }
        if (reply.hasRemaining() && now >= deadline) {
            String reason = "no answer within "
                    + Clock.describe(opening.settings.timeouts().connect()) + " (connectionTimeout)";
            IOException late = new SocketTimeoutException(reason);
            boolean connecting = awaited == Awaited.CONNECTION || awaited == Awaited.CONNECTION_IN_4;
            throw connecting ? (IOException) new ConnectException(reason).initCause(late) : late;
        }
        return !reply.hasRemaining();
    }

    private void onReply() throws IOException {
        switch (awaited) {
            case METHOD -> onMethod();
            case LOGIN -> {
                if (reply.get(1) != 0) {
                    throw new IOException("it refused the login, which comes from the JVM's Authenticator, or else"
                            + " from java.net.socks.username and java.net.socks.password");
                }
                requestConnection();
            }
            case CONNECTION -> onConnection();
            case CONNECTION_IN_4 -> {
                if (reply.get(0) != 0 && reply.get(0) != 4) {
                    throw new ProtocolException("its reply is not SOCKS 4, which socksProxyVersion asks for");
                }
                if (reply.get(1) != GRANTED_IN_4) {
                    throw new ConnectException("rejected with code " + Byte.toUnsignedInt(reply.get(1)));
                }
                awaited = Awaited.NOTHING;
            }
            default -> awaited = Awaited.NOTHING;
        }
    }

    private void onMethod() throws IOException {
        if (reply.get(0) != 5) {
            throw new ProtocolException("its reply is not SOCKS 5. For a server of SOCKS 4, set socksProxyVersion=4");
        } else if (reply.get(1) == NO_LOGIN) {
            requestConnection();
        } else if (reply.get(1) == PASSWORD) {
            login = opening.factory.workers.submit(
                    "the JVM's Authenticator", server.getHostString(), () -> Socks.login(server, serverAddress));
            forLogin = Wait.beforeConnecting(opening, login);
            awaited = Awaited.AUTHENTICATOR;
            // The answer may have come too soon to be signalled.
            opening.signal();
        } else {
            throw new IOException("it takes neither a password nor a connection without a login");
        }
    }

    private void sendLogin(PasswordAuthentication given) throws IOException {
        ByteBuffer request = message(1);
        putText(request, given.getUserName());
        putText(request, new String(given.getPassword()));
        send(request, Awaited.LOGIN, 2);
    }

    private void requestConnection() throws IOException {
        ByteBuffer request = message(5, CONNECT, 0);
        InetAddress address = target.getAddress();
        if (address == null) {
            putText(request.put(NAME), target.getHostString());
        } else {
            request.put(address instanceof Inet4Address ? IPV4 : IPV6).put(address.getAddress());
        }
        send(request.putShort((short) target.getPort()), Awaited.CONNECTION, 5);
    }

    private void onConnection() throws IOException {
        int code = Byte.toUnsignedInt(reply.get(1));
        if (code != 0) {
            throw new ConnectException(code <= REFUSALS.size() ? REFUSALS.get(code - 1) : "failure " + code);
        }
        int rest = switch (reply.get(3)) {
            case IPV4 -> 3;
            case IPV6 -> 15;
            case NAME -> Byte.toUnsignedInt(reply.get(4));
            default -> throw new ProtocolException("its reply has an unknown type of address");
        };
        awaited = Awaited.REST_OF_ADDRESS;
        reply = ByteBuffer.allocate(rest + Short.BYTES);
    }

    private static ByteBuffer message(int... start) {
        ByteBuffer message = ByteBuffer.allocate(MAX_MESSAGE);
        for (int value : start) {
            message.put((byte) value);
        }
        return message;
    }

    private static void putText(ByteBuffer message, String text) throws IOException {
        byte[] bytes = latin1(text);
        message.put((byte) bytes.length).put(bytes);
    }

    /** The JDK's encoding for SOCKS. */
    private static byte[] latin1(String text) throws IOException {
        if (text.length() > MAX_TEXT) {
            throw new IOException("the user name or the password passes SOCKS's limit of " + MAX_TEXT + " bytes");
        }
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }

    private void send(ByteBuffer message, Awaited next, int replySize) throws IOException {
        ByteBuffer buffer = Scratch.borrow();
        try {
            link.write(buffer.put(message.flip()));
        } finally {
            Scratch.giveBack(buffer);
        }
        awaited = next;
        reply = ByteBuffer.allocate(replySize);
        deadline = Clock.after(opening.loop().now(), opening.settings.timeouts().connect());
    }

    @Override
    public long deadline() {
        return awaited == Awaited.AUTHENTICATOR
                ? Objects.requireNonNull(forLogin).deadline()
                : deadline;
    }

    @Override
    public void abandon() {
        if (forLogin != null) {
            forLogin.abandon();
        }
    }
}
