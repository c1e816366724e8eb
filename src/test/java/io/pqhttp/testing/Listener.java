package io.pqhttp.testing;

import java.io.IOException;

/** The sockets and the TLS under a {@link LocalServer}. */
interface Listener {
    /** One connection. {@link ServerConnection} sees to it that nothing is called beside or after {@link #close}. */
    interface Wire {
        /** Null if it fails. */
        ServerConnection.Handshake handshake();

        /** Zero at the end, and negative on failure. */
        int read(byte[] target, int offset, int length) throws IOException;

        /** How many it took. Negative on failure. */
        int write(byte[] bytes, int offset, int length) throws IOException;

        /** Wakes the threads that read and write. */
        void shutdown();

        void close(ServerConnection.Ending ending);
    }

    int port();

    /** Null after {@link #shutdown}. */
    Wire accept();

    void shutdown();

    /** Comes after every connection has ended. */
    void close();
}
