package io.pqhttp.child;

import io.netty.handler.ssl.SslProvider;
import io.pqhttp.PqAsyncHttpClient;
import io.pqhttp.support.Sdk;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.http.crt.AwsCrtAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.services.kms.KmsAsyncClient;

/** Calls KMS at a URL twice through each client that is named after it, with all of them open. */
public final class Neighbours {
    private Neighbours() {}

    public static void main(String[] arguments) {
        List<KmsAsyncClient> clients = new ArrayList<>();
        for (String name : List.of(arguments).subList(1, arguments.length)) {
            SdkAsyncHttpClient.Builder<?> http = switch (name) {
                case "crt" -> AwsCrtAsyncHttpClient.builder().useTrustStoreSystemProperties(true);
                case "tcnative" -> NettyNioAsyncHttpClient.builder().sslProvider(SslProvider.OPENSSL);
                default -> PqAsyncHttpClient.builder().requirePostQuantum(true);
            };
            clients.add(Sdk.local(KmsAsyncClient.builder(), URI.create(arguments[0]))
                    .httpClientBuilder(http)
                    .build());
            System.out.println(clients.get(clients.size() - 1).listKeys().join());
        }
        clients.forEach(kms -> System.out.println(kms.listKeys().join()));
        System.exit(0);
    }
}
