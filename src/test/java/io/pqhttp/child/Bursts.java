package io.pqhttp.child;

import io.pqhttp.ConnectionListener;
import io.pqhttp.TlsInfo;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Pending;
import io.pqhttp.support.TestClient;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Takes a flavor, a bundle, a URL, and the sizes of bursts. It sends each burst's GETs at once, and prints their sorted
 * replies in a line. With {@code -DownResolver=true} it has a dnsResolver, which gives what the JVM's does.
 */
public final class Bursts {
    private static final ConnectionListener PRINTER = new ConnectionListener() {
        @Override
        public void onHandshake(TlsInfo info) {}

        @Override
        public void onFailure(String origin, Throwable cause) {
            System.out.println("onFailure: " + cause.getMessage());
        }
    };

    private Bursts() {}

    public static void main(String[] arguments) throws Exception {
        try (TestClient client = new TestClient(
                Flavor.valueOf(arguments[0]),
                builder -> builder.trustedCertificates(Path.of(arguments[1]))
                        .connectionListener(PRINTER)
                        .dnsResolver(Boolean.getBoolean("ownResolver") ? InetAddress::getAllByName : null))) {
            for (String size : List.of(arguments).subList(3, arguments.length)) {
                List<String> replies = new ArrayList<>();
                for (Pending pending : Stream.generate(() -> client.get(URI.create(arguments[2])))
                        .limit(Integer.parseInt(size))
                        .toList()) {
                    replies.add(pending.text());
                }
                System.out.println(
                        "burst " + String.join("", replies.stream().sorted().toList()));
            }
        }
    }
}
