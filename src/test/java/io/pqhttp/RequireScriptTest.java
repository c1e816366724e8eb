package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.EngineIndependent;
import io.pqhttp.support.NeedsNativeBuild;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** scripts/require, on a PATH where the program is missing or is a script that prints a version. */
@EngineIndependent("It tests a script")
@NeedsNativeBuild("It runs bash")
class RequireScriptTest {
    @TempDir
    Path bin;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gcc   |                                          | Missing: gcc. To get it: apt-get install gcc
            gcc   | exit 1                                   | Missing: the C library's headers
            gcc   | exit 0                                   |
            java  |                                          | Missing: a JDK 17 or later. To get it: apt-get install openjdk-17
            java  | echo javac 1.8.0_452 >&2                 | Too old: a JDK is 1.8.0, and 17 or later is needed
            java  | echo Picked up -Xmx1g; echo javac 17     |
            java  | echo javac 25-ea                         |
            mvn   | echo Apache Maven 3.6.0                  | Too old: mvn is 3.6.0, and 3.6.3 or later is needed
            mvn   | echo Apache Maven 3.6                    | Too old: mvn is 3.6,
            mvn   | echo Apache Maven 3.6.3                  |
            mvn   | echo Apache Maven 3.10.0                 |
            cmake | echo cmake version 3.5.1                 | Too old: cmake is 3.5.1, and 3.18 or later is needed
            cmake | echo cmake version 4.0.0                 |
            cargo | echo cargo 1.65.0                        | 1.85 or later is needed. To get it: curl
            cargo | echo no default toolchain >&2; exit 1    | cargo --version says: no default toolchain
            rustc | echo rustc 1.93.1                        | Too old: rustc is 1.93.1, and 1.94 or later is needed
            rustc | echo rustc 1.100.0-nightly               |
            go    | echo go version go1.22.2 linux/amd64     | Too old: go is 1.22.2
            """)
    void namesAProgramThatIsMissingOrTooOld(String program, String script, String complaint) throws Exception {
        if (script != null) {
            Path fake =
                    Files.writeString(bin.resolve(program.equals("java") ? "javac" : program), "#!/bin/sh\n" + script);
            Files.setPosixFilePermissions(fake, PosixFilePermissions.fromString("rwx------"));
        }

        String output = ChildJvm.execute(
                Map.of("JAVA_HOME", ""),
                List.of(
                        "bash",
                        "-c",
                        "ln -s $(type -P bash) \"$0\"; PATH=$0 scripts/require $1; echo status $?; rm \"$0\"/bash",
                        bin.toString(),
                        program));

        if (complaint == null) {
            assertThat(output).isEqualTo("status 0\n");
        } else {
            assertThat(output).contains(complaint, "To get it: ").endsWith("status 1\n");
        }
    }
}
