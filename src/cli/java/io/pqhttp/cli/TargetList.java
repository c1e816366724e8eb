package io.pqhttp.cli;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a list of targets or of applications, one a line, as people and spreadsheets write it. */
final class TargetList {
    /** About a million targets. */
    private static final int MAX_BYTES = 64 << 20;

    private static final Pattern COMMENT = Pattern.compile("(^|\\h)#.*", Pattern.DOTALL);
    private static final Pattern PADDING =
            Pattern.compile("^[\\h\"',;\\u200b\\ufeff]++|(?<![\\h\"',;\\u200b])[\\h\"',;\\u200b]++$");

    private TargetList() {}

    /** {@code file} may be a dash, for standard input. {@code option} is the one that named it. */
    static List<String> read(String option, String file) throws IOException {
        byte[] bytes;
        try (InputStream in = file.equals("-") ? System.in : new FileInputStream(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        } catch (IOException e) {
            throw new IOException(option + ": " + e.getMessage(), e);
        }
        String text = new String(bytes, StandardCharsets.UTF_8);
        if (bytes.length > MAX_BYTES || text.contains("\0")) {
            throw new IOException(option + ": " + file + " must be text in UTF-8, not UTF-16, and at most 64 MiB");
        }
        return text.lines()
                .map(line -> trim(COMMENT.matcher(trim(line)).replaceFirst("")))
                .filter(line -> !line.isEmpty())
                .toList();
    }

    private static String trim(String line) {
        return PADDING.matcher(line).replaceAll("");
    }
}
