package io.pqhttp.jmh.peers;

import io.pqhttp.jmh.shared.Usage;
import java.io.IOException;
import java.net.URI;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.kms.model.DataKeySpec;

/** As {@link FirstReply}, through the sync KMS client. */
public final class FirstKmsReply {
    private FirstKmsReply() {}

    public static void main(String[] arguments) throws IOException {
        ServiceCalls.local(KmsClient.builder(), URI.create(arguments[1]).resolve("/aws"))
                .httpClient(Contender.valueOf(arguments[0]).sync())
                .build()
                .generateDataKey(request -> request.keyId("local").keySpec(DataKeySpec.AES_256));
        System.out.println("replied");
        System.out.println(Usage.kibibytes("VmRSS"));
        System.exit(0);
    }
}
