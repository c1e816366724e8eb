package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchIOException;

import io.pqhttp.sftp.PqSftpClient;
import io.pqhttp.sftp.PqSftpSession;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Peers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a transfer leaves on disk, beside what OpenSSH's sftp leaves. */
@Tag("interop")
class SftpFilesTest extends ClientTest {
    /** Lists each file's type, mode, links, owners and target, and then the regular files' content. */
    private static final String LIST = "find . -printf '%p %y %m %n %U:%G %l\\n' | sort; grep -r -D skip . . | sort";

    private static OpenSsh server;

    @TempDir
    Path local;

    @BeforeAll
    static void startServer() throws Exception {
        server = new OpenSsh();
    }

    @AfterAll
    static void stopServer() throws Exception {
        server.close();
    }

    private PqSftpSession connect(OpenSsh to, boolean inPlace) throws IOException {
        PqSftpClient client = closing(PqSftpClient.builder()
                .knownHosts(to.knownHosts("ecdsa"))
                .identity(to.home.resolve("user_ecdsa"))
                .overwriteInPlace(inPlace)
                .build());
        return closing(client.connect(OpenSsh.USER, "127.0.0.1", to.port));
    }

    private static String shell(Path directory, String script) throws Exception {
        return ChildJvm.execute(Map.of(), List.of("env", "-C", directory.toString(), "bash", "-c", script));
    }

    /** A new directory that the script has filled, and that belongs to its parent's owner unless the script says. */
    private static Path prepare(Path parent, String script) throws Exception {
        Path directory = Files.createTempDirectory(parent, "case");
        shell(directory, "echo old > old; chown --reference=.. . old; chmod g+s .\n" + script + "\ntrue");
        return directory;
    }

    /** Whether the command succeeded. */
    private static boolean sftp(String command) throws Exception {
        String line = "%s/sftp -S %1$s/ssh -Fnone -i user_ecdsa -oUserKnownHostsFile=%s -oIdentityAgent=none -P %d"
                .formatted(Peers.path("openssh/bin"), server.knownHosts("ecdsa"), server.port);
        return shell(server.home, line + " -b - tester@127.0.0.1 <<< '" + command + "' && echo DONE; true")
                .contains("DONE");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            600 | true  | :
            777 | true  | :
            400 | true  | :
            644 | true  | mv old to; chmod 600 to
            644 | true  | mv old to; chmod 640 to; chgrp 47112 to
            644 | true  | mv old to; chown 47112 to
            644 | true  | chmod 600 old; ln -s old to
            640 | true  | mkdir sub; ln -s sub/next to; ln -s ../absent sub/next
            644 | true  | ln old to
            644 | true  | mkdir to
            644 | true  | mkdir sub; ln -s sub to; ln -s ../old sub/new
            644 | false | ln -s to to
            644 | false | ln -s absent/file to
            """)
    void downloadLeavesWhatSftpGetLeaves(String mode, boolean succeeds, String script) throws Exception {
        Path source = prepare(server.home, "echo new > old; mv old new; chmod " + mode + " new")
                .resolve("new");
        Path ours = prepare(local, script);
        Path theirs = prepare(local, script);
        PqSftpSession session = connect(server, false);

        IOException failure = catchIOException(() -> session.download(source.toString(), ours.resolve("to")));
        assertThat(failure == null).as("%s", failure).isEqualTo(succeeds);
        assertThat(sftp("get " + source + " " + theirs.resolve("to"))).isEqualTo(succeeds);
        assertThat(shell(ours, LIST)).isEqualTo(shell(theirs, LIST));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            600 | true  | :
            777 | true  | :
            644 | true  | mv old to; chmod 600 to
            600 | true  | mv old to; chmod 777 to
            644 | true  | chmod 640 old; ln -s old to
            644 | true  | ln -s $PWD/old to
            600 | true  | ln -s absent to
            644 | false | mv old to; chmod 444 to
            644 | false | ln -s to to
            """)
    void uploadLeavesWhatSftpPutLeaves(String mode, boolean succeeds, String script) throws Exception {
        Path source = prepare(local, "echo new > new; chmod " + mode + " new").resolve("new");
        Path ours = prepare(server.home, script);
        Path theirs = prepare(server.home, script);
        PqSftpSession session = connect(server, false);

        IOException failure = catchIOException(() -> session.upload(source, ours + "/to"));
        assertThat(failure == null).as("%s", failure).isEqualTo(succeeds);
        assertThat(sftp("put " + source + " " + theirs.resolve("to"))).isEqualTo(succeeds);
        assertThat(shell(ours, LIST).replace(ours.toString(), theirs.toString()))
                .isEqualTo(shell(theirs, LIST));
    }

    @Test
    void downloadOfAPrivateFileNarrowsTheOneThatItReplaces() throws Exception {
        String source = prepare(server.home, "echo new > old; chmod 600 old") + "/old";
        PqSftpSession session = connect(server, false);

        for (String script : List.of("chmod 644 old", "chmod 664 old; ln old second")) {
            Path directory = prepare(local, script);
            session.download(source, directory.resolve("old"));
            assertThat(shell(directory, "stat -c %a old; cat old")).isEqualTo("600\nnew\n");
        }
    }

    @Test
    void fifoIsWrittenToAndARemoteDirectoryOrFifoIsRefused() throws Exception {
        Path remote = prepare(server.home, "mkfifo fifo");
        Path fifo = prepare(local, "mkfifo fifo").resolve("fifo");
        PqSftpSession session = connect(server, false);
        Process reader = new ProcessBuilder("timeout", "60", "cat", fifo.toString()).start();
        closing(reader::destroy);

        session.download(remote + "/old", fifo);
        assertThat(reader.getInputStream()).hasContent("old\n");
        assertThat(Files.isRegularFile(fifo)).isFalse();
        for (Path special : List.of(remote, remote.resolve("fifo"))) {
            assertThatThrownBy(() -> session.download(special.toString(), local.resolve("copy")))
                    .hasMessageContaining("not a regular file");
        }
        assertThatThrownBy(() -> session.upload(remote.resolve("old"), remote.toString()))
                .hasMessageContaining("is a directory");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -P stat,lstat,fstat,rename,posix-rename,setstat,fsetstat,remove | 600 | neither describe it
            -P rename,posix-rename                                          | 600 | not rename
            -P posix-rename                                                 | 600 | not rename
            -P setstat,fsetstat -u 022                                      | 666 | its mode and owners
            -P setstat,fsetstat,stat,fstat,rename                           | 600 |
            """)
    void dropBoxTakesNewFilesAndReplacesOneSafelyOrBySetting(String flags, String mode, String refusal)
            throws Exception {
        OpenSsh box = closing(new OpenSsh("ForceCommand internal-sftp " + flags));
        Path remote = prepare(box.home, "chmod " + mode + " old");
        Path source = prepare(local, "echo new > new; chmod 600 new").resolve("new");
        PqSftpSession session = connect(box, false);

        session.upload(source, remote + "/new");
        if (refusal != null) {
            assertThatThrownBy(() -> session.upload(source, remote + "/old"))
                    .hasMessageContainingAll(refusal, "overwriteInPlace(true)");
            assertThat(remote.resolve("old")).hasContent("old");
        }
        connect(box, refusal != null).upload(source, remote + "/old");
        assertThat(shell(remote, "stat -c '%n %a' $(ls -A); cat new old"))
                .isEqualTo("new 600\nold " + mode + "\nnew\nnew\n");
    }
}
