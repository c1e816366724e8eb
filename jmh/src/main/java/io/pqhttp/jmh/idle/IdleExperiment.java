package io.pqhttp.jmh.idle;

import io.pqhttp.jmh.shared.BurstExperiment;
import io.pqhttp.jmh.shared.Trial;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;

@Command(
        name = "idle",
        description = "Bursts of KMS calls, for several values of connectionMaxIdleTime. Default --rtt: 5.")
public final class IdleExperiment extends BurstExperiment {
    @Override
    public void run() throws Exception {
        Map<String, UnaryOperator<Trial>> settings = new LinkedHashMap<>();
        for (int seconds : scale(List.of(1, 4, 6, 10), List.of(1, 10))) {
            settings.put(seconds + " s", trial -> trial.with("idleMillis", millis(seconds)));
        }
        compare("idle", "Idle time", settings);
    }
}
