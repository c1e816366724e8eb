package io.pqhttp.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;

/** Finds what scripts/install-peers installs. One that is missing fails the test. */
public final class Peers {
    private Peers() {}

    /** Skips a test that has no interop tag, if the peers are not there. */
    public static void assumeInstalled() {
        assumeTrue(
                System.getenv("PQHTTP_PEERS") != null,
                "Needs servers that are not Java's, such as quic-go for HTTP/3. To run them:"
                        + " PQHTTP_PEERS=$(scripts/install-peers) mvn verify -Pinterop");
    }

    public static Path path(String name) {
        String root = System.getenv("PQHTTP_PEERS");
        assertThat(root).as("PQHTTP_PEERS, which scripts/install-peers prints").isNotNull();
        Path path = Path.of(root, name);
        assertThat(path).as("installed by scripts/install-peers").exists();
        return path;
    }
}
