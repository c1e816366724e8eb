package io.pqhttp.internal.ssh;

import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.engine.Engine;
import io.pqhttp.internal.engine.Feature;
import io.pqhttp.internal.engine.jni.Kem;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.sshd.client.ClientBuilder;
import org.apache.sshd.common.cipher.ECCurves;
import org.apache.sshd.common.kex.BuiltinDHFactories;
import org.apache.sshd.common.kex.BuiltinKEM;
import org.apache.sshd.common.kex.DHFactory;
import org.apache.sshd.common.kex.KeyEncapsulationMethod;

/** The key exchanges that can be offered here. */
public final class SshKeyExchanges {

    /** As AWS Transfer Family offered them in 2023. They are offered only by name. */
    public static final List<HybridExchange> KYBER = List.of(
            new HybridExchange(
                    "ecdh-nistp256-kyber-512r3-sha256-d00@openquantumsafe.org",
                    ECCurves.nistp256,
                    new NativeKem(Kem.KYBER_512)),
            new HybridExchange(
                    "ecdh-nistp384-kyber-768r3-sha384-d00@openquantumsafe.org",
                    ECCurves.nistp384,
                    new NativeKem(Kem.KYBER_768)),
            new HybridExchange(
                    "ecdh-nistp521-kyber-1024r3-sha512-d00@openquantumsafe.org",
                    ECCurves.nistp521,
                    new NativeKem(Kem.KYBER_1024)),
            HybridExchange.onX25519("x25519-kyber-512r3-sha256-d00@amazon.com", new NativeKem(Kem.KYBER_512)));

    private SshKeyExchanges() {}

    private static Stream<HybridExchange> mlKem(Engine engine) {
        boolean own = engine.supports(Feature.SSH_ML_KEM);
        KeyEncapsulationMethod level768 = own ? new NativeKem(Kem.ML_KEM_768) : BuiltinKEM.mlkem768;
        return Stream.of(
                HybridExchange.onX25519("mlkem768x25519-sha256", level768),
                new HybridExchange("mlkem768nistp256-sha256", ECCurves.nistp256, level768),
                new HybridExchange(
                        "mlkem1024nistp384-sha384",
                        ECCurves.nistp384,
                        own ? new NativeKem(Kem.ML_KEM_1024) : BuiltinKEM.mlkem1024));
    }

    /** ML-KEM, and then those of MINA's that are allowed: sntrup761 if BouncyCastle is there, and classical ones. */
    public static List<DHFactory> usual(Engine engine, Algorithms algorithms) {
        return Stream.<DHFactory>concat(
                        mlKem(engine),
                        algorithms.among(ClientBuilder.DEFAULT_KEX_PREFERENCE, BuiltinDHFactories.VALUES).stream()
                                .filter(factory -> !factory.getName().startsWith("mlkem")))
                .toList();
    }

    /** All of MINA's too, and then Kyber's where its library can be loaded, which this does. */
    public static List<DHFactory> available(Engine engine) {
        return engine.supports(Feature.SSH_KYBER) ? all(engine) : usual(engine, Algorithms.ANY);
    }

    private static List<DHFactory> all(Engine engine) {
        return Stream.concat(usual(engine, Algorithms.ANY).stream(), KYBER.stream())
                .toList();
    }

    /** Loads Kyber if one of them needs it. */
    public static List<DHFactory> named(List<String> names, Engine engine) {
        Map<String, DHFactory> known = new LinkedHashMap<>();
        all(engine).forEach(factory -> known.put(factory.getName(), factory));
        List<String> unknown =
                names.stream().filter(name -> !known.containsKey(name)).toList();
        if (names.isEmpty() || !unknown.isEmpty()) {
            throw new IllegalArgumentException(
                    "keyExchanges must be some of " + known.keySet() + ", not " + Text.escape(unknown.toString()));
        }
        List<String> kyber = kyberAmong(names);
        if (!kyber.isEmpty()) {
            engine.require(Feature.SSH_KYBER, "keyExchanges " + kyber);
        }
        return names.stream()
                .map(name -> Objects.requireNonNull(known.get(name)))
                .toList();
    }

    static List<String> kyberAmong(List<String> names) {
        return KYBER.stream().map(HybridExchange::name).filter(names::contains).toList();
    }
}
