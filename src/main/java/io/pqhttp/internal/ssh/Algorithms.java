package io.pqhttp.internal.ssh;

import io.pqhttp.internal.base.Text;
import java.security.PublicKey;
import java.security.interfaces.DSAPublicKey;
import java.security.interfaces.RSAPublicKey;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.sshd.common.BaseBuilder;
import org.apache.sshd.common.NamedFactory;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.OptionalFeature;
import org.apache.sshd.common.cipher.BuiltinCiphers;
import org.apache.sshd.common.cipher.Cipher;
import org.apache.sshd.common.kex.BuiltinDHFactories;
import org.apache.sshd.common.mac.BuiltinMacs;
import org.apache.sshd.common.mac.Mac;
import org.apache.sshd.common.signature.BuiltinSignatures;
import org.apache.sshd.common.signature.Signature;
import org.jspecify.annotations.Nullable;

/** The algorithms and key sizes that a client accepts: OpenSSH's defaults, and those that the user names. Immutable. */
public final class Algorithms {
    /** For a connection that sends no credential. */
    public static final Algorithms ANY = new Algorithms(name -> true);

    /** What both OpenSSH 10's client and MINA have by default, and two more ML-KEM hybrids. */
    private static final Set<String> USUAL = Set.of("""
            mlkem768x25519-sha256 mlkem768nistp256-sha256 mlkem1024nistp384-sha384
            sntrup761x25519-sha512 sntrup761x25519-sha512@openssh.com
            curve25519-sha256 curve25519-sha256@libssh.org ecdh-sha2-nistp256 ecdh-sha2-nistp384 ecdh-sha2-nistp521
            diffie-hellman-group-exchange-sha256
            diffie-hellman-group14-sha256 diffie-hellman-group16-sha512 diffie-hellman-group18-sha512
            chacha20-poly1305@openssh.com aes128-gcm@openssh.com aes256-gcm@openssh.com aes128-ctr aes192-ctr aes256-ctr
            hmac-sha2-256-etm@openssh.com hmac-sha2-512-etm@openssh.com hmac-sha1-etm@openssh.com
            hmac-sha2-256 hmac-sha2-512 hmac-sha1
            ssh-ed25519 ecdsa-sha2-nistp256 ecdsa-sha2-nistp384 ecdsa-sha2-nistp521 rsa-sha2-512 rsa-sha2-256
            sk-ssh-ed25519@openssh.com sk-ecdsa-sha2-nistp256@openssh.com
            """.split("\\s+"));

    private static final int MIN_RSA_BITS = 1024;
    private static final int MIN_DH_BITS = 2048;

    private final Predicate<String> legacy;

    private Algorithms(Predicate<String> legacy) {
        this.legacy = legacy;
    }

    /** The usual ones and these. Throws {@link IllegalArgumentException} for a name that is unknown. */
    public static Algorithms with(List<String> legacy) {
        for (String name : legacy) {
            if (!USUAL.contains(name)
                    && !name.matches("(rsa|dh)-\\d+")
                    && !unusual().contains(name)) {
                throw new IllegalArgumentException("legacyAlgorithms must be some of " + unusual()
                        + ", or a key size such as rsa-768 or dh-1024, not " + Text.quote(name));
            }
        }
        return new Algorithms(legacy::contains);
    }

    private static List<String> unusual() {
        return Stream.of(ANY.ciphers(), ANY.macs(), ANY.signatures(), ANY.among(List.of(), BuiltinDHFactories.VALUES))
                .flatMap(List::stream)
                .map(algorithm -> withoutCertificate(algorithm.getName()))
                .filter(name -> !USUAL.contains(name))
                .distinct()
                .toList();
    }

    static String withoutCertificate(String algorithm) {
        return algorithm.replace("-cert-v01@openssh.com", "");
    }

    boolean allows(String algorithm) {
        String name = withoutCertificate(algorithm);
        return USUAL.contains(name) || (legacy.test(name) && !name.equals(BuiltinCiphers.Constants.NONE));
    }

    /** Those that are allowed and work in this JVM, with the legacy ones last. */
    <T extends NamedResource & OptionalFeature> List<T> among(List<? extends T> first, Collection<? extends T> rest) {
        return Stream.<T>concat(first.stream(), rest.stream())
                .filter(algorithm -> allows(algorithm.getName()) && algorithm.isSupported())
                .distinct()
                .sorted(Comparator.comparing(algorithm -> !USUAL.contains(withoutCertificate(algorithm.getName()))))
                .toList();
    }

    List<NamedFactory<Cipher>> ciphers() {
        return List.copyOf(among(BaseBuilder.DEFAULT_CIPHERS_PREFERENCE, BuiltinCiphers.VALUES));
    }

    List<NamedFactory<Mac>> macs() {
        return List.copyOf(among(BaseBuilder.DEFAULT_MAC_PREFERENCE, BuiltinMacs.VALUES));
    }

    /** For host keys, for their certificates and for logging in. */
    List<NamedFactory<Signature>> signatures() {
        return List.copyOf(among(BaseBuilder.DEFAULT_SIGNATURE_PREFERENCE, BuiltinSignatures.VALUES));
    }

    /** What is wrong with a key, or null. */
    @Nullable
    String weakness(PublicKey key) {
        if (key instanceof RSAPublicKey rsa) {
            return weakness("an RSA key", "rsa-", rsa.getModulus().bitLength(), MIN_RSA_BITS);
        }
        return key instanceof DSAPublicKey && !allows("ssh-dss") ? "a DSA key" + howToAllow("ssh-dss") : null;
    }

    /** What is wrong with the group that a server chose, or null. */
    @Nullable
    String weaknessOfGroup(int bits) {
        return weakness("a Diffie-Hellman group", "dh-", bits, MIN_DH_BITS);
    }

    private @Nullable String weakness(String kind, String prefix, int bits, int least) {
        return bits >= least || allows(prefix + bits)
                ? null
                : kind + " of only " + bits + " bits" + howToAllow(prefix + bits);
    }

    /** A sentence on the first of a server's algorithms that could be allowed, or nothing. */
    String adviceOn(List<String> offer) {
        List<String> unusual = unusual();
        return offer.stream()
                .filter(name -> unusual.contains(name) && !allows(name))
                .findFirst()
                .map(Algorithms::howToAllow)
                .orElse("");
    }

    static String howToAllow(String name) {
        return ". For an old server, add " + name + " to legacyAlgorithms";
    }
}
