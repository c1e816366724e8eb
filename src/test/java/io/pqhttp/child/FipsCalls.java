package io.pqhttp.child;

import io.pqhttp.PqHttpClient;
import io.pqhttp.support.JsseServer;
import io.pqhttp.testing.Pki;
import java.io.IOException;

/**
 * What the tests of the FIPS jar run in a JVM of its own. The first argument names the call, and any other is a URL.
 */
public final class FipsCalls {
    private FipsCalls() {}

    public static void main(String[] arguments) throws Exception {
        try {
            switch (arguments[0]) {
                case "get" -> Get.main(new String[] {arguments[1]});
                case "getOverTls12" -> getOverTls12();
                default -> throw new AssertionError(arguments[0]);
            }
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            System.out.println("refused: " + e.getMessage());
        }
    }

    /** From the JDK's server, whose use of the extended master secret is settled once in a process. */
    private static void getOverTls12() throws Exception {
        try (JsseServer server = JsseServer.speaking("TLSv1.2");
                PqHttpClient client =
                        PqHttpClient.builder().trustedCertificates(Pki.ROOT_PEM).build()) {
            System.out.println(Get.text(client, server.uri().toString()));
        }
    }
}
