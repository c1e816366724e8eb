package io.pqhttp.child;

import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/**
 * Builds a client that requires post-quantum TLS, in a class loader below the SDK's. Takes that loader's class path.
 */
public final class InChildLoader {
    private InChildLoader() {}

    public static void main(String[] entries) throws Exception {
        URL[] urls = new URL[entries.length];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = Path.of(entries[i]).toUri().toURL();
        }
        ClassLoader loader = new URLClassLoader(urls);
        Object builder =
                loader.loadClass("io.pqhttp.PqHttpClient").getMethod("builder").invoke(null);
        Class<?> type = loader.loadClass("io.pqhttp.PqHttpClient$Builder");
        type.getMethod("requirePostQuantum", Boolean.class).invoke(builder, true);
        try {
            ((AutoCloseable) type.getMethod("build").invoke(builder)).close();
            System.out.println("built");
        } catch (InvocationTargetException e) {
            System.out.println("failed: " + e.getCause());
        }
    }
}
