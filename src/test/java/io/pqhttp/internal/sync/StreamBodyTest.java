package io.pqhttp.internal.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.exchange.RequestHead;
import java.io.InputStream;
import java.net.URI;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

class StreamBodyTest {
    private static final int READ = 64;

    private int reads;

    /** Reads are joined after the 128th. */
    @ParameterizedTest
    @ValueSource(ints = {1, 129, 131, 135, 150})
    void smallReadsAreNotJoinedPastASlowOne(int slowRead) throws Exception {
        InputStream source = new InputStream() {
            @Override
            public int read() {
                throw new UnsupportedOperationException();
            }

            @Override
            public int read(byte[] target, int offset, int length) {
                if (++reads == slowRead) {
                    long until = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(20);
                    while (System.nanoTime() < until) {
                        LockSupport.parkNanos(until - System.nanoTime());
                    }
                }
                return Math.min(length, READ);
            }
        };
        RequestHead head = new RequestHead(SdkHttpRequest.builder()
                .method(SdkHttpMethod.PUT)
                .uri(URI.create("http://host/"))
                .build());
        StreamBody body = new StreamBody(head, () -> source);

        long pulled = 0;
        while (reads < slowRead) {
            pulled += body.pull().remaining();
        }

        assertThat(reads).isEqualTo(slowRead);
        assertThat(pulled).isEqualTo((long) reads * READ);
    }
}
