package example;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs each way of {@link SdkClients} in a class loader of its own, which sees nothing of the JVM's class path. */
public class InOwnLoaders {
    public static void main(String[] arguments) throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        Ways.run(arguments, (way, url) -> {
            ClassLoader loader = new URLClassLoader(urls.toArray(new URL[0]), ClassLoader.getPlatformClassLoader());
            Thread.currentThread().setContextClassLoader(loader);
            loader.loadClass("example.SdkClients")
                    .getMethod("write", String.class, String.class)
                    .invoke(null, way, url);
        });
    }
}
