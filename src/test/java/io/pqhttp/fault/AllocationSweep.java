package io.pqhttp.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.support.Flavor;
import java.net.URI;
import java.nio.file.Path;
import java.util.Random;
import java.util.SortedMap;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;

/** Under {@link AllocationSites}, throws OutOfMemoryError at each allocation that the workload reaches. */
final class AllocationSweep {
    /** A regular expression, to run only the sites in which it is found. */
    private static final Pattern ONLY = Pattern.compile(System.getProperty("faults.sites", ""));

    private AllocationSweep() {}

    /** The arguments are the flavor, the server's URL and its root certificate. */
    public static void main(String[] arguments) {
        Logger.getLogger("").setLevel(Level.OFF);
        Sweep sweep = new Sweep(() -> new Workload(
                Flavor.valueOf(arguments[0]),
                URI.create(arguments[1]),
                builder -> builder.trustedCertificates(Path.of(arguments[2]))));
        // The first run also initializes classes, and no later one comes to those sites.
        sweep.sites();
        Random random = new Random(Sweep.SEED);
        SortedMap<String, Integer> sites = sweep.sites();
        sites.keySet()
                .removeIf(site -> !site.contains("#") || !ONLY.matcher(site).find());
        sites.forEach((site, visits) -> sweep.run(
                new Faults.Fault(site, 1 + random.nextInt(random.nextBoolean() ? 1 : visits), OutOfMemoryError::new)));

        System.out.println("Threw at " + sweep.thrownAt().size() + " of " + sites.size() + " sites");
        assertThat(sweep.findings().size()).as("findings").isZero();
        assertThat(sweep.thrownAt()).hasSizeGreaterThan(sites.size() * 3 / 4);
    }
}
