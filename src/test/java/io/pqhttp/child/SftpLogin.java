package io.pqhttp.child;

import io.pqhttp.sftp.PqSftpClient;
import io.pqhttp.sftp.PqSftpSession;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Logs in at a port with each pair of known_hosts and key after it, and prints the key exchange or the failure. It
 * reads the properties {@code host}, {@code passphrase} and {@code timeout}.
 */
public final class SftpLogin {
    private SftpLogin() {}

    public static void main(String[] arguments) {
        for (int i = 1; i < arguments.length; i += 2) {
            try (PqSftpClient client = PqSftpClient.builder()
                            .knownHosts(Path.of(arguments[i]))
                            .identity(Path.of(arguments[i + 1]), System.getProperty("passphrase"))
                            .timeout(Duration.parse(System.getProperty("timeout", "PT15S")))
                            .build();
                    PqSftpSession session = client.connect(
                            "tester", System.getProperty("host", "127.0.0.1"), Integer.parseInt(arguments[0]))) {
                System.out.println("result: " + session.keyExchange());
            } catch (IOException | IllegalArgumentException e) {
                System.out.println("result: " + e.getMessage());
            }
        }
    }
}
