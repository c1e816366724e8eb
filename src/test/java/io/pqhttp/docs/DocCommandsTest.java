package io.pqhttp.docs;

import io.pqhttp.child.DefaultClients;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Flavor;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.LocalSftpServer;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the docs' commands that .ci/run does not, against local servers, and has Maven resolve their XML. */
@Tag("docs")
class DocCommandsTest extends ClientTest {
    /** A word that stands for a server: a URL, a host, or an address. */
    private static final String SERVER =
            "(?<= )(URL|https?://\\S+|([\\w.-]+\\.(com|net|org|example|internal)|(\\d+\\.){3}\\d+)(:\\d+)?)(?= |$)";

    @TempDir
    Path directory;

    static List<Snippet> commandSucceeds() throws IOException {
        List<Snippet> commands = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (Snippet command : Snippet.ofLanguage("sh")) {
            if (command.isProgram() && !command.isInCi() && seen.add(command.code())) {
                commands.add(command);
            }
        }
        return commands;
    }

    @ParameterizedTest
    @MethodSource
    void commandSucceeds(Snippet command) throws Exception {
        URI https = server(command.code().contains("--http3") ? Flavor.HTTP3 : Flavor.ASYNC, FakeAws::handle)
                .uri();
        String line = command.code()
                .replaceAll(SERVER, https.toString())
                .replaceFirst("^(examples|jmh)/run", "\"\\$CHECKOUT\"/$0")
                .replaceFirst("(?:target/)?(pqhttp-(cli|agent).jar)", "\"\\$CHECKOUT\"/target/$1")
                .replaceFirst(" \\.\\.\\.$", " " + DefaultClients.class.getName() + " " + https);
        if (line.contains("sftp://")) {
            line = line.replaceAll(
                    "sftp://\\S+",
                    "sftp://127.0.0.1:"
                            + closing(new LocalSftpServer(directory)).port());
        }
        if (command.code().startsWith("jmh/run") && !line.contains("--quick")) {
            line += " --quick";
        }
        // The benchmarks have a trust store of their own.
        if (command.code().matches("jmh/run .*--endpoint.*") && !line.contains("--ca-file")) {
            line += " --ca-file " + Pki.ROOT_PEM;
        }
        Files.writeString(directory.resolve("hosts.txt"), https + "\n");
        // With this in place of DNS, a host that SERVER has missed is unknown, and nothing leaves the machine.
        Path names = Files.writeString(
                directory.resolve("names"),
                "127.0.0.1 localhost " + Files.readString(Path.of("/proc/sys/kernel/hostname")));

        ChildJvm.execute(
                Map.of(
                        "CHECKOUT",
                        Path.of("").toAbsolutePath().toString(),
                        "JAVA_TOOL_OPTIONS",
                        "-Djdk.net.hosts.file=" + names + " -Djavax.net.ssl.trustStore=" + Pki.ROOT_PEM,
                        "CLASSPATH",
                        line.startsWith("java") ? System.getProperty("java.class.path") : ""),
                List.of("env", "-C", directory.toString(), "bash", "-euo", "pipefail", "-c", line));
    }

    static List<Snippet> dependenciesResolve() throws IOException {
        return Snippet.ofLanguage("xml").stream()
                .filter(Snippet::declaresDependencies)
                .toList();
    }

    @ParameterizedTest
    @MethodSource
    void dependenciesResolve(Snippet xml) throws Exception {
        Path pom = Files.writeString(directory.resolve("pom.xml"), """
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <groupId>example</groupId>
                  <artifactId>example</artifactId>
                  <version>1</version>
                  %s
                </project>
                """.formatted(
                        xml.code().startsWith("<dependency>")
                                ? "<dependencies>" + xml.code() + "</dependencies>"
                                : xml.code()));

        ChildJvm.execute(
                Map.of(),
                List.of(
                        "mvn",
                        "-B",
                        "-f",
                        pom.toString(),
                        "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath"));
    }
}
