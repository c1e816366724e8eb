package io.pqhttp.internal.engine.jni;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/**
 * Checks that no other user can rename a directory or any above it, and so put another library in the place of ours.
 */
final class SafeDirectory {
    private static final int OTHERS_WRITE = 0b000_010_010;
    /** Only an entry's owner may rename it. */
    private static final int STICKY = 1 << 9;

    private SafeDirectory() {}

    /** Returns its path without links, unless that is open to a user other than this one and root. */
    static Path require(Path directory) throws IOException {
        Path real = directory.toRealPath();
        for (Path step = real; step != null; step = step.getParent()) {
            Map<String, Object> facts = Files.readAttributes(step, "unix:mode,uid");
            int mode = (Integer) Objects.requireNonNull(facts.get("mode"));
            if ((mode & OTHERS_WRITE) != 0 && (mode & STICKY) == 0) {
                throw new IOException("other users can write to " + step + ", which has no sticky bit");
            }
            Object owner = Objects.requireNonNull(facts.get("uid"));
            // In a user namespace, root's files show under another id.
            if (!owner.equals(0) && !owner.equals(ownerOf("/proc/self")) && !owner.equals(ownerOf("/"))) {
                throw new IOException(step + " belongs to another user");
            }
        }
        return real;
    }

    private static Object ownerOf(String path) throws IOException {
        return Files.getAttribute(Path.of(path), "unix:uid");
    }
}
