package io.pqhttp.internal.engine;

import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.policy.Property;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The file of TLS secrets that Wireshark reads, in the NSS format. It is opened and checked for each write, so it may
 * be deleted at any time, and shared by clients and processes. Safe for any thread.
 */
public final class KeyLog {
    /** In characters. Lines past it are lost, while the file hangs. */
    private static final int MAX_PENDING = 1024 * 1024;

    private static final Set<OpenOption> APPEND =
            Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND, LinkOption.NOFOLLOW_LINKS);

    private final Path file;
    /** Guarded by this. */
    private final StringBuilder pending = new StringBuilder();

    private final AtomicBoolean warnedOfFailure = new AtomicBoolean();

    private KeyLog(Path file) {
        this.file = file;
    }

    /** Null unless the property is set. Throws if the file cannot be written, or others could read it. */
    public static @Nullable KeyLog fromProperty() {
        String path = Property.KEY_LOG_FILE.value();
        if (path == null) {
            return null;
        }
        KeyLog log = new KeyLog(Path.of(path).toAbsolutePath());
        try {
            log.open().close();
        } catch (IOException e) {
            throw new IllegalArgumentException(log + " cannot be used: " + e, e);
        }
        Log.warn(log + " is set: whoever reads that file can decrypt this client's traffic, credentials included");
        return log;
    }

    /** Keeps a line, or none, or several with line feeds between them, for {@link #flush}. Never blocks. */
    public synchronized void append(String line) {
        if (!line.isEmpty() && pending.length() < MAX_PENDING) {
            pending.append(line.strip()).append('\n');
        }
    }

    /** Belongs on a worker. It makes one write, and a failure costs one warning. */
    public void flush() {
        String lines;
        synchronized (this) {
            lines = pending.toString();
            pending.setLength(0);
        }
        if (lines.isEmpty()) {
            return;
        }
        try (SeekableByteChannel out = open()) {
            out.write(ByteBuffer.wrap(lines.getBytes(StandardCharsets.US_ASCII)));
        } catch (IOException e) {
            if (warnedOfFailure.compareAndSet(false, true)) {
                Log.warn(this + " cannot be written, so it lacks some secrets: " + e);
            }
        }
    }

    private SeekableByteChannel open() throws IOException {
        boolean exists = Files.exists(file, LinkOption.NOFOLLOW_LINKS);
        // Opening a pipe would wait for its reader.
        if (exists && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new IOException("it is a link, or not a regular file");
        }
        AclFileAttributeView windows = Files.getFileAttributeView(file, AclFileAttributeView.class);
        if (windows != null) {
            Files.newByteChannel(file, APPEND).close();
            windows.setAcl(List.of(AclEntry.newBuilder()
                    .setType(AclEntryType.ALLOW)
                    .setPrincipal(windows.getOwner())
                    .setPermissions(EnumSet.allOf(AclEntryPermission.class))
                    .build()));
            return Files.newByteChannel(file, APPEND);
        }
        Set<PosixFilePermission> ownerOnly = PosixFilePermissions.fromString("rw-------");
        if (exists && !ownerOnly.containsAll(Files.getPosixFilePermissions(file))) {
            throw new IOException("its mode is not 600. Delete it, and it will be made anew");
        }
        return Files.newByteChannel(file, APPEND, PosixFilePermissions.asFileAttribute(ownerOnly));
    }

    @Override
    public String toString() {
        return Property.KEY_LOG_FILE + "=" + file;
    }
}
