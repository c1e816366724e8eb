package io.pqhttp.jmh.peers;

import io.pqhttp.PqRuntime;
import io.pqhttp.jmh.shared.Caller;
import io.pqhttp.jmh.shared.Load;
import io.pqhttp.jmh.shared.Request;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import software.amazon.awssdk.http.SdkHttpMethod;

/** One contender in a JVM of its own, which does as {@link PeersBenchmark} says. */
public final class PeerProcess {
    private PeerProcess() {}

    public static void main(String[] arguments) throws Exception {
        Contender contender = Contender.valueOf(arguments[0]);
        if (contender == Contender.PORTABLE && !PqRuntime.engine().equals("portable")) {
            throw new IllegalStateException("The portable engine's rows would measure the native one");
        }
        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = commands.readLine(); line != null; line = commands.readLine()) {
            Work work = Work.valueOf(line.split(" ")[0]);
            URI server = URI.create(line.split(" ")[1]);
            boolean quick = Boolean.parseBoolean(line.split(" ")[2]);
            String view = serversView(contender, server, work);
            try (Caller caller = work.open(contender, server)) {
                Load load = new Load(caller, work.request(server, quick), work.inFlight());
                System.out.println(view);
                obey(commands, load);
            } catch (RuntimeException e) {
                e.printStackTrace();
                System.exit(1);
            }
        }
    }

    /** Of a connection such as the work will use. */
    private static String serversView(Contender contender, URI server, Work work) {
        Request info =
                Request.of(SdkHttpMethod.GET, server.resolve(work == Work.RESUMPTION ? "/info?close" : "/info"), 0, -1);
        StringBuilder text = new StringBuilder();
        try (Caller caller = contender.open(work.protocol())) {
            caller.send(info).join();
            caller.send(info, piece -> text.append(StandardCharsets.UTF_8.decode(piece)))
                    .join();
        }
        return text.toString();
    }

    /**
     * Takes milliseconds to run for, where 0 is one operation, or "reset", and answers with the count of samples. In
     * the end it takes "report".
     */
    private static void obey(BufferedReader commands, Load load) throws IOException, InterruptedException {
        for (String line = commands.readLine(); !line.equals("report"); line = commands.readLine()) {
            if (line.equals("reset")) {
                load.reset();
            } else {
                load.run(Long.parseLong(line));
            }
            System.out.println(load.samples());
        }
        System.out.println(load.cpuMicros() + " " + load.latencyMicros(0.5) + " " + load.latencyMicros(0.99) + " "
                + load.samples());
    }
}
