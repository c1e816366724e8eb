package io.pqhttp.internal.sync;

import io.pqhttp.internal.http1.Http1Connection;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.reflect.Method;
import java.nio.channels.AsynchronousCloseException;
import java.nio.channels.spi.AbstractInterruptibleChannel;
import org.jspecify.annotations.Nullable;

/**
 * Waits on a connection in the way that suits the thread. An interrupt does not end a native call, but the JDK tells an
 * interruptible channel of it, and that cancels the exchange. A virtual thread parks, so as to pin no carrier.
 */
final class Interruption extends AbstractInterruptibleChannel {
    private static final @Nullable Method IS_VIRTUAL = findIsVirtual();

    private final SyncExchange exchange;

    Interruption(SyncExchange exchange) {
        this.exchange = exchange;
    }

    static InterruptedIOException failure() {
        return new InterruptedIOException("The request was interrupted");
    }

    void await(Http1Connection connection, long until) throws IOException {
        if (isVirtual(Thread.currentThread())) {
            connection.park(until);
            return;
        }
        begin();
        try {
            connection.block(until);
        } finally {
            try {
                end(true);
            } catch (AsynchronousCloseException alreadyCancelled) {
                exchange.cancel(failure());
            }
        }
    }

    @Override
    protected void implCloseChannel() {
        exchange.cancelBlocked(failure());
    }

    private static @Nullable Method findIsVirtual() {
        try {
            return Thread.class.getMethod("isVirtual");
        } catch (NoSuchMethodException e) {
            return null;
        }
    }

    private static boolean isVirtual(Thread thread) {
        try {
            return IS_VIRTUAL != null && (Boolean) IS_VIRTUAL.invoke(thread);
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }
}
