package io.pqhttp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pqhttp.child.Get;
import io.pqhttp.internal.client.Client;
import io.pqhttp.support.Await;
import io.pqhttp.support.Body;
import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.ClientTest;
import io.pqhttp.support.EveryClient;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.Pending;
import io.pqhttp.support.Resources;
import io.pqhttp.support.TestClient;
import io.pqhttp.testing.LocalServer;
import java.io.IOException;
import java.lang.reflect.Field;
import org.junit.jupiter.api.Test;

class CheckpointTest extends ClientTest {
    /** Runs the hook as the JVM would. No JVM here can take the snapshot itself. */
    private static org.crac.Resource hookOf(Object holder) throws ReflectiveOperationException {
        if (holder instanceof org.crac.Resource hook) {
            return hook;
        }
        Field next = holder.getClass().getDeclaredField(holder instanceof Client ? "checkpointHook" : "client");
        next.setAccessible(true);
        return hookOf(next.get(holder));
    }

    @EveryClient
    void checkpointLeavesNoSocketThreadOrTicketAndCallsWorkAfterIt(Flavor flavor) throws Exception {
        LocalServer server = server(flavor, LocalServer.builder().tickets(), call -> {
            if (call.target().equals("/silent")) {
                call.awaitCancel();
            }
            ok(call);
        });
        Resources before = Resources.now();
        TestClient client = client(flavor, b -> b.minConnections(1));
        org.crac.Resource hook = hookOf(flavor.isSync() ? client.sync() : client.async());
        client.get(server.uri()).bytes();
        long received = server.received();
        Pending inFlight = client.post(server.uri().resolve("/silent"), Body.of(new byte[1000]));
        Await.until(() -> server.received() >= received + 1000);

        hook.beforeCheckpoint(null);
        assertThat(Resources.now().threads()).isEmpty();
        assertThatThrownBy(inFlight::bytes).isInstanceOf(IOException.class).hasMessageContaining("checkpoint");
        Await.asserted(() -> assertThat(Resources.now().descriptors()).isLessThanOrEqualTo(before.descriptors()));

        hook.afterRestore(null);
        assertThat(client.get(server.uri()).text()).isEqualTo("ok");
        assertThat(server.handshakes()).extracting("resumed").containsExactly(false, false);

        client.closeClient();
        hook.afterRestore(null);
        assertThatThrownBy(client.get(server.uri())::head).hasMessage("The client is closed");
    }

    @Test
    void theCracLibraryIsOptional() throws Exception {
        String without = System.getProperty("java.class.path").replaceAll("[^:]*/crac-[^:]*", "");
        assertThat(without).isNotEqualTo(System.getProperty("java.class.path"));

        assertThat(new ChildJvm()
                        .classPath(without)
                        .run(
                                Get.class,
                                server(Flavor.SYNC_PLAIN, ClientTest::ok).uri()))
                .isEqualTo("ok\n");
    }
}
