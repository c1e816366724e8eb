package io.pqhttp.internal.ssh;

import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.base.Text;
import java.io.IOException;
import java.security.KeyPair;
import java.security.interfaces.RSAPublicKey;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.sshd.client.auth.keyboard.UserInteraction;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.kex.extension.DefaultClientKexExtensionHandler;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.core.CoreModuleProperties;
import org.jspecify.annotations.Nullable;

/** A client's keys and password, and logging in with them. Safe for any thread. */
public final class Credentials {
    private final List<KeyPair> keys;
    private final @Nullable String password;
    private final Algorithms algorithms;

    /** Throws {@link IllegalArgumentException} if there is nothing to log in with. */
    public Credentials(List<KeyPair> given, @Nullable String password, Algorithms algorithms) {
        keys = given.stream()
                .filter(key -> algorithms.weakness(key.getPublic()) == null)
                .toList();
        this.password = password;
        this.algorithms = algorithms;
        List<String> weak = given.stream()
                .filter(key -> !keys.contains(key))
                .map(key -> "identity is not used, since it is " + algorithms.weakness(key.getPublic()))
                .toList();
        if (keys.isEmpty() && password == null) {
            throw new IllegalArgumentException(
                    weak.isEmpty() ? "Set identity or password, to log in with" : weak.get(0));
        }
        weak.forEach(Log::warn);
    }

    /** Tries the keys, and then the password: once by keyboard-interactive, and once by SSH's password method. */
    public void logIn(ClientSession session, String user, Duration timeout) throws IOException {
        session.setUsername(user);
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
            String unanswered = prompts.unanswered == null ? "" : ". " + prompts.unanswered;
            throw new IOException(e.getMessage() + unanswered + adviceOnRsa(session), e);
        }
    }

    private String adviceOnRsa(ClientSession session) {
        Set<String> taken = session.getAttribute(DefaultClientKexExtensionHandler.SERVER_ALGORITHMS);
        boolean mayNeedSha1 = taken == null
                || (taken.contains(KeyPairProvider.SSH_RSA)
                        && taken.stream().noneMatch(name -> name.startsWith("rsa-sha2-")));
        return mayNeedSha1
                        && !algorithms.allows(KeyPairProvider.SSH_RSA)
                        && keys.stream().anyMatch(key -> key.getPublic() instanceof RSAPublicKey)
                ? ". It may take an RSA key only with SHA-1" + Algorithms.howToAllow(KeyPairProvider.SSH_RSA)
                : "";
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
