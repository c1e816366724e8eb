package io.pqhttp.sftp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalSftpServer;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.server.auth.keyboard.InteractiveChallenge;
import org.apache.sshd.server.auth.keyboard.KeyboardInteractiveAuthenticator;
import org.apache.sshd.server.auth.keyboard.UserAuthKeyboardInteractiveFactory;
import org.apache.sshd.server.channel.ChannelSession;
import org.apache.sshd.server.command.Command;
import org.apache.sshd.server.session.ServerSession;
import org.apache.sshd.sftp.SftpModuleProperties;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.server.FileHandle;
import org.apache.sshd.sftp.server.Handle;
import org.apache.sshd.sftp.server.SftpEventListener;
import org.apache.sshd.sftp.server.SftpSubsystem;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers that ask for the password in their own way, or that stall. */
@NotOnFips("requireFips refuses SFTP")
class SftpServersTest extends ClientTest {
    @TempDir
    Path remote;

    @TempDir
    Path local;

    private final List<String> answers = new CopyOnWriteArrayList<>();

    private PqSftpSession connect(LocalSftpServer server, PqSftpClient.Builder builder) throws IOException {
        builder.knownHosts(Files.writeString(local.resolve("known_hosts"), server.knownHostsLine()));
        return closing(closing(builder.build()).connect("user", "127.0.0.1", server.port()));
    }

    private static PqSftpClient.Builder withPassword() {
        return PqSftpClient.builder().password(Cert.PASSWORD);
    }

    /** It takes keyboard-interactive alone. */
    private LocalSftpServer asking(boolean echo, String... prompts) throws IOException {
        return closing(new LocalSftpServer(remote, server -> {
            server.setUserAuthFactories(List.of(UserAuthKeyboardInteractiveFactory.INSTANCE));
            server.setKeyboardInteractiveAuthenticator(new KeyboardInteractiveAuthenticator() {
                @Override
                public InteractiveChallenge generateChallenge(
                        ServerSession session, String user, String lang, String subMethods) {
                    InteractiveChallenge challenge = new InteractiveChallenge();
                    challenge.setInteractionName("");
                    challenge.setInteractionInstruction("");
                    challenge.setLanguageTag("");
                    List.of(prompts).forEach(prompt -> challenge.addPrompt(prompt, echo));
                    return challenge;
                }

                @Override
                public boolean authenticate(ServerSession session, String user, List<String> responses) {
                    answers.addAll(responses);
                    return responses.equals(List.of(Cert.PASSWORD));
                }
            });
        }));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Password: ", "Kennwort eingeben", "\u30d1\u30b9\u30ef\u30fc\u30c9> "})
    void hiddenPromptOfAnyWordingGetsThePasswordOnce(String prompt) throws Exception {
        LocalSftpServer server = asking(false, prompt);

        assertThat(connect(server, withPassword()).postQuantum()).isTrue();
        assertThatThrownBy(() -> connect(server, withPassword().password("wrong")))
                .hasMessageContaining("Could not log in");
        assertThat(answers).containsExactly(Cert.PASSWORD, "wrong");
    }

    @Test
    void promptThatThePasswordDoesNotAnswerIsQuoted() {
        assertThatThrownBy(() -> connect(asking(true, "Accept the terms?\n"), withPassword()))
                .hasMessageContaining("asked \"Accept the terms?\\u000a\", which the password does not answer");
        assertThatThrownBy(() -> connect(asking(false, "PIN:", "Code:"), withPassword()))
                .hasMessageContaining("asked \"PIN:\" and \"Code:\"");
        assertThatThrownBy(() -> connect(
                        asking(false, "Password:"), PqSftpClient.builder().identity(Cert.keys("EC", 256))))
                .hasMessageContaining("asked \"Password:\", and no password is set");
        assertThat(answers).isEmpty();
    }

    @Test
    void dsaKeyBesideAnotherCredentialIsWarnedOf() throws Exception {
        KeyPair dsa = KeyPairGenerator.getInstance("DSA").generateKeyPair();

        assertThat(connect(closing(new LocalSftpServer(remote)), withPassword().identity(dsa))
                        .postQuantum())
                .isTrue();
        assertThat(logs.at(Level.WARNING)).singleElement().asString().contains("DSA key");
    }

    @Test
    void ed25519KeyPairOfTheJdkLogsInAndEd448IsNamed() throws Exception {
        KeyPair pair = KeyPairGenerator.getInstance("Ed25519", "SunEC").generateKeyPair();
        KeyPair ed448 = KeyPairGenerator.getInstance("Ed448", "SunEC").generateKeyPair();
        LocalSftpServer server = closing(new LocalSftpServer(
                remote,
                it -> it.setPublickeyAuthenticator((user, key, session) ->
                        Arrays.equals(key.getEncoded(), pair.getPublic().getEncoded()))));

        assertThat(connect(server, PqSftpClient.builder().identity(pair)).postQuantum())
                .isTrue();
        assertThatThrownBy(PqSftpClient.builder().identity(ed448)::build).hasMessageContaining("Ed448 key");
    }

    /** Holds up the server's SFTP thread as the file's name says. Its SSH threads go on answering pings. */
    private static final class Disk implements SftpEventListener {
        final CountDownLatch testEnded = new CountDownLatch(1);

        private void reach(String step, Handle file) throws IOException {
            String name = file.getFile().getFileName().toString();
            try {
                testEnded.await(name.equals(step) ? 100_000 : name.startsWith("slow") ? 250 : 0, TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                throw new IOException(e);
            }
        }

        @Override
        public void opening(ServerSession session, String id, Handle file) throws IOException {
            reach("open", file);
        }

        @Override
        public void reading(ServerSession session, String id, FileHandle file, long at, byte[] data, int from, int size)
                throws IOException {
            reach(at > 0 ? "read" : "", file);
        }

        @Override
        public void writing(ServerSession session, String id, FileHandle file, long at, byte[] data, int from, int size)
                throws IOException {
            reach(at > 0 ? "write" : "", file);
        }

        @Override
        public void closing(ServerSession session, String id, Handle file) {
            try {
                reach("close", file);
            } catch (IOException interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** The cases run side by side, since each takes four times the timeout. */
    @Test
    void stalledTransferIsGivenUpButNotASlowOneNorAnIdleSession() throws Exception {
        Disk disk = new Disk();
        SftpSubsystemFactory subsystem = new SftpSubsystemFactory();
        subsystem.addSftpEventListener(disk);
        LocalSftpServer server =
                closing(new LocalSftpServer(remote, it -> it.setSubsystemFactories(List.of(subsystem))));
        // 36 reads or writes of 250 ms each, and more than fits in the server's window.
        Path small = Files.write(local.resolve("small"), Body.random(36 * 32_000));
        Path large = Files.write(local.resolve("large"), new byte[8 << 20]);
        for (String name : List.of("open", "read", "slow-down")) {
            Files.copy(small, remote.resolve(name));
        }
        Map<String, Transfer> transfers = Map.of(
                "open", session -> session.download("open", large),
                "read", session -> session.download("read", large),
                "write", session -> session.upload(large, "write"),
                "close", session -> session.upload(small, "close"),
                "slow-up", session -> session.upload(small, "slow-up"),
                "slow-down", session -> session.download("slow-down", local.resolve("slow-down")));
        // Loads the classes, which can take longer than the timeout below.
        connect(server, withPassword());
        PqSftpClient.Builder builder = withPassword().timeout(Duration.ofSeconds(2));
        PqSftpSession idle = connect(server, builder);
        Map<String, PqSftpSession> sessions = new HashMap<>();
        for (String name : transfers.keySet()) {
            sessions.put(name, connect(server, builder));
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        closing(threads::shutdownNow);
        closing(disk.testEnded::countDown);
        Map<String, Future<?>> outcomes = new HashMap<>();
        transfers.forEach((name, transfer) -> outcomes.put(name, threads.submit(() -> {
            transfer.on(sessions.get(name));
            return null;
        })));

        for (String name : List.of("open", "read", "write", "close")) {
            assertThatThrownBy(() -> outcomes.get(name).get(40, TimeUnit.SECONDS), name)
                    .cause()
                    .isInstanceOf(SocketTimeoutException.class)
                    .hasMessageContaining(name + " on the server: no answer within 6000 ms");
        }
        outcomes.get("slow-up").get();
        outcomes.get("slow-down").get();
        assertThat(remote.resolve("slow-up")).hasSameBinaryContentAs(small);
        assertThat(local.resolve("slow-down")).hasSameBinaryContentAs(small);
        assertThat(large).hasSize(8 << 20);
        assertThat(local).isDirectoryNotContaining("glob:**.part");
        assertThat(idle.sftp().stat("read").getSize()).isEqualTo(Files.size(small));
    }

    @Test
    void uploadLeavesNoOldTailOnAServerThatHidesFilesAndIgnoresExclusiveCreation() throws Exception {
        SftpSubsystemFactory careless = new SftpSubsystemFactory() {
            @Override
            public Command createSubsystem(ChannelSession channel) {
                return new SftpSubsystem(channel, this) {
                    @Override
                    protected Map<String, Object> doLStat(int id, String path, int flags) throws IOException {
                        throw new AccessDeniedException(path);
                    }

                    @Override
                    protected void doOpen(Buffer request, int id) throws IOException {
                        int start = request.rpos();
                        request.getString();
                        request.array()[request.rpos() + 3] &= (byte) ~SftpConstants.SSH_FXF_EXCL;
                        request.rpos(start);
                        super.doOpen(request, id);
                    }
                };
            }
        };
        LocalSftpServer server = closing(new LocalSftpServer(remote, it -> {
            it.setSubsystemFactories(List.of(careless));
            SftpModuleProperties.SFTP_VERSION.set(it, SftpConstants.SFTP_V3);
        }));
        Files.writeString(remote.resolve("file"), "old and longer");

        connect(server, withPassword()).upload(Files.writeString(local.resolve("file"), "new"), "file");
        assertThat(remote.resolve("file")).hasContent("new");
    }

    private interface Transfer {
        void on(PqSftpSession session) throws IOException;
    }
}
