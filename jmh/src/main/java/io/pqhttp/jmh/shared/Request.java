package io.pqhttp.jmh.shared;

import java.io.IOException;
import java.net.URI;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/**
 * A request with the headers of a signed KMS call, and the size that its reply must have.
 *
 * @param body sent again and again until {@code length} bytes have gone
 */
public record Request(SdkHttpRequest head, byte[] body, long length, long replyLength) {
    /** In place of a length, for a service that is not ours: any status and any body will do. */
    public static final long ANY_REPLY = -1;

    private static final int SMALL_REPLY = 520;
    private static final int PIECE = 1 << 16;

    /** About 880 bytes out and 700 back. */
    public static Request small(URI uri) {
        return of(SdkHttpMethod.POST, uri, 256, SMALL_REPLY);
    }

    public static Request download(URI server, long size) {
        return of(SdkHttpMethod.GET, server.resolve("/download?size=" + size), 0, size);
    }

    /** The server rests for {@code pauseMicros} after each MiB, and answers with the count. */
    public static Request upload(URI server, long size, int pauseMicros) {
        return of(
                SdkHttpMethod.PUT,
                server.resolve("/upload?pause=" + pauseMicros),
                size,
                Long.toString(size).length());
    }

    public static Request of(SdkHttpMethod method, URI uri, long length, long replyLength) {
        SdkHttpRequest head = SdkHttpRequest.builder()
                .method(method)
                .uri(uri)
                .putHeader("Host", uri.getAuthority())
                .putHeader("amz-sdk-invocation-id", "7d1f0c52-93ab-4e60-8c1d-5f2b7a9e3d44")
                .putHeader("amz-sdk-request", "attempt=1; max=4")
                .putHeader(
                        "Authorization",
                        "AWS4-HMAC-SHA256 Credential=local/20260101/us-east-1/kms/aws4_request, SignedHeaders="
                                + "amz-sdk-invocation-id;amz-sdk-request;content-length;content-type;host;x-amz-date;x-amz-target, Signature="
                                + "0".repeat(64))
                .putHeader("Content-Length", Long.toString(length))
                .putHeader("Content-Type", "application/x-amz-json-1.1")
                .putHeader("User-Agent", "aws-sdk-java/2.59.7 ua/2.1 os/Linux lang/java#17 m/D,E")
                .putHeader("X-Amz-Date", "20260101T000000Z")
                .putHeader("X-Amz-Target", "TrentService.GenerateDataKey")
                .build();
        return new Request(head, new byte[(int) Math.min(length, PIECE)], length, replyLength);
    }

    /** A benchmark must not count a failure as work done. */
    void check(int status, long received) throws IOException {
        if (replyLength != ANY_REPLY && (status != 200 || received != replyLength)) {
            throw new IOException("Got status " + status + " and " + received + " bytes from " + head.getUri());
        }
    }
}
