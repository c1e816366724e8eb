package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.policy.Property;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Which of the jar's libraries fit this machine. Safe for any thread. */
public final class Platform {
    /** Null until it has been read, which needs a free descriptor. */
    private static volatile @Nullable String libc;

    private Platform() {}

    /** The name under which the jar keeps the libraries for this machine, such as {@code linux-x86_64-glibc}. */
    public static String name() {
        String forced = Property.PLATFORM.value();
        if (forced != null) {
            return forced;
        }
        String os = System.getProperty("os.name", "").toLowerCase(Locale.ROOT).replace(" ", "");
        String arch = System.getProperty("os.arch", "");
        String name = os + "-" + (arch.equals("amd64") ? "x86_64" : arch);
        return os.equals("linux") ? name + "-" + libc() : name;
    }

    /** Whether this jar has the runtime for this machine. */
    public static boolean hasLibrary() {
        return Unpacker.find(TlsLibrary.CORE) != null;
    }

    /** Asks what this process has mapped, since a machine can have both C libraries installed. */
    private static String libc() {
        String found = libc;
        if (found == null) {
            try (InputStream maps = new FileInputStream("/proc/self/maps")) {
                boolean musl = new String(maps.readAllBytes(), StandardCharsets.ISO_8859_1).contains("/ld-musl-");
                found = musl ? "musl" : "glibc";
                libc = found;
            } catch (IOException e) {
                return "glibc";
            }
        }
        return found;
    }
}
