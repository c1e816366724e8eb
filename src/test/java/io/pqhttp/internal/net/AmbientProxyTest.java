package io.pqhttp.internal.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AmbientProxyTest {
    private static final Map<String, String> ENVIRONMENT =
            Map.of("http_proxy", "plain:1", "HTTPS_PROXY", "http://secure:2/", "no_proxy", "a, b");

    @ParameterizedTest
    @CsvSource({
        "proxy, http proxy 0 null null",
        "HTTPS://proxy:8443/, https proxy 8443 null null",
        "http://[::1]:3128, http [::1] 3128 null null",
        "http://user@my_proxy:80, http my_proxy 80 user null",
        "http://dom%5Cuser:p@s:s+%25@proxy:80, http proxy 80 dom\\user p@s:s+%",
        "http://user:100%@proxy, http proxy 0 user 100%"
    })
    void urlsAreReadAsPeopleWriteThem(String url, String expected) {
        AmbientProxy found = AmbientProxy.find(null, null, Map.of("http_proxy", url)::get);

        assertThat(found.scheme() + " " + found.host() + " " + found.port() + " " + found.username() + " "
                        + found.password())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"socks5://user:hunter2@proxy:1080", "http://user:hunter2@proxy:port", "http://user:hunter2@"})
    void urlThatCannotBeUsedIsAnErrorWithoutItsPassword(String url) {
        assertThatThrownBy(() -> AmbientProxy.find(null, null, Map.of("http_proxy", url)::get))
                .hasMessageContaining("http_proxy")
                .message()
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void propertiesGiveTheHostThePortAndTheLogin(String scheme) {
        Map<String, String> properties = Map.of(
                scheme + ".proxyHost", "proxy",
                scheme + ".proxyPort", "3128",
                scheme + ".proxyUser", "me",
                scheme + ".proxyPassword", "secret");
        AmbientProxy found = AmbientProxy.find(scheme, properties::get, null);

        assertThat(found.host() + " " + found.port() + " " + found.username() + " " + found.password())
                .isEqualTo("proxy 3128 me secret");
    }

    @Test
    void schemePicksTheVariableAndAnyPropertyHidesTheEnvironment() {
        Map<String, String> none = Map.of();
        assertThat(AmbientProxy.find(null, none::get, ENVIRONMENT::get))
                .isEqualTo(new AmbientProxy("http", "plain", 1, null, null, Set.of("a", "b")));
        assertThat(AmbientProxy.find("https", none::get, ENVIRONMENT::get).host())
                .isEqualTo("secure");
        assertThat(AmbientProxy.find(null, Map.of("http.proxyHost", "property")::get, ENVIRONMENT::get)
                        .host())
                .isEqualTo("property");
        assertThat(AmbientProxy.find(null, Map.of("http.nonProxyHosts", "c")::get, ENVIRONMENT::get)
                        .host())
                .isNull();
        assertThat(AmbientProxy.find(null, none::get, null).host()).isNull();
    }
}
