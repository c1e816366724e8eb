package pqhttp.sdk;

import io.pqhttp.internal.intercept.OtherClients;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;

/**
 * Not for use. The SDK makes one for each of its clients, from the name in the resource {@code execution.interceptors}.
 *
 * <p>It stands outside {@code io.pqhttp} because shading renames classes but not that resource's text, and the SDK
 * builds no client if it cannot find the class.
 */
public final class PqHttpInterceptor implements ExecutionInterceptor {
    private final @Nullable OtherClients others = OtherClients.fromProperties();

    public PqHttpInterceptor() {}

    @Override
    public void beforeTransmission(Context.BeforeTransmission context, ExecutionAttributes attributes) {
        if (others != null) {
            others.check(context.httpRequest(), attributes);
        }
    }
}
