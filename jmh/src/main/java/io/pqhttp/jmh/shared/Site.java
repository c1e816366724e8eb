package io.pqhttp.jmh.shared;

import java.net.URI;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A server to measure against.
 *
 * @param counter gives what it has seen since the last call; null for a user's own service, where the client counts
 */
public record Site(URI uri, @Nullable Callable<Tally> counter) {}
