package example;

import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;

/** Listed in a resource of the same name as pqhttp's, so that a merged jar has two copies to keep. */
public final class OwnInterceptor implements ExecutionInterceptor {
    static volatile boolean called;

    @Override
    public void beforeExecution(Context.BeforeExecution context, ExecutionAttributes attributes) {
        called = true;
    }
}
