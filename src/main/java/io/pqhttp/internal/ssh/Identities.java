package io.pqhttp.internal.ssh;

import io.pqhttp.internal.base.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.interfaces.EdECPublicKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.config.keys.FilePasswordProvider;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.jspecify.annotations.Nullable;

/** Turns what a user gives as an identity into keys that MINA takes, or says what it is and what to do about it. */
public final class Identities {
    static final String NEEDS_ED25519 = "MINA SSHD reads Ed25519 keys only with org.bouncycastle:bcprov-jdk18on";
    static final String NEW_KEY = "Make a new key with: ssh-keygen -t ecdsa";

    private static final String REWRITE = "Rewrite a copy in OpenSSH's format with: ssh-keygen -p -f FILE";
    private static final String NO_KEY = "it holds no private key in OpenSSH's or PEM format";

    /** What to tell the user when a regular expression is found. */
    private record Diagnosis(String regex, String message) {}

    /** Looked for in a file that gave no key. */
    private static final List<Diagnosis> BY_CONTENT = List.of(
            new Diagnosis(
                    "PuTTY-User-Key-File",
                    "it is in PuTTY's format. Convert it with: puttygen FILE -O private-openssh -o NEW"),
            new Diagnosis(
                    "BEGIN SSH2 ENCRYPTED PRIVATE KEY",
                    "it is in ssh.com's format. Convert it with: puttygen FILE -O private-openssh -o NEW"),
            new Diagnosis(
                    "BEGIN [A-Z0-9 ]*(PUBLIC KEY|CERTIFICATE)|(ssh|ecdsa)-\\S+ AAAA",
                    NO_KEY + ", but a public key or a certificate. Give the private key's file"),
            new Diagnosis("-\0-\0-\0", "it is in UTF-16. Save it as UTF-8"),
            new Diagnosis(
                    "^0.?.?.?[\2\60]",
                    "it is binary. Convert DER with: openssl pkey -in FILE -out NEW,"
                            + " or PKCS #12 with: openssl pkcs12 -nocerts -noenc -in FILE -out NEW"));

    /** Looked for in MINA's exception, which gives a PEM key's algorithm only as an object identifier. */
    private static final List<Diagnosis> BY_FAILURE = List.of(
            new Diagnosis("\\((ssh-ed25519|1\\.3\\.101\\.112)\\)", NEEDS_ED25519),
            new Diagnosis(
                    "BouncyCastle not registered|NoClassDefFoundError: org/bouncycastle",
                    "MINA SSHD reads encrypted PKCS #8 only with org.bouncycastle:bcpkix-jdk18on. Add that, or: "
                            + REWRITE),
            unusable("\\(1\\.3\\.101\\.11[01]\\)", "an X25519 or X448 key"),
            unusable("\\(1\\.3\\.101\\.113\\)", "an Ed448 key"),
            unusable("\\(1\\.2\\.840\\.113549\\.1\\.1\\.10\\)", "an RSA-PSS key"),
            unusable("\\(ssh-mldsa|\\(2\\.16\\.840\\.1\\.101\\.3\\.4\\.3\\.1[789]\\)", "an ML-DSA key"),
            unusable("\\(2\\.16\\.840\\.1\\.101\\.3\\.4\\.3\\.[23]\\d\\)", "an SLH-DSA key"),
            unusable("\\(2\\.16\\.840\\.1\\.101\\.3\\.4\\.4\\.\\d\\)", "an ML-KEM key"),
            unusable("\\(sk-", "a FIDO security key"),
            unusable("curve OID", "a key on a curve other than P-256, P-384 and P-521"),
            unusable("Multi-primes|Invalid RSA private key", "an RSA key that is damaged or has over two primes"),
            unusable("unknown algorithm identifier|Unsupported key type", "a key of this algorithm"),
            new Diagnosis(
                    "not an OID: SEQUENCE|compression support|No public key data",
                    "its curve is spelled out, or its public point is compressed or missing. " + REWRITE),
            new Diagnosis(
                    "unknown cipher|unable to create InputDecryptor", "MINA SSHD does not have its cipher. " + REWRITE),
            new Diagnosis("Missing end marker", "it is cut short, or has lost its line breaks"));

    private Identities() {}

    private static Diagnosis unusable(String regex, String kind) {
        return new Diagnosis(regex, "MINA SSHD cannot log in with " + kind + ". " + NEW_KEY);
    }

    /** Throws {@link IllegalArgumentException}, which names the file. */
    public static List<KeyPair> read(Path file, @Nullable String passphrase) {
        String text;
        try {
            text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\ufeff", "");
        } catch (IOException e) {
            throw refusal(file, e.toString(), e);
        }
        AtomicBoolean encrypted = new AtomicBoolean();
        FilePasswordProvider provider = (session, resource, attempt) -> {
            encrypted.set(true);
            return passphrase;
        };
        Collection<KeyPair> keys;
        try {
            keys = SecurityUtils.getKeyPairResourceParser()
                    .loadKeyPairs(
                            null,
                            NamedResource.ofName("the file"),
                            provider,
                            text.lines().map(String::strip).toList());
        } catch (IOException | GeneralSecurityException | RuntimeException | NoClassDefFoundError e) {
            String otherwise = !encrypted.get()
                    ? "it is damaged: " + Text.escape(e.toString())
                    : passphrase == null || passphrase.isEmpty()
                            ? "it is encrypted, and no passphrase was given"
                            : "the passphrase is wrong, or the file is damaged";
            throw refusal(file, diagnose(BY_FAILURE, e.toString()).orElse(otherwise), e);
        }
        if (keys.isEmpty()) {
            throw refusal(file, diagnose(BY_CONTENT, text).orElse(NO_KEY), null);
        }
        return List.copyOf(keys);
    }

    /** The same key in classes that MINA takes, which the JDK's own for Ed25519 are not. */
    public static KeyPair adopt(KeyPair pair) {
        if (!(pair.getPublic() instanceof EdECPublicKey key)
                || pair.getPrivate().getEncoded() == null) {
            return pair;
        }
        if (!key.getParams().getName().equals("Ed25519")) {
            throw new IllegalArgumentException("identity is an Ed448 key, which MINA SSHD cannot log in with");
        }
        if (!SecurityUtils.isEDDSACurveSupported()) {
            throw new IllegalArgumentException("identity cannot be used: " + NEEDS_ED25519);
        }
        try {
            KeyFactory factory = SecurityUtils.getKeyFactory("Ed25519");
            return new KeyPair(
                    factory.generatePublic(new X509EncodedKeySpec(key.getEncoded())),
                    factory.generatePrivate(
                            new PKCS8EncodedKeySpec(pair.getPrivate().getEncoded())));
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("identity cannot be used: " + e, e);
        }
    }

    private static Optional<String> diagnose(List<Diagnosis> table, String evidence) {
        return table.stream()
                .filter(row -> Pattern.compile(row.regex(), Pattern.DOTALL)
                        .matcher(evidence)
                        .find())
                .map(Diagnosis::message)
                .findFirst();
    }

    private static IllegalArgumentException refusal(Path file, String reason, @Nullable Throwable cause) {
        return new IllegalArgumentException("identity " + file + " cannot be used: " + reason, cause);
    }
}
