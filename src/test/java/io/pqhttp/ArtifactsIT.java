package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.Jars;
import io.pqhttp.support.NeedsNativeBuild;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.protocols.jsoncore.JsonNode;

/** What {@code mvn package} leaves beside the library. */
@NeedsNativeBuild("It looks for the native libraries")
class ArtifactsIT {
    private static final boolean HTTP3 = !System.getProperty("native.options").contains("-DHTTP3=OFF")
            && PqRuntime.platform().endsWith("glibc");
    private static final int LIBRARIES = HTTP3 ? 4 : 3;

    private static List<JsonNode> billOfMaterials() throws IOException {
        return JsonNode.parser()
                .parse(Files.readString(Jars.packed("").resolveSibling("bom.json")))
                .asObject()
                .get("components")
                .asArray();
    }

    private static List<String> entries(String suffix) throws IOException {
        return entries(Jars.packed(suffix));
    }

    private static List<String> entries(Path file) throws IOException {
        try (ZipFile jar = new ZipFile(file.toFile())) {
            return jar.stream()
                    .filter(entry -> !entry.isDirectory())
                    .map(ZipEntry::getName)
                    .toList();
        }
    }

    private static JsonNode graalMetadata(String name) {
        return JsonNode.parser()
                .parse(PqRuntime.class.getResourceAsStream(
                        "/META-INF/native-image/io.pqhttp/pqhttp/" + name + "-config.json"));
    }

    private static List<String> texts(List<JsonNode> objects, String field) {
        return objects.stream()
                .map(object -> object.asObject().get(field).text())
                .toList();
    }

    @Test
    void jarHasItsModuleItsNoticesAndThisPlatformAlone() throws IOException {
        assertThat(entries(""))
                .contains("module-info.class", "META-INF/LICENSE", "META-INF/NOTICE", "META-INF/licenses/aws-lc.txt")
                .contains("META-INF/licenses/liboqs.txt", "META-INF/licenses/kyber.txt")
                .noneMatch(name -> name.contains("/cli/"))
                .filteredOn(name -> name.endsWith(".so"))
                .hasSize(LIBRARIES)
                .allMatch(name -> name.contains(PqRuntime.platform()));
        assertThat(entries("").contains("META-INF/licenses/rust-crates.txt")).isEqualTo(HTTP3);
    }

    /** Without it, LocalServer would quietly be the Java one. */
    @Test
    void testJarHasTheNativeServer() throws IOException {
        assertThat(entries("-tests")).contains("native/libserver-jni.so");
    }

    @Test
    void sourcesAndJavadocCoverThePublicPackages() throws IOException {
        assertThat(entries("-sources")).contains("io/pqhttp/PqHttpClient.java").noneMatch(name -> name.endsWith(".so"));
        assertThat(entries("-javadoc"))
                .contains("io.pqhttp/io/pqhttp/PqHttpClient.html", "io.pqhttp/io/pqhttp/sftp/PqSftpClient.html")
                .noneMatch(name -> name.contains("/internal/"));
    }

    @Test
    void billOfMaterialsHasTheVersionsThatAreLinked() throws IOException {
        List<JsonNode> components = billOfMaterials();
        Map<String, String> linked = PqRuntime.libraryVersions();

        assertThat(components)
                .extracting(node -> node.asObject().get("name").text() + " "
                        + node.asObject().get("version").text())
                .contains(
                        "aws-lc " + linked.get("aws-lc"),
                        "nghttp2 " + linked.get("nghttp2"),
                        "s2n-tls " + linked.get("s2n-tls-sys"),
                        "s2n-tls " + linked.get("s2n-tls-sys-legacy"));
        assertThat(texts(components, "name"))
                .contains("http-client-spi", "liboqs")
                .doesNotContain("junit-jupiter", "eddsa");
        assertThat(texts(components, "name").contains("s2n-quic")).isEqualTo(HTTP3);
        assertThat(texts(components, "bom-ref")).doesNotHaveDuplicates();
    }

    @Test
    void billOfMaterialsHasEveryJarThatIsPackedIntoTheCommandLine() throws IOException {
        Set<String> packed = Set.copyOf(entries(Jars.packed("").resolveSibling("pqhttp-cli.jar")));
        List<String> sources = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(":")) {
            Path jar = Path.of(entry);
            if (entry.endsWith(".jar")
                    && !jar.equals(Jars.packed(""))
                    && entries(jar).stream().anyMatch(name -> name.endsWith(".class") && packed.contains(name))) {
                sources.add(jar.getFileName().toString());
            }
        }

        assertThat(sources).anyMatch(name -> name.startsWith("picocli-"));
        assertThat(billOfMaterials())
                .extracting(node -> node.asObject().get("name").text() + "-"
                        + node.asObject().get("version").text() + ".jar")
                .containsAll(sources);
    }

    @Test
    void graalMetadataNamesEveryClassWithNativesAndEveryResource() throws Exception {
        List<String> withNatives = new ArrayList<>();
        for (String entry : entries("")) {
            if (entry.startsWith("io/") && entry.endsWith(".class")) {
                Class<?> type = Class.forName(
                        entry.replace(".class", "").replace('/', '.'),
                        false,
                        getClass().getClassLoader());
                if (Stream.of(type.getDeclaredMethods()).anyMatch(method -> Modifier.isNative(method.getModifiers()))) {
                    withNatives.add(type.getName());
                }
            }
        }
        List<String> patterns = texts(
                graalMetadata("resource")
                        .asObject()
                        .get("resources")
                        .asObject()
                        .get("includes")
                        .asArray(),
                "pattern");

        assertThat(texts(graalMetadata("jni").asArray(), "name")).containsExactlyInAnyOrderElementsOf(withNatives);
        assertThat(texts(graalMetadata("reflect").asArray(), "name"))
                .containsExactly(
                        PqHttpService.class.getName(),
                        PqAsyncHttpService.class.getName(),
                        "pqhttp.sdk.PqHttpInterceptor");
        assertThat(entries(""))
                .filteredOn(name -> name.matches("META-INF/(native|services)/.*"))
                .hasSize(LIBRARIES)
                .allMatch(name -> patterns.stream().anyMatch(name::matches));
    }
}
