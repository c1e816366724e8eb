package io.pqhttp.internal.config;

import io.pqhttp.TcpKeepAliveConfiguration;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The socket part of {@link SettingsResolver}. */
final class SocketResolver {
    /** Linux's limits. */
    private static final int MAX_KEEP_SECONDS = 32_767;

    private static final int MAX_PROBES = 127;

    private SocketResolver() {}

    /** As {@link Engine#connect} takes them. A channel option has the JDK's name too. */
    static Map<String, Integer> resolve(Options options) {
        TcpKeepAliveConfiguration probing = options.given(Setting.TCP_KEEP_ALIVE_CONFIGURATION);
        Checks.notBoth(
                probing != null && Boolean.FALSE.equals(options.given(Setting.TCP_KEEP_ALIVE)),
                "tcpKeepAlive(false)",
                "tcpKeepAliveConfiguration");
        Map<String, Integer> values = new HashMap<>(Map.of("TCP_NODELAY", 1));
        if (probing != null || options.get(Setting.TCP_KEEP_ALIVE)) {
            values.put("SO_KEEPALIVE", 1);
        }
        if (probing != null) {
            values.put("TCP_KEEPIDLE", seconds("keepAliveInterval", probing.keepAliveInterval()));
            values.put("TCP_KEEPINTERVAL", seconds("keepAliveTimeout", probing.keepAliveTimeout()));
            Integer probes = probing.keepAliveProbes();
            if (probes != null) {
                values.put("TCP_KEEPCOUNT", (int) Checks.inRange("keepAliveProbes", probes, 1, MAX_PROBES));
            }
        }
        for (var given : options.get(Setting.CHANNEL_OPTIONS, Map.of()).entrySet()) {
            values.put(given.getKey().toString(), checked(given.getKey().toString(), given.getValue()));
        }
        return Map.copyOf(values);
    }

    private static int checked(String option, Object value) {
        String name = "putChannelOption(" + option + ")";
        boolean flag = Set.of("TCP_NODELAY", "SO_KEEPALIVE", "SO_REUSEADDR").contains(option);
        if (flag && value instanceof Boolean on) {
            return on ? 1 : 0;
        }
        if (!flag && value instanceof Integer number) {
            return (int) Checks.inRange(
                    name, number, option.endsWith("BUF") ? 1 : 0, option.equals("IP_TOS") ? 255 : Integer.MAX_VALUE);
        }
        throw new IllegalArgumentException(name + (flag ? " takes a Boolean" : " takes an Integer"));
    }

    private static int seconds(String name, Duration duration) {
        return (int) Checks.inRange(name + ", in seconds,", duration.toSeconds(), 1, MAX_KEEP_SECONDS);
    }
}
