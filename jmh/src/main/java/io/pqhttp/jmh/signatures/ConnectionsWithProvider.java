package io.pqhttp.jmh.signatures;

import io.pqhttp.jmh.shared.Connections;
import java.security.Security;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/** pqhttp in a JVM where BouncyCastle is registered, to verify SLH-DSA. */
public class ConnectionsWithProvider extends Connections {
    private static final BouncyCastleProvider PROVIDER = new BouncyCastleProvider();

    public ConnectionsWithProvider() {
        registerProvider();
    }

    /** Safe to repeat. */
    static void registerProvider() {
        Security.addProvider(PROVIDER);
    }
}
