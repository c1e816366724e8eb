package io.pqhttp.compare;

import io.pqhttp.TlsCipherPreference;
import io.pqhttp.compare.Client.Maker;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the builders have and take. */
final class Builders {
    private static final List<String> NETTY_ONLY = List.of("eventLoopGroup", "eventLoopGroupBuilder", "sslProvider");
    private static final List<String> APACHE_ONLY =
            List.of("tlsSocketStrategy", "httpRoutePlanner", "credentialsProvider", "authSchemeRegistry");
    private static final List<String> APACHE_PROXY_ONLY =
            List.of("ntlmDomain", "ntlmWorkstation", "preemptiveBasicAuthenticationEnabled");
    private static final String GONE = "Gone";
    private static final String PRESENT = "Present";

    private Builders() {}

    static List<Scenario> all() {
        return List.of(
                new Scenario(
                                String.join(", ", NETTY_ONLY),
                                Client.ASYNC_HTTP1,
                                GONE,
                                trial -> presence(trial.settings, NETTY_ONLY))
                        .but(PRESENT, Maker.NETTY),
                new Scenario(
                                String.join(", ", APACHE_ONLY),
                                Client.SYNC,
                                GONE,
                                trial -> presence(trial.settings, APACHE_ONLY))
                        .but(PRESENT, Maker.APACHE),
                new Scenario(
                                "A proxy's " + String.join(", ", APACHE_PROXY_ONLY),
                                Client.SYNC,
                                GONE,
                                trial -> presence(trial.settings.part("proxyConfiguration"), APACHE_PROXY_ONLY))
                        .but(PRESENT, Maker.APACHE),
                new Scenario(
                        "Every other setter",
                        Client.with(Client.EVERY_MAKER, Client.CRT_SYNC),
                        PRESENT,
                        Builders::everyOtherSetter),
                new Scenario(
                                "The type that dnsResolver takes",
                                Client.SYNC,
                                "io.pqhttp.DnsResolver",
                                trial -> trial.settings.typeOf("dnsResolver").getName())
                        .but("org.apache.hc.client5.http.DnsResolver", Maker.APACHE),
                new Scenario(
                                "The type that putChannelOption takes",
                                Client.ASYNC_HTTP1,
                                "io.pqhttp.ChannelOption",
                                trial -> trial.settings
                                        .typeOf("putChannelOption")
                                        .getName())
                        .but("io.netty.channel.ChannelOption", Maker.NETTY),
                new Scenario("A negative timeout", Client.EVERY_MAKER, "Is refused by build()", trial -> {
                            String set = trial.attempt(() -> trial.settings
                                    .set("connectionAcquisitionTimeout", Duration.ofSeconds(-1))
                                    .toString());
                            return set.equals(Trial.FAILS)
                                    ? "Is refused by its setter"
                                    : trial.attempt(() -> trial.built().toString())
                                                    .equals(Trial.FAILS)
                                            ? "Is refused by build()"
                                            : "Is taken";
                        })
                        .but("Is refused by its setter", Maker.NETTY, Maker.APACHE, Maker.CRT),
                new Scenario(
                                "The cipher preferences of 2019 to 2021",
                                EnumSet.of(Client.PQ_ASYNC, Client.CRT),
                                "Are supported",
                                trial -> Stream.of(software.amazon.awssdk.crt.io.TlsCipherPreference.values())
                                        .filter(theirs -> theirs.name().matches(".*_(2019|2020|2021)_.*"))
                                        .map(theirs -> trial.client == Client.CRT
                                                ? theirs.isSupported()
                                                : TlsCipherPreference.from(theirs)
                                                        .isSupported())
                                        .distinct()
                                        .map(supported -> supported ? "Are supported" : "Are not supported")
                                        .collect(Collectors.joining(", or ")))
                        .but("Are not supported", Maker.CRT));
    }

    private static String presence(Settings settings, List<String> names) {
        return names.stream()
                .map(name -> settings.has(name) ? PRESENT : GONE)
                .distinct()
                .collect(Collectors.joining(", or "));
    }

    /** Looks for each setter of this client, and of its parts, on ours. */
    private static String everyOtherSetter(Trial trial) {
        Settings ours = (trial.client.flavor.isSync() ? Client.PQ_SYNC : Client.PQ_ASYNC).settings();
        Set<String> missing = missing(trial.settings, ours);
        Stream.of(NETTY_ONLY, APACHE_ONLY, APACHE_PROXY_ONLY).forEach(names -> names.forEach(missing::remove));
        return missing.isEmpty() ? PRESENT : "Ours lacks " + missing;
    }

    private static Set<String> missing(Settings theirs, Settings ours) {
        Set<String> missing = new TreeSet<>();
        for (String name : theirs.names()) {
            if (!ours.has(name)) {
                missing.add(name);
            } else if (name.endsWith("Configuration")) {
                missing.addAll(missing(theirs.part(name), ours.part(name)));
            }
        }
        return missing;
    }
}
