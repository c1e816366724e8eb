package io.pqhttp.internal.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.internal.engine.JvmLimits;
import io.pqhttp.internal.origin.Origin;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class AdmissionTest {
    @Test
    void tlsProviderThatHangsFailsAHandshakeByNameUntilItAnswers() throws Exception {
        Origin origin = Origin.of(URI.create("https://kms.example"));
        CompletableFuture<JvmLimits> reading = new CompletableFuture<>();

        assertThat(Admission.hasLimits(reading, 10, 9, origin)).isFalse();
        assertThatThrownBy(() -> Admission.hasLimits(reading, 10, 10, origin))
                .hasMessageContainingAll("kms.example", "TLS provider", "no answer");
        reading.complete(JvmLimits.read());
        assertThat(Admission.hasLimits(reading, 10, 11, origin)).isTrue();
    }
}
