package io.pqhttp.internal.base;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Modifier;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.ProtocolNegotiation;
import software.amazon.awssdk.http.SdkHttpConfigurationOption;
import software.amazon.awssdk.utils.AttributeMap;

/**
 * Stands between the library and the parts of the SDK that are newer than 2.20.162, the oldest that it runs on.
 * {@code scripts/test-sdks} fails on any other use of such a part.
 */
public final class OlderSdks {
    private OlderSdks() {}

    /** Whether a service's defaults ask for HTTP/2 by ALPN. */
    public static boolean asksForAlpn(AttributeMap serviceDefaults) {
        try {
            return serviceDefaults.get(SdkHttpConfigurationOption.PROTOCOL_NEGOTIATION) == ProtocolNegotiation.ALPN;
        } catch (NoSuchFieldError olderSdk) {
            return false;
        }
    }

    /**
     * Defines an empty class under this name in the SDK's {@code http} package, if the SDK has none. A builder calls
     * this for the parameter type of a setter, since the JVM lists no method of a class while one such type is missing,
     * and Spring lists the methods of every bean. A class in our jar would not do: it could hide the SDK's own.
     */
    public static void defineIfMissing(String simpleName) {
        String name = Protocol.class.getPackageName() + "." + simpleName;
        try {
            Class.forName(name, false, Protocol.class.getClassLoader());
        } catch (ClassNotFoundException missing) {
            try {
                MethodHandles.privateLookupIn(Protocol.class, MethodHandles.lookup())
                        .defineClass(emptyClass(name));
            } catch (IOException | IllegalAccessException | RuntimeException | Error e) {
                // Another copy of this library came first, or this runtime defines no class. Only reflection needs it.
                Log.debug("Could not define " + name + ": " + e);
            }
        }
    }

    /** A class file (JVMS 4.1) with no member and no constructor. */
    private static byte[] emptyClass(String name) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xCAFEBABE);
        out.writeInt(61); // Java 17
        out.writeShort(5); // Four constants: a name and a class, for itself and for its superclass.
        int index = 1;
        for (String each : new String[] {name.replace('.', '/'), "java/lang/Object"}) {
            out.writeByte(1); // CONSTANT_Utf8
            out.writeUTF(each);
            out.writeByte(7); // CONSTANT_Class
            out.writeShort(index);
            index += 2;
        }
        out.writeShort(Modifier.PUBLIC | Modifier.FINAL);
        out.writeShort(2); // this_class
        out.writeShort(4); // super_class
        out.writeLong(0); // No interface, field, method or attribute.
        return bytes.toByteArray();
    }
}
