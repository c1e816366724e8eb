package io.pqhttp.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;

/** MINA's SFTP server on loopback, with BouncyCastle's ML-KEM. It serves one directory to whoever has the password. */
public final class LocalSftpServer implements AutoCloseable {
    private final SshServer server = SshServer.setUpDefaultServer();
    private final KeyPair hostKey = Cert.keys("EC", 256);
    private final AtomicInteger logins = new AtomicInteger();

    public LocalSftpServer(Path directory) throws IOException {
        this(directory, unchanged -> {});
    }

    /** {@code configure} comes last, just before the server starts. */
    public LocalSftpServer(Path directory, Consumer<SshServer> configure) throws IOException {
        server.setHost("127.0.0.1");
        server.setKeyPairProvider(KeyPairProvider.wrap(hostKey));
        server.setPasswordAuthenticator((user, password, session) -> {
            logins.incrementAndGet();
            return password.equals(Cert.PASSWORD);
        });
        server.setFileSystemFactory(new VirtualFileSystemFactory(directory));
        server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
        CoreModuleProperties.TCP_NODELAY.set(server, true);
        configure.accept(server);
        server.start();
    }

    public int port() {
        return server.getPort();
    }

    /** As known_hosts has it, after the host. */
    public String hostKey() {
        return PublicKeyEntry.toString(hostKey.getPublic());
    }

    public String knownHostsLine() {
        return "[127.0.0.1]:" + port() + " " + hostKey() + "\n";
    }

    /** Passwords that were tried. */
    public int logins() {
        return logins.get();
    }

    @Override
    public void close() throws IOException {
        server.stop(true);
    }
}
