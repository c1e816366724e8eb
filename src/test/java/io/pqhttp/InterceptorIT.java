package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.child.MixedTraffic;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.Jars;
import io.pqhttp.testing.FakeAws;
import io.pqhttp.testing.LocalServer;
import java.io.File;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The packed jar's interceptor, in a program that uses the SDK's default HTTP client. */
class InterceptorIT extends ClientTest {
    private String call(ChildJvm jvm) throws Exception {
        LocalServer kms = closing(LocalServer.builder().plain().serve(FakeAws::handle));
        return jvm.run(MixedTraffic.class, "", "", "", "default", kms.uri());
    }

    @Test
    void withNoPropertyItLoadsNoNativeCodeAndLooksAtNoCall() throws Exception {
        assertThat(call(new ChildJvm().with("-Xlog:class+load")).lines())
                .noneMatch(line -> line.startsWith("failed"))
                .filteredOn(line -> line.contains("] io.pqhttp.") || line.contains("] pqhttp."))
                .anyMatch(line -> line.contains("PqHttpInterceptor"))
                .noneMatch(line -> line.matches(".*(\\.jni\\.|ClientNames|InventoryThread|FlightEvents).*"));
    }

    @Test
    void itRefusesFromTheModulePath() throws Exception {
        String modules = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(jar -> jar.matches(".*/(sdk-core|http-client-spi|utils|metrics-spi|reactive-streams)-[0-9].*"))
                .collect(Collectors.joining(File.pathSeparator, Jars.packed("") + File.pathSeparator, ""));
        String rest = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry ->
                        entry.endsWith("/test-classes") || (entry.endsWith(".jar") && !modules.contains(entry)))
                .collect(Collectors.joining(File.pathSeparator));

        assertThat(call(new ChildJvm()
                        .classPath(rest)
                        .with("-p", modules, "--add-modules", "io.pqhttp", "-Dpqhttp.otherClients=refuse")))
                .contains("failed: ", "its HTTP client is Apache5");
    }
}
