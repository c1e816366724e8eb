package io.pqhttp.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pqhttp.support.ClientTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.Level;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;

class InventoryTest extends ClientTest {
    @TempDir
    Path directory;

    private static Traffic by(String client) {
        return new Traffic("https://a.example", client, null, null, null, null, Outcome.NOT_COVERED);
    }

    private static List<String> values(Path file, String field) throws IOException {
        return Files.readAllLines(file).stream()
                .filter(line -> !line.isEmpty())
                .map(line -> JsonNode.parser().parse(line).asObject().get(field).text())
                .toList();
    }

    @Test
    void lineAfterATornOneStandsAloneAndANameStaysText() throws IOException {
        Path file = Files.writeString(directory.resolve("inventory"), "{\"version\":1,\"ori");
        String name = "a\"b\\c\n\u00e9{\"version\":";
        Inventory inventory = new Inventory(file.toString());
        inventory.count(by(name), 0);
        inventory.write(0);

        List<String> lines = Files.readAllLines(file);
        assertThat(lines).hasSize(2);
        assertThat(lines.get(1)).containsOnlyOnce(InventoryLine.START);
        assertThat(JsonNode.parser()
                        .parse(lines.get(1))
                        .asObject()
                        .get("client")
                        .text())
                .isEqualTo(name);
    }

    @Test
    void fullDiskCostsOneWarningAndNoCountWithinBoundedMemory() throws IOException {
        assumeTrue(Files.exists(Path.of("/dev/full")), "Needs /dev/full");
        Path file = Files.createSymbolicLink(directory.resolve("inventory"), Path.of("/dev/full"));
        Inventory inventory = new Inventory(file.toString());
        for (int i = 0; i < Inventory.CAPACITY + 500; i++) {
            inventory.count(by("client" + i), i);
        }
        inventory.write(0);
        inventory.write(0);
        Files.delete(file);
        inventory.write(0);

        assertThat(logs.at(Level.WARNING)).singleElement().asString().contains("pqhttp.inventory", "No space");
        assertThat(values(file, "calls").stream().mapToInt(Integer::parseInt).sum())
                .isEqualTo(Inventory.CAPACITY + 500);
        assertThat(values(file, "client")).contains("*").hasSizeLessThanOrEqualTo(Inventory.CAPACITY + 1);
    }

    @Test
    void writersThatShareAFileLoseNothing() throws IOException, InterruptedException {
        Path file = directory.resolve("inventory");
        List<Thread> writers = IntStream.range(0, 4)
                .mapToObj(writer -> new Thread(() -> {
                    Inventory inventory = new Inventory(file.toString());
                    for (int i = 1; i <= 2000; i++) {
                        inventory.count(by("client" + i), i);
                        if (i % 100 == 0) {
                            inventory.write(0);
                        }
                    }
                }))
                .toList();
        writers.forEach(Thread::start);
        for (Thread writer : writers) {
            writer.join();
        }

        assertThat(values(file, "calls")).hasSize(8000).containsOnly("1");
    }
}
