package io.pqhttp.cli;

import io.pqhttp.internal.policy.Outcome;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.EnumMap;
import java.util.Map;

/** Calls by their outcomes. */
final class Tally {
    final Map<Outcome, Long> calls = new EnumMap<>(Outcome.class);

    void add(Row row) {
        calls.merge(row.outcome(), row.count().calls(), Math::addExact);
    }

    long of(Outcome outcome) {
        return calls.getOrDefault(outcome, 0L);
    }

    /** All but the refused. */
    long sent() {
        return calls.values().stream().reduce(0L, Math::addExact) - of(Outcome.REFUSED);
    }

    /** Those that were sent, were not known to be post-quantum, and had no exemption. */
    long atRisk() {
        return of(Outcome.CLASSICAL) + of(Outcome.NOT_COVERED);
    }

    /** The post-quantum share of those sent. It is rounded down, so 100% means all. */
    String share() {
        if (sent() == 0) {
            return "-";
        }
        BigDecimal percent = BigDecimal.valueOf(of(Outcome.POST_QUANTUM))
                .movePointRight(2)
                .divide(BigDecimal.valueOf(sent()), 1, RoundingMode.DOWN);
        return percent.stripTrailingZeros().toPlainString() + "%";
    }
}
