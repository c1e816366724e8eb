package io.pqhttp.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.trust.JsseHello;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.Peers;
import java.security.GeneralSecurityException;
import java.security.Security;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** JDK 25 knows X25519, and so shows on that how a later JDK is asked about its hybrids. */
@Tag("interop")
class NewerAlgorithmsTest {
    public static void main(String[] arguments) throws GeneralSecurityException {
        Security.setProperty("jdk.tls.disabledAlgorithms", "x25519, rsa_pss_pss_sha384");
        NewerAlgorithms.forbidden(JsseHello.of("TLSv1.3")).forEach(each -> System.out.println(each.name()));
    }

    @Test
    void whatJsseKnowsAndLeavesOutIsForbidden() throws Exception {
        String forbidden =
                new ChildJvm().javaHome(Peers.path("jdk25").toString()).run(getClass());

        assertThat(forbidden.lines())
                .contains("x25519", "rsa_pss_pss_sha384")
                .doesNotContain("secp256r1", "X25519MLKEM768", "mldsa65");
    }
}
