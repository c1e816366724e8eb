package io.pqhttp.jmh.shared;

import io.pqhttp.testing.Cert;
import io.pqhttp.testing.GoServer;
import io.pqhttp.testing.Pki;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ConcurrentLinkedDeque;

/** What a run shares: its directories, its trust store, and the processes it has started. */
public final class Lab implements AutoCloseable {
    private final Path target;
    private final boolean quick;
    private final Path trustStore;
    private final Path trustBundle;
    private final Deque<AutoCloseable> processes = new ConcurrentLinkedDeque<>();

    /** Every client trusts the JVM's own authorities and the local root, since loading them is part of a cold start. */
    public Lab(Path target, boolean quick) throws IOException, GeneralSecurityException {
        this.target = target;
        this.quick = quick;
        KeyStore cacerts =
                KeyStore.getInstance(new File(System.getProperty("java.home"), "lib/security/cacerts"), (char[]) null);
        // Like cacerts, a JKS store opens without its password.
        KeyStore store = Cert.store("JKS", false);
        for (String alias : Collections.list(cacerts.aliases())) {
            store.setCertificateEntry(alias, cacerts.getCertificate(alias));
        }
        store.setCertificateEntry("local", Pki.ROOT.certificate());
        trustStore = Cert.save(store, target.resolve("cacerts"));
        StringBuilder bundle = new StringBuilder();
        for (String alias : Collections.list(store.aliases())) {
            bundle.append(new Cert((X509Certificate) store.getCertificate(alias), null, null).pem());
        }
        trustBundle = Files.writeString(target.resolve("cacerts.pem"), bundle);
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    public boolean quick() {
        return quick;
    }

    public Path result(String name) throws IOException {
        return Files.createDirectories(target.resolve(quick ? "results-quick" : "results"))
                .resolve(name);
    }

    /** Where Maven leaves the library's jars. */
    public Path libraryTarget() {
        return target.resolve("../../target").normalize();
    }

    /** For what the processes of a run hand to each other. */
    public Path scratch(String name) {
        return target.resolve(name);
    }

    public URI goServer(String... flags) throws IOException {
        return goServer(Pki.SERVER, flags);
    }

    public URI goServer(Cert leaf, String... flags) throws IOException {
        return closing(new GoServer(target.resolve("go-server"), leaf.chain(), flags))
                .uri();
    }

    /** Closes it at the end of the run, before all that came earlier, and also if the run is interrupted. */
    public <T extends AutoCloseable> T closing(T resource) {
        processes.push(resource);
        return resource;
    }

    /** Starts a JVM. The CRT takes its trust from the environment, as it would from the system. */
    public Child start(Class<?> main, List<String> options, String... arguments) throws IOException {
        return startUnder(List.of(), main, options, arguments);
    }

    /** The same by way of a command that runs java in turn. */
    public Child startUnder(List<String> prefix, Class<?> main, List<String> options, String... arguments)
            throws IOException {
        List<String> command = new ArrayList<>(prefix);
        command.addAll(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:ErrorFile=" + trustStore.resolveSibling("hs_err_pid%p.log"),
                "-cp",
                System.getProperty("java.class.path"),
                "-Djavax.net.ssl.trustStore=" + trustStore));
        if (Runtime.version().feature() >= 24) {
            command.add("--enable-native-access=ALL-UNNAMED");
        }
        command.addAll(options);
        command.add(main.getName());
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("SSL_CERT_FILE", trustBundle.toString());
        return closing(new Child(builder.start()));
    }

    /** Progress goes to stderr, so that stdout is the tables alone. */
    public static void progress(String format, Object... values) {
        System.err.println(String.format(Locale.ROOT, format, values));
    }

    public static String machine() throws IOException {
        String cpu = Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 2))
                .findFirst()
                .orElse(System.getProperty("os.arch"));
        return cpu + ", " + Runtime.getRuntime().availableProcessors() + " cores, JDK "
                + System.getProperty("java.version");
    }

    @Override
    public void close() {
        for (AutoCloseable process = processes.poll(); process != null; process = processes.poll()) {
            try {
                process.close();
            } catch (Exception e) {
                progress("Could not clean up: %s", e);
            }
        }
    }
}
