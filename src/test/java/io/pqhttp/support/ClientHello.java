package io.pqhttp.support;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The parts of a ClientHello that tests look at (RFC 8446 section 4.1.2). */
public record ClientHello(List<Integer> suites, Map<Integer, ByteBuffer> extensions) {
    public static final int SUPPORTED_GROUPS = 10;
    public static final int EARLY_DATA = 42;
    public static final int PRE_SHARED_KEY = 41;
    public static final int KEY_SHARE = 51;

    private static final int SUPPORTED_VERSIONS = 43;

    /** Takes one connection, and closes it. */
    public static ClientHello receive(ServerSocket listener) throws IOException {
        try (Socket socket = listener.accept()) {
            DataInputStream in = new DataInputStream(socket.getInputStream());
            byte[] header = in.readNBytes(5);
            byte[] body = in.readNBytes(ByteBuffer.wrap(header).getShort(3) & 0xffff);
            return parse(
                    ByteBuffer.allocate(5 + body.length).put(header).put(body).array());
        }
    }

    public static ClientHello parse(byte[] record) {
        ByteBuffer in = ByteBuffer.wrap(record).position(5 + 4 + 2 + 32);
        take(in, in.get());
        List<Integer> suites = shorts(take(in, in.getShort()));
        take(in, in.get());
        Map<Integer, ByteBuffer> extensions = new HashMap<>();
        for (ByteBuffer list = take(in, in.getShort()); list.hasRemaining(); ) {
            extensions.put(list.getShort() & 0xffff, take(list, list.getShort()));
        }
        return new ClientHello(suites, extensions);
    }

    public List<Integer> groups() {
        return shorts(extensions.get(SUPPORTED_GROUPS).duplicate().position(2));
    }

    /** The groups that it has a key share for. */
    public List<Integer> keyShares() {
        List<Integer> groups = new ArrayList<>();
        for (ByteBuffer list = extensions.get(KEY_SHARE).duplicate().position(2); list.hasRemaining(); ) {
            groups.add(list.getShort() & 0xffff);
            take(list, list.getShort());
        }
        return groups;
    }

    public List<Integer> versions() {
        return shorts(extensions.get(SUPPORTED_VERSIONS).duplicate().position(1));
    }

    private static ByteBuffer take(ByteBuffer in, int size) {
        ByteBuffer part = in.slice(in.position(), size);
        in.position(in.position() + size);
        return part;
    }

    private static List<Integer> shorts(ByteBuffer in) {
        List<Integer> values = new ArrayList<>();
        while (in.hasRemaining()) {
            values.add(in.getShort() & 0xffff);
        }
        return values;
    }
}
