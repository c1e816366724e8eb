package io.pqhttp.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The natives of crt-native/test/server. */
final class NativeServer {
    private static final Map<String, Long> TABLES = new HashMap<>();

    static {
        unpacked("libserver-jni.so", path -> {
            System.load(path);
            return 0;
        });
    }

    private NativeServer() {}

    /** {@code library} is a resource's name or an absolute path. Portable code is a library copy of its own. */
    static synchronized long table(String library, boolean portable) {
        long table = TABLES.computeIfAbsent(
                library + portable,
                key -> library.startsWith("/")
                        ? load(library, portable)
                        : unpacked(library, path -> load(path, portable)));
        if (table == 0) {
            throw new IllegalStateException("could not start " + library);
        }
        return table;
    }

    private static long unpacked(String name, ToLongFunction<String> loader) {
        try (InputStream in = NativeServer.class.getResourceAsStream("/native/" + name)) {
            Path file = Files.createTempFile("test-server", ".so");
            try {
                Files.write(file, in.readAllBytes());
                return loader.applyAsLong(file.toString());
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static native long load(String path, boolean portable);

    static native long configNew(
            long server,
            String policy,
            String keyExchange,
            String chain,
            String key,
            String alpn,
            boolean tickets,
            boolean wholeFlights);

    static native void configFree(long server, long config);

    static native int listen(int ip, int port);

    static native int port(int fd);

    static native int accept(int listener);

    static native long handshake(long server, long config, int fd, String[] outcome);

    static native int read(long server, long conn, int fd, byte[] data, int offset, int size);

    static native int write(long server, long conn, int fd, byte[] data, int offset, int size);

    static native void closeNotify(long server, long conn);

    static native void free(long server, long conn);

    static native void shutdown(int fd);

    static native void close(int fd, boolean reset);
}
