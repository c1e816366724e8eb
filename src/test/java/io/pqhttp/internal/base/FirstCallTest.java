package io.pqhttp.internal.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import pqhttp.sdk.PqHttpInterceptor;

class FirstCallTest {
    @Test
    void workWaitsForTheSdksNextCallAndRunsOnlyThen() {
        AtomicInteger runs = new AtomicInteger();
        Runnable work = runs::incrementAndGet;
        FirstCall.runAtNext(work);
        PqHttpInterceptor interceptor = new PqHttpInterceptor();
        assertThat(runs).hasValue(0);

        interceptor.beforeExecution(null, null);
        interceptor.beforeExecution(null, null);
        assertThat(runs).hasValue(1);
        Reference.reachabilityFence(work);
    }
}
