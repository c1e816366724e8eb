package io.pqhttp.testing;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Answers the list calls of KMS, ACM and Secrets Manager with one made-up item each. */
public final class FakeAws {
    public static final String KEY_ID = "1234abcd-12ab-34cd-56ef-1234567890ab";

    private static final String ACCOUNT = "us-east-1:111122223333";
    private static final Map<String, String> REPLIES = Map.of(
            "TrentService.ListKeys",
            "{\"Keys\":[{\"KeyId\":\"" + KEY_ID + "\",\"KeyArn\":\"arn:aws:kms:" + ACCOUNT + ":key/" + KEY_ID
                    + "\"}],\"Truncated\":false}",
            "CertificateManager.ListCertificates",
            "{\"CertificateSummaryList\":[{\"DomainName\":\"www.example.com\",\"CertificateArn\":\"arn:aws:acm:"
                    + ACCOUNT + ":certificate/" + KEY_ID + "\"}]}",
            "secretsmanager.ListSecrets",
            "{\"SecretList\":[{\"Name\":\"example/database\"}]}");

    private FakeAws() {}

    public static void handle(Call call) throws IOException {
        String reply = REPLIES.get(String.valueOf(call.header("X-Amz-Target")));
        if (reply == null) {
            call.reply(400, "{\"__type\":\"UnknownOperationException\"}".getBytes(StandardCharsets.UTF_8));
        } else {
            call.reply(reply, "Content-Type", "application/x-amz-json-1.1");
        }
    }
}
