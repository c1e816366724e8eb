package io.pqhttp.agent;

import java.io.BufferedInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/** What the agent's jar keeps under {@link #ROOT}, where no program looks for a class. Safe for any thread. */
final class Contents {
    private static final String ROOT = "META-INF/pqhttp-agent/";

    /**
     * The portable engine's libraries are whole jars in these directories, and are read only if it runs. Unpacked,
     * their thousands of entries would slow the start of every JVM.
     */
    private static final List<String> PACKED = List.of("org/bouncycastle/", "io/netty/");

    private final File file;
    private final ZipFile jar;
    private final Map<String, Map<String, byte[]>> unpacked = new HashMap<>();

    Contents(File file) throws IOException {
        this.file = file;
        jar = new ZipFile(file);
    }

    /** Null if there is no such class. */
    byte @Nullable [] classFile(String name) throws IOException {
        String path = name.replace('.', '/').concat(".class");
        for (String directory : PACKED) {
            if (path.startsWith(directory)) {
                return classesOfJarsIn(directory).get(path);
            }
        }
        ZipEntry entry = jar.getEntry(ROOT.concat(path));
        if (entry == null) {
            return null;
        }
        try (InputStream in = jar.getInputStream(entry)) {
            return in.readNBytes((int) entry.getSize());
        }
    }

    private synchronized Map<String, byte[]> classesOfJarsIn(String directory) throws IOException {
        Map<String, byte[]> classes = unpacked.get(directory);
        if (classes == null) {
            classes = new HashMap<>();
            for (ZipEntry library : Collections.list(jar.entries())) {
                if (library.getName().startsWith(ROOT + directory) && !library.isDirectory()) {
                    unpack(library, directory, classes);
                }
            }
            unpacked.put(directory, classes);
        }
        return classes;
    }

    private void unpack(ZipEntry library, String directory, Map<String, byte[]> classes) throws IOException {
        try (ZipInputStream in = new ZipInputStream(new BufferedInputStream(jar.getInputStream(library)))) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                if (entry.getName().startsWith(directory) && entry.getName().endsWith(".class")) {
                    classes.put(entry.getName(), in.readAllBytes());
                }
            }
        }
    }

    /** Null if there is no such resource. */
    @Nullable
    URL resource(String path) {
        try {
            return jar.getEntry(ROOT + path) == null
                    ? null
                    : URI.create("jar:" + file.toURI() + "!/" + ROOT + path).toURL();
        } catch (MalformedURLException e) {
            throw new IllegalStateException(e);
        }
    }
}
