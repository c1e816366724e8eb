package io.pqhttp.testing;

import java.nio.file.Path;
import java.security.KeyPair;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The certificates that most servers use: an RSA-2048 leaf and intermediate, under a root made for this JVM. */
public final class Pki {
    public static final Cert ROOT = Cert.ca("pqhttp test root").rsa().selfSigned();
    public static final Cert INTERMEDIATE =
            Cert.ca("pqhttp test intermediate").rsa().issuedBy(ROOT);
    public static final Cert SERVER =
            Cert.leaf("localhost", "127.0.0.1", "::1", "*.pqhttp.test").rsa().issuedBy(INTERMEDIATE);
    public static final Path ROOT_PEM = Cert.bundle(ROOT);

    private static final AtomicInteger OTHER_ROOTS = new AtomicInteger();

    private Pki() {}

    /** A leaf for loopback under an intermediate and a root of their own, each with keys from {@code keys}. */
    public static Cert leafOf(Supplier<KeyPair> keys, String... otherHosts) {
        // With no key identifiers, two roots in one bundle are told apart by their names alone.
        Cert root = Cert.ca("pqhttp root " + OTHER_ROOTS.incrementAndGet())
                .keys(keys.get())
                .selfSigned();
        Cert intermediate =
                Cert.ca("pqhttp other intermediate").keys(keys.get()).issuedBy(root);
        String[] hosts = Stream.concat(Stream.of("localhost", "127.0.0.1"), Stream.of(otherHosts))
                .toArray(String[]::new);
        return Cert.leaf(hosts).keys(keys.get()).issuedBy(intermediate);
    }
}
