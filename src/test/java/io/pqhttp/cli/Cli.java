package io.pqhttp.cli;

import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.Jars;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;

/** Runs pqhttp-cli.jar. */
final class Cli {
    private Cli() {}

    static ChildJvm.Result cli(String input, Object... arguments) throws Exception {
        return cli(new ChildJvm(), input, arguments);
    }

    static ChildJvm.Result cli(ChildJvm jvm, String input, Object... arguments) throws Exception {
        return jvm.runJar(Jars.packed("").resolveSibling("pqhttp-cli.jar"), input, arguments);
    }

    /** These fields of each object that it printed, with a dash for one that is left out. */
    static List<String> rows(ChildJvm.Result result, String... fields) {
        return JsonNode.parser().parse(result.out()).asArray().stream()
                .map(row -> Stream.of(fields)
                        .map(name -> row.field(name).map(JsonNode::text).orElse("-"))
                        .collect(Collectors.joining(" ")))
                .toList();
    }
}
