package io.pqhttp.sftp;

import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.config.Engines;
import io.pqhttp.internal.engine.Engine;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.KeyExchanges;
import io.pqhttp.internal.policy.Requirement;
import io.pqhttp.internal.policy.Requirement.Mode;
import io.pqhttp.internal.ssh.Algorithms;
import io.pqhttp.internal.ssh.Credentials;
import io.pqhttp.internal.ssh.HostCheck;
import io.pqhttp.internal.ssh.Identities;
import io.pqhttp.internal.ssh.SshConnector;
import io.pqhttp.internal.ssh.SshKeyExchanges;
import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.sshd.client.keyverifier.ServerKeyVerifier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.kex.DHFactory;
import org.jspecify.annotations.Nullable;
import pqhttp.sdk.InterceptorListing;

/**
 * An SFTP client that offers the ML-KEM hybrids first, and checks host keys strictly. It is safe for any thread.
 *
 * <pre>{@code
 * try (PqSftpClient client = PqSftpClient.builder().identity(key).requirePostQuantum(true).build();
 *         PqSftpSession session = client.connect("alice", "sftp.example.com", 22)) {
 *     session.upload(Path.of("report.csv"), "incoming/report.csv");
 * }
 * }</pre>
 */
public final class PqSftpClient implements AutoCloseable {
    private final List<DHFactory> offer;
    private final Credentials credentials;
    private final Duration timeout;
    private final boolean overwriteInPlace;
    private final SshConnector connector;

    private PqSftpClient(Builder builder) {
        Engine engine = Engines.loadForClient();
        InterceptorListing.check();
        Algorithms algorithms = Algorithms.with(Objects.requireNonNullElse(builder.legacyAlgorithms, List.of()));
        offer = builder.keyExchanges == null
                ? SshKeyExchanges.usual(engine, algorithms)
                : SshKeyExchanges.named(builder.keyExchanges, engine);
        Requirement jvm = Requirement.ofJvm();
        Mode mode = Boolean.TRUE.equals(builder.requirePostQuantum) ? Mode.REQUIRE : Mode.WARN;
        String required = jvm.ruleAgainstClassicalClient(mode);
        if (required != null && offer.stream().noneMatch(kex -> KeyExchanges.isPostQuantum(kex.getName()))) {
            throw new IllegalArgumentException(required + " contradicts keyExchanges, which are all classical");
        }
        timeout = Objects.requireNonNullElse(builder.timeout, Duration.ofSeconds(15));
        if (timeout.compareTo(Duration.ofMillis(1)) < 0 || timeout.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException("timeout must be from a millisecond to a day, not " + timeout);
        }
        credentials = new Credentials(
                builder.identities.stream()
                        .flatMap(source -> source.get().stream())
                        .toList(),
                builder.password,
                algorithms);
        overwriteInPlace = Boolean.TRUE.equals(builder.overwriteInPlace);
        connector = new SshConnector(builder.hostChecks(), algorithms, timeout, jvm, mode);
    }

    /** A builder with every default. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Connects, checks the host key and the key exchange, and only then logs in.
     *
     * @param port -1, as from a URI that has none, is 22
     * @throws io.pqhttp.NotPostQuantumException if post-quantum is required, and the server has no such key exchange
     * @throws IOException with the host, the step that failed, and why
     */
    public PqSftpSession connect(String user, String host, int port) throws IOException {
        ClientSession session = connector.connect(host, port, offer);
        String step = "log in as " + Text.quote(user);
        try {
            credentials.logIn(session, user, timeout);
            step = "start SFTP";
            return new PqSftpSession(session, timeout, overwriteInPlace);
        } catch (IOException | RuntimeException e) {
            session.close(true);
            throw new IOException(
                    "Could not " + step + " on " + Origin.ofSftp(host, port).hostAndPort() + ": "
                            + Text.escape("" + e.getMessage()),
                    e);
        }
    }

    /** Closes every session, and ends the threads. Safe to repeat. */
    @Override
    public void close() {
        connector.close();
    }

    /** For one thread. Null returns a setting to its default. */
    public static final class Builder {
        private final List<Supplier<List<KeyPair>>> identities = new ArrayList<>();
        private @Nullable Boolean requirePostQuantum;
        private @Nullable List<String> keyExchanges;
        private @Nullable List<String> legacyAlgorithms;
        private @Nullable Boolean overwriteInPlace;
        private @Nullable Path knownHosts;
        private @Nullable ServerKeyVerifier hostKeyVerifier;
        private @Nullable String password;
        private @Nullable Duration timeout;

        private Builder() {}

        /**
         * True offers only post-quantum key exchanges. False logs a warning, once for each host, when a classical one
         * is used. Default: false. False does not undo {@code -Dpqhttp.requirePostQuantum=true}.
         */
        public Builder requirePostQuantum(@Nullable Boolean value) {
            requirePostQuantum = value;
            return this;
        }

        /**
         * What to offer, by SSH's names, in order. Default: {@code mlkem768x25519-sha256},
         * {@code mlkem768nistp256-sha256}, {@code mlkem1024nistp384-sha384}, and then those that OpenSSH offers. Round
         * 3's Kyber, such as {@code x25519-kyber-512r3-sha256-d00@amazon.com}, is offered only when it is named here.
         */
        public Builder keyExchanges(@Nullable List<String> value) {
            keyExchanges = value == null ? null : List.copyOf(value);
            return this;
        }

        /**
         * What to accept for an old server, beyond what OpenSSH accepts by default: key exchanges, ciphers, MACs and
         * signatures by SSH's names, such as {@code ssh-rsa} or {@code aes128-cbc}, and key sizes such as
         * {@code rsa-768} or {@code dh-1024}. The error for such a server says what to add. If {@link #keyExchanges} is
         * set, it alone names the key exchanges. Default: none.
         */
        public Builder legacyAlgorithms(@Nullable List<String> value) {
            legacyAlgorithms = value == null ? null : List.copyOf(value);
            return this;
        }

        /**
         * True has {@link PqSftpSession#upload} write straight over a file that exists, as OpenSSH's {@code sftp put}
         * does, so that a failure loses the old file. It is for a server that forbids a safe way. Default: false.
         */
        public Builder overwriteInPlace(@Nullable Boolean value) {
            overwriteInPlace = value;
            return this;
        }

        /**
         * The file that has to list a host's key. It is read at each connection, and never written. Default:
         * {@code ~/.ssh/known_hosts}.
         */
        public Builder knownHosts(@Nullable Path value) {
            knownHosts = value;
            return this;
        }

        /** Judges a host's key in place of {@link #knownHosts}, once for each connection and before any login. */
        @SuppressWarnings("exports") // See module-info.
        public Builder hostKeyVerifier(@Nullable ServerKeyVerifier value) {
            hostKeyVerifier = value;
            return this;
        }

        /** Adds a private key to log in with, from a file in OpenSSH's or PEM format. */
        public Builder identity(Path file) {
            return identity(file, null);
        }

        /** The same for a file that may be encrypted. */
        public Builder identity(Path file, @Nullable String passphrase) {
            identities.add(() -> Identities.read(file, passphrase));
            return this;
        }

        /** Adds a key to log in with. */
        public Builder identity(KeyPair key) {
            identities.add(() -> List.of(Identities.adopt(key)));
            return this;
        }

        /** A password to log in with, after any key. It also answers a keyboard-interactive prompt. */
        public Builder password(@Nullable String value) {
            password = value;
            return this;
        }

        /**
         * How long to wait for each step of connecting, such as the lookup, the key exchange or the login. A session is
         * closed when its server has answered no SFTP request for three times as long. Default: 15 s.
         */
        public Builder timeout(@Nullable Duration value) {
            timeout = value;
            return this;
        }

        private HostCheck.Source hostChecks() {
            ServerKeyVerifier verifier = hostKeyVerifier;
            if (verifier == null) {
                Path usual = Path.of(System.getProperty("user.home"), ".ssh", "known_hosts");
                return HostCheck.listedIn(Objects.requireNonNullElse(knownHosts, usual));
            }
            if (knownHosts != null) {
                throw new IllegalArgumentException("hostKeyVerifier contradicts knownHosts: set only one");
            }
            return HostCheck.by(verifier);
        }

        /**
         * The client.
         *
         * @throws IllegalArgumentException for a setting that is impossible, or a key that cannot be read
         * @throws IllegalStateException if neither the native engine nor the portable one, and so no ML-KEM, is
         *     available, or if {@link #keyExchanges} names Kyber and this jar has no library for it
         */
        public PqSftpClient build() {
            return new PqSftpClient(this);
        }
    }
}
