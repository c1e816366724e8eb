package io.pqhttp.agent.core;

import io.pqhttp.internal.base.Log;
import io.pqhttp.internal.base.LruMap;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.origin.Origin;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SDK's HTTP clients that are not on pqhttp, and which TLS connections are theirs. Safe for any thread. */
public final class LeftClients {
    private static final Set<SdkClient> LEFT = ConcurrentHashMap.newKeySet();
    private static final Map<String, Boolean> TOLD = Collections.synchronizedMap(new LruMap<>(256));
    private static final Map<Object, SdkClient> OWNERS = Collections.synchronizedMap(new WeakHashMap<>());
    private static final Map<Origin, String> CALLED_BY_EXEMPT = Collections.synchronizedMap(new LruMap<>(4096));

    private LeftClients() {}

    static void leave(SdkClient client, String reason) {
        LEFT.add(client);
        String line = "The agent leaves an SDK client on " + client.clientName + ": " + Text.escape(reason);
        if (TOLD.put(line, true) == null) {
            Log.warn(line);
        }
    }

    /** A call shows that there is one. Unless the agent has chosen to leave it, its builder has no hook. */
    public static void inUse(SdkClient client) {
        if (LEFT.add(client)) {
            Gaps.note(client.clientName, "a client was built that the agent did not move");
        }
    }

    public static boolean hasCrt() {
        return LEFT.contains(SdkClient.CRT) || LEFT.contains(SdkClient.S3_CRT);
    }

    /** A client that is not the SDK's own cannot be told by its stack, so its handshakes are told by their origin. */
    public static void exemptClientCalls(Origin origin, String clientName) {
        CALLED_BY_EXEMPT.put(origin, clientName);
    }

    /** Netty shakes hands later, when nothing on the stack says for whom. */
    static void noteOwnerOf(Object connection) {
        SdkClient owner = LEFT.contains(SdkClient.NETTY) ? onStack() : null;
        if (owner != null) {
            OWNERS.put(connection, owner);
        }
    }

    /** The name of the SDK's HTTP client whose handshake this thread is making, or null if it is of none. */
    static @Nullable String ownerOf(Object connection, @Nullable Origin origin) {
        SdkClient owner = OWNERS.get(connection);
        if (owner == null && !LEFT.isEmpty()) {
            owner = onStack();
        }
        return owner != null ? owner.clientName : CALLED_BY_EXEMPT.get(origin);
    }

    static @Nullable SdkClient onStack() {
        return StackWalker.getInstance().walk(LeftClients::nearest);
    }

    private static @Nullable SdkClient nearest(Stream<StackWalker.StackFrame> stack) {
        for (Iterator<StackWalker.StackFrame> frames = stack.iterator(); frames.hasNext(); ) {
            String name = frames.next().getClassName();
            for (SdkClient client : LEFT) {
                if (name.contains(client.connectsIn)) {
                    return client;
                }
            }
        }
        return null;
    }
}
