package io.pqhttp.internal.policy;

import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.base.Text;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts calls in memory, and appends the counts to a file or to standard output. {@link #count} and {@link #note} are
 * for any thread and do no I/O; {@link #write} is for one thread at a time.
 */
final class Inventory {
    /** The most kinds of traffic that are told apart between two writes. */
    static final int CAPACITY = 10_000;
    /** The process's line is repeated, so that an excerpt of a log has one. */
    static final long REPEAT_MILLIS = 600_000;

    private final String file;
    /** Not System.out, which a program may have replaced, or locked. */
    private final @Nullable FileChannel standardOutput;

    private final ThisProcess process = new ThisProcess();
    private final Map<Traffic, Count> unwritten = new ConcurrentHashMap<>();
    private volatile long describeAt = Long.MAX_VALUE;
    private long lastSize;
    private boolean warned;

    Inventory(String file) {
        this.file = file;
        boolean printed = file.equals("-") || file.equals("/dev/stdout");
        standardOutput = printed ? new FileOutputStream(FileDescriptor.out).getChannel() : null;
    }

    /** Returns whether it is news, which the next write will tell. */
    boolean note(Fact fact, @Nullable String value) {
        boolean news = process.note(fact, value);
        if (news) {
            describeAt = 0;
        }
        return news;
    }

    void count(Traffic traffic, long nowMillis) {
        add(traffic, new Count(1, nowMillis, nowMillis));
    }

    private void add(Traffic traffic, Count count) {
        boolean fits = unwritten.size() < CAPACITY || unwritten.containsKey(traffic);
        unwritten.merge(fits ? traffic : Traffic.anonymous(traffic.outcome()), count, Count::plus);
    }

    /** What cannot be written stays counted, for the next try. */
    void write(long nowMillis) {
        StringBuilder text = new StringBuilder("\n");
        if (nowMillis >= describeAt || (!unwritten.isEmpty() && wasRotated())) {
            describeAt = nowMillis + REPEAT_MILLIS;
            text.append(InventoryLine.of(process, nowMillis));
        }
        boolean described = text.length() > 1;
        // By the place of each line's closing brace, with which a reader counts the line.
        Map<Integer, Map.Entry<Traffic, Count>> batch = new LinkedHashMap<>();
        for (Traffic traffic : List.copyOf(unwritten.keySet())) {
            Count count = unwritten.remove(traffic);
            if (count != null) {
                text.append(InventoryLine.of(traffic, count, process));
                batch.put(text.length() - 2, Map.entry(traffic, count));
            }
        }
        ByteBuffer bytes = StandardCharsets.US_ASCII.encode(text.toString()).position(1);
        try {
            if (bytes.hasRemaining()) {
                send(bytes);
                warned = false;
            }
        } catch (IOException | RuntimeException e) {
            if (described) {
                describeAt = 0;
            }
            batch.forEach((end, line) -> {
                if (end >= bytes.position()) {
                    add(line.getKey(), line.getValue());
                }
            });
            warnOnce(e);
        }
    }

    private boolean wasRotated() {
        return describeAt != Long.MAX_VALUE && lastSize > 0 && new File(file).length() < lastSize;
    }

    private void send(ByteBuffer bytes) throws IOException {
        if (standardOutput == null) {
            append(bytes);
            return;
        }
        // A write for each line, since a pipe keeps only a short write apart from other writers' bytes.
        for (int end = bytes.position(), limit = bytes.limit(); end < limit; end++) {
            if (bytes.limit(limit).get(end) == '\n') {
                writeAll(standardOutput, bytes.limit(end + 1));
            }
        }
    }

    /**
     * One write in append mode, which the kernel does not mix with another process's. The file is opened each time, so
     * it can be rotated.
     *
     * @param bytes positioned after a line feed, which is sent too if the file ends in a torn line
     */
    private void append(ByteBuffer bytes) throws IOException {
        Path path = Path.of(file);
        try (FileChannel out = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            if (endsInTornLine(path, out.size())) {
                bytes.position(0);
            }
            writeAll(out, bytes);
            lastSize = out.size();
        }
    }

    private static void writeAll(FileChannel out, ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            out.write(bytes);
        }
    }

    private static boolean endsInTornLine(Path path, long size) {
        if (size == 0) {
            return false;
        }
        ByteBuffer last = ByteBuffer.allocate(1);
        try (FileChannel in = FileChannel.open(path)) {
            return in.read(last, size - 1) == 1 && last.get(0) != '\n';
        } catch (IOException notReadable) {
            return false;
        }
    }

    private void warnOnce(Exception cause) {
        if (!warned) {
            warned = true;
            Log.warn(Property.INVENTORY + ": cannot write " + Text.escape(file + ": " + cause)
                    + ". Calls go on, and their counts are kept in memory until it can be written");
        }
    }
}
