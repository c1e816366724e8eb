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
import java.util.stream.Stream;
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
    void processIsDescribedAgainWhenItHasNewsWhenItsFileIsRotatedAndAsTimePasses() throws IOException {
        Path file = directory.resolve("inventory");
        Inventory inventory = new Inventory(file.toString());
        inventory.note(Fact.WATCHING, Fact.CLIENTS);
        inventory.write(0);
        inventory.note(Fact.WATCHING, Fact.CLIENTS);
        inventory.write(1);
        inventory.note(Fact.WATCHING, Fact.AGENT);
        inventory.write(2);
        assertThat(values(file, "watching")).containsExactly("clients", "agent,clients");

        Files.move(file, directory.resolve("inventory.1"));
        for (int now = 3; now <= 4; now++) {
            inventory.count(by("client"), now);
            inventory.write(now);
        }
        inventory.write(3 + Inventory.REPEAT_MILLIS);
        assertThat(values(file, "version")).containsExactly("2", "1", "1", "2");
    }

    @Test
    void serviceComesFromTheSignatureOrTheSdkAndNoOtherTextOfAHeader() {
        Services services = new Services();
        String signed = "AWS4-HMAC-SHA256 Credential=key/20260105/us-east-1/%s/aws4_request, Signature=0";
        List<String> agent = List.of("user-agent", "aws-sdk-java/2.59.7 ua/2.1 api/Secrets_Manager#2.59.x os/Linux#6");

        assertThat(Stream.of(
                        List.of("Authorization", signed.formatted("s3")),
                        List.of("Authorization", signed.formatted("s3express")),
                        List.of("Accept", "*/*", "authorization", signed.formatted("s3")),
                        List.of("Authorization", "AWS4-ECDSA-P256-SHA256 Credential=key/20260105/sts/aws4_request"),
                        agent,
                        List.of("Authorization", "Bearer a/secret/aws4_request"),
                        List.of("Authorization", "AWS4-HMAC-SHA256 Credential=key/aws4_request"),
                        List.<String>of()))
                .map(fields -> services.add(by("client"), fields).service())
                .containsExactly("s3", "s3express", "s3", "sts", "secretsmanager", null, null, null);
        assertThat(services.add(by("client"), agent)).isSameAs(services.add(by("client"), agent));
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
