package io.pqhttp.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.compare.Client.Maker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The comparisons of docs/migrating.md: rows of a scenario, its outcome in another client, and its outcome in ours. */
final class Page {
    private static final Map<String, Set<Maker>> SECTIONS = Map.of(
            "## From any of them", EnumSet.of(Maker.NETTY, Maker.APACHE, Maker.CRT),
            "## From the Netty or the Apache client", EnumSet.of(Maker.NETTY, Maker.APACHE),
            "## From the CRT client", EnumSet.of(Maker.CRT),
            "## From the Netty client", EnumSet.of(Maker.NETTY),
            "## From the Apache client", EnumSet.of(Maker.APACHE));

    /** A name may end with the version of HTTP that the row is about. */
    private static final Pattern NAME = Pattern.compile("(.*?)(?: \\(HTTP/(1\\.1|2)\\))?");

    record Row(Maker maker, String scenario, String version, String theirs, String ours) {
        boolean isAbout(Scenario candidate, Client client) {
            return client.maker == maker
                    && candidate.name().equals(scenario)
                    && (version == null || version.equals("2") == client.flavor.isMultiplexed());
        }
    }

    private Page() {}

    /** From the first of those sections on, the page may have nothing but their tables. */
    static List<Row> rows() throws IOException {
        List<Row> rows = new ArrayList<>();
        Set<Maker> makers = null;
        for (String line : Files.readAllLines(Path.of("docs/migrating.md"))) {
            if (SECTIONS.containsKey(line)) {
                makers = SECTIONS.get(line);
            } else if (makers != null && !line.isEmpty() && !line.startsWith("| |") && !line.startsWith("| --- |")) {
                String[] cells = line.replaceAll("\\[(.*?)]\\(.*?\\)", "$1")
                        .replace("`", "")
                        .split(" ?\\| ?");
                assertThat(cells).as("the cells of '%s'", line).hasSize(4);
                Matcher name = NAME.matcher(cells[1]);
                assertThat(name.matches()).isTrue();
                makers.forEach(maker ->
                        rows.add(new Row(maker, name.group(1), name.group(2), outcome(cells[2]), outcome(cells[3]))));
            }
        }
        return rows;
    }

    /** The first sentence. Any others are advice. */
    private static String outcome(String cell) {
        return cell.split("\\. ")[0];
    }
}
