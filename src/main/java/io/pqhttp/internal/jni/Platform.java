package io.pqhttp.internal.jni;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The name under which the jar keeps the libraries for this machine, such as {@code linux-x86_64-glibc}. */
public final class Platform {
    public static final String NAME = detect();

    private Platform() {}

    /** Whether this jar has the runtime for this machine. */
    public static boolean hasLibrary() {
        return Unpacker.find(Engine.CORE) != null;
    }

    private static String detect() {
        String forced = System.getProperty("pqhttp.platform");
        if (forced != null) {
            return forced;
        }
        String os = System.getProperty("os.name", "").toLowerCase(Locale.ROOT).replace(" ", "");
        String arch = System.getProperty("os.arch", "");
        String name = os + "-" + (arch.equals("amd64") ? "x86_64" : arch);
        return os.equals("linux") ? name + (runsOnMusl() ? "-musl" : "-glibc") : name;
    }

    /** Asks what this process has mapped, since a machine can have both C libraries installed. */
    private static boolean runsOnMusl() {
        try (InputStream maps = new FileInputStream("/proc/self/maps")) {
            return new String(maps.readAllBytes(), StandardCharsets.ISO_8859_1).contains("/ld-musl-");
        } catch (IOException e) {
            return false;
        }
    }
}
