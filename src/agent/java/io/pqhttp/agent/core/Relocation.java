package io.pqhttp.agent.core;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** Makes a class of pqhttp's refer to an SDK that has been shaded under other package names. Immutable. */
final class Relocation extends Remapper {
    private static final String SDK = "software/amazon/awssdk/";
    private static final String STREAMS = "org/reactivestreams/";

    private final Map<String, String> packages;

    private Relocation(Map<String, String> packages) {
        super(Opcodes.ASM9);
        this.packages = packages;
    }

    /** Null if nothing has moved. Reactive Streams may have moved with the SDK, apart from it, or not at all. */
    static @Nullable Relocation of(@Nullable ClassLoader loader, String sdk) throws ClassNotFoundException {
        String publisher = sdk.replace('/', '.') + "http.async.SdkHttpContentPublisher";
        String streams = Class.forName(publisher, false, loader)
                        .getInterfaces()[0]
                        .getPackageName()
                        .replace('.', '/')
                + "/";
        return sdk.equals(SDK) && streams.equals(STREAMS) ? null : new Relocation(Map.of(SDK, sdk, STREAMS, streams));
    }

    @Override
    public String map(String name) {
        for (Map.Entry<String, String> moved : packages.entrySet()) {
            if (name.startsWith(moved.getKey())) {
                return moved.getValue() + name.substring(moved.getKey().length());
            }
        }
        return name;
    }

    byte[] apply(byte[] code) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(code).accept(new ClassRemapper(writer, this), 0);
        return writer.toByteArray();
    }
}
