package io.pqhttp.internal.http3;

import static io.pqhttp.internal.base.Clock.MILLISECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.settings.Http2Settings;
import io.pqhttp.internal.settings.WindowBudget;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamWindowsTest {
    private static final int MIB = 1 << 20;
    private static final Origin ORIGIN = Origin.of("https", "host", 443);

    private final WindowBudget budget = new WindowBudget(128 * MIB);
    private final StreamWindows windows = new StreamWindows(new Http2Settings(true, 100, MIB, budget, Clock.NEVER));

    private StreamWindows.Window afterDownload(Origin origin, long millis, long received) {
        windows.forConnection(origin, 1).onDownload(millis * MILLISECOND, received);
        return windows.forConnection(origin, 1);
    }

    @ParameterizedTest
    @CsvSource({"1, 64, 1, 100", "25, 0, 1, 100", "25, 2, 8, 4", "50, 0, 16, 4", "5000, 0, 17, 4"})
    void windowFollowsTheDistance(long millis, int receivedMib, int windowMib, int streams) {
        StreamWindows.Window window = afterDownload(ORIGIN, millis, (long) receivedMib * MIB);

        assertThat(window.size()).isEqualTo(windowMib * MIB);
        assertThat(window.maxStreams()).isEqualTo(streams);
    }

    @Test
    void originHasOneWideConnectionAndNoneForABurst() {
        StreamWindows.Window wide = afterDownload(ORIGIN, 50, 0);
        assertThat(windows.forConnection(ORIGIN, 1).isWide()).isFalse();
        wide.close();

        assertThat(windows.forConnection(ORIGIN, 5).isWide()).isFalse();
        assertThat(windows.forConnection(ORIGIN, 4).isWide()).isTrue();
    }

    @Test
    void allThatStreamsCanHoldComesFromTheBudgetAndGoesBack() {
        List<StreamWindows.Window> all = IntStream.rangeClosed(1, 20)
                .mapToObj(port -> afterDownload(Origin.of("https", "host", port), 100, 0))
                .toList();
        long growth = all.stream()
                .mapToLong(window -> (window.size() - MIB) * window.maxStreams())
                .sum();
        assertThat(growth).isEqualTo(124 * MIB).isEqualTo(128 * MIB - budget.left());

        all.forEach(StreamWindows.Window::close);
        all.forEach(StreamWindows.Window::close);
        assertThat(budget.left()).isEqualTo(128 * MIB);
    }
}
