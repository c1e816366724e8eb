package io.pqhttp.internal.ssh;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.Collection;
import java.util.List;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.config.keys.FilePasswordProvider;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.jspecify.annotations.Nullable;

/** Reads a private key for logging in. */
public final class KeyFiles {
    private KeyFiles() {}

    /** Throws {@link IllegalArgumentException}, which names the file. */
    public static List<KeyPair> read(Path file, @Nullable String passphrase) {
        try {
            String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\ufeff", "");
            Collection<KeyPair> keys = SecurityUtils.getKeyPairResourceParser()
                    .loadKeyPairs(
                            null,
                            NamedResource.ofName(file.toString()),
                            passphrase == null ? null : FilePasswordProvider.of(passphrase),
                            text.lines().map(String::strip).toList());
            if (keys.isEmpty()) {
                throw new IOException("it holds no private key in OpenSSH's or PEM format");
            }
            return List.copyOf(keys);
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            boolean lacksEd25519 = ("" + e).contains("ed25519") && !SecurityUtils.isEDDSACurveSupported();
            throw new IllegalArgumentException(
                    "identity " + file + " cannot be used: " + (lacksEd25519 ? KnownHosts.NEEDS_ED25519 : e), e);
        }
    }
}
