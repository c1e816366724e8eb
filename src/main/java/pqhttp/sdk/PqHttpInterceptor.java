package pqhttp.sdk;

import io.pqhttp.internal.base.FirstCall;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.policy.Audit;
import io.pqhttp.internal.policy.Fact;
import io.pqhttp.internal.policy.OtherClients;
import io.pqhttp.internal.policy.Property;
import io.pqhttp.internal.policy.Traffic;
import java.util.List;
import software.amazon.awssdk.core.exception.NonRetryableException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.http.SdkHttpRequest;

/**
 * Not for use. The SDK makes one for each of its clients, from the name in the resource {@code execution.interceptors}.
 *
 * <p>It stands outside {@code io.pqhttp} because shading renames classes but not that resource's text, and the SDK
 * builds no client if it cannot find the class.
 */
public final class PqHttpInterceptor implements ExecutionInterceptor {
    private final OtherClients others;

    /** Throws if a {@code pqhttp.} property is wrong, which fails the building of the SDK client. */
    public PqHttpInterceptor() {
        Property.checkAll();
        others = new OtherClients();
        Audit.watching(Fact.INTERCEPTOR);
    }

    @Override
    public void beforeExecution(Context.BeforeExecution context, ExecutionAttributes attributes) {
        FirstCall.onCall();
    }

    @Override
    public void beforeTransmission(Context.BeforeTransmission context, ExecutionAttributes attributes) {
        String operation = attributes.getAttribute(SdkExecutionAttribute.OPERATION_NAME);
        if (!others.watches(operation)) {
            return;
        }
        SdkHttpRequest request = context.httpRequest();
        String client = ClientNames.of(request, attributes);
        if (client.equals(Traffic.OUR_CLIENT)) {
            return;
        }
        String refusal = others.check(
                Origin.of(request.protocol(), request.host(), request.port()),
                client,
                attributes.getAttribute(SdkExecutionAttribute.SERVICE_NAME),
                operation,
                List.of(
                        "Authorization",
                        request.firstMatchingHeader("Authorization").orElse("")));
        if (refusal != null) {
            throw NonRetryableException.create(refusal);
        }
    }
}
