package io.pqhttp.fault;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Loads the project's classes anew, and makes each allocation in the library's a site for {@link Faults}. */
final class AllocationSites extends URLClassLoader {
    /** Methods of the JDK that allocate for their caller. */
    private static final Pattern ALLOCATING =
            Pattern.compile("java/util/.*\\.(add|addFirst|addLast|offer|push|put|putIfAbsent"
                    + "|computeIfAbsent|merge|copyOf|copyOfRange|of|iterator|toArray|stream|handle|whenComplete)"
                    + "|java/nio/ByteBuffer\\.(allocate|allocateDirect|wrap|slice|duplicate|asReadOnlyBuffer)"
                    + "|java/lang/(String\\.(substring|getBytes|split|toLowerCase)|Thread\\.start)");

    private AllocationSites() throws MalformedURLException {
        super(classPath(), ClassLoader.getSystemClassLoader());
    }

    /** Runs the main method of the class that the first argument names, with the other arguments. */
    public static void main(String[] arguments) throws Exception {
        Method main = new AllocationSites().loadClass(arguments[0]).getMethod("main", String[].class);
        main.setAccessible(true);
        main.invoke(null, (Object) Arrays.copyOfRange(arguments, 1, arguments.length));
    }

    private static URL[] classPath() throws MalformedURLException {
        List<URL> urls = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        return urls.toArray(URL[]::new);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("io.pqhttp.")) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null
                    ? loaded
                    : name.startsWith("io.pqhttp.internal.") ? instrument(name) : findClass(name);
        }
    }

    private Class<?> instrument(String name) throws ClassNotFoundException {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        ClassVisitor methods = new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String type, String generic, String[] thrown) {
                return new Marker(
                        super.visitMethod(access, method, type, generic, thrown),
                        name.substring("io.pqhttp.internal.".length()) + "." + method);
            }
        };
        try (InputStream bytes = getResourceAsStream(name.replace('.', '/') + ".class")) {
            new ClassReader(bytes).accept(methods, 0);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
        byte[] bytes = writer.toByteArray();
        return defineClass(name, bytes, 0, bytes.length);
    }

    /** Names a site by its method, its line, and its place among that method's sites. */
    private static final class Marker extends MethodVisitor {
        private final String method;
        private int line;
        private int count;

        Marker(MethodVisitor next, String method) {
            super(Opcodes.ASM9, next);
            this.method = method;
        }

        private void mark() {
            super.visitLdcInsn(method + ":" + line + "#" + ++count);
            super.visitMethodInsn(
                    Opcodes.INVOKESTATIC, "io/pqhttp/fault/Faults", "visit", "(Ljava/lang/String;)V", false);
        }

        @Override
        public void visitLineNumber(int number, Label start) {
            line = number;
            super.visitLineNumber(number, start);
        }

        /** The mark comes second, since stack map frames name a new object by the offset of its instruction. */
        @Override
        public void visitTypeInsn(int opcode, String type) {
            super.visitTypeInsn(opcode, type);
            if (opcode == Opcodes.NEW || opcode == Opcodes.ANEWARRAY) {
                mark();
            }
        }

        @Override
        public void visitIntInsn(int opcode, int operand) {
            if (opcode == Opcodes.NEWARRAY) {
                mark();
            }
            super.visitIntInsn(opcode, operand);
        }

        /** A lambda that captures nothing is made only once. */
        @Override
        public void visitInvokeDynamicInsn(String name, String type, Handle bootstrap, Object... arguments) {
            if (!type.startsWith("()")) {
                mark();
            }
            super.visitInvokeDynamicInsn(name, type, bootstrap, arguments);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type, boolean onInterface) {
            if (ALLOCATING.matcher(owner + "." + name).matches()) {
                mark();
            }
            super.visitMethodInsn(opcode, owner, name, type, onInterface);
        }
    }
}
