package io.pqhttp.child.http.apache5;

import io.pqhttp.child.UnderAgent;
import java.io.IOException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;

/** Uses JSSE from a package that is named like a client of the SDK's, as version 1 of the SDK does. */
public final class Namesake {
    private Namesake() {}

    public static void main(String[] hosts) throws IOException {
        Apache5HttpClient.create().close();
        UnderAgent.main(hosts);
    }
}
