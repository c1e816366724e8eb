package io.pqhttp.child;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.ChildJvm;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs a command with a local KMS's URL and authority after its arguments. Fails unless it lists the key, over ML-KEM.
 */
public final class WithLocalKms {
    private WithLocalKms() {}

    public static void main(String[] arguments) throws Exception {
        try (LocalServer kms = LocalServer.builder().serve(FakeAws::handle)) {
            List<String> command = new ArrayList<>(List.of(arguments));
            command.addAll(List.of(kms.uri().toString(), Pki.ROOT_PEM.toString()));

            assertThat(ChildJvm.execute(Map.of(), command)).contains(FakeAws.KEY_ID);
            assertThat(kms.handshakes()).extracting("keyExchange").containsExactly("X25519MLKEM768");
            System.out.println("KMS answered over " + kms.handshakes().get(0).keyExchange());
        }
    }
}
