package io.pqhttp.internal.http2;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.settings.WindowBudget;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A server 50 ms away, on a path with no limit of its own, sends all that it is allowed in each round trip. */
class ReceiveWindowsTest {
    private static final int MIB = 1024 * 1024;
    private static final long ROUND_TRIP = 50 * Clock.MILLISECOND;

    private static final class Download {
        final ReceiveWindows.Window window;
        long allowed = MIB;
        long delivered;
        long now;

        Download(ReceiveWindows connection) {
            window = connection.new Window();
            window.open(ROUND_TRIP, 0);
        }

        /** Returns how much the server may then send ahead of the reader. */
        long read(int roundTrips, long mebibytesPerSecond) {
            int piece = 64 * 1024;
            long perPiece = Clock.SECOND * piece / (mebibytesPerSecond * MIB);
            for (int i = 0; i < roundTrips; i++) {
                long sent = allowed;
                long end = now + ROUND_TRIP;
                for (; delivered < sent && now < end; now += perPiece) {
                    delivered += piece;
                    // A fast reader takes each piece as it comes.
                    long received = mebibytesPerSecond >= 1000 ? delivered : sent;
                    allowed += window.isDue(delivered) ? window.credit(received, delivered, now) : 0;
                }
                now = Math.max(now, end);
            }
            return allowed - delivered;
        }
    }

    @Test
    void fastReaderGetsTheConnectionsLimitInAFewRoundTrips() {
        Download download = new Download(new ReceiveWindows(MIB, new WindowBudget(128 * MIB)));
        assertThat(download.read(4, 1000)).isBetween(31L * MIB, 33L * MIB);
    }

    @Test
    void slowReaderHoldsNoMoreThanAtFirst() {
        Download download = new Download(new ReceiveWindows(MIB, new WindowBudget(128 * MIB)));
        assertThat(download.read(100, 5)).isLessThanOrEqualTo(MIB);
    }

    @Test
    void windowShrinksWhenItsReaderSlowsDownAndOthersCanHaveIt() {
        WindowBudget budget = new WindowBudget(128 * MIB);
        Download download = new Download(new ReceiveWindows(MIB, budget));
        download.read(3, 1000);

        assertThat(download.read(200, 5)).isLessThanOrEqualTo(2 * MIB);
        assertThat(budget.take(Long.MAX_VALUE)).isGreaterThanOrEqualTo(127 * MIB);
    }

    @Test
    void connectionsShareTheClientsBudgetAndGiveItBack() {
        WindowBudget budget = new WindowBudget(8 * MIB);
        ReceiveWindows first = new ReceiveWindows(MIB, budget);
        Download ending = new Download(new ReceiveWindows(MIB, budget));
        assertThat(new Download(first).read(5, 1000)).isBetween(8L * MIB, 9L * MIB);
        assertThat(ending.read(5, 1000)).isLessThanOrEqualTo(MIB);

        first.close();
        assertThat(ending.read(5, 1000)).isGreaterThan(7 * MIB);
        ending.window.close(0, Runnable::run);
        assertThat(budget.take(Long.MAX_VALUE)).isEqualTo(8 * MIB);
    }

    @Test
    void unreadBytesStayInTheClientsBudgetAfterTheirStreamAndConnectionEnd() {
        WindowBudget budget = new WindowBudget(8 * MIB);
        ReceiveWindows connection = new ReceiveWindows(MIB, budget);
        Download download = new Download(connection);
        download.read(5, 1000);
        List<Runnable> whenDropped = new ArrayList<>();

        download.window.close(6 * MIB, whenDropped::add);
        connection.close();
        assertThat(budget.take(Long.MAX_VALUE)).isEqualTo(3 * MIB);
        whenDropped.forEach(Runnable::run);
        assertThat(budget.take(Long.MAX_VALUE)).isEqualTo(5 * MIB);
    }

    @Test
    void windowThatTheUserChoseStays() {
        Download download = new Download(new ReceiveWindows(MIB, new WindowBudget(0)));
        assertThat(download.read(10, 1000)).isLessThanOrEqualTo(MIB);
    }
}
