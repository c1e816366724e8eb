package io.pqhttp.agent.core;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Writes the hooks into classes as they load. The JVM drops what this throws, so it tells {@link Gaps} itself. */
final class Transformer implements ClassFileTransformer {

    /** Loads what {@link #transform} needs for every class, since loading that would come back here. */
    Transformer() {
        Hook.in("");
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> loadedEarlier,
            @Nullable ProtectionDomain domain,
            byte[] code) {
        List<Hook> hooks = name == null ? List.of() : Hook.in(name);
        if (name == null || hooks.isEmpty()) {
            return null;
        }
        try {
            ClassReader reader = new ClassReader(code);
            ClassWriter writer = new ClassWriter(reader, 0);
            Rewriter rewriter = new Rewriter(writer, name, hooks);
            reader.accept(rewriter, 0);
            for (Hook hook : hooks) {
                if (!rewriter.written.contains(hook.method())) {
                    throw new NoSuchMethodException(name + "." + hook.method());
                }
            }
            return writer.toByteArray();
        } catch (NoSuchMethodException | RuntimeException | LinkageError e) {
            for (Hook hook : hooks) {
                Gaps.missed(hook, e);
            }
            return null;
        }
    }

    private static final class Rewriter extends ClassVisitor {
        final List<String> written = new ArrayList<>();
        private final String className;
        private final List<Hook> hooks;

        Rewriter(ClassWriter writer, String className, List<Hook> hooks) {
            super(Opcodes.ASM9, writer);
            this.className = className;
            this.hooks = hooks;
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] exceptions) {
            MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
            for (Hook hook : hooks) {
                if (hook.method().equals(name) && fits(hook.action(), access, descriptor)) {
                    written.add(name);
                    method = new HookWriter(method, hook, className, access, descriptor);
                }
            }
            return method;
        }

        private static boolean fits(Action action, int access, String descriptor) {
            if ((access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) != 0) {
                return false;
            }
            boolean bridge = (access & Opcodes.ACC_BRIDGE) != 0;
            if (action == Action.MOVE_S3_CRT) {
                // Programs call the bridges. The method behind them returns a type that only the CRT's client has.
                return bridge;
            }
            if (action.place == Action.Place.EXIT || action.place == Action.Place.SKIP) {
                return !bridge && descriptor.endsWith(")V");
            }
            return !bridge || action == Action.FORWARD;
        }

        @Override
        public void visitEnd() {
            if (hooks.get(0).action() == Action.FORWARD) {
                int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_TRANSIENT | Opcodes.ACC_SYNTHETIC;
                super.visitField(access, Shell.FIELD, Shell.FIELD_TYPE, null, null);
            }
            super.visitEnd();
        }
    }
}
