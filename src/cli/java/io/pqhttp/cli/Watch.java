package io.pqhttp.cli;

import io.pqhttp.internal.policy.Fact;
import java.util.List;
import java.util.Locale;

/** What was watching a process, from the one that sees least, and what that leaves unseen. */
enum Watch {
    UNKNOWN("Some calls have no record of their process, so what was watched, and whether a key log was on, is not"
            + " known. An older pqhttp wrote them, or the record was not among the files."),
    CLIENTS("Only pqhttp's own clients were watched. Calls by any other client, the AWS SDK's too, were not seen."),
    INTERCEPTOR("Only pqhttp and version 2 of the AWS SDK were watched. Other traffic, such as JDBC, Kafka and"
            + " version 1 of the SDK, was not seen."),
    AGENT("The agent watched the AWS SDK and the JDK's TLS, where a whole connection counts as one call. It did not"
            + " see plain sockets, child processes, or a TLS library that it does not know.");

    final String blindSpot;

    Watch(String blindSpot) {
        this.blindSpot = blindSpot;
    }

    /** The widest of those that a process has named. */
    static Watch of(List<String> watchers) {
        if (watchers.contains(Fact.AGENT)) {
            return AGENT;
        }
        return watchers.contains(Fact.INTERCEPTOR) ? INTERCEPTOR : watchers.contains(Fact.CLIENTS) ? CLIENTS : UNKNOWN;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
