package io.pqhttp.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Reads lines of a bounded length from UTF-8. It drops byte order marks, and gives a run of NULs as one. */
final class Lines {
    private final Reader text;
    private final int maxKiB;
    private final char[] buffer = new char[1 << 16];
    private int position;
    private int limit;

    Lines(InputStream in, int maxKiB) {
        text = new InputStreamReader(in, StandardCharsets.UTF_8);
        this.maxKiB = maxKiB;
    }

    /** Null at the end. Throws {@link IllegalArgumentException} for a line that is too long. */
    @Nullable
    String next() throws IOException {
        StringBuilder line = new StringBuilder(512);
        while (position < limit || fill()) {
            int end = position;
            while (end < limit && buffer[end] != '\n' && buffer[end] != 0 && buffer[end] != '\ufeff') {
                end++;
            }
            line.append(new String(buffer, position, end - position));
            if (line.length() > maxKiB * 1024) {
                throw new IllegalArgumentException("not a line of an inventory: it is longer than " + maxKiB + " KiB");
            }
            position = Math.min(end + 1, limit);
            if (end < limit && buffer[end] == '\n') {
                return line.toString();
            }
            if (end < limit && buffer[end] == 0 && (line.isEmpty() || line.charAt(line.length() - 1) != 0)) {
                line.append('\0');
            }
        }
        return line.isEmpty() ? null : line.toString();
    }

    private boolean fill() throws IOException {
        position = 0;
        limit = Math.max(0, text.read(buffer));
        return limit > 0;
    }
}
