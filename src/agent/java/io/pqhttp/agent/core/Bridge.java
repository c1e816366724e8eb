package io.pqhttp.agent.core;

import java.lang.invoke.MethodHandles;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

/**
 * How rewritten code reaches the agent: by a static field of a class in {@code java.lang}, which every class loader and
 * module can see. A jar on the boot class path would do too, but makes the JVM start slower and print a warning.
 */
final class Bridge {
    static final String CLASS = "java/lang/PqHttpAgent";
    static final String FIELD = "hooks";
    static final String FIELD_TYPE = "Ljava/util/function/Function;";

    private Bridge() {}

    /** {@code hooks} is given the hook's number, {@code this} or null, and then the method's arguments. */
    static void define(Function<Object[], @Nullable Object> hooks) throws ReflectiveOperationException {
        ClassWriter writer = new ClassWriter(0);
        int publicSynthetic = Opcodes.ACC_PUBLIC | Opcodes.ACC_SYNTHETIC;
        writer.visit(Opcodes.V17, publicSynthetic | Opcodes.ACC_FINAL, CLASS, null, "java/lang/Object", null);
        writer.visitField(publicSynthetic | Opcodes.ACC_STATIC, FIELD, FIELD_TYPE, null, null);
        MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup())
                .defineClass(writer.toByteArray())
                .getField(FIELD)
                .set(null, hooks);
    }
}
