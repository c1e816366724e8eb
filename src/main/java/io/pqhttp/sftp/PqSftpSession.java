package io.pqhttp.sftp;

import io.pqhttp.internal.policy.KeyExchanges;
import io.pqhttp.internal.ssh.Download;
import io.pqhttp.internal.ssh.SftpChannel;
import io.pqhttp.internal.ssh.Upload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.kex.KexProposalOption;
import org.apache.sshd.sftp.client.SftpClient;

/** One login on one connection. It is safe for any thread. */
public final class PqSftpSession implements AutoCloseable {
    private final ClientSession session;
    private final SftpChannel channel;
    private final boolean overwriteInPlace;

    PqSftpSession(ClientSession session, Duration timeout, boolean overwriteInPlace) throws IOException {
        this.overwriteInPlace = overwriteInPlace;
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

    /**
     * Writes a file to the server, through any symbolic link. A new file gets no wider a mode than {@code local} has.
     * One that exists keeps its mode and owners, and is replaced only when the whole has arrived.
     *
     * @throws IOException also if the server allows no safe way to replace the file: see
     *     {@link PqSftpClient.Builder#overwriteInPlace}
     */
    public void upload(Path local, String remote) throws IOException {
        try {
            Upload.send(channel, local, remote, overwriteInPlace);
        } catch (IOException e) {
            throw channel.explain(remote, e);
        }
    }

    /**
     * Reads a file from the server. A file at {@code local} changes only when the whole has come, and the mode is never
     * wider than its own or the remote file's. Links, FIFOs, devices and directories mean what they do to OpenSSH's
     * {@code sftp get}.
     */
    public void download(String remote, Path local) throws IOException {
        try {
            new Download(channel, remote).to(local);
        } catch (IOException e) {
            throw channel.explain(remote, e);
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
