package io.pqhttp.agent.core;

import java.net.InetSocketAddress;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** TLS stacks whose key exchange the agent cannot read. It sees only that a client of theirs begins a handshake. */
final class OtherStacks {
    /** The hooked methods run many times for one connection. */
    private static final Set<Object> PASSED =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private OtherStacks() {}

    static void judge(String stack, Object handle) throws SSLHandshakeException, ReflectiveOperationException {
        if (PASSED.contains(handle)) {
            return;
        }
        Connection connection = ofClient(stack, handle);
        String refusal = connection == null || !Verdicts.areWanted() ? null : new Verdicts(connection).judgeUnseen();
        if (refusal != null) {
            throw new SSLHandshakeException(refusal);
        }
        PASSED.add(handle);
    }

    /** Null for a server's. */
    private static @Nullable Connection ofClient(String stack, Object handle) throws ReflectiveOperationException {
        if (handle instanceof SSLEngine engine) {
            if (!engine.getUseClientMode()) {
                return null;
            }
            // Its getPeerHost() is always null.
            return stack.equals(Hook.WILDFLY)
                    ? Connection.of(
                            stack,
                            handle,
                            (String) Fields.find(handle, "host"),
                            Fields.get(handle, "port", Integer.class))
                    : Connection.of(stack, handle, engine.getPeerHost(), engine.getPeerPort());
        }
        if (!(handle instanceof SSLSocket socket)) {
            throw new ReflectiveOperationException(handle.getClass() + " is neither an SSLEngine nor an SSLSocket");
        }
        if (!socket.getUseClientMode()) {
            return null;
        }
        return socket.getRemoteSocketAddress() instanceof InetSocketAddress peer
                ? Connection.of(stack, handle, peer.getHostString(), peer.getPort())
                : Connection.of(stack, handle, null, -1);
    }

    /**
     * The CRT connects in native code, so it is judged as it is set up for TLS. Where the SDK does that, each of the
     * SDK's calls is judged instead, with its host.
     */
    static void judgeCrt(Object context) {
        SdkClient owner = LeftClients.onStack();
        if ((owner != null && owner.isCrt())
                || context.getClass().getSimpleName().equals("ServerTlsContext")
                || !Verdicts.areWanted()
                || !PASSED.add(context)) {
            return;
        }
        throwIfRefused(new Connection(SdkClient.CRT.clientName, null, null));
    }

    /** For a request to one of the SDK's CRT clients. If a service client sends it, it has been judged as a call. */
    static void judgeCrtRequest(Object client, Object request) {
        if (Verdicts.areWanted() && !StackWalker.getInstance().walk(stack -> stack.anyMatch(OtherStacks::sendsACall))) {
            String name = SdkClient.CRT.clientName;
            throwIfRefused(
                    new Connection(name, SdkLoader.sideFor(client.getClass()).originOf(request), name));
        }
    }

    private static boolean sendsACall(StackWalker.StackFrame frame) {
        String name = frame.getClassName();
        return name.endsWith(".stages.MakeHttpRequestStage") || name.endsWith(".stages.MakeAsyncHttpRequestStage");
    }

    private static void throwIfRefused(Connection connection) {
        String refusal = new Verdicts(connection).judgeUnseen();
        if (refusal != null) {
            throw new IllegalStateException(refusal);
        }
    }
}
