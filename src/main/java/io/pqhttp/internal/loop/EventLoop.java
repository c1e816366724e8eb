package io.pqhttp.internal.loop;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Failures;
import io.pqhttp.internal.base.IntrusiveList;
import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.engine.Channel;
import io.pqhttp.internal.engine.Poller;
import io.pqhttp.internal.engine.TransportException;
import java.util.Arrays;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs actors when their sockets are ready, their timers are due or they are signalled. It has a thread and a poller
 * only while it has work, so a client that is never closed leaves neither behind. Safe for any thread, but for
 * {@link #turn}; its own lock guards it.
 */
public final class EventLoop {
    /** Sockets get a turn after this many signalled actors. */
    private static final int ACTORS_PER_TURN = 64;
    /** How long the thread stays when there is nothing to watch or wait for. */
    private static final long LINGER = 2 * Clock.SECOND;
    /** How long a turn takes while no poller can be opened. */
    private static final long POLLER_RETRY = 10 * Clock.MILLISECOND;

    private enum State {
        /** It has no thread. */
        STOPPED,
        RUNNING,
        /** Its thread waits in the poller, and must be woken for new work. */
        POLLING
    }

    private final Clock clock;
    private final Poller.Factory pollers;
    private final Executor threads;
    private final IntrusiveList<Actor> signalled = new IntrusiveList<>();
    private final TreeSet<Timer> timers = new TreeSet<>();
    private final AtomicLong timerSerial = new AtomicLong();
    private volatile State state = State.STOPPED;
    private volatile long nextTimer = Clock.NEVER;
    /** By descriptor. An event that finds a later owner of its descriptor is only a false alarm. */
    private volatile @Nullable Actor[] watchers = new Actor[0];

    private int watched;
    private @Nullable Poller poller;
    private long lingerEnd = Clock.NEVER;
    private @Nullable Throwable closeCause;

    /** {@code threads} starts a thread for each task. */
    public EventLoop(Clock clock, Poller.Factory pollers, Executor threads) {
        this.clock = clock;
        this.pollers = pollers;
        this.threads = threads;
        Failures.prepareForAFullHeap();
    }

    public Clock clock() {
        return clock;
    }

    public long now() {
        return clock.now();
    }

    public Timer newTimer(Signalable target) {
        return new Timer(this, timerSerial.incrementAndGet(), target);
    }

    /** Starts to report a new channel to {@code actor}. */
    public void watch(Channel channel, Actor actor) throws TransportException {
        route(channel.fd(), actor);
        poller().watch(channel, Poller.READABLE | Poller.WRITABLE, false);
    }

    /** The same for any other descriptor, of which only input is reported. */
    public void watchInput(int fd, Actor actor) throws TransportException {
        route(fd, actor);
        poller().watchInput(fd);
    }

    /** Changes what is reported of a watched channel, beside a hang-up. */
    public void setInterest(Channel channel, int interest) throws TransportException {
        poller().watch(channel, interest, true);
    }

    /** Reports a watched descriptor to another actor. */
    public synchronized void route(int fd, Actor actor) {
        @Nullable Actor[] table = fd < watchers.length ? watchers : Arrays.copyOf(watchers, fd * 2 + 1);
        watched += table[fd] == null ? 1 : 0;
        table[fd] = actor;
        watchers = table;
    }

    /** Must come before a watched descriptor is closed. */
    public synchronized void unwatch(int fd) {
        if (fd < watchers.length && watchers[fd] != null) {
            watchers[fd] = null;
            watched--;
            wakeIfUnused();
        }
    }

    /** Takes ownership of the actor. If there can be no thread for it, it is stopped, and the caller runs it. */
    void submit(Actor actor) {
        Throwable refusal;
        synchronized (this) {
            try {
                refusal = start() ? null : closeCause;
            } catch (Throwable noThread) {
                refusal = noThread;
            }
            if (refusal == null) {
                signalled.addLast(actor);
            }
        }
        if (refusal == null) {
            wake();
        } else {
            actor.stop(refusal);
            actor.run();
        }
    }

    void setTimer(Timer timer, long deadline) {
        synchronized (this) {
            if (deadline >= timer.due || !start()) {
                return;
            }
            timers.remove(timer);
            timer.due = deadline;
            try {
                timers.add(timer);
            } catch (Throwable e) {
                cancelTimer(timer);
                throw e;
            }
            if (deadline >= nextTimer) {
                return;
            }
            nextTimer = deadline;
        }
        wake();
    }

    synchronized void cancelTimer(Timer timer) {
        timers.remove(timer);
        timer.due = Clock.NEVER;
        nextTimer = timers.isEmpty() ? Clock.NEVER : timers.first().due;
        wakeIfUnused();
    }

    /** The thread ends once it has run the actors that are signalled. Later ones are stopped with {@code cause}. */
    void close(Throwable cause) {
        synchronized (this) {
            closeCause = cause;
        }
        wake();
    }

    /** Starts the thread unless it runs, and returns false if it is too late for that. */
    private boolean start() {
        if (state == State.STOPPED && closeCause == null) {
            threads.execute(this::run);
            state = State.RUNNING;
        }
        return state != State.STOPPED;
    }

    private void wake() {
        Poller asleep = null;
        if (state == State.POLLING) {
            synchronized (this) {
                if (state == State.POLLING) {
                    state = State.RUNNING;
                    asleep = poller;
                }
            }
        }
        if (asleep != null) {
            asleep.wake();
        }
    }

    private boolean isUnused() {
        return watched == 0 && timers.isEmpty() && signalled.isEmpty();
    }

    private void wakeIfUnused() {
        if (isUnused()) {
            wake();
        }
    }

    private synchronized Poller poller() throws TransportException {
        if (state == State.STOPPED) {
            throw new TransportException(TransportException.Kind.LOCAL, "the event loop has ended");
        }
        if (poller == null) {
            poller = pollers.open();
        }
        return poller;
    }

    private void run() {
        boolean running = true;
        while (running) {
            try {
                running = turn();
            } catch (Throwable e) {
                // Actors and timers guard themselves. If one has a gap, the others must not lose their thread.
                Log.error("A turn of an event loop failed", e);
            }
        }
    }

    /** Waits once and runs what is ready, on the loop's thread. Returns false when that thread is to end. */
    public boolean turn() {
        try {
            if (!poll()) {
                return false;
            }
        } catch (Throwable e) {
            dropPoller(e);
        }
        Actor actor;
        for (int i = 0; i < ACTORS_PER_TURN && (actor = nextSignalled()) != null; i++) {
            actor.run();
        }
        long now = clock.now();
        Timer timer;
        while (nextTimer <= now && (timer = takeDue(now)) != null) {
            timer.target.signal();
        }
        return true;
    }

    private boolean poll() throws TransportException {
        Poller current;
        int timeout;
        synchronized (this) {
            long now = clock.now();
            lingerEnd = isUnused() ? Math.min(lingerEnd, now + LINGER) : Clock.NEVER;
            if (now >= lingerEnd || (closeCause != null && signalled.isEmpty())) {
                lingerEnd = Clock.NEVER;
                closePoller();
                state = State.STOPPED;
                return false;
            }
            current = poller();
            timeout = signalled.isEmpty() ? Clock.millisUntil(Math.min(nextTimer, lingerEnd), now) : 0;
            state = timeout == 0 ? State.RUNNING : State.POLLING;
        }
        int count = current.await(timeout);
        state = State.RUNNING;
        for (int i = 0; i < count; i++) {
            @Nullable Actor[] table = watchers;
            int fd = current.fd(i);
            Actor actor = fd < table.length ? table[fd] : null;
            if (actor != null) {
                actor.onReady(current.flags(i));
            }
        }
        return true;
    }

    /** The poller has failed, or could not be opened. What it watched fails, and the next turn opens another. */
    private void dropPoller(Throwable cause) {
        synchronized (this) {
            state = State.RUNNING;
            closePoller();
        }
        for (Actor actor : watchers) {
            if (actor != null) {
                actor.stop(cause);
            }
        }
        LockSupport.parkNanos(POLLER_RETRY);
    }

    private void closePoller() {
        if (poller != null) {
            poller.close();
            poller = null;
        }
    }

    private synchronized @Nullable Actor nextSignalled() {
        return signalled.poll();
    }

    private synchronized @Nullable Timer takeDue(long now) {
        Timer first = nextTimer <= now ? timers.first() : null;
        if (first != null) {
            cancelTimer(first);
        }
        return first;
    }
}
