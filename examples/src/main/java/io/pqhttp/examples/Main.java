package io.pqhttp.examples;

import io.pqhttp.PqRuntime;
import io.pqhttp.TlsCipherPreference;
import io.pqhttp.TlsInfo;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.regions.Region;

/** The command line of examples/run. */
@Command(
        name = "examples/run",
        sortOptions = false,
        subcommands = {InventoryTour.class, SftpExample.class, MicrometerExample.class},
        description =
                "Makes one list call through a real SDK client, and prints the reply and the key exchange. It calls a"
                        + " local server, unless --region or --endpoint sends it to a real service with your credentials.")
public final class Main implements Callable<Integer> {
    enum Service {
        KMS,
        ACM,
        SECRETSMANAGER
    }

    @Parameters(arity = "0..1", paramLabel = "SERVICE", description = "kms (the default), acm or secretsmanager")
    private Service service = Service.KMS;

    @Option(names = "--preference", paramLabel = "NAME", description = "One of: ${COMPLETION-CANDIDATES}")
    private TlsCipherPreference preference = TlsCipherPreference.TLS_CIPHER_PQ_DEFAULT;

    @Option(names = "--require-pq", description = "Fail rather than call over a classical connection.")
    private boolean requirePostQuantum;

    @Option(names = "--region", paramLabel = "REGION", description = "Call the real service in this region.")
    private @Nullable String region;

    @Option(names = "--endpoint", paramLabel = "URL", description = "Call the real service at this URL.")
    private @Nullable URI endpoint;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this text.")
    private boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Main())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
                    command.getErr().println("The call failed: " + cause);
                    return 1;
                })
                .execute(arguments));
    }

    @Override
    public Integer call() throws InterruptedException {
        if (region != null || endpoint != null) {
            show(client -> client.endpointOverride(endpoint).region(region == null ? null : Region.of(region)), null);
            return 0;
        }
        try (LocalServer server = LocalServer.builder().preference(preference).serve(FakeAws::handle)) {
            System.out.println("Local server: " + server.uri());
            show(
                    client -> client.endpointOverride(server.uri())
                            .region(Region.US_EAST_1)
                            .credentialsProvider(
                                    StaticCredentialsProvider.create(AwsBasicCredentials.create("local", "local"))),
                    Pki.ROOT_PEM);
        }
        return 0;
    }

    /** {@code localRoot} is the local server's certificate authority, or null for a real service. */
    private void show(Consumer<AwsClientBuilder<?, ?>> target, @Nullable Path localRoot) {
        System.out.println("Engine:       " + PqRuntime.engine());
        Services services = new Services(target, http -> {
            http.tlsCipherPreference(preference)
                    .requirePostQuantum(requirePostQuantum)
                    .connectionListener(Main::print);
            if (localRoot != null) {
                http.trustedCertificates(localRoot).proxyConfiguration(proxy -> proxy.addNonProxyHost("127.0.0.1"));
            }
        });
        Object reply = switch (service) {
            case KMS -> services.listKeys();
            case ACM -> services.listCertificates();
            case SECRETSMANAGER -> services.listSecrets();
        };
        System.out.println("Reply:        " + reply);
    }

    private static void print(TlsInfo info) {
        System.out.printf(
                "Key exchange: %s (%s, %s, %s)%n",
                info.keyExchange(),
                info.postQuantum() ? "post-quantum" : "not post-quantum",
                info.protocol(),
                info.cipherSuite());
    }
}
