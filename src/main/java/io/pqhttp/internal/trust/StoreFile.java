package io.pqhttp.internal.trust;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Log;
import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A store that is read from a path. It is compared by content and opened by that path each time, so it makes no
 * difference how the file is replaced. Its own lock guards it, but is not held while the file is read or parsed, so a
 * reading that hangs holds up no other.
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
    private final AtomicLong readings = new AtomicLong();
    private final AtomicReference<@Nullable String> lastProblem = new AtomicReference<>();
    private volatile Version<T> inUse;
    /** The number of the last reading that has counted. An earlier one that returns after it is out of date. */
    private long latest;

    private long checksumSeen;
    private long seenSince;

    private record Version<T>(T parsed, long checksum) {}

    /** {@code name} is the setting and the file. A store that cannot be read is an error, with that name. */
    StoreFile(String name, String path, Parser<T> parser, Clock clock) {
        this.name = name;
        this.path = path;
        this.parser = parser;
        this.clock = clock;
        try {
            byte[] file = KeyStores.read(path);
            checksumSeen = file == null ? 0 : checksum(file);
            inUse = new Version<>(parser.parse(file), checksumSeen);
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalArgumentException(name + " cannot be used: " + e.getMessage(), e);
        }
    }

    @Override
    public T current() {
        return inUse.parsed();
    }

    @Override
    public void reload() {
        long reading = readings.incrementAndGet();
        try {
            byte[] file = KeyStores.read(path);
            if (file != null) {
                consider(file, reading);
            }
            lastProblem.set(null);
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            if (!e.toString().equals(lastProblem.getAndSet(e.toString()))) {
                Log.warn(name + " cannot be used now, so what it last held stays in use: " + e);
            }
        }
    }

    private void consider(byte[] file, long reading) throws IOException, GeneralSecurityException {
        long checksum = checksum(file);
        long sameFor = see(checksum, reading);
        Version<T> old = inUse;
        if (checksum == old.checksum()) {
            take(old, reading);
            return;
        }
        T parsed = parser.parse(file);
        parser.verify(parsed);
        // Our own clock counts too, since the file's time may come from a machine whose clock is ahead.
        if (!parser.mayBeCut(file, parsed, old.parsed()) || Math.max(age(), sameFor) >= SETTLE_TIME) {
            boolean taken = take(new Version<>(parsed, checksum), reading);
            Log.debug(name + (taken ? " has changed, and new connections use it" : ": a slow reading is out of date"));
        }
    }

    /** Returns how long the file has been seen with this content. */
    private synchronized long see(long checksum, long reading) {
        if (reading > latest && checksum != checksumSeen) {
            checksumSeen = checksum;
            seenSince = clock.now();
        }
        return clock.now() - seenSince;
    }

    private synchronized boolean take(Version<T> version, long reading) {
        if (reading < latest) {
            return false;
        }
        latest = reading;
        inUse = version;
        return true;
    }

    private long age() {
        long modified = new File(path).lastModified();
        return modified == 0 ? 0 : TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis() - modified);
    }

    private static long checksum(byte[] file) {
        CRC32 crc = new CRC32();
        crc.update(file);
        return (long) file.length << Integer.SIZE | crc.getValue();
    }
}
