package io.pqhttp.agent.core;

import io.pqhttp.internal.origin.Origin;
import org.jspecify.annotations.Nullable;

/**
 * The agent's work on one copy of the SDK, whose types this package cannot name. For a setting that pqhttp cannot
 * honour, a method throws {@link IllegalArgumentException} with the setting's name.
 */
public interface SdkSide {
    /** A {@code PqHttpClient} or {@code PqAsyncHttpClient} with that builder's settings. */
    Object httpClient(SdkClient client, Object builder, @Nullable Object serviceDefaults)
            throws ReflectiveOperationException;

    /** The SDK's multipart S3 client on pqhttp, with the settings of the S3 CRT client's builder. */
    Object s3Client(Object builder) throws ReflectiveOperationException;

    /** Takes what an interceptor's {@code beforeTransmission} does, and throws if the call must not be sent. */
    void judgeCall(Object context, Object attributes);

    /** Of an {@code HttpExecuteRequest} or an {@code AsyncExecuteRequest}. */
    Origin originOf(Object request);
}
