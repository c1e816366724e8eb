package io.pqhttp.internal.portable;

import java.io.IOException;
import java.net.SocketOption;
import java.nio.channels.SocketChannel;
import java.util.List;

/** Gives a socket the options of {@code SocketOptions.tcp}. */
final class TcpOptions {
    /** In the order of the values. By name, since those for keep-alive are in a module that a runtime may lack. */
    private static final List<String> NAMES = List.of(
            "TCP_NODELAY",
            "SO_KEEPALIVE",
            "TCP_KEEPIDLE",
            "TCP_KEEPINTERVAL",
            "TCP_KEEPCOUNT",
            "SO_SNDBUF",
            "SO_RCVBUF",
            "SO_REUSEADDR",
            "IP_TOS");

    private TcpOptions() {}

    /** An option that this JDK lacks on this system keeps the system's default. */
    static void apply(SocketChannel channel, int[] values) throws IOException {
        for (SocketOption<?> option : channel.supportedOptions()) {
            int index = NAMES.indexOf(option.name());
            if (index >= 0 && values[index] >= 0) {
                set(channel, option, values[index]);
            }
        }
    }

    private static <T> void set(SocketChannel channel, SocketOption<T> option, int value) throws IOException {
        Object boxed = option.type() == Boolean.class ? (Object) (value != 0) : (Object) value;
        channel.setOption(option, option.type().cast(boxed));
    }
}
