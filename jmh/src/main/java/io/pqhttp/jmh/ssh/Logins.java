package io.pqhttp.jmh.ssh;

import io.pqhttp.jmh.shared.Trial;
import java.io.IOException;
import java.net.URI;
import java.security.KeyPair;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.sshd.client.ClientBuilder;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKeyFactory;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.keyverifier.AcceptAllServerKeyVerifier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.core.CoreModuleProperties;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** From nothing to a user who is logged in by key, with MINA's own client and one {@link Combination}. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SampleTime)
public class Logins {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final Map<Combination, KeyPair> USER_KEYS = new EnumMap<>(Combination.class);

    private final SshClient client = SshClient.setUpDefaultClient();
    private @Nullable ClientSession session;

    @Setup
    public void open() {
        Combination only = Combination.valueOf(Trial.current().text("combination"));
        client.setKeyExchangeFactories(List.of(ClientBuilder.DH2KEX.apply(only.keyExchange())));
        client.setSignatureFactories(List.of(only.signature()));
        client.setUserAuthFactories(List.of(UserAuthPublicKeyFactory.INSTANCE));
        client.setKeyIdentityProvider(
                KeyIdentityProvider.wrapKeyPairs(USER_KEYS.computeIfAbsent(only, Combination::newKey)));
        client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
        // The host's signature is checked all the same.
        client.setServerKeyVerifier(AcceptAllServerKeyVerifier.INSTANCE);
        CoreModuleProperties.TCP_NODELAY.set(client, true);
        client.start();
    }

    @Benchmark
    public void logIn() throws IOException {
        URI uri = Trial.current().uri();
        session = client.connect("user", uri.getHost(), uri.getPort())
                .verify(TIMEOUT)
                .getSession();
        session.auth().verify(TIMEOUT);
    }

    @TearDown(Level.Invocation)
    public void disconnect() throws IOException {
        Objects.requireNonNull(session).close();
    }

    @TearDown
    public void close() {
        client.stop();
    }
}
