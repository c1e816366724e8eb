package io.pqhttp.agent.core;

import io.pqhttp.agent.JarLoader;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Loads a copy of pqhttp for one copy of the SDK, whose class loader is its parent. The policy and the inventory need
 * no SDK, so all copies share them.
 */
final class SdkLoader extends JarLoader {
    private static final JarLoader CORE = (JarLoader) SdkLoader.class.getClassLoader();

    private static final List<String> SHARED = List.of(
            "io.pqhttp.agent.core.",
            "io.pqhttp.internal.base.",
            "io.pqhttp.internal.origin.",
            "io.pqhttp.internal.policy.");

    /** By the SDK's loader and then its package. Weak, so that a program which is undeployed can be collected. */
    private static final Map<@Nullable ClassLoader, Map<String, WeakReference<SdkLoader>>> LOADERS =
            new WeakHashMap<>();

    /** This is what keeps a loader alive, for as long as its SDK is. */
    private static final ClassValue<SdkSide> SIDES = new ClassValue<>() {
        @Override
        protected SdkSide computeValue(Class<?> hooked) {
            try {
                return loaderFor(hooked)
                        .loadClass("io.pqhttp.agent.sdk.OneSdk")
                        .asSubclass(SdkSide.class)
                        .getConstructor()
                        .newInstance();
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("pqhttp cannot be loaded beside " + hooked.getName(), e);
            }
        }
    };

    static {
        registerAsParallelCapable();
    }

    private final @Nullable Relocation relocation;

    private SdkLoader(@Nullable ClassLoader sdk, String prefix) throws ClassNotFoundException {
        super(CORE, sdk);
        // Reactive Streams may have been shaded with the SDK, apart from it, or not at all.
        Class<?> publisher = Class.forName(prefix.replace('/', '.') + "http.async.SdkHttpContentPublisher", false, sdk);
        String streams = publisher.getInterfaces()[0].getPackageName().replace('.', '/') + "/";
        boolean shaded = !prefix.equals(Relocation.SDK) || !streams.equals(Relocation.STREAMS);
        relocation = shaded ? new Relocation(prefix, streams) : null;
    }

    /** For the SDK that this class, which has a hook, is part of. */
    static SdkSide sideFor(Class<?> hooked) {
        return SIDES.get(hooked);
    }

    private static SdkLoader loaderFor(Class<?> hooked) throws ClassNotFoundException {
        String name = hooked.getName().replace('.', '/');
        List<Hook> hooks = Hook.in(name);
        if (hooks.isEmpty()) {
            return loaderFor(hooked.getSuperclass());
        }
        String prefix = hooks.get(0).prefixIn(name);
        // Made outside the lock, since it loads classes of the program's.
        SdkLoader fresh = new SdkLoader(hooked.getClassLoader(), prefix);
        synchronized (LOADERS) {
            Map<String, WeakReference<SdkLoader>> byPrefix =
                    LOADERS.computeIfAbsent(hooked.getClassLoader(), loader -> new HashMap<>());
            WeakReference<SdkLoader> known = byPrefix.get(prefix);
            SdkLoader earlier = known == null ? null : known.get();
            if (earlier != null) {
                return earlier;
            }
            byPrefix.put(prefix, new WeakReference<>(fresh));
            return fresh;
        }
    }

    @Override
    protected JarLoader ownerOf(String name) {
        for (String shared : SHARED) {
            if (name.startsWith(shared)) {
                return CORE;
            }
        }
        return name.startsWith("io.pqhttp.") || name.startsWith("pqhttp.") ? this : CORE;
    }

    @Override
    protected byte[] adapt(byte[] code) {
        return relocation == null ? code : relocation.apply(code);
    }
}
