package io.pqhttp.jmh.resumption;

import io.pqhttp.jmh.shared.BurstExperiment;
import io.pqhttp.jmh.shared.Bursts;
import io.pqhttp.jmh.shared.Trial;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;

@Command(
        name = "resumption",
        description =
                "The same bursts with an idle time of 1 s, with and without resumption and warm-up. Default --rtt: 5.")
public final class ResumptionExperiment extends BurstExperiment {
    @Override
    public void run() throws Exception {
        Map<String, UnaryOperator<Trial>> settings = new LinkedHashMap<>();
        UnaryOperator<Trial> idle = trial -> trial.with("idleMillis", millis(1));
        settings.put("nothing", idle);
        settings.put("resumption", trial -> idle.apply(trial).with("resume", true));
        settings.put(
                "resumption and warmUp",
                trial -> idle.apply(trial).with("resume", true).with("warmUpEach", true));
        settings.put("minConnections(10)", trial -> idle.apply(trial).with("minConnections", Bursts.THREADS));
        compare("resumption", "Remedy", settings);
    }
}
