package io.pqhttp.child;

import io.pqhttp.PqHttpClient;
import io.pqhttp.support.JsseClient;
import java.net.URI;
import javax.net.ssl.SSLHandshakeException;

/** For each URL, prints whether JSSE accepts the server, then our answer or refusal. One client serves them all. */
public final class Verdicts {
    private Verdicts() {}

    public static void main(String[] urls) throws Exception {
        try (PqHttpClient client = PqHttpClient.create()) {
            // An application may make this setting late, so building a client must not have fixed it.
            System.setProperty("com.sun.net.ssl.checkRevocation", System.getProperty("late.checkRevocation", "false"));
            for (String url : urls) {
                URI uri = URI.create(url);
                String jdk = JsseClient.accepts(null, uri.getHost(), uri.getPort()) ? "accepted" : "refused";
                try {
                    System.out.println("jdk " + jdk + ", we accepted: " + Get.text(client, url));
                } catch (SSLHandshakeException e) {
                    System.out.println("jdk " + jdk + ", we refused: " + e.getMessage());
                }
            }
        }
    }
}
