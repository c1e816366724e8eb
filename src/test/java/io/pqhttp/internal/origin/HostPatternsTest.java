package io.pqhttp.internal.origin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostPatternsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "example.com; example.com a.example.com EXAMPLE.com.; badexample.com example.com.evil.test",
                ".example.com; example.com a.b.example.com; badexample.com",
                "*.example.com; a.example.com a.b.example.com; example.com aexample.com",
                "s3.*.amazonaws.com; s3.us-east-1.amazonaws.com; s3.amazonaws.com kms.us-east-1.amazonaws.com",
                "*; anything 10.0.0.1 [::1]; ",
                "a.test, b.test|c.test  d.test; a.test b.test c.test d.test; e.test",
                "'\"a.test,b.test\"'; a.test b.test; c.test",
                "10.*; 10.1.2.3; 110.1.2.3",
                "10.0.0.0/9; 10.127.255.255; 10.128.0.0 ten.test [::1]",
                "0.0.1; ; 10.0.0.1",
                "10.0.0.0/33,10.0.0.0/x; ; 10.0.0.0",
                "::1; [::1] [0:0:0:0:0:0:0:1]; [::2]",
                "fd00::/8; [fd12::1]; [fe80::1] 10.0.0.1",
                "[::1]:443,a.test:443,b.test:8443; [::1] a.test; b.test",
                ".*\\.internal; a.internal; ainternal",
                "(a|b)\\.test; a.test b.test; c.test",
                "' , '; ; a.test"
            })
    void matchesWhatItLists(String list, String matched, String unmatched) {
        HostPatterns patterns = new HostPatterns(List.of(list), true);
        Predicate<String> matches = host -> patterns.matches(Origin.of("https", host, -1));

        assertThat(matched == null ? new String[0] : matched.split(" ")).allMatch(matches);
        assertThat(unmatched == null ? new String[0] : unmatched.split(" ")).noneMatch(matches);
    }
}
