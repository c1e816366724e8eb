package io.pqhttp.internal.ssh;

import io.pqhttp.internal.base.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.sshd.client.ClientBuilder;
import org.apache.sshd.common.kex.KeyExchangeFactory;

/** The key exchanges that can be offered here. */
public final class SshKeyExchanges {
    private SshKeyExchanges() {}

    /** Ours, and then MINA's: sntrup761 if BouncyCastle is there, and the classical ones. */
    public static List<KeyExchangeFactory> all() {
        return Stream.concat(
                        Stream.of(MlKemExchange.values()).map(ClientBuilder.DH2KEX),
                        ClientBuilder.setUpDefaultKeyExchanges(true).stream()
                                .filter(factory -> !factory.getName().startsWith("mlkem")))
                .toList();
    }

    public static List<KeyExchangeFactory> named(List<String> names) {
        Map<String, KeyExchangeFactory> known = new LinkedHashMap<>();
        all().forEach(factory -> known.put(factory.getName(), factory));
        if (names.isEmpty() || !known.keySet().containsAll(names)) {
            throw new IllegalArgumentException(
                    "keyExchanges must be some of " + known.keySet() + ", not " + Text.escape(names.toString()));
        }
        return names.stream()
                .map(name -> Objects.requireNonNull(known.get(name)))
                .toList();
    }
}
