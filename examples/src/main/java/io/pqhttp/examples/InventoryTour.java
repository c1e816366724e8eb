package io.pqhttp.examples;

import io.pqhttp.KeyExchange;
import io.pqhttp.PqHttpClient;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.secretsmanager.SecretsManagerClient;

@Command(
        name = "inventory",
        description = "Runs three small applications that keep an inventory, and makes a page and a CBOM of it.")
final class InventoryTour implements Callable<Integer> {
    /** examples/run has built the command line's jar there. */
    private final Path directory = Path.of(System.getProperty("example.directory", "."));

    private final Path inventory = directory.resolve("inventory.jsonl");
    private final Path expected = directory.resolve("applications.txt");

    @Override
    public Integer call() throws IOException, InterruptedException {
        Files.deleteIfExists(inventory);
        try (LocalServer modern = LocalServer.builder().serve(FakeAws::handle);
                LocalServer old =
                        LocalServer.builder().only(KeyExchange.SECP256R1).serve(FakeAws::handle)) {
            System.out.println("1. Three applications call local servers, each with -Dpqhttp.inventory=" + inventory);
            System.out.println("   orders requires post-quantum, and both its servers have it.");
            start("orders", modern.uri(), modern.uri(), "-Dpqhttp.requirePostQuantum=true");
            System.out.println("   billing requires nothing, and one of its servers is classical.");
            start("billing", modern.uri(), old.uri());
            System.out.println("   archive requires post-quantum, and has an exemption for that classical server.");
            String exemption = "-Dpqhttp.postQuantumExemptHosts=" + old.uri().getAuthority();
            start("archive", modern.uri(), old.uri(), "-Dpqhttp.requirePostQuantum=true", exemption);
        }

        Files.write(expected, List.of("orders", "billing", "archive", "payroll"));
        System.out.println("\n2. report --require-pq judges the inventory. Its --expect list also has payroll.\n");
        int gate = report(Redirect.INHERIT, "--require-pq");
        System.out.println("\n   It exited with " + gate + ".");

        Path page = directory.resolve("report.html");
        Path cbom = directory.resolve("cbom.json");
        if (gate > 1
                || report(Redirect.to(cbom.toFile()), "--format=cbom") != 0
                || report(Redirect.to(page.toFile()), "--format=html") != 0) {
            return 1;
        }
        System.out.println("\n3. report --format cbom has written " + cbom);
        System.out.println("   report --format html has written a page. Open " + page.toUri());
        return 0;
    }

    private void start(String name, URI kms, URI secrets, String... policy) throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(List.of(policy));
        arguments.addAll(List.of("-Dpqhttp.inventory=" + inventory, "-Dpqhttp.application=" + name));
        arguments.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp", System.getProperty("java.class.path")));
        arguments.addAll(List.of(Application.class.getName(), "" + Pki.ROOT_PEM, "" + kms, "" + secrets));
        if (java(arguments, Redirect.INHERIT) != 0) {
            throw new IOException(name + " failed; its error is above");
        }
    }

    private int report(Redirect output, String option) throws IOException, InterruptedException {
        String jar = directory.resolve("pqhttp-cli.jar").toString();
        return java(
                List.of("-jar", jar, "report", option, "--allow=exempt", "--expect=" + expected, "" + inventory),
                output);
    }

    private static int java(List<String> arguments, Redirect output) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(arguments);
        command.addAll(0, List.of(System.getProperty("java.home") + "/bin/java", "-XX:TieredStopAtLevel=1"));
        return new ProcessBuilder(command)
                .inheritIO()
                .redirectOutput(output)
                .start()
                .waitFor();
    }

    /** Takes a bundle and two endpoints. Nothing in it is about the inventory or the policy. */
    public static final class Application {
        private Application() {}

        public static void main(String[] arguments) {
            PqHttpClient.Builder http = PqHttpClient.builder()
                    .trustedCertificates(Path.of(arguments[0]))
                    .proxyConfiguration(proxy -> proxy.addNonProxyHost("127.0.0.1"));
            try (KmsClient kms = local(KmsClient.builder(), arguments[1])
                            .httpClientBuilder(http)
                            .build();
                    SecretsManagerClient secrets = local(SecretsManagerClient.builder(), arguments[2])
                            .httpClientBuilder(http)
                            .build()) {
                for (int i = 0; i < 9; i++) {
                    kms.listKeys();
                }
                secrets.listSecrets();
            }
        }

        private static <B extends AwsClientBuilder<B, ?>> B local(B builder, String endpoint) {
            return builder.endpointOverride(URI.create(endpoint))
                    .region(Region.US_EAST_1)
                    .credentialsProvider(
                            StaticCredentialsProvider.create(AwsBasicCredentials.create("local", "local")));
        }
    }
}
