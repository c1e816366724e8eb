package io.pqhttp.sftp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.NotOnFips;
import io.pqhttp.testing.Cert;
import io.pqhttp.testing.LocalSftpServer;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.server.session.ServerSession;
import org.apache.sshd.sftp.server.FileHandle;
import org.apache.sshd.sftp.server.SftpEventListener;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a transfer leaves when something happens in the middle of it. */
@NotOnFips("requireFips refuses SFTP")
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It checks POSIX permissions and renames")
class SftpMidwayTest extends ClientTest {
    private static final int SIZE = 4 << 20;

    private interface Event {
        void on(ServerSession session) throws IOException;
    }

    @TempDir
    Path remote;

    @TempDir
    Path local;

    /** Runs on the server, before each read or write past the first 100 KB of a file. */
    private volatile Event midway = from -> {};

    private PqSftpSession session;
    private Path large;

    @BeforeEach
    void connect() throws IOException {
        SftpSubsystemFactory subsystem = new SftpSubsystemFactory();
        subsystem.addSftpEventListener(new SftpEventListener() {
            @Override
            public void reading(ServerSession from, String id, FileHandle file, long at, byte[] data, int i, int size)
                    throws IOException {
                writing(from, id, file, at, data, i, size);
            }

            @Override
            public void writing(ServerSession from, String id, FileHandle file, long at, byte[] data, int i, int size)
                    throws IOException {
                if (at > 100_000) {
                    midway.on(from);
                }
            }
        });
        LocalSftpServer server =
                closing(new LocalSftpServer(remote, it -> it.setSubsystemFactories(List.of(subsystem))));
        PqSftpClient client = closing(PqSftpClient.builder()
                .hostKeyVerifier((same, address, key) -> true)
                .password(Cert.PASSWORD)
                .build());
        session = closing(client.connect("user", "127.0.0.1", server.port()));
        large = Files.write(local.resolve("large"), Body.random(SIZE));
        Files.writeString(remote.resolve("old"), "old");
    }

    @Test
    void refusedWriteLeavesTheOldFileWholeAndNoNewOne() {
        midway = from -> {
            throw new IOException("disk full");
        };

        for (String name : List.of("old", "new")) {
            assertThatThrownBy(() -> session.upload(large, name)).hasMessageContaining(name + " on the server");
        }
        assertThat(remote.resolve("old")).hasContent("old");
        assertThat(remote.toFile().list()).containsExactly("old");
    }

    @Test
    void lostConnectionLeavesTheOldFileWholeAndNamesWhatIsLeft() {
        midway = from -> from.close(true);

        assertThatThrownBy(() -> session.upload(large, "old"))
                .isInstanceOf(IOException.class)
                .hasStackTraceContaining(".part may be left on the server");
        assertThat(remote.resolve("old")).hasContent("old");
    }

    @Test
    void connectionThatIsLostInAKeyExchangeEndsTheTransfer() {
        midway = from -> {
            midway = later -> {};
            ClientSession ours = session.sftp().getClientSession();
            from.getIoSession().suspendRead();
            ours.reExchangeKeys();
            CompletableFuture.delayedExecutor(SHORT.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(() -> from.close(true));
        };

        assertThatThrownBy(() -> session.upload(large, "old")).isInstanceOf(IOException.class);
        assertThat(remote.resolve("old")).hasContent("old");
    }

    @Test
    void privateFileIsPrivateWhileItIsWritten() throws Exception {
        Path copies = Files.createDirectory(local.resolve("copies"));
        Files.setPosixFilePermissions(large, PosixFilePermissions.fromString("rw-------"));
        Files.setPosixFilePermissions(remote.resolve("old"), PosixFilePermissions.fromString("rw-------"));
        Set<String> seen = ConcurrentHashMap.newKeySet();
        midway = from -> {
            try (Stream<Path> files = Stream.concat(Files.list(remote), Files.list(copies))) {
                for (Path file : files.toList()) {
                    String name = file.getFileName().toString().replaceAll(".*\\.part", "part");
                    seen.add((file.startsWith(remote) ? "remote " : "local ") + name + " "
                            + PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
                }
            }
        };

        for (String name : List.of("old", "new")) {
            session.upload(large, name);
            session.download(name, copies.resolve("copy"));
        }
        assertThat(seen)
                .contains("remote part rw-------", "remote new rw-------", "local part rw-------")
                .allMatch(file -> file.endsWith("rw-------"));
        assertThat(copies.resolve("copy")).hasSameBinaryContentAs(large);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void interruptEndsOnlyTheTransferOfItsOwnThread(boolean uploads) throws Exception {
        Files.copy(large, remote.resolve("large"));
        FutureTask<Boolean> victim = new FutureTask<>(() -> {
            assertThatThrownBy(() -> {
                        if (uploads) {
                            session.upload(large, "old");
                        } else {
                            session.download("large", local.resolve("cut"));
                        }
                    })
                    .isInstanceOf(InterruptedIOException.class);
            return Thread.interrupted();
        });
        FutureTask<Void> bystander = new FutureTask<>(() -> {
            session.upload(large, "whole");
            session.download("whole", local.resolve("whole"));
            return null;
        });
        Thread thread = new Thread(victim);
        midway = from -> {
            midway = later -> {};
            new Thread(bystander).start();
            thread.interrupt();
        };
        thread.start();

        assertThat(victim.get()).as("the thread is still interrupted").isTrue();
        bystander.get();
        assertThat(local.resolve("whole")).hasSameBinaryContentAs(large);
        assertThat(remote.resolve("old")).hasContent("old");
        assertThat(remote.toFile().list()).containsExactlyInAnyOrder("old", "large", "whole");
        assertThat(local.toFile().list()).containsExactlyInAnyOrder("large", "whole");
    }
}
