package io.pqhttp.jmh.peers;

import io.pqhttp.jmh.shared.Child;
import io.pqhttp.jmh.shared.Lab;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** The JDK's own cache of loaded classes: the AOT cache from JDK 25, and before that a class-data archive. */
final class ClassCache {
    private static final boolean AOT = Runtime.version().feature() >= 25;

    private ClassCache() {}

    /** Makes it from one run of {@link FirstKmsReply}, and returns the options of a JVM that must use it. */
    static List<String> train(Lab lab, Contender contender, URI server) throws IOException, InterruptedException {
        String cache = lab.scratch("classes.cache").toString();
        String classPath = classPathOfJars(lab);
        String output = (AOT ? "-XX:AOTCacheOutput=" : "-XX:ArchiveClassesAtExit=") + cache;
        List<String> options = List.of("-cp", classPath, output, "-Xlog:disable");
        try (Child child = lab.start(FirstKmsReply.class, options, contender.name(), server + "/")) {
            child.answer();
            child.awaitExit();
        }
        return AOT
                ? List.of("-cp", classPath, "-XX:AOTCache=" + cache, "-XX:AOTMode=on")
                : List.of("-cp", classPath, "-XX:SharedArchiveFile=" + cache, "-Xshare:on");
    }

    /** The JDK caches no class path that has a directory, and the benchmarks' own classes are in one. */
    private static String classPathOfJars(Lab lab) throws IOException {
        List<String> entries =
                new ArrayList<>(List.of(System.getProperty("java.class.path").split(File.pathSeparator)));
        String jar = lab.scratch("benchmarks.jar").toString();
        ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
        if (tool.run(System.err, System.err, "cf", jar, "-C", entries.set(0, jar), ".") != 0) {
            throw new IOException("Could not pack " + jar);
        }
        return String.join(File.pathSeparator, entries);
    }
}
