package io.pqhttp.agent.core;

import io.pqhttp.internal.policy.Audit;
import io.pqhttp.internal.policy.Fact;
import io.pqhttp.internal.policy.Property;
import io.pqhttp.internal.policy.Requirement;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.Map;
import java.util.Set;

/**
 * Puts the hooks in place, before {@code main}. It starts neither JSSE nor a logger, since both read settings once that
 * the program may still change.
 */
public final class Installer {
    private Installer() {}

    public static void install(Instrumentation instrumentation) {
        try {
            Property.checkAll();
            Requirement.ofJvm();
        } catch (IllegalArgumentException e) {
            Gaps.stop(String.valueOf(e.getMessage()));
        }
        try {
            openJdk(instrumentation);
            Bridge.define(new Dispatcher());
        } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
            Audit.watching(Fact.AGENT);
            Gaps.unguarded("agent", e);
            return;
        }
        instrumentation.addTransformer(new Transformer(), true);
        rewriteLoadedClasses(instrumentation);
        loadJsseClasses();
        // Audit reads this property once, and a program may yet set it.
        if (Property.INVENTORY.value() != null) {
            Audit.watching(Fact.AGENT);
        }
    }

    /** To the agent's own class loader alone. */
    private static void openJdk(Instrumentation instrumentation) {
        Set<Module> agent = Set.of(Installer.class.getModule());
        instrumentation.redefineModule(
                Object.class.getModule(),
                Set.of(),
                Map.of("jdk.internal.misc", agent),
                Map.of("java.lang", agent, "sun.security.ssl", agent),
                Set.of(),
                Map.of());
    }

    /** An agent that ran before this one may have used them. */
    private static void rewriteLoadedClasses(Instrumentation instrumentation) {
        for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
            for (Hook hook : Hook.in(loaded.getName().replace('.', '/'))) {
                try {
                    instrumentation.retransformClasses(loaded);
                } catch (UnmodifiableClassException | RuntimeException | LinkageError e) {
                    Gaps.missed(hook, e);
                }
            }
        }
    }

    /** Loading runs none of their code, and shows at once if this JDK has given them other names. */
    private static void loadJsseClasses() {
        for (Hook hook : Hook.ALL) {
            if (hook.type().startsWith("sun/")) {
                try {
                    Class.forName(hook.type().replace('/', '.'), false, null);
                } catch (ClassNotFoundException | LinkageError e) {
                    Gaps.missed(hook, e);
                }
            }
        }
    }
}
