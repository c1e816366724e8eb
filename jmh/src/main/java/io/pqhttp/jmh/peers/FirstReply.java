package io.pqhttp.jmh.peers;

import io.pqhttp.jmh.shared.Request;
import io.pqhttp.jmh.shared.Usage;
import java.io.IOException;
import java.net.URI;
import software.amazon.awssdk.http.Protocol;

/** Builds a client, makes one request, and prints a line; then a second with its resident size in KiB. */
public final class FirstReply {
    private FirstReply() {}

    public static void main(String[] arguments) throws IOException {
        Contender.valueOf(arguments[0])
                .open(Protocol.HTTP1_1)
                .send(Request.small(URI.create(arguments[1])))
                .join();
        System.out.println("replied");
        System.out.println(Usage.kibibytes("VmRSS"));
        System.exit(0);
    }
}
