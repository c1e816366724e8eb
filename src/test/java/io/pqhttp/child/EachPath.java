package io.pqhttp.child;

import io.pqhttp.Http3Mode;
import io.pqhttp.KeyExchange;
import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.PqClientBuilder;
import io.pqhttp.TlsCipherPreference;
import io.pqhttp.TlsInfo;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.TestClient;
import java.io.IOException;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/**
 * Takes pairs of a builder's setting and a URL, and prints what each agreed or why it failed. A system property
 * {@code late.NAME} becomes {@code NAME} once the clients are built, as a program may set one at any time before use.
 */
public final class EachPath {
    private EachPath() {}

    public static void main(String[] arguments) {
        List<TestClient> clients = new ArrayList<>();
        for (int i = 0; i < arguments.length; i += 2) {
            String setting = arguments[i];
            clients.add(new TestClient(Flavor.ASYNC, b -> configure(b.trustedCertificates(null), setting)));
        }
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith("late.")) {
                System.setProperty(name.substring("late.".length()), System.getProperty(name));
            }
        }
        for (int i = 0; i < clients.size(); i++) {
            try (TestClient client = clients.get(i)) {
                client.get(URI.create(arguments[2 * i + 1])).text();
                TlsInfo info = client.handshakes().get(0);
                System.out.println("> " + info.protocol() + " " + info.cipherSuite() + " " + info.keyExchange());
            } catch (IOException e) {
                System.out.println("> " + e);
            }
        }
    }

    private static void configure(PqClientBuilder<?> builder, String setting) {
        if (setting.startsWith("https:")) {
            builder.proxyConfiguration(proxy -> proxy.endpoint(URI.create(setting)));
        } else if (setting.startsWith("TLS_CIPHER")) {
            builder.tlsCipherPreference(TlsCipherPreference.valueOf(setting));
        } else if (setting.equals("REQUIRED") || setting.equals("PREFERRED")) {
            ((PqAsyncHttpClient.Builder) builder).http3(Http3Mode.valueOf(setting));
        } else if (setting.equals("requirePostQuantum")) {
            builder.requirePostQuantum(true);
        } else if (setting.equals("plainTrustManager")) {
            builder.tlsTrustManagersProvider(() -> new TrustManager[] {new TrustingAll()});
        } else if (!setting.equals("default")) {
            builder.keyExchange(KeyExchange.valueOf(setting));
        }
    }

    private static final class TrustingAll implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
