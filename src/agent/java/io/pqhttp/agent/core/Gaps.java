package io.pqhttp.agent.core;

import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.policy.Audit;
import io.pqhttp.internal.policy.Fact;
import io.pqhttp.internal.policy.OtherClients;
import io.pqhttp.internal.policy.Property;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What follows when a hook does not take. It writes to standard error, since a logger cannot safely be started before
 * {@code main} or while a class is being loaded. Safe for any thread.
 */
public final class Gaps {
    private static final Set<String> TOLD = ConcurrentHashMap.newKeySet();

    private Gaps() {}

    static void missed(Hook hook, Throwable cause) {
        if (hook.action().guards) {
            unguarded(hook.subject(), cause);
        } else {
            note(hook.subject(), cause.toString());
        }
    }

    /** Some traffic would pass unseen. */
    static void unguarded(String subject, Throwable cause) {
        note(subject, cause.toString());
        OtherClients others = new OtherClients();
        if (others.refuses()) {
            stop(others.setting() + " cannot be enforced on " + subject + ", so the JVM is stopped. Use a newer"
                    + " pqhttp-agent.jar, or go on unguarded with " + Property.OTHER_CLIENTS + "=warn");
        }
    }

    /** For a hook without which the traffic still meets the policy, though not on pqhttp. */
    public static void note(String subject, String reason) {
        Audit.note(Fact.FAILED_HOOKS, subject);
        if (TOLD.add(subject)) {
            System.err.println("pqhttp agent: its hook for " + subject + " did not take: " + Text.escape(reason));
        }
    }

    /** Runs no shutdown hook, since one of those could send what the policy forbids. */
    static void stop(String reason) {
        System.err.println("pqhttp agent: " + reason);
        Runtime.getRuntime().halt(1);
    }
}
