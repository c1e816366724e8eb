package io.pqhttp.agent.core;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the fields of objects whose classes the agent is not compiled against, inherited ones included. */
public final class Fields {
    private Fields() {}

    public static @Nullable Object find(Object object, String name) throws ReflectiveOperationException {
        for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    return read(field, object);
                }
            }
        }
        throw new NoSuchFieldException(object.getClass().getName() + "." + name);
    }

    /** For a field that is never null. */
    public static <T> T get(Object object, String name, Class<T> type) throws ReflectiveOperationException {
        Object value = find(object, name);
        if (!type.isInstance(value)) {
            throw new NoSuchFieldException(object.getClass().getName() + "." + name + " of " + type);
        }
        return type.cast(value);
    }

    /** Each instance field that is not null, by its name. */
    public static Map<String, Object> of(Object object) throws IllegalAccessException {
        Map<String, Object> values = new LinkedHashMap<>();
        for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                Object value =
                        Modifier.isStatic(field.getModifiers()) || field.isSynthetic() ? null : read(field, object);
                if (value != null) {
                    values.put(field.getName(), value);
                }
            }
        }
        return values;
    }

    private static @Nullable Object read(Field field, Object object) throws IllegalAccessException {
        if (!field.trySetAccessible()) {
            throw new IllegalAccessException(field + " is in a module that is not open");
        }
        return field.get(object);
    }
}
