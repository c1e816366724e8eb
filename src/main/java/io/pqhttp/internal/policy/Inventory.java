package io.pqhttp.internal.policy;

import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.base.Text;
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
import java.util.stream.Collectors;

/**
 * Counts calls in memory, and appends the counts to a file. {@link #count} is for any thread and does no I/O;
 * {@link #write} is for one thread at a time.
 */
final class Inventory {
    /** The most kinds of traffic that are told apart between two writes. */
    static final int CAPACITY = 10_000;

    private final String file;
    private final Map<Traffic, Count> unwritten = new ConcurrentHashMap<>();
    private boolean warned;

    Inventory(String file) {
        this.file = file;
    }

    void count(Traffic traffic, long nowMillis) {
        add(traffic, new Count(1, nowMillis, nowMillis));
    }

    private void add(Traffic traffic, Count count) {
        boolean fits = unwritten.size() < CAPACITY || unwritten.containsKey(traffic);
        unwritten.merge(fits ? traffic : Traffic.anonymous(traffic.outcome()), count, Count::plus);
    }

    /** What cannot be written stays counted, for the next try. */
    void write() {
        Map<Traffic, Count> batch = new LinkedHashMap<>();
        for (Traffic traffic : List.copyOf(unwritten.keySet())) {
            batch.merge(traffic, unwritten.remove(traffic), Count::plus);
        }
        if (batch.isEmpty()) {
            return;
        }
        String text = batch.entrySet().stream()
                .map(entry -> InventoryLine.of(entry.getKey(), entry.getValue()))
                .collect(Collectors.joining("", "\n", ""));
        ByteBuffer bytes = StandardCharsets.US_ASCII.encode(text).position(1);
        try {
            append(bytes);
            warned = false;
        } catch (IOException | RuntimeException e) {
            // The place of each line's closing brace, with which a reader counts the line.
            int end = -1;
            for (Map.Entry<Traffic, Count> entry : batch.entrySet()) {
                end += InventoryLine.of(entry.getKey(), entry.getValue()).length();
                if (end >= bytes.position()) {
                    add(entry.getKey(), entry.getValue());
                }
            }
            warnOnce(e);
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
            while (bytes.hasRemaining()) {
                out.write(bytes);
            }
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
