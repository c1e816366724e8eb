package io.pqhttp.testing;

import java.nio.file.Path;

/** The certificates that most servers use: an RSA-2048 leaf and intermediate, under a root made for this JVM. */
public final class Pki {
    public static final Cert ROOT = Cert.ca("pqhttp test root").rsa().selfSigned();
    public static final Cert INTERMEDIATE =
            Cert.ca("pqhttp test intermediate").rsa().issuedBy(ROOT);
    public static final Cert SERVER =
            Cert.leaf("localhost", "127.0.0.1", "::1", "*.pqhttp.test").rsa().issuedBy(INTERMEDIATE);
    public static final Path ROOT_PEM = Cert.bundle(ROOT);

    private Pki() {}
}
