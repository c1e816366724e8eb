package io.pqhttp.internal.ssh;

import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.base.Text;
import java.io.IOException;
import java.security.KeyPair;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.sshd.client.auth.keyboard.UserInteraction;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.core.CoreModuleProperties;
import org.jspecify.annotations.Nullable;

/** A client's keys and password, and logging in with them. Safe for any thread. */
public final class Credentials {
    private static final String NO_DSA =
            "identity is a DSA key, which neither MINA SSHD nor OpenSSH logs in with";

    private final List<KeyPair> keys;
    private final @Nullable String password;

    /** Throws {@link IllegalArgumentException} if there is nothing to log in with. */
    public Credentials(List<KeyPair> given, @Nullable String password) {
        keys = given.stream()
                .filter(key -> !KeyPairProvider.SSH_DSS.equals(KeyUtils.getKeyType(key)))
                .toList();
        this.password = password;
        if (keys.isEmpty() && password == null) {
            throw new IllegalArgumentException(given.isEmpty() ? "Set identity or password, to log in with" : NO_DSA);
        }
        if (keys.size() < given.size()) {
            Log.warn(NO_DSA);
        }
    }

    /** Tries the keys, and then the password: once by keyboard-interactive, and once by SSH's password method. */
    public void logIn(ClientSession session, Duration timeout) throws IOException {
        keys.forEach(session::addPublicKeyIdentity);
        if (password != null) {
            session.addPasswordIdentity(password);
        }
        Prompts prompts = new Prompts();
        session.setUserInteraction(prompts);
        // MINA itself would answer only a prompt with the English word "password" and a colon.
        session.getProperties().put(UserInteraction.AUTO_DETECT_PASSWORD_PROMPT, false);
        CoreModuleProperties.PASSWORD_PROMPTS.set(session, 1);
        try {
            session.auth().verify(timeout);
        } catch (IOException e) {
            throw prompts.unanswered == null ? e : new IOException(e.getMessage() + ". " + prompts.unanswered, e);
        }
    }

    /** Answers one login's keyboard-interactive prompts (RFC 4256). MINA's threads call it, one at a time. */
    private final class Prompts implements UserInteraction {
        private volatile boolean passwordSent;
        private volatile @Nullable String unanswered;

        /** The password answers the first prompt that comes alone and hides its answer, whatever its wording. */
        @Override
        public String @Nullable [] interactive(
                ClientSession session, String name, String instruction, String lang, String[] prompts, boolean[] echo) {
            if (password != null && !passwordSent && prompts.length == 1 && !echo[0]) {
                passwordSent = true;
                return new String[] {password};
            }
            unanswered = "The server " + (passwordSent ? "then " : "") + "asked "
                    + Stream.of(prompts).limit(3).map(Text::quote).collect(Collectors.joining(" and "))
                    + (password == null ? ", and no password is set" : ", which the password does not answer");
            return null;
        }

        @Override
        public @Nullable String getUpdatedPassword(ClientSession session, String prompt, String lang) {
            unanswered = "The server wants the password changed: " + Text.quote(prompt);
            return null;
        }
    }
}
