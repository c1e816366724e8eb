package sdks.oldest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;

/** Looks for every class, method and field of the SDK that our jar names, in the oldest SDK's class files. */
class LinkageTest {
    private static final String SDK = "software/amazon/awssdk/";

    private final Set<String> missing = new TreeSet<>();

    @Test
    void whatTheOldestSdkLacksIsNamedOnlyWhereItIsGuarded() throws IOException {
        try (JarFile jar = new JarFile(System.getProperty("jars") + ".jar")) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().matches("(io/)?pqhttp/.*\\.class")) {
                    ClassReader ours = new ClassReader(jar.getInputStream(entry));
                    ours.accept(new ClassRemapper(new ClassNode(), new Links(ours.getClassName())), 0);
                }
            }
        }

        assertThat(missing)
                .containsExactlyInAnyOrder(
                        // Only a program on a newer SDK can call these two setters.
                        "PqAsyncHttpClient$Builder: http/ProtocolNegotiation",
                        "ProxyConfiguration$Builder: http/ProxyAuthScheme",
                        // They catch the error.
                        "ClientNames: core/interceptor/SdkInternalExecutionAttribute.SDK_CLIENT",
                        "SettingsResolver: http/ProtocolNegotiation",
                        "SettingsResolver: http/SdkHttpConfigurationOption.PROTOCOL_NEGOTIATION");
    }

    /** Null if there is no such class. */
    private static ClassNode read(String name) {
        try (InputStream file = ClassLoader.getSystemResourceAsStream(name + ".class")) {
            if (file == null) {
                return null;
            }
            ClassNode type = new ClassNode();
            new ClassReader(file).accept(type, ClassReader.SKIP_CODE);
            return type;
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static boolean has(String owner, String name, String descriptor) {
        ClassNode type = owner == null ? null : read(owner);
        return type != null
                && (type.methods.stream().anyMatch(m -> m.name.equals(name) && m.desc.equals(descriptor))
                        || type.fields.stream().anyMatch(f -> f.name.equals(name) && f.desc.equals(descriptor))
                        || Stream.concat(Stream.of(type.superName), type.interfaces.stream())
                                .anyMatch(parent -> has(parent, name, descriptor)));
    }

    /** ASM offers a remapper every name in a class. This one changes none. */
    private final class Links extends Remapper {
        private final String from;

        Links(String className) {
            from = className.substring(className.lastIndexOf('/') + 1) + ": ";
        }

        @Override
        public String map(String name) {
            if (name.startsWith(SDK) && read(name) == null) {
                missing.add(from + name.substring(SDK.length()));
            }
            return name;
        }

        /** A member of one of our classes may be inherited from the SDK. */
        @Override
        public String mapMethodName(String owner, String name, String descriptor) {
            boolean ofTheSdk = owner.startsWith(SDK);
            if ((ofTheSdk || owner.startsWith("io/pqhttp/"))
                    && read(owner) != null
                    && !has(owner, name, descriptor)
                    && (ofTheSdk || !extendsAnOptionalLibrary(owner))) {
                missing.add(from + owner.replace(SDK, "") + "." + name);
            }
            return name;
        }

        @Override
        public String mapFieldName(String owner, String name, String descriptor) {
            return mapMethodName(owner, name, descriptor);
        }

        private boolean extendsAnOptionalLibrary(String owner) {
            return owner.contains("/ssh/") || owner.contains("/sftp/") || owner.contains("/portable/");
        }
    }
}
