package io.pqhttp.interop;

import static org.assertj.core.api.Assertions.contentOf;

import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Peers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * OpenSSH's sshd, with a host key of each kind, for one made-up user. It runs unprivileged with a passwd file of its
 * own, so no system account changes. Its log is the record that tests assert.
 */
public final class OpenSsh implements AutoCloseable {
    static final String USER = "tester";
    static final List<String> KINDS = List.of("ed25519", "ecdsa", "rsa");

    private static final String UNUSED_ID = "47111";

    public final int port = ClientTest.freePort();
    /** The user's home, which also holds the keys: host_KIND and user_KIND. */
    final Path home = Files.createTempDirectory("sshd");

    private final Daemon daemon;

    public OpenSsh(String... directives) throws IOException, InterruptedException {
        this(List.of(), directives);
    }

    /** Unless {@code signing} is empty, each host key has a certificate that ssh-keygen made with those arguments. */
    OpenSsh(List<String> signing, String... directives) throws IOException, InterruptedException {
        Path programs = Peers.path("openssh");
        StringBuilder configuration = new StringBuilder();
        for (String kind : KINDS) {
            for (String owner : List.of("host_", "user_")) {
                keygen("-t", kind, "-b", kind.equals("rsa") ? "2048" : "256", "-N", "", "-f", owner + kind);
            }
            configuration
                    .append("HostKey ")
                    .append(home.resolve("host_" + kind))
                    .append('\n');
            Files.writeString(
                    home.resolve("authorized"),
                    publicKey("user_" + kind),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        }
        for (String kind : signing.isEmpty() ? List.<String>of() : KINDS) {
            keygen(Stream.concat(signing.stream(), Stream.of("-I", kind, "host_" + kind + ".pub"))
                    .toArray(String[]::new));
            configuration.append("HostCertificate " + home.resolve("host_" + kind + "-cert.pub") + "\n");
        }
        // Copied, since the user that it runs as may not reach the originals.
        ChildJvm.execute(
                Map.of(),
                List.of(
                        "bash",
                        "-c",
                        "cp \"$0\"/bin/sshd \"$0\"/libexec/sshd-{session,auth} \"$0\"/lib/lib{crypto,z,crypt,*krb5*,k5crypto,com_err,keyutils}.so.? \"$1\"",
                        programs.toString(),
                        home.toString()));
        Files.writeString(
                home.resolve("sshd_config"),
                String.join("\n", directives) + "\n" + configuration + """
                ListenAddress 127.0.0.1:%2$d
                SshdSessionPath %1$s/sshd-session
                SshdAuthPath %1$s/sshd-auth
                AuthorizedKeysFile %1$s/authorized
                PidFile none
                StrictModes no
                PerSourcePenalties no
                LogLevel DEBUG1
                Subsystem sftp internal-sftp
                """.formatted(home, port));
        List<Object> command = new ArrayList<>();
        String id = Files.getAttribute(home, "unix:uid").toString();
        if (id.equals("0")) {
            id = UNUSED_ID;
            ChildJvm.execute(Map.of(), List.of("chown", "-R", id, home.toString()));
            command.addAll(List.of("setpriv", "--reuid=" + id, "--regid=" + id, "--clear-groups"));
        }
        String group =
                id.equals(UNUSED_ID) ? id : Files.getAttribute(home, "unix:gid").toString();
        Files.writeString(home.resolve("passwd"), USER + ":x:" + id + ":" + group + "::" + home + ":/bin/sh\n");
        Files.writeString(home.resolve("group"), USER + ":x:" + group + ":\n");
        command.addAll(List.of(
                "env",
                "LD_PRELOAD=libnss_wrapper.so",
                "LD_LIBRARY_PATH=" + home,
                "NSS_WRAPPER_PASSWD=" + home.resolve("passwd"),
                "NSS_WRAPPER_GROUP=" + home.resolve("group"),
                home.resolve("sshd"),
                "-D",
                "-e",
                "-f",
                home.resolve("sshd_config")));
        daemon = new Daemon(port, home.resolve("log"), command.toArray());
    }

    /** Runs ssh-keygen in {@link #home}. */
    void keygen(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                "env",
                "-C",
                home.toString(),
                Peers.path("openssh/bin/ssh-keygen").toString(),
                "-q"));
        command.addAll(List.of(arguments));
        ChildJvm.execute(Map.of(), command);
    }

    String publicKey(String name) throws IOException {
        return Files.readString(home.resolve(name + ".pub"));
    }

    /** A known_hosts file with one of its keys. */
    Path knownHosts(String kind) throws IOException {
        return Files.writeString(
                home.resolve("known_" + kind), "[127.0.0.1]:" + port + " " + publicKey("host_" + kind));
    }

    public String log() {
        return contentOf(home.resolve("log").toFile());
    }

    @Override
    public void close() throws IOException, InterruptedException {
        daemon.close();
        ChildJvm.execute(Map.of(), List.of("rm", "-r", home.toString()));
    }
}
