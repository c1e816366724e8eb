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
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.config.keys.FilePasswordProvider;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.jspecify.annotations.Nullable;

/** Turns what a user gives as an identity into keys that MINA takes, or says which keys are read. */
public final class Identities {
    static final String NEEDS_ED25519 = "MINA SSHD reads Ed25519 keys only with org.bouncycastle:bcprov-jdk18on";

    private static final String WHAT_IS_READ =
            "An identity is a private key in OpenSSH's or PEM format, saved as UTF-8:"
                    + " RSA, ECDSA on P-256, P-384 or P-521, or Ed25519. Ed25519 needs org.bouncycastle:bcprov-jdk18on, and"
                    + " encrypted PKCS #8 needs org.bouncycastle:bcpkix-jdk18on. To convert a copy, use ssh-keygen -p for"
                    + " another PEM file, puttygen for PuTTY's format, openssl pkey for DER, or openssl pkcs12";

    private Identities() {}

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
            String reason = !encrypted.get()
                    ? Text.escape(e.toString())
                    : passphrase == null || passphrase.isEmpty()
                            ? "it is encrypted, and no passphrase was given"
                            : "the passphrase is wrong, or the file is damaged or of another kind";
            throw refusal(file, reason + ". " + WHAT_IS_READ, e);
        }
        if (keys.isEmpty()) {
            throw refusal(file, "no private key was found in it. " + WHAT_IS_READ, null);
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

    private static IllegalArgumentException refusal(Path file, String reason, @Nullable Throwable cause) {
        return new IllegalArgumentException("identity " + file + " cannot be used: " + reason, cause);
    }
}
