package io.pqhttp.agent.sdk;

import io.pqhttp.agent.core.SdkClient;
import io.pqhttp.agent.core.SdkSide;
import io.pqhttp.internal.origin.Origin;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.async.AsyncExecuteRequest;

/** The way into this package. Each job has a class of its own, since an SDK may lack the module that one needs. */
public final class OneSdk implements SdkSide {
    @Override
    public Object httpClient(SdkClient client, Object builder, @Nullable Object serviceDefaults)
            throws ReflectiveOperationException {
        return HttpSettings.build(client, builder, serviceDefaults);
    }

    @Override
    public Object s3Client(Object builder) throws ReflectiveOperationException {
        return S3CrtSettings.build(builder);
    }

    @Override
    public void judgeCall(Object context, Object attributes) {
        Calls.judge(context, attributes);
    }

    @Override
    public Origin originOf(Object request) {
        return originOfHttp(
                request instanceof HttpExecuteRequest sync
                        ? sync.httpRequest()
                        : ((AsyncExecuteRequest) request).request());
    }

    static Origin originOfHttp(SdkHttpRequest request) {
        return Origin.of(request.protocol(), request.host(), request.port());
    }
}
