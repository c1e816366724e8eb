package io.pqhttp.internal.trust;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.support.JsseServer;
import io.pqhttp.testing.Cert;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.X509KeyManager;
import javax.security.auth.x500.X500Principal;
import org.junit.jupiter.api.Test;

class IdentitiesTest {
    @Test
    void serverThatWantedAnotherIssuerIsAskedAgainLater() throws Exception {
        Cert ours = Cert.named("client").issuedBy(Cert.ca("ours").selfSigned());
        AtomicLong now = new AtomicLong();
        X509KeyManager manager = (X509KeyManager) JsseServer.keyManagers(ours)[0];
        Identities identities = new Identities(() -> manager, now::get);
        Origin origin = Origin.of("https", "localhost", -1);
        Identity offered = identities.choose(origin);

        assertThat(identities.prefersAnother(origin, offered, issuer("theirs"))).isTrue();
        assertThat(identities.choose(origin)).isNull();
        now.set(61 * Clock.SECOND);
        assertThat(identities.choose(origin)).isNotNull();
        assertThat(identities.prefersAnother(origin, offered, issuer("ours"))).isFalse();
    }

    private static List<byte[]> issuer(String name) {
        return List.of(new X500Principal("CN=" + name).getEncoded());
    }
}
