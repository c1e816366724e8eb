package io.pqhttp.internal.loop;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.io.Poller;
import io.pqhttp.internal.jni.NativeChannel;
import io.pqhttp.internal.jni.NativeException;
import io.pqhttp.internal.jni.NativePoller;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One thread that waits for sockets, timers and tasks. Every public method is safe for any thread. */
public final class EventLoop implements Executor {
    /** Sockets get a turn after this many tasks. */
    private static final int TASKS_PER_TURN = 64;

    private final NativePoller poller = new NativePoller();
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final Timers timers = new Timers();
    private final AtomicLong timerSerial = new AtomicLong();
    private final AtomicBoolean asleep = new AtomicBoolean();

    /** By descriptor, written under this object's lock. An event that finds a later owner is only a false alarm. */
    private volatile @Nullable Actor[] watchers = new Actor[0];

    private volatile boolean stopping;
    private volatile boolean ended;

    EventLoop(ThreadFactory threads) throws NativeException {
        boolean started = false;
        try {
            threads.newThread(this::run).start();
            started = true;
        } finally {
            if (!started) {
                poller.close();
            }
        }
    }

    /** Once the loop has ended, the caller runs the task, so that whatever is left can still be closed. */
    @Override
    public void execute(Runnable task) {
        tasks.add(task);
        if (ended) {
            runTasks(Integer.MAX_VALUE);
        } else {
            wake();
        }
    }

    public Timer newTimer(Runnable task) {
        return new Timer(this, timerSerial.incrementAndGet(), task);
    }

    /** Starts to report a new channel to {@code actor}. */
    public void watch(NativeChannel channel, Actor actor) throws NativeException {
        route(channel.fd(), actor);
        poller.watch(channel, Poller.READABLE | Poller.WRITABLE, false);
    }

    /** The same for any other descriptor, of which only input is reported. */
    public void watchInput(int fd, Actor actor) throws NativeException {
        route(fd, actor);
        poller.watchInput(fd);
    }

    /** Changes what is reported of a watched channel, beside a hang-up. */
    public void setInterest(NativeChannel channel, int interest) throws NativeException {
        poller.watch(channel, interest, true);
    }

    /** Reports a watched descriptor to another actor, or to none. That must come before it is closed. */
    public synchronized void route(int fd, @Nullable Actor actor) {
        @Nullable Actor[] table = watchers;
        if (fd >= table.length) {
            table = Arrays.copyOf(table, fd * 2 + 1);
        }
        table[fd] = actor;
        watchers = table;
    }

    void advance(Timer timer, long deadline) {
        if (timers.advance(timer, deadline)) {
            wake();
        }
    }

    void cancel(Timer timer) {
        timers.cancel(timer);
    }

    /** The loop ends when it has no more tasks. */
    void stop() {
        stopping = true;
        poller.wake();
    }

    private void wake() {
        if (asleep.get() && asleep.compareAndSet(true, false)) {
            poller.wake();
        }
    }

    private void run() {
        try {
            while (!stopping || !tasks.isEmpty()) {
                poll();
                runTasks(TASKS_PER_TURN);
                runTimers();
            }
        } finally {
            ended = true;
            runTasks(Integer.MAX_VALUE);
            poller.close();
        }
    }

    private void poll() {
        // Announced before looking, so that a task or timer added from now on sends a wake-up.
        asleep.set(true);
        int count = poller.await(tasks.isEmpty() ? Clock.millisUntil(timers.next(), Clock.SYSTEM.now()) : 0);
        asleep.set(false);
        for (int i = 0; i < count; i++) {
            @Nullable Actor[] table = watchers;
            int fd = poller.fd(i);
            Actor actor = fd < table.length ? table[fd] : null;
            if (actor != null && actor.onReady(poller.flags(i))) {
                runGuarded(actor);
            }
        }
    }

    private void runTasks(int limit) {
        Runnable task;
        for (int i = 0; i < limit && (task = tasks.poll()) != null; i++) {
            runGuarded(task);
        }
    }

    private void runTimers() {
        long now = Clock.SYSTEM.now();
        while (timers.next() <= now) {
            Timer timer = timers.takeDue(now);
            if (timer != null) {
                runGuarded(timer.task);
            }
        }
    }

    private static void runGuarded(Runnable task) {
        try {
            task.run();
        } catch (Throwable e) {
            Log.error("A task on an event loop failed", e);
        }
    }
}
