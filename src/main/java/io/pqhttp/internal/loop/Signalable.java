package io.pqhttp.internal.loop;

/** Something that can be told to look at its state again. */
public interface Signalable {
    /** For any thread. It never throws, and a signal that finds nothing to do is harmless. */
    void signal();
}
