package io.pqhttp.internal.config;

import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.engine.Engine;
import io.pqhttp.internal.engine.jni.NativeEngine;
import io.pqhttp.internal.engine.jni.Platform;
import io.pqhttp.internal.engine.portable.PortableEngine;
import io.pqhttp.internal.engine.portable.PortableLibraries;
import io.pqhttp.internal.policy.Property;
import java.util.concurrent.atomic.AtomicBoolean;

/** Chooses the engine. Nothing else knows which there are. */
public final class Engines {
    private static final AtomicBoolean WARNED_ON_LINUX = new AtomicBoolean();

    private Engines() {}

    /**
     * The one for a client that is built now, not yet loaded. A library that fails to load does not change the answer.
     */
    public static Engine choose() {
        return isPortableAskedFor() || (!Platform.hasLibrary() && PortableLibraries.hasTls())
                ? new PortableEngine()
                : new NativeEngine();
    }

    private static boolean isPortableAskedFor() {
        return Property.ENGINE.is("portable");
    }

    /** The same, loaded. Throws {@link IllegalStateException} with the reason and the way out. */
    public static Engine load() {
        Engine engine = choose();
        try {
            engine.load();
            return engine;
        } catch (IllegalStateException e) {
            if (engine instanceof PortableEngine) {
                throw e;
            }
            String advice = Platform.hasLibrary()
                    ? ". Or run without native code: add the dependency " + PortableLibraries.TLS + " and set "
                            + Property.ENGINE + "=portable"
                    : ". To run here, add the dependency " + PortableLibraries.TLS;
            throw new IllegalStateException(e.getMessage() + advice, e.getCause());
        }
    }

    /**
     * Where the building of any client starts. With no free descriptor this fails and can be tried again, whereas a
     * class of the SDK that fails to initialize stays unusable.
     */
    public static Engine loadForClient() {
        Property.checkAll();
        Engine engine = load();
        // A jar that was built on a Mac has the usual name, and could reach production unnoticed.
        if (engine instanceof PortableEngine
                && !isPortableAskedFor()
                && Platform.name().startsWith("linux")
                && !WARNED_ON_LINUX.getAndSet(true)) {
            Log.warn("This jar of pqhttp has no native library for " + Platform.name()
                    + ", so it uses the slower portable engine. If that is meant, set " + Property.ENGINE
                    + "=portable");
        }
        return engine;
    }
}
