package io.pqhttp.agent.core;

import io.pqhttp.agent.core.Action.Place;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes one hook into one method. It adds no local variable, so the method's own frames stay true. */
final class HookWriter extends MethodVisitor {
    private static final String OBJECT = "java/lang/Object";

    /** The most that {@link #callHook} has on the stack. */
    private static final int STACK = 5;

    private final Hook hook;
    private final String className;
    private final boolean isStatic;
    private final String descriptor;

    HookWriter(MethodVisitor method, Hook hook, String className, int access, String descriptor) {
        super(Opcodes.ASM9, method);
        this.hook = hook;
        this.className = className;
        this.isStatic = (access & Opcodes.ACC_STATIC) != 0;
        this.descriptor = descriptor;
    }

    @Override
    public void visitCode() {
        super.visitCode();
        Place place = hook.action().place;
        if (place == Place.ENTRY) {
            // A constructor may not hand out `this` yet.
            callHook(!hook.method().equals("<init>"));
            mv.visitInsn(Opcodes.POP);
        } else if (place == Place.INSTEAD) {
            callHook(true);
            Label original = unlessNull();
            mv.visitTypeInsn(Opcodes.CHECKCAST, Type.getReturnType(descriptor).getInternalName());
            returnOrGoOn(original);
        } else if (place == Place.FORWARD) {
            forward();
        } else if (place == Place.SKIP) {
            mv.visitLdcInsn("");
            returnOrGoOn(unlessNull());
        }
    }

    @Override
    public void visitInsn(int opcode) {
        if (opcode == Opcodes.RETURN && hook.action().place == Place.EXIT) {
            callHook(true);
            mv.visitInsn(Opcodes.POP);
        }
        super.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
        super.visitMaxs(maxStack + STACK, maxLocals);
    }

    /** Leaves the hook's result on the stack. An argument of a primitive type is given as null. */
    private void callHook(boolean withThis) {
        Type[] arguments = Type.getArgumentTypes(descriptor);
        mv.visitFieldInsn(Opcodes.GETSTATIC, Bridge.CLASS, Bridge.FIELD, Bridge.FIELD_TYPE);
        mv.visitIntInsn(Opcodes.SIPUSH, 2 + arguments.length);
        mv.visitTypeInsn(Opcodes.ANEWARRAY, OBJECT);

        element(0);
        mv.visitIntInsn(Opcodes.SIPUSH, hook.number());
        mv.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", false);
        mv.visitInsn(Opcodes.AASTORE);
        if (withThis && !isStatic) {
            storeVariable(1, 0);
        }
        int variable = isStatic ? 0 : 1;
        for (int i = 0; i < arguments.length; i++) {
            if (arguments[i].getSort() == Type.OBJECT) {
                storeVariable(2 + i, variable);
            }
            variable += arguments[i].getSize();
        }
        String apply = "(Ljava/lang/Object;)Ljava/lang/Object;";
        mv.visitMethodInsn(Opcodes.INVOKEINTERFACE, "java/util/function/Function", "apply", apply, true);
    }

    private void element(int index) {
        mv.visitInsn(Opcodes.DUP);
        mv.visitIntInsn(Opcodes.SIPUSH, index);
    }

    private void storeVariable(int index, int variable) {
        element(index);
        mv.visitVarInsn(Opcodes.ALOAD, variable);
        mv.visitInsn(Opcodes.AASTORE);
    }

    private void forward() {
        String client = hook.prefixIn(className)
                + (className.endsWith("AsyncHttpClient") ? "http/async/SdkAsyncHttpClient" : "http/SdkHttpClient");
        mv.visitVarInsn(Opcodes.ALOAD, 0);
        mv.visitFieldInsn(Opcodes.GETFIELD, className, Shell.FIELD, Shell.FIELD_TYPE);
        Label original = unlessNull();
        mv.visitTypeInsn(Opcodes.CHECKCAST, client);
        for (int i = 0; i < Type.getArgumentCount(descriptor); i++) {
            mv.visitVarInsn(Opcodes.ALOAD, 1 + i);
        }
        mv.visitMethodInsn(Opcodes.INVOKEINTERFACE, client, hook.method(), descriptor, true);
        returnOrGoOn(original);
    }

    /** Jumps to the label if the top of the stack is null, and leaves that value there either way. */
    private Label unlessNull() {
        Label original = new Label();
        mv.visitInsn(Opcodes.DUP);
        mv.visitJumpInsn(Opcodes.IFNULL, original);
        return original;
    }

    /** Returns, and then lets the method's own code begin at the label. */
    private void returnOrGoOn(Label original) {
        mv.visitInsn(Type.getReturnType(descriptor).getOpcode(Opcodes.IRETURN));
        mv.visitLabel(original);
        mv.visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {OBJECT});
        mv.visitInsn(Opcodes.POP);
    }
}
