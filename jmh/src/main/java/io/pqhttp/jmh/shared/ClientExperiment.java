package io.pqhttp.jmh.shared;

import io.pqhttp.KeyExchange;
import io.pqhttp.PqHttpClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** An experiment that needs nothing of its server but an answer, and so can be pointed at a user's own. */
public abstract class ClientExperiment extends Experiment {
    /** The round trip of those that call KMS, which is about what one more call cost in the published runs. */
    protected static final double IN_A_REGION = 5;

    @Option(
            names = "--endpoint",
            paramLabel = "URL",
            description =
                    "Measure against this https service of yours. An experiment that calls KMS takes the region and the credentials from the SDK's usual places.")
    @Nullable
    protected URI endpoint;

    @Option(names = "--ca-file", paramLabel = "FILE", description = "With --endpoint: the PEM file to trust.")
    @Nullable
    Path caFile;

    private final Map<KeyExchange, Boolean> taken = new EnumMap<>(KeyExchange.class);

    /** Those of {@code wanted} that the server takes, which for the embedded one is all. */
    protected final List<KeyExchange> available(List<KeyExchange> wanted) throws IOException {
        if (endpoint == null) {
            if (caFile != null) {
                throw new IllegalArgumentException("--ca-file needs --endpoint");
            }
            return wanted;
        }
        if (rtt != null || !"https".equalsIgnoreCase(endpoint.getScheme())) {
            throw new IllegalArgumentException("--endpoint must be an https URL, and cannot have an --rtt added");
        }
        try (PqHttpClient any =
                PqHttpClient.builder().trustedCertificates(caFile).build()) {
            any.warmUp(endpoint, 1);
        }
        List<KeyExchange> found = wanted.stream()
                .filter(only -> taken.computeIfAbsent(only, this::isTaken))
                .toList();
        if (found.isEmpty()) {
            throw new IOException(endpoint + " takes none of " + wanted);
        }
        return found;
    }

    private boolean isTaken(KeyExchange only) {
        try (PqHttpClient pinned = PqHttpClient.builder()
                .trustedCertificates(caFile)
                .keyExchange(only)
                .build()) {
            pinned.warmUp(Objects.requireNonNull(endpoint), 1);
            return true;
        } catch (IOException e) {
            Lab.progress("Leaving out %s, which the endpoint does not take", only);
            return false;
        }
    }

    protected final Site site(KeyExchange only, Chain chain, boolean portable) throws IOException {
        return endpoint != null ? new Site(endpoint, null) : servers().https(rtt(), only, chain, portable);
    }

    protected final Trial trial(Class<?> benchmark, Object keyExchange) throws IOException {
        Trial trial = Trial.of(benchmark).with("keyExchange", keyExchange);
        return endpoint != null
                ? trial.with("real", true).with("roots", caFile)
                : trial.with("roots", servers().roots());
    }

    /**
     * Has a client's JIT compile the path of that benchmark. It runs against the embedded server with no delay, and so
     * puts no load on a user's service.
     */
    protected final Child warmed(Child client, Class<?> benchmark, long millis) throws Exception {
        for (KeyExchange engine : List.of(KeyExchange.LEGACY_X25519, KeyExchange.X25519_MLKEM768)) {
            Site site = servers().https(0, engine, Chain.ECDSA_P256, false);
            Trial trial = Trial.of(benchmark)
                    .with("keyExchange", engine)
                    .with("roots", servers().roots())
                    .with("calls", 3);
            new Row(client, site, trial).warmUp(scale(millis / 2, 20L));
        }
        return client;
    }

    @Override
    protected final String conditions() {
        return endpoint == null
                ? super.conditions()
                : "against " + endpoint.getHost() + ", with connections and bytes as the client counts them";
    }
}
