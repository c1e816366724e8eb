package io.pqhttp.internal.trust;

/**
 * Certificates or keys that may be replaced on disk. Safe for any thread.
 *
 * @param <T> the form in which they are used
 */
public interface Reloadable<T> {
    /** The same object until a reload finds a change. Never blocks. */
    T current();

    /** Belongs on a worker. It throws nothing: what cannot be read leaves {@link #current} as it was. */
    default void reload() {}
}
