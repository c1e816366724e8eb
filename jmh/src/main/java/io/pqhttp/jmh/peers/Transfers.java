package io.pqhttp.jmh.peers;

import io.pqhttp.jmh.shared.AsyncCaller;
import io.pqhttp.jmh.shared.Caller;
import io.pqhttp.jmh.shared.Request;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import software.amazon.awssdk.http.Protocol;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.async.SdkAsyncHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.transfer.s3.S3TransferManager;

/** Moves a file of the request's length through the S3 transfer manager, in parts, and checks that all of it moved. */
final class Transfers implements Caller {
    private final URI server;
    private final boolean upward;
    private final SdkAsyncHttpClient http;
    private final S3AsyncClient s3;
    private final S3TransferManager manager;
    private final File file;

    Transfers(Contender contender, URI server, boolean upward) {
        this.server = server;
        this.upward = upward;
        http = contender.async(Protocol.HTTP1_1);
        s3 = contender == Contender.S3_CRT
                ? S3AsyncClient.crtBuilder()
                        .endpointOverride(server)
                        .region(Region.US_EAST_1)
                        .credentialsProvider(ServiceCalls.CREDENTIALS)
                        .forcePathStyle(true)
                        .build()
                : ServiceCalls.local(S3AsyncClient.builder(), server)
                        .httpClient(http)
                        .forcePathStyle(true)
                        .multipartEnabled(true)
                        .build();
        manager = S3TransferManager.builder().s3Client(s3).build();
        try {
            file = File.createTempFile("transfer", null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** It returns when the transfer is over. */
    @Override
    public CompletableFuture<?> send(Request request, Consumer<ByteBuffer> reader) {
        try {
            long moved = upward ? upload(request.length()) : download(request.length());
            if (moved != request.length()) {
                throw new IOException("Only " + moved + " of " + request.length() + " bytes were moved");
            }
            return CompletableFuture.completedFuture(moved);
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private long upload(long size) throws IOException {
        try (RandomAccessFile sparse = new RandomAccessFile(file, "rw")) {
            sparse.setLength(size);
        }
        manager.uploadFile(upload -> upload.source(file)
                        .putObjectRequest(put -> put.bucket("bucket").key("" + size)))
                .completionFuture()
                .join();
        StringBuilder count = new StringBuilder();
        new AsyncCaller(http)
                .send(
                        Request.of(SdkHttpMethod.GET, server.resolve("/uploaded"), 0, Request.ANY_REPLY),
                        piece -> count.append(StandardCharsets.UTF_8.decode(piece)))
                .join();
        return Long.parseLong(count.toString());
    }

    /** The file is deleted at once, before the kernel has spent time on writing it to the disk. */
    private long download(long size) throws IOException {
        Files.deleteIfExists(file.toPath());
        manager.downloadFile(download -> download.destination(file)
                        .getObjectRequest(get -> get.bucket("bucket").key("" + size)))
                .completionFuture()
                .join();
        long length = file.length();
        Files.delete(file.toPath());
        return length;
    }

    @Override
    public void close() {
        manager.close();
        s3.close();
        http.close();
        file.delete();
    }
}
