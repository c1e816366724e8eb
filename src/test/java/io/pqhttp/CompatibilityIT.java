package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pqhttp.child.PropertiesRead;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Jars;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.LocalSftpServer;
import io.pqhttp.testing.Pki;
import io.pqhttp.testing.Relay;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;

/**
 * What scripts and deployments rely on, which japicmp cannot see. Each list of names is taken from the last release's
 * source, and looked for in what today's jars do.
 */
class CompatibilityIT extends ClientTest {
    private static final String RELEASE = System.getProperty("released.commit");

    private final Set<Integer> statuses = new HashSet<>();
    private final Set<String> fields = new HashSet<>();

    @BeforeEach
    void needsTheHistory() throws InterruptedException {
        boolean found;
        try {
            found = new ProcessBuilder("git", "cat-file", "-e", RELEASE).start().waitFor() == 0;
        } catch (IOException noGit) {
            found = false;
        }
        assumeTrue(found, "Needs git, and a clone that has the released commit: git fetch --unshallow");
    }

    /** The first group of each match in the release's files under a directory. */
    private static List<String> released(String directory, String pattern) throws Exception {
        String text = ChildJvm.execute(Map.of(), List.of("git", "grep", "-hI", "", RELEASE, "--", directory));
        List<String> names = Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .distinct()
                .toList();
        assertThat(names).isNotEmpty();
        return names;
    }

    private static ChildJvm.Result cli(Object... arguments) throws Exception {
        return new ChildJvm().runJar(Jars.packed("").resolveSibling("pqhttp-cli.jar"), "", arguments);
    }

    private void probe(int status, Object... arguments) throws Exception {
        ChildJvm.Result result =
                cli(Stream.concat(Stream.of("probe", "--json", "--ca-file", Pki.ROOT_PEM), Stream.of(arguments))
                        .toArray());
        assertThat(result.status()).as("the status of %s", result).isEqualTo(status);
        statuses.add(status);
        JsonNode.parser()
                .parse(result.out())
                .asArray()
                .forEach(report -> fields.addAll(report.asObject().keySet()));
    }

    @Test
    void everySystemPropertyIsStillRead() throws Exception {
        String read = new ChildJvm()
                .run(
                        PropertiesRead.class,
                        named(
                                "localhost",
                                server(Flavor.SYNC_PLAIN, ClientTest::ok).uri()));

        assertThat(read.lines())
                .containsAll(released("src/main/java", "\"((?:pqhttp|javax\\.net\\.ssl|http)\\.\\w+)\""))
                .containsAll(released("src/main/java", "prefix \\+ \"(\\.proxy\\w+)\"").stream()
                        .map(suffix -> "http" + suffix)
                        .toList());
    }

    @Test
    void everyCommandAndFlagIsStillOffered() throws Exception {
        assertThat(cli("--help").out().split("\\s+"))
                .containsAll(released("src/cli/java", "@Command\\(\\s*name = \"(\\w+)\""));
        assertThat(cli("probe", "--help").out().split("[^\\w-]+"))
                .containsAll(released("src/cli/java", "(?:names = \\{?|\"-\\w\", )\"(-[\\w-]+)(?=\")"));
    }

    @Test
    void everyExitStatusAndJsonFieldIsStillGiven(@TempDir Path directory) throws Exception {
        URI hybrid = server(Flavor.ASYNC, LocalServer.builder().tickets().alpn("http/1.1"), ClientTest::ok)
                .uri();
        URI plain = server(Flavor.ASYNC_PLAIN, ClientTest::ok).uri();
        Relay dropsLargeHellos = closing(new Relay(hybrid, number -> (toServer, piece, destination) -> {
            if (toServer && piece.length >= 1400) {
                throw new IOException("Dropped");
            }
            Relay.FAITHFUL.pass(toServer, piece, destination);
        }));
        LocalSftpServer sftp = closing(new LocalSftpServer(directory));

        probe(0, "--timeout=30", "--all", "--request", hybrid, plain);
        probe(1, "--timeout=30", "--require-pq", dropsLargeHellos.uri(), "sftp://127.0.0.1:" + sftp.port());
        probe(2, "--require-pq", plain, "127.0.0.1:" + freePort());

        assertThat(statuses).map(String::valueOf).containsAll(released("src/cli/java", "\"(\\d):[A-Z-]"));
        assertThat(fields).containsAll(released("src/cli/java", "\\.put\\(\\s*\"(\\w+)\""));
    }
}
