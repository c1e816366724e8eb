package io.pqhttp.jmh.ssh;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.server.ServerBuilder;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.auth.pubkey.AcceptAllPublickeyAuthenticator;
import org.apache.sshd.server.auth.pubkey.UserAuthPublicKeyFactory;

/**
 * MINA's servers for {@link Logins}, in a process of their own, on the address that is its argument. They check the
 * signature of any user's key, and give no shell, subsystem or forwarding. The process answers the name of a
 * {@link Combination} with the port of a new server, and "count" with a tally of the connections since the last one.
 */
public final class LoginServer {
    private static final AtomicInteger CONNECTIONS = new AtomicInteger();

    private LoginServer() {}

    public static void main(String[] arguments) throws IOException {
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            System.out.println(
                    line.equals("count")
                            ? CONNECTIONS.getAndSet(0) + " 0 NaN NaN NaN"
                            : start(arguments[0], Combination.valueOf(line)));
        }
        System.exit(0);
    }

    private static int start(String address, Combination only) throws IOException {
        SshServer server = SshServer.setUpDefaultServer();
        server.setHost(address);
        server.setKeyExchangeFactories(List.of(ServerBuilder.DH2KEX.apply(only.keyExchange())));
        server.setSignatureFactories(List.of(only.signature()));
        server.setKeyPairProvider(KeyPairProvider.wrap(only.newKey()));
        server.setUserAuthFactories(List.of(UserAuthPublicKeyFactory.INSTANCE));
        server.setPublickeyAuthenticator(AcceptAllPublickeyAuthenticator.INSTANCE);
        server.addSessionListener(new SessionListener() {
            @Override
            public void sessionCreated(Session session) {
                CONNECTIONS.incrementAndGet();
            }
        });
        CoreModuleProperties.TCP_NODELAY.set(server, true);
        server.start();
        // A server is replaced after a turn that failed, whose connections must not count for the next.
        CONNECTIONS.set(0);
        return server.getPort();
    }
}
