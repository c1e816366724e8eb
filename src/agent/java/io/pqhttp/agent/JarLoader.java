package io.pqhttp.agent;

import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.security.ProtectionDomain;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/**
 * Loads what the agent's jar keeps under {@link #ROOT}: its own code, pqhttp, and their libraries. It prefers those to
 * its parent's, so that no version of the program's takes their place. Safe for any thread.
 */
public class JarLoader extends ClassLoader {
    private static final String ROOT = "META-INF/pqhttp-agent/";

    /** This one comes from the class path, so that a program can catch it, and read it back when it is serialized. */
    private static final String REFUSAL = "io.pqhttp.NotPostQuantumException";

    static {
        registerAsParallelCapable();
    }

    private final JarFile jar;
    private final ProtectionDomain domain;

    JarLoader(JarFile jar, ProtectionDomain domain, @Nullable ClassLoader parent) {
        super("pqhttp-agent", parent);
        this.jar = jar;
        this.domain = domain;
    }

    /** Another loader of the same jar. */
    protected JarLoader(JarLoader first, @Nullable ClassLoader parent) {
        this(first.jar, first.domain, parent);
    }

    @Override
    protected final Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.equals(REFUSAL)) {
            return JarLoader.class.getClassLoader().loadClass(name);
        }
        JarEntry entry = name.startsWith("java.") ? null : jar.getJarEntry(ROOT + name.replace('.', '/') + ".class");
        if (entry == null) {
            return super.loadClass(name, resolve);
        }
        JarLoader owner = ownerOf(name);
        synchronized (owner.getClassLoadingLock(name)) {
            Class<?> loaded = owner.findLoadedClass(name);
            return loaded != null ? loaded : owner.define(name, entry);
        }
    }

    private Class<?> define(String name, JarEntry entry) throws ClassNotFoundException {
        try (InputStream in = jar.getInputStream(entry)) {
            byte[] code = adapt(in.readNBytes((int) entry.getSize()));
            return defineClass(name, code, 0, code.length, domain);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    /** The loader that defines this class of the jar. */
    protected JarLoader ownerOf(String name) {
        return this;
    }

    /** A chance to change a class before it is defined. */
    protected byte[] adapt(byte[] code) {
        return code;
    }

    @Override
    public final @Nullable URL getResource(String name) {
        if (jar.getEntry(ROOT + name) == null) {
            return super.getResource(name);
        }
        try {
            return URI.create("jar:" + domain.getCodeSource().getLocation() + "!/" + ROOT + name)
                    .toURL();
        } catch (MalformedURLException e) {
            throw new IllegalStateException(e);
        }
    }
}
