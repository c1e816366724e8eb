package io.pqhttp.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.Await;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Resources;
import java.lang.reflect.InvocationTargetException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Real shortages, each for a JVM of its own. The arguments are the method, the flavor, the URL and its root. */
final class Shortages {
    private static final List<Object> HOARD = new ArrayList<>(10_000);

    private final Flavor flavor;
    private final URI server;
    private final Path root;

    private Shortages(String[] arguments) {
        flavor = Flavor.valueOf(arguments[1]);
        server = URI.create(arguments[2]);
        root = Path.of(arguments[3]);
    }

    public static void main(String[] arguments) throws Exception {
        Logger.getLogger("").setLevel(Level.OFF);
        try {
            Shortages.class.getDeclaredMethod(arguments[0]).invoke(new Shortages(arguments));
        } catch (InvocationTargetException e) {
            System.out.println("In " + arguments[1]);
            e.getCause().printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    private Workload workload(Duration idleTime) {
        return new Workload(
                flavor, server, builder -> builder.trustedCertificates(root).connectionMaxIdleTime(idleTime));
    }

    private static void assertRecovered(Workload workload) {
        Await.asserted(() -> assertThat(workload.violations()).isEmpty());
        assertThat(workload.useEverySlot()).isEmpty();
        assertThat(workload.violations()).isEmpty();
    }

    /** Takes all that there is, in ever smaller pieces. */
    private static void fillHeap() {
        for (int size = 1 << 18; size > 0; size /= 8) {
            try {
                while (true) {
                    HOARD.add(new byte[size]);
                }
            } catch (OutOfMemoryError full) {
                // A smaller piece may still fit.
            }
        }
    }

    /** What is left of 1 MiB is enough for an event loop, and not for a read. */
    void directMemoryIsHeldElsewhere() {
        HOARD.add(ByteBuffer.allocateDirect(950_000));
        try (Workload workload = workload(null)) {
            workload.transfer();
            assertThat(workload.failures()).isNotEmpty();
            HOARD.clear();
            // An allocation that is waiting has made its own collection already, and will not make another.
            System.gc();
            assertRecovered(workload);
        }
    }

    /** Meanwhile bytes arrive, and the timers of idle connections come due. */
    void heapIsFullForSomeSeconds() throws InterruptedException {
        try (Workload workload = workload(Duration.ofSeconds(1))) {
            workload.transfer();
            assertThat(workload.failures()).isEmpty();
            Runnable stop = workload.trickle();
            for (long end = System.nanoTime() + 3_000_000_000L; System.nanoTime() < end; Thread.sleep(100)) {
                fillHeap();
            }
            HOARD.clear();
            stop.run();
            assertRecovered(workload);
        }
    }

    void hundredClientsAreNeverClosed() {
        try (Workload first = workload(null)) {
            first.transfer();
        }
        Resources before = Resources.now();
        for (int i = 0; i < 100; i++) {
            Workload workload = workload(Duration.ofMillis(200));
            workload.transfer();
            assertThat(workload.failures()).isEmpty();
            HOARD.add(workload);
        }
        Await.asserted(() -> {
            Resources now = Resources.now();
            assertThat(now.threads()).isEmpty();
            assertThat(now.descriptors()).as("descriptors").isLessThanOrEqualTo(before.descriptors());
        });
        assertRecovered((Workload) HOARD.get(0));
    }
}
