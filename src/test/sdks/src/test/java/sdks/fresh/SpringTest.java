package sdks.fresh;

import io.pqhttp.Http2Configuration;
import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqHttpClient;
import io.pqhttp.ProxyConfiguration;
import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.Pki;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import sdks.LocalKms;
import software.amazon.awssdk.services.kms.KmsAsyncClient;
import software.amazon.awssdk.services.kms.KmsClient;

/**
 * Spring lists the methods of every bean. The async client's builder and the proxy's each have a setter whose type an
 * older SDK lacks, so those two cannot be beans there. What they build can.
 */
class SpringTest extends LocalKms {
    @Configuration
    static class Beans {
        @Bean
        ProxyConfiguration proxy() {
            return ProxyConfiguration.builder().build();
        }

        @Bean
        Http2Configuration.Builder http2() {
            return Http2Configuration.builder();
        }

        @Bean
        PqAsyncHttpClient async(ProxyConfiguration proxy) {
            return PqAsyncHttpClient.builder()
                    .trustedCertificates(Pki.ROOT_PEM)
                    .proxyConfiguration(proxy)
                    .build();
        }

        @Bean
        PqHttpClient.Builder sync() {
            return PqHttpClient.builder().trustedCertificates(Pki.ROOT_PEM);
        }

        @Bean
        PqHttpClient client(PqHttpClient.Builder sync) {
            return sync.build();
        }
    }

    @Test
    void clientsAndTheirConfigurationAreBeans() {
        LocalServer kms = kms(LocalServer.builder());
        try (AnnotationConfigApplicationContext spring = new AnnotationConfigApplicationContext(Beans.class)) {
            listKeys(KmsClient.builder().httpClient(spring.getBean(PqHttpClient.class)), kms);
            listKeys(KmsAsyncClient.builder().httpClient(spring.getBean(PqAsyncHttpClient.class)), kms);
        }
    }
}
