package io.pqhttp.agent.sdk;

import io.pqhttp.agent.core.Fields;
import java.util.concurrent.CompletableFuture;
import software.amazon.awssdk.core.async.AsyncResponseTransformer;
import software.amazon.awssdk.services.s3.DelegatingS3AsyncClient;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** The multipart client of an older SDK refuses every download, so this has the client beneath it make one GET. */
final class WholeDownloads extends DelegatingS3AsyncClient {
    private final S3AsyncClient plain;

    private WholeDownloads(DelegatingS3AsyncClient multipart) {
        super(multipart);
        plain = (S3AsyncClient) multipart.delegate();
    }

    static S3AsyncClient ifNeeded(S3AsyncClient client) throws IllegalAccessException {
        return client instanceof DelegatingS3AsyncClient multipart
                        && !Fields.of(client).containsKey("downloadObjectHelper")
                ? new WholeDownloads(multipart)
                : client;
    }

    @Override
    public <T> CompletableFuture<T> getObject(
            GetObjectRequest request, AsyncResponseTransformer<GetObjectResponse, T> transformer) {
        return plain.getObject(request, transformer);
    }
}
