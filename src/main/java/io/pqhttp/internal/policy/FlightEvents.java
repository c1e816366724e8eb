package io.pqhttp.internal.policy;

import java.time.Duration;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/** Our JFR events. Their classes are loaded only once JFR is in use, since loading one starts much of JFR. */
final class FlightEvents {
    private FlightEvents() {}

    static void handshake(Traffic traffic, boolean resumed, Duration duration) {
        if (FlightRecorder.isInitialized()) {
            Handshake.emit(traffic, resumed, duration);
        }
    }

    static void refusal(Traffic traffic) {
        if (FlightRecorder.isInitialized()) {
            Refusal.emit(traffic);
        }
    }

    @Name("pqhttp.Handshake")
    @Label("Handshake")
    @Category("pqhttp")
    @StackTrace(false)
    static final class Handshake extends Event {
        @Nullable
        String origin;

        @Nullable
        String protocol;

        @Nullable
        String keyExchange;

        boolean postQuantum;
        boolean resumed;

        @Timespan
        long handshakeTime;

        static void emit(Traffic traffic, boolean resumed, Duration duration) {
            Handshake event = new Handshake();
            event.origin = traffic.origin();
            event.protocol = traffic.protocol();
            event.keyExchange = traffic.keyExchange();
            event.postQuantum = traffic.outcome() == Outcome.POST_QUANTUM;
            event.resumed = resumed;
            event.handshakeTime = duration.toNanos();
            event.commit();
        }
    }

    @Name("pqhttp.Refusal")
    @Label("Refusal")
    @Category("pqhttp")
    static final class Refusal extends Event {
        @Nullable
        String origin;

        @Nullable
        String client;

        @Nullable
        String protocol;

        @Nullable
        String keyExchange;

        static void emit(Traffic traffic) {
            Refusal event = new Refusal();
            event.origin = traffic.origin();
            event.client = traffic.client();
            event.protocol = traffic.protocol();
            event.keyExchange = traffic.keyExchange();
            event.commit();
        }
    }
}
