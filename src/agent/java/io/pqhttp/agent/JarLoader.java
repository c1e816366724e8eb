package io.pqhttp.agent;

import java.io.IOException;
import java.net.URL;
import org.jspecify.annotations.Nullable;

/**
 * Loads the {@link Contents} of the agent's jar: its own code, pqhttp, and their libraries. It prefers those to its
 * parent's, so that no version of the program's takes their place. Safe for any thread.
 */
public class JarLoader extends ClassLoader {
    /** This one comes from the class path, so that a program can catch it, and read it back when it is serialized. */
    private static final String REFUSAL = "io.pqhttp.NotPostQuantumException";

    static {
        registerAsParallelCapable();
    }

    private final Contents contents;

    JarLoader(Contents contents, @Nullable ClassLoader parent) {
        super("pqhttp-agent", parent);
        this.contents = contents;
    }

    /** Another loader of the same jar. */
    protected JarLoader(JarLoader first, @Nullable ClassLoader parent) {
        this(first.contents, parent);
    }

    @Override
    protected final Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.equals(REFUSAL)) {
            return JarLoader.class.getClassLoader().loadClass(name);
        }
        Class<?> own = name.startsWith("java.") ? null : ownerOf(name).fromJar(name);
        return own != null ? own : super.loadClass(name, resolve);
    }

    private @Nullable Class<?> fromJar(String name) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            // That also finds a class which the parent has given.
            if (loaded != null) {
                return this.equals(loaded.getClassLoader()) ? loaded : null;
            }
            try {
                byte[] code = contents.classFile(name);
                if (code == null) {
                    return null;
                }
                code = adapt(code);
                return defineClass(name, code, 0, code.length, JarLoader.class.getProtectionDomain());
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    /** The loader that defines this class, if the jar has it. */
    protected JarLoader ownerOf(String name) {
        return this;
    }

    /** A chance to change a class before it is defined. */
    protected byte[] adapt(byte[] code) {
        return code;
    }

    @Override
    public final @Nullable URL getResource(String name) {
        URL own = contents.resource(name);
        return own != null ? own : super.getResource(name);
    }
}
