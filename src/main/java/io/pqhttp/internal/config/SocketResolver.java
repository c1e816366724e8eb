package io.pqhttp.internal.config;

import io.pqhttp.ChannelOption;
import io.pqhttp.TcpKeepAliveConfiguration;
import io.pqhttp.internal.settings.SocketOptions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The socket part of {@link SettingsResolver}. The constants are positions in crt-native's socket.h. */
final class SocketResolver {
    private static final int NO_DELAY = 0;
    private static final int KEEP_ALIVE = 1;
    private static final int KEEP_IDLE = 2;
    private static final int KEEP_INTERVAL = 3;
    private static final int KEEP_PROBES = 4;
    private static final int SEND_BUFFER = 5;
    private static final int RECEIVE_BUFFER = 6;
    private static final int REUSE_ADDRESS = 7;
    private static final int TRAFFIC_CLASS = 8;

    /** Linux's limits. */
    private static final int MAX_KEEP_SECONDS = 32_767;

    private static final int MAX_PROBES = 127;

    private final int[] values = new int[TRAFFIC_CLASS + 1];

    SocketResolver(
            boolean keepAlive, @Nullable TcpKeepAliveConfiguration probing, Map<ChannelOption<?>, Object> given) {
        Arrays.fill(values, -1);
        values[NO_DELAY] = 1;
        values[KEEP_ALIVE] = keepAlive || probing != null ? 1 : -1;
        if (probing != null) {
            values[KEEP_IDLE] = seconds("keepAliveInterval", probing.keepAliveInterval());
            values[KEEP_INTERVAL] = seconds("keepAliveTimeout", probing.keepAliveTimeout());
            Integer probes = probing.keepAliveProbes();
            values[KEEP_PROBES] = probes == null ? -1 : (int) Checks.inRange("keepAliveProbes", probes, 1, MAX_PROBES);
        }
        if (!given.isEmpty()) {
            apply(given);
        }
    }

    private void apply(Map<ChannelOption<?>, Object> given) {
        for (ChannelOption<?> flag :
                List.of(ChannelOption.TCP_NODELAY, ChannelOption.SO_KEEPALIVE, ChannelOption.SO_REUSEADDR)) {
            Object value = given.get(flag);
            if (value != null && !(value instanceof Boolean)) {
                throw new IllegalArgumentException("putChannelOption(" + flag + ") takes a Boolean");
            }
        }
        flag(NO_DELAY, given.get(ChannelOption.TCP_NODELAY));
        flag(KEEP_ALIVE, given.get(ChannelOption.SO_KEEPALIVE));
        flag(REUSE_ADDRESS, given.get(ChannelOption.SO_REUSEADDR));
        values[SEND_BUFFER] = number(given, ChannelOption.SO_SNDBUF, 1, Integer.MAX_VALUE);
        values[RECEIVE_BUFFER] = number(given, ChannelOption.SO_RCVBUF, 1, Integer.MAX_VALUE);
        values[TRAFFIC_CLASS] = number(given, ChannelOption.IP_TOS, 0, 255);
    }

    private void flag(int index, @Nullable Object value) {
        if (value != null) {
            values[index] = value.equals(true) ? 1 : 0;
        }
    }

    /** -1 if the option is not given. */
    static int number(Map<ChannelOption<?>, Object> given, ChannelOption<Integer> option, int min, int max) {
        Object value = given.get(option);
        if (value != null && !(value instanceof Integer)) {
            throw new IllegalArgumentException("putChannelOption(" + option + ") takes an Integer");
        }
        return value == null ? -1 : (int) Checks.inRange("putChannelOption(" + option + ")", (Integer) value, min, max);
    }

    private static int seconds(String name, Duration duration) {
        return (int) Checks.inRange(name + ", in seconds,", duration.toSeconds(), 1, MAX_KEEP_SECONDS);
    }

    SocketOptions resolve() {
        return new SocketOptions(values, List.of(values[SEND_BUFFER], values[RECEIVE_BUFFER], values[TRAFFIC_CLASS]));
    }
}
