package io.pqhttp.support;

import io.pqhttp.internal.engine.jni.QuicLibrary;
import io.pqhttp.internal.engine.jni.TlsLibrary;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;

/** What a client may hold while it is open, and must give back. */
public record Resources(long nativeBytes, int descriptors, List<String> threads) {
    public static Resources now() {
        long bytes = TlsLibrary.CURRENT.liveBytes() + TlsLibrary.LEGACY.liveBytes() + QuicLibrary.liveBytes();
        List<String> threads = Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.startsWith("pqhttp-"))
                .sorted()
                .toList();
        return new Resources(bytes, countDescriptors(), threads);
    }

    /** Sockets, epolls and eventfds. Files come and go with class loading. Only Linux lists them. */
    private static int countDescriptors() {
        int count = 0;
        for (File fd : Objects.requireNonNullElse(new File("/proc/self/fd").listFiles(), new File[0])) {
            try {
                String target = Files.readSymbolicLink(fd.toPath()).toString();
                count += target.startsWith("socket:") || target.startsWith("anon_inode:") ? 1 : 0;
            } catch (IOException closedMeanwhile) {
                // The listing's own descriptor is one such.
            }
        }
        return count;
    }
}
