package io.pqhttp.internal.trust;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Log;
import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.concurrent.TimeUnit;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A store that is read from a path. It is compared by content and opened by that path each time, so it makes no
 * difference how the file is replaced. Its own lock guards a reload.
 *
 * @param <T> what the file is parsed into
 */
final class StoreFile<T> implements Reloadable<T> {
    /** How long a file that may be half-written must stay the same, to count as whole. */
    static final long SETTLE_TIME = 5 * Clock.SECOND;

    /** Reads one kind of store. */
    interface Parser<T> {
        /** {@code file} is null for a store that has none, such as a token. */
        T parse(byte @Nullable [] file) throws IOException, GeneralSecurityException;

        /** Checks what {@link #parse} leaves for later, before a new file takes the place of one that works. */
        default void verify(T parsed) throws GeneralSecurityException {}

        /** Whether a file that has parsed may still be only the start of what is being written. */
        default boolean mayBeCut(byte[] file, T parsed, T inUse) throws GeneralSecurityException {
            return false;
        }
    }

    private final String name;
    private final String path;
    private final Parser<T> parser;
    private final Clock clock;
    private volatile T inUse;
    private long checksumInUse;
    private long checksumSeen;
    private long seenSince;
    private @Nullable String lastProblem;

    /** {@code name} is the setting and the file. A store that cannot be read is an error, with that name. */
    StoreFile(String name, String path, Parser<T> parser, Clock clock) {
        this.name = name;
        this.path = path;
        this.parser = parser;
        this.clock = clock;
        try {
            byte[] file = KeyStores.read(path);
            inUse = parser.parse(file);
            checksumInUse = file == null ? 0 : checksum(file);
            checksumSeen = checksumInUse;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalArgumentException(name + " cannot be used: " + e.getMessage(), e);
        }
    }

    @Override
    public T current() {
        return inUse;
    }

    @Override
    public synchronized void reload() {
        try {
            byte[] file = KeyStores.read(path);
            if (file != null) {
                consider(file);
            }
            lastProblem = null;
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            if (!e.toString().equals(lastProblem)) {
                Log.warn(name + " cannot be used now, so what it last held stays in use: " + e);
            }
            lastProblem = e.toString();
        }
    }

    private void consider(byte[] file) throws IOException, GeneralSecurityException {
        long checksum = checksum(file);
        if (checksum != checksumSeen) {
            checksumSeen = checksum;
            seenSince = clock.now();
        }
        if (checksum == checksumInUse) {
            return;
        }
        T parsed = parser.parse(file);
        parser.verify(parsed);
        if (!parser.mayBeCut(file, parsed, inUse) || hasSettled()) {
            inUse = parsed;
            checksumInUse = checksum;
            Log.debug(name + " has changed, and new connections use it");
        }
    }

    /** Our own clock counts too, since the file's time may come from a machine whose clock is ahead. */
    private boolean hasSettled() {
        long modified = new File(path).lastModified();
        long age = modified == 0 ? 0 : TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis() - modified);
        return Math.max(age, clock.now() - seenSince) >= SETTLE_TIME;
    }

    private static long checksum(byte[] file) {
        CRC32 crc = new CRC32();
        crc.update(file);
        return (long) file.length << Integer.SIZE | crc.getValue();
    }
}
