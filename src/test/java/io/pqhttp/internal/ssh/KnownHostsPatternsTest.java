package io.pqhttp.internal.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.EngineIndependent;
import io.pqhttp.support.Peers;
import io.pqhttp.testing.Cert;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** For each host, the lines of a generated file that match are those that {@code ssh-keygen -F} finds. */
@Tag("interop")
@EngineIndependent("It makes no connection")
class KnownHostsPatternsTest {
    private static final List<String> HOSTS =
            List.of("a.test", "b.a.test", "a.test.", "axtest", "a_b-c", "10.0.0.1", "10.0.0.11", "::1", "fe80::1%lo");
    private static final List<Integer> PORTS = List.of(22, 222, 2222);
    private static final Pattern FOUND = Pattern.compile("found: line (\\d+) ?(\\w*)");
    private static final Map<String, String> MARKERS = Map.of("", "NONE", "CA", "CERT_AUTHORITY", "REVOKED", "REVOKED");

    private final Random random = new Random(Long.getLong("seed", 1));

    @TempDir
    Path directory;

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static String name(String host, int port) {
        return port == 22 ? host : "[" + host + "]:" + port;
    }

    /** A host's name with up to three changes. */
    private String pattern() {
        StringBuilder text =
                new StringBuilder(random.nextInt(10) == 0 ? "[" + any(HOSTS) + "]:22" : name(any(HOSTS), any(PORTS)));
        for (int changes = random.nextInt(4); changes > 0; changes--) {
            int from = random.nextInt(text.length());
            switch (random.nextInt(6)) {
                case 0 -> text.setCharAt(from, '?');
                case 1 -> text.replace(from, text.length(), text.substring(from).toUpperCase(Locale.ROOT));
                case 2 -> text.insert(from, any(List.of("*", "**", "?", "!", ",", "\\", "[", "+", "/", "#")));
                case 3 -> text.replace(0, from + 1, "*");
                case 4 -> text.replace(from, text.length(), "*");
                default -> text.replace(from, from + random.nextInt(5), "*");
            }
        }
        return (random.nextInt(5) == 0 ? "!" : "") + text;
    }

    private static String keygen(String... arguments) throws Exception {
        List<String> command =
                new ArrayList<>(List.of(Peers.path("openssh/bin/ssh-keygen").toString()));
        command.addAll(List.of(arguments));
        return ChildJvm.execute(Map.of(), command);
    }

    @Test
    void sameLinesMatchAsForSshKeygen() throws Exception {
        String key = " " + PublicKeyEntry.toString(Cert.keys("EC", 256).getPublic());
        Path file = Files.write(
                directory.resolve("known_hosts"),
                HOSTS.stream()
                        .flatMap(host -> PORTS.stream().map(port -> name(host, port) + key))
                        .toList());
        keygen("-H", "-f", file.toString());
        List<String> hashed = Files.readAllLines(file);
        assertThat(hashed).allMatch(line -> line.startsWith("|1|"));
        List<String> lines = new ArrayList<>(hashed);
        while (lines.size() < 3000) {
            String patterns =
                    Stream.generate(this::pattern).limit(1 + random.nextInt(3)).collect(Collectors.joining(","));
            lines.add(any(List.of("", "", " ", "\t", "@revoked ", "@cert-authority  ", "@Revoked ", "# "))
                    + (random.nextInt(20) == 0 ? any(hashed) : patterns + any(List.of("", "\t")) + key)
                    + any(List.of("", " a comment", "\r")));
        }
        Files.write(file, lines);

        for (String host : HOSTS) {
            for (int port : PORTS) {
                List<String> expected = FOUND.matcher(keygen("-F", name(host, port), "-f", file.toString()))
                        .results()
                        .map(found -> describe(lines, Integer.parseInt(found.group(1)), MARKERS.get(found.group(2))))
                        .toList();

                assertThat(expected).hasSizeBetween(50, 1500);
                assertThat(new KnownHosts(file, host, port).entries())
                        .as(name(host, port))
                        .map(entry ->
                                describe(lines, entry.line(), entry.marker().name()))
                        .containsExactlyElementsOf(expected);
            }
        }
    }

    private static String describe(List<String> lines, int number, String marker) {
        return number + " " + marker + ": " + lines.get(number - 1).replaceAll(" ecdsa-.*\r?", "");
    }
}
