package sdks.fresh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.KeyExchange;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import org.junit.jupiter.api.Test;
import sdks.LocalKms;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;

class FleetPropertiesTest extends LocalKms {
    @Test
    void propertiesAloneSwitchBothClientsOver() {
        System.setProperty("software.amazon.awssdk.http.service.impl", "io.pqhttp.PqHttpService");
        System.setProperty("software.amazon.awssdk.http.async.service.impl", "io.pqhttp.PqAsyncHttpService");
        System.setProperty("pqhttp.requirePostQuantum", "true");
        System.setProperty("javax.net.ssl.trustStore", Pki.ROOT_PEM.toString());
        LocalServer hybrid = kms(LocalServer.builder());
        LocalServer classical = kms(LocalServer.builder().only(KeyExchange.X25519));

        listKeys(KmsClient.builder(), hybrid);
        listKeys(KmsAsyncClient.builder(), hybrid);
        assertThat(hybrid.handshakes()).extracting("keyExchange").containsOnly("X25519MLKEM768");
        assertThatThrownBy(() -> listKeys(KmsClient.builder(), classical)).hasMessageContaining("requirePostQuantum");
        assertThatThrownBy(() -> listKeys(KmsAsyncClient.builder(), classical))
                .hasMessageContaining("requirePostQuantum");
        assertThat(classical.received()).isZero();
    }
}
