package io.pqhttp.child;

import io.pqhttp.sftp.PqSftpClient;
import io.pqhttp.sftp.PqSftpSession;
import io.pqhttp.testing.Cert;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Logs in at a port with each key exchange after it, or for "usual" with the default ones. It prints what was agreed
 * and whether Kyber's library is loaded, or why there is no client.
 */
public final class KyberLogin {
    private KyberLogin() {}

    public static void main(String[] arguments) throws IOException {
        for (String name : List.of(arguments).subList(1, arguments.length)) {
            try (PqSftpClient client = PqSftpClient.builder()
                            .keyExchanges(name.equals("usual") ? null : List.of(name))
                            .hostKeyVerifier((session, address, key) -> true)
                            .password(Cert.PASSWORD)
                            .build();
                    PqSftpSession session = client.connect("user", "127.0.0.1", Integer.parseInt(arguments[0]))) {
                System.out.println(session.keyExchange() + ", loaded: "
                        + Files.readString(Path.of("/proc/self/maps")).contains("KyberNative.so"));
            } catch (IllegalStateException e) {
                System.out.println("refused: " + e.getMessage());
            }
        }
    }
}
