package io.pqhttp.internal.ssh;

import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.jni.Engine;
import io.pqhttp.internal.jni.Kyber;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.sshd.client.ClientBuilder;
import org.apache.sshd.common.cipher.ECCurves;
import org.apache.sshd.common.kex.KeyExchangeFactory;

/** The key exchanges that can be offered here. */
public final class SshKeyExchanges {
    private static final List<HybridExchange> ML_KEM = List.of(
            HybridExchange.onX25519("mlkem768x25519-sha256", MlKem.LEVEL_768),
            new HybridExchange("mlkem768nistp256-sha256", ECCurves.nistp256, MlKem.LEVEL_768),
            new HybridExchange("mlkem1024nistp384-sha384", ECCurves.nistp384, MlKem.LEVEL_1024));

    /** As AWS Transfer Family offered them in 2023. They are offered only by name. */
    public static final List<HybridExchange> KYBER = List.of(
            new HybridExchange(
                    "ecdh-nistp256-kyber-512r3-sha256-d00@openquantumsafe.org",
                    ECCurves.nistp256,
                    new KyberKem(Kyber.LEVEL_512)),
            new HybridExchange(
                    "ecdh-nistp384-kyber-768r3-sha384-d00@openquantumsafe.org",
                    ECCurves.nistp384,
                    new KyberKem(Kyber.LEVEL_768)),
            new HybridExchange(
                    "ecdh-nistp521-kyber-1024r3-sha512-d00@openquantumsafe.org",
                    ECCurves.nistp521,
                    new KyberKem(Kyber.LEVEL_1024)),
            HybridExchange.onX25519("x25519-kyber-512r3-sha256-d00@amazon.com", new KyberKem(Kyber.LEVEL_512)));

    private SshKeyExchanges() {}

    /** ML-KEM, and then MINA's: sntrup761 if BouncyCastle is there, and the classical ones. */
    public static List<KeyExchangeFactory> usual() {
        return Stream.concat(
                        ML_KEM.stream().map(ClientBuilder.DH2KEX),
                        ClientBuilder.setUpDefaultKeyExchanges(true).stream()
                                .filter(factory -> !factory.getName().startsWith("mlkem")))
                .toList();
    }

    /** The usual ones, and then Kyber's where its library can be loaded, which this does. */
    public static List<KeyExchangeFactory> available() {
        return Engine.selected() != Engine.PORTABLE && Kyber.isAvailable() ? all() : usual();
    }

    private static List<KeyExchangeFactory> all() {
        return Stream.concat(usual().stream(), KYBER.stream().map(ClientBuilder.DH2KEX))
                .toList();
    }

    /** Loads Kyber if one of them needs it. */
    public static List<KeyExchangeFactory> named(List<String> names) {
        Map<String, KeyExchangeFactory> known = new LinkedHashMap<>();
        all().forEach(factory -> known.put(factory.getName(), factory));
        List<String> unknown =
                names.stream().filter(name -> !known.containsKey(name)).toList();
        if (names.isEmpty() || !unknown.isEmpty()) {
            throw new IllegalArgumentException(
                    "keyExchanges must be some of " + known.keySet() + ", not " + Text.escape(unknown.toString()));
        }
        List<String> kyber = kyberAmong(names);
        if (!kyber.isEmpty()) {
            if (Engine.selected() == Engine.PORTABLE) {
                throw new IllegalArgumentException(
                        "keyExchanges " + kyber + " contradicts the portable engine, which has no Kyber");
            }
            Kyber.require();
        }
        return names.stream()
                .map(name -> Objects.requireNonNull(known.get(name)))
                .toList();
    }

    static List<String> kyberAmong(List<String> names) {
        return KYBER.stream().map(HybridExchange::name).filter(names::contains).toList();
    }
}
