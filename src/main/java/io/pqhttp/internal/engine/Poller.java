package io.pqhttp.internal.engine;

/** Edge-triggered readiness. One thread waits, reads the events and closes. The rest is for any thread. */
public interface Poller {
    int READABLE = 1;
    int WRITABLE = 2;
    int HUNG_UP = 4;

    /** Makes a poller, each time that an event loop starts. */
    interface Factory {
        Poller open() throws TransportException;
    }

    /** Starts to watch a channel or, if it is {@code known}, changes the interest. A hang-up is always reported. */
    void watch(Channel channel, int interest, boolean known) throws TransportException;

    /** For a descriptor that is not a channel's. */
    void watchInput(int fd) throws TransportException;

    /** Returns the number of events. A negative timeout waits for ever. */
    int await(int timeoutMillis) throws TransportException;

    int fd(int event);

    int flags(int event);

    /** Ends the current or the next {@link #await}. */
    void wake();

    void close();
}
