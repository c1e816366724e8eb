package io.pqhttp;

/**
 * A socket option for {@link PqClientBuilder#putChannelOption}, under Netty's name.
 *
 * @param <T> the type of its value
 */
@SuppressWarnings("UnusedTypeParameter") // Code written for Netty names it.
public final class ChannelOption<T> {
    /** Default: true. */
    public static final ChannelOption<Boolean> TCP_NODELAY = new ChannelOption<>("TCP_NODELAY");
    /** As {@link PqClientBuilder#tcpKeepAlive}. */
    public static final ChannelOption<Boolean> SO_KEEPALIVE = new ChannelOption<>("SO_KEEPALIVE");
    /** Default: false. */
    public static final ChannelOption<Boolean> SO_REUSEADDR = new ChannelOption<>("SO_REUSEADDR");
    /** In bytes. By default the kernel tunes it. */
    public static final ChannelOption<Integer> SO_SNDBUF = new ChannelOption<>("SO_SNDBUF");
    /** In bytes. By default the kernel tunes it. */
    public static final ChannelOption<Integer> SO_RCVBUF = new ChannelOption<>("SO_RCVBUF");
    /** The type of service, or IPv6's traffic class, from 0 to 255. */
    public static final ChannelOption<Integer> IP_TOS = new ChannelOption<>("IP_TOS");
    /** As {@link PqClientBuilder#connectionTimeout}. */
    public static final ChannelOption<Integer> CONNECT_TIMEOUT_MILLIS = new ChannelOption<>("CONNECT_TIMEOUT_MILLIS");

    private final String name;

    private ChannelOption(String name) {
        this.name = name;
    }

    @Override
    public String toString() {
        return name;
    }
}
