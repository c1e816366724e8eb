package io.pqhttp.internal.engine.jni;

import io.pqhttp.internal.policy.Property;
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
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Gets a library out of the jar for as long as it takes to load it, in a directory that only this user can enter. */
final class Unpacker {

    /** Loads the unpacked file. */
    interface Loader {
        long load(String path) throws IOException;
    }

    private Unpacker() {}

    /** JNI_OnLoad finds the class by the file's name, which keeps working when the package is relocated. */
    static void loadNatives(String library, Class<?> natives) throws IOException {
        try {
            load(library, natives.getName() + ".so", path -> {
                System.load(path);
                return 0;
            });
        } catch (IllegalCallerException e) {
            String module = Objects.requireNonNullElse(natives.getModule().getName(), "ALL-UNNAMED");
            throw new IOException("native access is denied; run java with --enable-native-access=" + module, e);
        }
    }

    static @Nullable URL find(String library) {
        return Unpacker.class.getResource("/META-INF/native/pqhttp/" + Platform.name() + "/" + library);
    }

    /** Tries each directory in turn, since one may be missing, read-only, mounted noexec or open to others. */
    static long load(String library, String fileName, Loader loader) throws IOException {
        URL resource = find(library);
        if (resource == null) {
            throw new IOException("this jar has no " + library + " for " + Platform.name());
        }
        StringBuilder failures = new StringBuilder();
        String chosen = Property.TMPDIR.value();
        for (String parent : chosen != null ? List.of(chosen) : usualDirectories()) {
            try {
                // A directory that the operator has chosen is not checked: a container's volumes are often open to all.
                Path directory = chosen != null ? Path.of(parent) : SafeDirectory.require(Path.of(parent));
                return loadFrom(directory, resource, fileName, loader);
            } catch (IOException | UnsatisfiedLinkError | InvalidPathException e) {
                // Without the random name, the same fault reads the same at each attempt.
                String reason = e.toString().replaceAll("/pqhttp-\\p{XDigit}{8,}", "/pqhttp-*");
                failures.append(parent).append(": ").append(reason).append("; ");
            }
        }
        throw new IOException(library + " could not be loaded from " + failures + "set " + Property.TMPDIR
                + " to a directory that is writable, not mounted noexec, and safe from other users");
    }

    private static List<String> usualDirectories() {
        return List.of(System.getProperty("java.io.tmpdir"), "/dev/shm", "/var/tmp", System.getProperty("user.home"));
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
            // A loaded library needs no file. Deleting it now leaves nothing behind if the process is killed.
            file.delete();
            directory.toFile().delete();
        }
    }
}
