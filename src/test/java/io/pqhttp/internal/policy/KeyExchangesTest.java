package io.pqhttp.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.KeyExchange;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KeyExchangesTest {
    @ParameterizedTest
    @EnumSource
    void tableHasEveryPublicConstant(KeyExchange exchange) {
        assertThat(exchange.postQuantum()).isEqualTo(exchange.name().matches(".*(MLKEM|KYBER|BIKE).*"));
        assertThat(KeyExchanges.isSike(exchange.id())).isEqualTo(exchange.name().contains("SIKE"));
    }

    @Test
    void nameThatOnlyLooksPostQuantumIsNot() {
        assertThat(List.of("X25519MLKEM512", "notmlkem", "mlkem", "x25519+kyber", ""))
                .noneMatch(KeyExchanges::isPostQuantum);
    }
}
