package io.pqhttp.sftp;

import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.ssh.SshKeyExchanges;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.kex.KexProposalOption;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpClientFactory;
import org.apache.sshd.sftp.common.SftpException;

/** One login on one connection. It is safe for any thread. */
public final class PqSftpSession implements AutoCloseable {
    private final ClientSession session;
    private final SftpClient sftp;

    PqSftpSession(ClientSession session) throws IOException {
        this.session = session;
        sftp = SftpClientFactory.instance().createSftpClient(session);
    }

    /** The key exchange in use, such as {@code mlkem768x25519-sha256}. */
    public String keyExchange() {
        return session.getNegotiatedKexParameter(KexProposalOption.ALGORITHMS);
    }

    /** Whether that has ML-KEM or sntrup761 in it. */
    public boolean postQuantum() {
        return SshKeyExchanges.isPostQuantum(keyExchange());
    }

    /** Writes a file to the server, over any that is there. A failure may leave a part of it. */
    public void upload(Path local, String remote) throws IOException {
        // Opening a directory would work, and the remote file would be emptied before the read failed.
        if (Files.isDirectory(local)) {
            throw new IOException(local + " is a directory");
        }
        try (InputStream in = Files.newInputStream(local)) {
            sftp.put(in, remote);
        } catch (SftpException e) {
            throw named(remote, e);
        }
    }

    /** Reads a file from the server. Any file at {@code local} is replaced only when the whole has come. */
    public void download(String remote, Path local) throws IOException {
        Path partial = local.toAbsolutePath().resolveSibling(".pqhttp-" + UUID.randomUUID() + ".part");
        try {
            try (InputStream in = sftp.read(remote)) {
                Files.copy(in, partial);
            }
            Files.move(partial, local, StandardCopyOption.ATOMIC_MOVE);
        } catch (SftpException e) {
            throw named(remote, e);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private static SftpException named(String remote, SftpException cause) {
        SftpException named =
                new SftpException(cause.getStatus(), Text.escape(remote + " on the server: " + cause.getMessage()));
        named.initCause(cause);
        return named;
    }

    /** MINA's client, for all else: listings, streams, renames. It is closed with this session. */
    @SuppressWarnings("exports") // See module-info.
    public SftpClient sftp() {
        return sftp;
    }

    /** Safe to repeat. */
    @Override
    public void close() throws IOException {
        try (session) {
            sftp.close();
        }
    }
}
