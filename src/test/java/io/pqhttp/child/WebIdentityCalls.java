package io.pqhttp.child;

import io.pqhttp.PqHttpClient;
import io.pqhttp.support.Sdk;
import java.net.URI;
import software.amazon.awssdk.auth.credentials.WebIdentityTokenFileCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.kms.KmsClient;

/**
 * Calls KMS at a URL through two clients that require post-quantum on their builders, with EKS's kind of credentials.
 */
public final class WebIdentityCalls {
    private WebIdentityCalls() {}

    public static void main(String[] arguments) {
        for (int i = 0; i < 2; i++) {
            try (KmsClient kms = Sdk.local(KmsClient.builder(), URI.create(arguments[0]))
                    .credentialsProvider(WebIdentityTokenFileCredentialsProvider.create())
                    .httpClientBuilder(PqHttpClient.builder().requirePostQuantum(true))
                    .build()) {
                System.out.println(kms.listKeys());
            } catch (SdkException e) {
                System.out.println("failed: " + e.getMessage());
            }
        }
    }
}
