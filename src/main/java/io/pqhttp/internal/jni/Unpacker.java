package io.pqhttp.internal.jni;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Gets a library out of the jar for as long as it takes to load it, in a directory that only this user can enter. */
final class Unpacker {
    private static final String DIRECTORY_PROPERTY = "pqhttp.tmpdir";

    /** Loads the unpacked file. */
    interface Loader {
        long load(String path) throws IOException;
    }

    private Unpacker() {}

    /** Tries each directory in turn, since one may be missing, read-only or mounted noexec. */
    static long load(String library, String fileName, Loader loader) throws IOException {
        URL resource = Unpacker.class.getResource("/META-INF/native/pqhttp/" + Platform.NAME + "/" + library);
        if (resource == null) {
            throw new IOException("this jar has no " + library + " for " + Platform.NAME);
        }
        StringBuilder failures = new StringBuilder();
        for (String parent : directories()) {
            try {
                return loadFrom(Path.of(parent), resource, fileName, loader);
            } catch (IOException | UnsatisfiedLinkError | InvalidPathException e) {
                failures.append(parent).append(": ").append(e).append("; ");
            }
        }
        throw new IOException(library + " could not be loaded from " + failures + "set -D" + DIRECTORY_PROPERTY
                + " to a directory that is writable and not mounted noexec");
    }

    private static List<String> directories() {
        String chosen = System.getProperty(DIRECTORY_PROPERTY);
        return chosen != null
                ? List.of(chosen)
                : List.of(
                        System.getProperty("java.io.tmpdir"), "/dev/shm", "/var/tmp", System.getProperty("user.home"));
    }

    private static long loadFrom(Path parent, URL resource, String fileName, Loader loader) throws IOException {
        // Not createTempDirectory, which starts SecureRandom. Creation fails if the name is taken, so it need not be
        // secret.
        String name = "pqhttp-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
        Set<PosixFilePermission> ownerOnly = PosixFilePermissions.fromString("rwx------");
        Path directory = Files.createDirectory(parent.resolve(name), PosixFilePermissions.asFileAttribute(ownerOnly));
        File file = directory.resolve(fileName).toAbsolutePath().toFile();
        try {
            try (InputStream in = resource.openStream();
                    OutputStream out = new FileOutputStream(file)) {
                byte[] chunk = new byte[256 * 1024];
                for (int count; (count = in.readNBytes(chunk, 0, chunk.length)) > 0; ) {
                    out.write(chunk, 0, count);
                }
            }
            return loader.load(file.getPath());
        } finally {
            // A mapped library needs no name, so nothing is left for an exit hook that may never run.
            file.delete();
            directory.toFile().delete();
        }
    }
}
