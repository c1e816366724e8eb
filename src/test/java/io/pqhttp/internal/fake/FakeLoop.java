package io.pqhttp.internal.fake;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.Poller;
import io.pqhttp.internal.loop.EventLoop;
import java.util.ArrayList;
import java.util.List;

/** A real event loop with no thread, no socket and no time of its own: the test turns it and moves its clock. */
public final class FakeLoop implements Clock, Poller {
    public final EventLoop loop = new EventLoop(this, this::open, this::startThread);
    public int threadsStarted;
    public int pollersOpened;
    public int pollersClosed;
    /** Thrown by the next wait, or the next start of a thread. */
    public Error failure;

    private final List<int[]> pending = new ArrayList<>();
    private List<int[]> events = List.of();
    private boolean running;
    private boolean idle;
    private long now;

    private Poller open() {
        pollersOpened++;
        return this;
    }

    private void startThread(Runnable ignored) {
        throwIfAsked();
        threadsStarted++;
        running = true;
    }

    private void throwIfAsked() {
        Error thrown = failure;
        failure = null;
        if (thrown != null) {
            throw thrown;
        }
    }

    public boolean isRunning() {
        return running;
    }

    /** Turns the loop until it would sleep. */
    public void settle() {
        do {
            idle = false;
            running = running && loop.turn();
        } while (running && !idle);
    }

    public void advanceMillis(long millis) {
        settle();
        now += millis * MILLISECOND;
        settle();
    }

    public void report(int fd, int flags) {
        pending.add(new int[] {fd, flags});
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public void watch(Channel channel, int interest, boolean known) {}

    @Override
    public void watchInput(int fd) {}

    @Override
    public int await(int timeoutMillis) {
        throwIfAsked();
        events = List.copyOf(pending);
        pending.clear();
        idle = timeoutMillis != 0 && events.isEmpty();
        return events.size();
    }

    @Override
    public int fd(int event) {
        return events.get(event)[0];
    }

    @Override
    public int flags(int event) {
        return events.get(event)[1];
    }

    @Override
    public void wake() {}

    @Override
    public void close() {
        pollersClosed++;
    }
}
