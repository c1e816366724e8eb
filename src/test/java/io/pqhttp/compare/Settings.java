package io.pqhttp.compare;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.TrustManager;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.http.TlsTrustManagersProvider;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.utils.AttributeMap;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/** A builder of any client, or of a part of its configuration, set by the names of its methods. */
record Settings(Object builder) {
    /** The Apache client's names for what the others share. */
    private static final Map<String, String> SYNONYMS =
            Map.of("maxConcurrency", "maxConnections", "readTimeout", "socketTimeout");

    private List<Method> setters() {
        Stream<Class<?>> types = Modifier.isPublic(builder.getClass().getModifiers())
                ? Stream.of(builder.getClass())
                : Stream.of(builder.getClass().getInterfaces());
        return types.flatMap(type -> Stream.of(type.getMethods()))
                .filter(method ->
                        method.getParameterCount() > 0 && method.getReturnType().isInstance(builder))
                .filter(method -> method.getParameterTypes()[0] != Consumer.class)
                .toList();
    }

    Set<String> names() {
        return setters().stream().map(Method::getName).collect(Collectors.toCollection(TreeSet::new));
    }

    boolean has(String name) {
        return names().contains(name);
    }

    private Method setter(String name) {
        String own = has(name) ? name : SYNONYMS.get(name);
        return setters().stream()
                .filter(method -> method.getName().equals(own))
                .findFirst()
                .orElseThrow(() -> new AssertionError(builder + " has no " + name));
    }

    Class<?> typeOf(String name) {
        return setter(name).getParameterTypes()[0];
    }

    Settings set(String name, Object... values) {
        invoke(setter(name), builder, values);
        return this;
    }

    /** The builder of the value that this setter takes. */
    Settings part(String name) {
        return new Settings(invoke(method(typeOf(name), "builder"), null));
    }

    Settings configure(String name, Consumer<Settings> configure) {
        Settings part = part(name);
        configure.accept(part);
        return set(name, invoke(method(part.builder.getClass(), "build"), part.builder));
    }

    Settings proxy(URI proxy, Consumer<Settings> more) {
        return configure(
                "proxyConfiguration",
                part -> more.accept(
                        part.has("endpoint")
                                ? part.set("endpoint", proxy)
                                : part.set("scheme", proxy.getScheme())
                                        .set("host", proxy.getHost())
                                        .set("port", proxy.getPort())));
    }

    /** The CRT client takes no certificate to trust, so it is told to trust all. */
    AttributeMap trust(TrustManager[] managers) {
        if (has("tlsTrustManagersProvider")) {
            set("tlsTrustManagersProvider", (TlsTrustManagersProvider) () -> managers);
            return AttributeMap.empty();
        }
        return AttributeMap.builder()
                .put(SdkHttpConfigurationOption.TRUST_ALL_CERTIFICATES, true)
                .build();
    }

    SdkAutoCloseable build(AttributeMap serviceDefaults) {
        return builder instanceof SdkHttpClient.Builder<?> sync
                ? sync.buildWithDefaults(serviceDefaults)
                : ((SdkAsyncHttpClient.Builder<?>) builder).buildWithDefaults(serviceDefaults);
    }

    private static Method method(Class<?> type, String name) {
        try {
            return type.getMethod(name);
        } catch (NoSuchMethodException e) {
            throw new AssertionError(e);
        }
    }

    private static Object invoke(Method method, Object target, Object... arguments) {
        try {
            method.setAccessible(true);
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw (RuntimeException) e.getCause();
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }
}
