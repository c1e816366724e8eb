package io.pqhttp.internal.ssh;

import io.pqhttp.internal.base.Text;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.sftp.SftpModuleProperties;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpErrorDataHandler;
import org.apache.sshd.sftp.client.SftpMessage;
import org.apache.sshd.sftp.client.SftpVersionSelector;
import org.apache.sshd.sftp.client.impl.DefaultSftpClient;
import org.apache.sshd.sftp.client.impl.SftpInputStreamAsync;
import org.apache.sshd.sftp.common.SftpException;

/**
 * MINA's SFTP client on one session, with two changes: it reads from a server that forbids stat, and it closes the
 * session when requests go unanswered. Pings do not show that, since a server answers them while its disk hangs. Safe
 * for any thread.
 */
public final class SftpChannel {
    private final ClientSession session;
    private final Duration limit;
    private final AtomicInteger unanswered = new AtomicInteger();
    /** Checks in a row that found a request waiting, with no byte from the server since the first of them. */
    private final AtomicInteger silentChecks = new AtomicInteger();

    private final SftpClient client;
    private volatile boolean stalled;

    /** Starts SFTP on a session that is logged in. */
    public SftpChannel(ClientSession session, Duration timeout) throws IOException {
        this.session = session;
        limit = timeout.multipliedBy(SshConnector.MISSED_PERIODS);
        SftpModuleProperties.SFTP_CHANNEL_OPEN_TIMEOUT.set(session, limit);
        // MINA's own limits must not come first. They count from the request and not from the last byte, and when the
        // wait for an upload's acknowledgement runs out, MINA takes that for success.
        Duration later =
                Collections.max(List.of(limit.multipliedBy(2), CoreModuleProperties.IDLE_TIMEOUT.getRequiredDefault()));
        CoreModuleProperties.IDLE_TIMEOUT.set(session, later);
        DefaultSftpClient.SFTP_CLIENT_CMD_TIMEOUT.set(session, later);
        client = new Client();
        Future<?> checks = session.getFactoryManager()
                .getScheduledExecutorService()
                .scheduleWithFixedDelay(this::check, timeout.toNanos(), timeout.toNanos(), TimeUnit.NANOSECONDS);
        session.addCloseFutureListener(closed -> checks.cancel(false));
    }

    public SftpClient client() {
        return client;
    }

    private void check() {
        if (unanswered.get() == 0) {
            silentChecks.set(0);
        } else if (silentChecks.incrementAndGet() > SshConnector.MISSED_PERIODS) {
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
            unanswered.incrementAndGet();
            return super.write(command, request);
        }

        @Override
        protected int data(byte[] bytes, int start, int length) throws IOException {
            silentChecks.set(0);
            return super.data(bytes, start, length);
        }

        @Override
        protected void process(Buffer response) throws IOException {
            // The first response, the server's version, answers a request that did not pass through write.
            unanswered.updateAndGet(count -> Math.max(0, count - 1));
            super.process(response);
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
