package io.pqhttp.agent.core;

import java.lang.reflect.Field;

/**
 * An object of one of the SDK's client classes that passes each call on to a client of ours. So a program still gets
 * the class that it asked for, and may cast to it. No constructor runs, so it has no pool and no thread of its own.
 */
final class Shell {
    /** What {@link Transformer} adds to the class. It is null in a client that was left as it is. */
    static final String FIELD = "pqhttp$client";

    static final String FIELD_TYPE = "Ljava/lang/Object;";

    private final Field field;
    private final Object shell;

    /** Throws if the class was not rewritten. */
    Shell(Class<?> clientClass) throws ReflectiveOperationException {
        field = clientClass.getDeclaredField(FIELD);
        field.setAccessible(true);
        Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
        Object instance = unsafe.getMethod("getUnsafe").invoke(null);
        shell = unsafe.getMethod("allocateInstance", Class.class).invoke(instance, clientClass);
    }

    Object around(Object client) throws IllegalAccessException {
        field.set(shell, client);
        return shell;
    }
}
