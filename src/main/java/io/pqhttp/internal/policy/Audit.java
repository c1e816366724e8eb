package io.pqhttp.internal.policy;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Tells the inventory and JFR what happens, where they are on. Safe for any thread, and it does no I/O. */
public final class Audit {

    /** A constant, so that where it is null the JIT drops each call to {@link #count}. */
    private static final @Nullable InventoryThread THREAD = start();

    private static final boolean HAS_JFR = hasJfr();

    private Audit() {}

    private static @Nullable InventoryThread start() {
        String file = Property.INVENTORY.value();
        return file == null ? null : new InventoryThread(new Inventory(file));
    }

    private static boolean hasJfr() {
        return ModuleLayer.boot().findModule("jdk.jfr").isPresent();
    }

    public static boolean hasInventory() {
        return THREAD != null;
    }

    /** One call is being sent. */
    public static void count(Traffic traffic) {
        if (THREAD != null) {
            THREAD.count(traffic);
        }
    }

    public static void refused(Traffic traffic) {
        count(traffic);
        if (HAS_JFR) {
            FlightEvents.refusal(traffic);
        }
    }

    /** A connection has been admitted. */
    public static void handshake(Traffic traffic, boolean resumed, Duration duration) {
        if (HAS_JFR) {
            FlightEvents.handshake(traffic, resumed, duration);
        }
    }
}
