package io.pqhttp.internal.ssh;

import io.pqhttp.internal.base.Text;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collection;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.future.DefaultSshFuture;
import org.apache.sshd.common.kex.KexState;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.threads.ThreadUtils;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.sftp.SftpModuleProperties;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpClient.CloseableHandle;
import org.apache.sshd.sftp.client.SftpClient.OpenMode;
import org.apache.sshd.sftp.client.SftpErrorDataHandler;
import org.apache.sshd.sftp.client.SftpMessage;
import org.apache.sshd.sftp.client.SftpVersionSelector;
import org.apache.sshd.sftp.client.impl.DefaultSftpClient;
import org.apache.sshd.sftp.client.impl.SftpInputStreamAsync;
import org.apache.sshd.sftp.client.impl.SftpOutputStreamAsync;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;
import org.jspecify.annotations.Nullable;

/**
 * MINA's SFTP client on one session, with these changes: it reads from a server that forbids stat, it gives a new file
 * its mode, it survives a caller's interrupt, and it closes the session when requests go unanswered. Safe for any
 * thread.
 */
public final class SftpChannel {
    /** A server that answers no request for this many timeouts is given up. */
    private static final int MISSED_PERIODS = 3;

    private static final Duration NEVER = Duration.ofDays(365);

    private final ClientSession session;
    private final Duration limit;
    private final AtomicInteger unanswered = new AtomicInteger();
    /** Checks in a row that found a request waiting, with no byte from the server since the first of them. */
    private final AtomicInteger silentChecks = new AtomicInteger();
    /** For the file that this thread is creating. MINA's {@code open} has no argument for it. */
    private final ThreadLocal<Integer> newMode = new ThreadLocal<>();

    private final Lock sending = new ReentrantLock();
    private final Client client;
    private volatile @Nullable SftpMessage lastSent;
    private volatile @Nullable String firstOutput;
    private volatile boolean stalled;

    /** Starts SFTP on a session that is logged in. */
    public SftpChannel(ClientSession session, Duration timeout) throws IOException {
        this.session = session;
        limit = timeout.multipliedBy(MISSED_PERIODS);
        SftpModuleProperties.SFTP_CHANNEL_OPEN_TIMEOUT.set(session, limit);
        // MINA's own limits must not come first. They count from the request and not from the last byte, and when the
        // wait for an upload's acknowledgement runs out, MINA takes that for success.
        CoreModuleProperties.IDLE_TIMEOUT.set(session, NEVER);
        DefaultSftpClient.SFTP_CLIENT_CMD_TIMEOUT.set(session, NEVER);
        try {
            client = new Client();
        } catch (IOException e) {
            String output = firstOutput;
            // An SFTP message starts with its length, whose first byte is zero.
            throw output == null || output.startsWith("\0")
                    ? e
                    : new IOException(
                            "the server printed " + Text.quote(output) + " before SFTP began. The account's shell"
                                    + " and its start-up files must print nothing when there is no terminal",
                            e);
        }
        Future<?> checks = session.getFactoryManager()
                .getScheduledExecutorService()
                .scheduleWithFixedDelay(this::check, timeout.toNanos(), timeout.toNanos(), TimeUnit.NANOSECONDS);
        session.addCloseFutureListener(closed -> checks.cancel(false));
        client.getClientChannel().addCloseFutureListener(closed -> failLastSent());
    }

    /** MINA forgets a request that is waiting for a key exchange when the session closes. */
    private void failLastSent() {
        SftpMessage last = lastSent;
        if (last != null && last.getFuture() instanceof DefaultSshFuture<?> unlessDone) {
            unlessDone.setValue(new EOFException("The session is closed"));
        }
    }

    /** For a file that is not whole yet. */
    static String partialName() {
        return ".pqhttp-" + UUID.randomUUID() + ".part";
    }

    public SftpClient client() {
        return client;
    }

    /** Opens a file for writing. If it is new, it has this mode, less the server's umask. */
    CloseableHandle create(String path, int mode, OpenMode ifItExists) throws IOException {
        newMode.set(mode);
        try {
            // Without Truncate, a server that ignores Exclusive would keep the end of a longer file.
            return client.open(path, OpenMode.Write, OpenMode.Create, OpenMode.Truncate, ifItExists);
        } finally {
            newMode.remove();
        }
    }

    /** Returns when the server has acknowledged all of it. The file stays open. */
    void write(InputStream content, String path, CloseableHandle file) throws IOException {
        try (SftpOutputStreamAsync out = new SftpOutputStreamAsync(client, 0, path, file, false)) {
            out.transferFrom(content);
        }
    }

    private void check() {
        int waiting = unanswered.get();
        // A server that asks for new keys answers nothing until our reply arrives, behind every request on its way.
        int ahead = session.getKexState() == KexState.DONE ? 1 : waiting;
        if (waiting == 0) {
            silentChecks.set(0);
        } else if (silentChecks.incrementAndGet() > MISSED_PERIODS * ahead) {
            stalled = true;
            session.close(true);
        }
    }

    /** A transfer's failure, with the file's name if the server is the cause. MINA reports a stall as a close. */
    public IOException explain(String remote, IOException failure) {
        String file = Text.escape(remote) + " on the server: ";
        IOException explained;
        if (failure instanceof SftpException status) {
            explained = new SftpException(status.getStatus(), file + Text.escape("" + status.getMessage()));
        } else if (stalled) {
            explained = new SocketTimeoutException(file + "no answer within " + limit.toMillis()
                    + " ms (three times timeout), so the session was closed");
        } else if (failure instanceof InterruptedIOException || failure instanceof ClosedByInterruptException) {
            // MINA has cleared it.
            Thread.currentThread().interrupt();
            explained = new InterruptedIOException(file + "the transfer was interrupted");
        } else {
            return failure;
        }
        explained.initCause(failure);
        return explained;
    }

    /** It has no fields, because MINA's constructor already exchanges messages. */
    private final class Client extends DefaultSftpClient {
        Client() throws IOException {
            super(session, SftpVersionSelector.CURRENT, SftpErrorDataHandler.EMPTY);
        }

        @Override
        public SftpMessage write(int command, Buffer request) throws IOException {
            // An interrupt inside MINA's method would break the channel for all. So the wait for the last request is
            // made here, and as one of MINA's own threads it does not wait for a key exchange either.
            try {
                sending.lockInterruptibly();
            } catch (InterruptedException e) {
                throw new InterruptedIOException("Interrupted while waiting to send");
            }
            try {
                SftpMessage previous = lastSent;
                if (previous != null) {
                    previous.waitUntilSent();
                }
                unanswered.incrementAndGet();
                SftpMessage message = ThreadUtils.runAsInternal(request, same -> super.write(command, same));
                lastSent = message;
                if (!isOpen()) {
                    failLastSent();
                }
                return message;
            } finally {
                sending.unlock();
            }
        }

        @Override
        protected <B extends Buffer> B writeAttributes(int command, B request, Attributes attributes) {
            Integer mode = newMode.get();
            boolean creating = command == SftpConstants.SSH_FXP_OPEN && mode != null && mode != Modes.UNKNOWN;
            return super.writeAttributes(command, request, creating ? new Attributes().perms(mode) : attributes);
        }

        @Override
        protected int data(byte[] bytes, int start, int length) throws IOException {
            silentChecks.set(0);
            if (firstOutput == null && length > 0) {
                firstOutput = new String(bytes, start, length, StandardCharsets.UTF_8);
            }
            return super.data(bytes, start, length);
        }

        @Override
        protected void process(Buffer response) {
            // The first response, the server's version, answers a request that did not pass through write.
            unanswered.updateAndGet(count -> Math.max(0, count - 1));
            try {
                super.process(response);
            } catch (IOException nobodyWaits) {
                // Its caller was interrupted, for which MINA would close the session.
            }
        }

        @Override
        public InputStream read(String path, int bufferSize, Collection<OpenMode> mode) throws IOException {
            try {
                return super.read(path, bufferSize, mode);
            } catch (SftpException refused) {
                // MINA asks for the size only to limit how far it reads ahead, and takes 0 for unknown. If it was the
                // open that the server refused, it is refused again here.
                int size = bufferSize > 0 ? bufferSize : getReadBufferSize();
                return new SftpInputStreamAsync(this, size, 0, 0, path, open(path, mode));
            }
        }
    }
}
