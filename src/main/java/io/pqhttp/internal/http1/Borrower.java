package io.pqhttp.internal.http1;

/** An exchange whose own thread does the I/O, and so owns the connection from start to end: a sync call. */
public interface Borrower {
    /** From any thread: the connection is now this exchange's. */
    void onLent(Http1Connection connection);

    /** Comes from within {@link Http1Connection#proceed}, when the connection is this exchange's no longer. */
    void onReturned();

    /** From any thread: the connection has a signal, and a thread that is parked for one should look. */
    void unpark();

    void cancel(Throwable cause);
}
