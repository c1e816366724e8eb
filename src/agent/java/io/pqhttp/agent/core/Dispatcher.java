package io.pqhttp.agent.core;

import io.pqhttp.internal.base.FirstCall;
import java.lang.reflect.Field;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Where every hook arrives, by way of {@link Bridge}. Safe for any thread. */
final class Dispatcher implements Function<Object[], @Nullable Object> {
    private static @Nullable Object processId;

    @Override
    public @Nullable Object apply(Object[] call) {
        Hook hook = Hook.ALL.get((Integer) call[0]);
        try {
            return run(hook, call[1], call);
        } catch (SSLException refusal) {
            Dispatcher.<RuntimeException>throwAsItIs(refusal);
            return null;
        } catch (ReflectiveOperationException | LinkageError e) {
            Gaps.missed(hook, e);
            return null;
        }
    }

    /** The method's own arguments begin at {@code call[2]}. */
    private static @Nullable Object run(Hook hook, Object self, Object[] call)
            throws SSLException, ReflectiveOperationException {
        switch (hook.action()) {
            case JUDGE_HANDSHAKE -> JsseHandshake.judge(call[2]);
            case COUNT_HANDSHAKE -> JsseHandshake.count(self);
            case NOTE_OWNER -> LeftClients.noteOwnerOf(self);
            case JUDGE_OTHER_STACK -> OtherStacks.judge(hook.subject(), self != null ? self : call[2]);
            case JUDGE_CRT -> OtherStacks.judgeCrt(self);
            case JUDGE_CRT_REQUEST -> OtherStacks.judgeCrtRequest(self, call[2]);
            case JUDGE_CALL -> SdkLoader.sideFor(self.getClass()).judgeCall(call[2], call[3]);
            case NOTE_CALL_BEGINS -> FirstCall.onCall();
            case MOVE_CLIENT, MOVE_S3_CRT -> {
                return Mover.move(hook, self, call.length > 2 ? call[2] : null);
            }
            case NOTE_CONNECTION_FACTORY -> {
                if (call.length > 2) {
                    LeftClients.leave(SdkClient.URL_CONNECTION, "pqhttp cannot honour its UrlConnectionFactory");
                }
            }
            case SHARE_PROCESS_ID -> shareId(self);
            default -> throw new IllegalArgumentException(hook.action().name());
        }
        return null;
    }

    /** The first copy's serves for all. */
    private static synchronized void shareId(Object process) throws ReflectiveOperationException {
        Field id = process.getClass().getDeclaredField("id");
        if (id.trySetAccessible()) {
            processId = processId == null ? id.get(process) : processId;
            id.set(process, processId);
        }
    }

    /** The rewritten methods may throw an {@link SSLException}, though a {@link Function} cannot say so. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void throwAsItIs(Throwable refusal) throws T {
        throw (T) refusal;
    }
}
