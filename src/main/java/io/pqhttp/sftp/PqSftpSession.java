package io.pqhttp.sftp;

import io.pqhttp.internal.policy.KeyExchanges;
import io.pqhttp.internal.ssh.SftpChannel;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.UUID;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.kex.KexProposalOption;
import org.apache.sshd.sftp.client.SftpClient;

/** One login on one connection. It is safe for any thread. */
public final class PqSftpSession implements AutoCloseable {
    private final ClientSession session;
    private final SftpChannel channel;

    PqSftpSession(ClientSession session, Duration timeout) throws IOException {
        this.session = session;
        channel = new SftpChannel(session, timeout);
    }

    /** The key exchange in use, such as {@code mlkem768x25519-sha256}. */
    public String keyExchange() {
        return session.getNegotiatedKexParameter(KexProposalOption.ALGORITHMS);
    }

    /** Whether that has ML-KEM, Kyber or sntrup761 in it. */
    public boolean postQuantum() {
        return KeyExchanges.isPostQuantum(keyExchange());
    }

    /** Writes a file to the server, over any that is there. A failure may leave a part of it. */
    public void upload(Path local, String remote) throws IOException {
        // Opening a directory would work, and the remote file would be emptied before the read failed.
        if (Files.isDirectory(local)) {
            throw new IOException(local + " is a directory");
        }
        try (InputStream in = Files.newInputStream(local)) {
            sftp().put(in, remote);
        } catch (IOException e) {
            throw channel.explain(remote, e);
        }
    }

    /** Reads a file from the server. Any file at {@code local} is replaced only when the whole has come. */
    public void download(String remote, Path local) throws IOException {
        Path partial = local.toAbsolutePath().resolveSibling(".pqhttp-" + UUID.randomUUID() + ".part");
        try {
            try (InputStream in = sftp().read(remote)) {
                Files.copy(in, partial);
            }
            Files.move(partial, local, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw channel.explain(remote, e);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** MINA's client, for all else: listings, streams, renames. It is closed with this session. */
    @SuppressWarnings("exports") // See module-info.
    public SftpClient sftp() {
        return channel.client();
    }

    /** Safe to repeat. */
    @Override
    public void close() throws IOException {
        try (session) {
            sftp().close();
        }
    }
}
