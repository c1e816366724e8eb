package io.pqhttp.internal.client;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PreloadTest {
    @Test
    void everyListedClassExists() {
        assertThat(Preload.CLASSES.split(" ")).allSatisfy(name -> Class.forName("io.pqhttp.internal." + name));
    }
}
