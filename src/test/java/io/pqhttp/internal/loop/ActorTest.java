package io.pqhttp.internal.loop;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.engine.Poller;
import io.pqhttp.internal.fake.FakeLoop;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Actors and their loop, with no thread, no socket and no sleep. */
class ActorTest {
    private final FakeLoop fake = new FakeLoop();
    private final Recorder actor = new Recorder();

    private final class Recorder extends Actor {
        final List<Integer> steps = new ArrayList<>();
        final List<Throwable> aborts = new ArrayList<>();
        Runnable duringStep = () -> {};
        int failingAborts;

        Recorder() {
            super(fake.loop);
            release();
        }

        @Override
        protected boolean step(int signals) {
            steps.add(signals);
            duringStep.run();
            return true;
        }

        @Override
        protected void abort(Throwable cause) {
            if (failingAborts-- > 0) {
                throw new OutOfMemoryError();
            }
            aborts.add(cause);
        }
    }

    @Test
    void signalsBeforeAStepAreOneStep() {
        actor.signal();
        actor.signal();
        fake.settle();
        assertThat(actor.steps).hasSize(1);
    }

    @Test
    void ownerSeesASignalBeforeTheLoopRunsTheActorAgain() {
        assertThat(actor.tryAcquire()).isTrue();
        actor.signal();
        fake.settle();
        assertThat(actor.steps).isEmpty();

        actor.release();
        fake.settle();
        assertThat(actor.steps).hasSize(1);
    }

    @Test
    void busyActorLetsOthersRun() {
        Recorder other = new Recorder();
        actor.duringStep = () -> {
            if (other.steps.isEmpty()) {
                actor.signal();
            }
        };
        actor.signal();
        other.signal();
        fake.settle();
        assertThat(other.steps).hasSize(1);
        assertThat(actor.steps).hasSizeLessThan(10);
    }

    @Test
    void whateverAStepThrowsAbortsEvenIfTheHeapIsFullAtFirst() {
        Error thrown = new StackOverflowError();
        actor.duringStep = () -> {
            throw thrown;
        };
        actor.failingAborts = 1;
        actor.signal();
        fake.settle();

        assertThat(actor.aborts).containsExactly(thrown);
        assertThat(actor.tryAcquire()).as("it has no owner").isTrue();
    }

    @Test
    void timerFiresOnceAtTheEarliestTimeAskedFor() {
        actor.timer.fireBy(2 * Clock.SECOND);
        actor.timer.fireBy(Clock.SECOND);
        actor.timer.fireBy(3 * Clock.SECOND);
        fake.advanceMillis(999);
        assertThat(actor.steps).isEmpty();

        fake.advanceMillis(1);
        assertThat(actor.steps).hasSize(1);
        fake.advanceMillis(10_000);
        assertThat(actor.steps).hasSize(1);
    }

    @Test
    void unusedLoopGivesUpItsThreadAndPollerAndStartsAgainForASignal() {
        actor.signal();
        fake.advanceMillis(2_000);
        assertThat(fake.isRunning()).isFalse();
        assertThat(fake.pollersClosed).isEqualTo(1);

        actor.signal();
        fake.settle();
        assertThat(fake.threadsStarted).isEqualTo(2);
        assertThat(actor.steps).hasSize(2);
    }

    @Test
    void pollerThatFailsIsReplacedAndWhatItWatchedIsAborted() {
        fake.loop.route(7, actor);
        actor.signal();
        fake.report(7, Poller.READABLE);
        fake.settle();
        assertThat(actor.steps).singleElement().matches(signals -> (signals & Poller.READABLE) != 0);

        Error thrown = new InternalError();
        fake.failure = thrown;
        Recorder unwatched = new Recorder();
        unwatched.signal();
        fake.settle();
        assertThat(actor.aborts).containsExactly(thrown);
        assertThat(unwatched.steps).hasSize(1);
        assertThat(fake.pollersOpened).isEqualTo(2);
    }

    @Test
    void actorIsAbortedByItsSignallerIfNoThreadCanStart() {
        Error thrown = new OutOfMemoryError("unable to create native thread");
        fake.failure = thrown;
        actor.signal();
        assertThat(actor.aborts).containsOnly(thrown);
    }
}
