package io.pqhttp.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;

/** Finds what scripts/install-peers installs. One that is missing fails the test. */
public final class Peers {
    private Peers() {}

    public static Path path(String name) {
        String root = System.getenv("PQHTTP_PEERS");
        assertThat(root).as("PQHTTP_PEERS, which scripts/install-peers prints").isNotNull();
        Path path = Path.of(root, name);
        assertThat(path).as("installed by scripts/install-peers").exists();
        return path;
    }
}
