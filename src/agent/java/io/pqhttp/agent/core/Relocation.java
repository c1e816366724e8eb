package io.pqhttp.agent.core;

import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** Makes a class of pqhttp's refer to an SDK that has been shaded under other package names. Immutable. */
final class Relocation extends Remapper {
    static final String SDK = "software/amazon/awssdk/";
    static final String STREAMS = "org/reactivestreams/";

    private final Map<String, String> packages;

    /** Takes the packages that stand for {@link #SDK} and {@link #STREAMS}. */
    Relocation(String sdk, String streams) {
        super(Opcodes.ASM9);
        packages = Map.of(SDK, sdk, STREAMS, streams);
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
