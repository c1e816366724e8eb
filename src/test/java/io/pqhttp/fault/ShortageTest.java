package io.pqhttp.fault;

import io.pqhttp.support.ChildJvm;
import io.pqhttp.support.Flavor;
import io.pqhttp.support.NotOnPortable;
import io.pqhttp.support.Peers;
import io.pqhttp.testing.GoServer;
import io.pqhttp.testing.Pki;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Shortages of memory, real and injected, and clients that nobody closes. The child JVMs make the assertions. */
@Tag("interop")
@NotOnPortable("It is slow, and its allocation sites are those of the native engine's path")
class ShortageTest {
    private static GoServer server;

    @BeforeAll
    static void startServer() throws IOException {
        server = new GoServer(Peers.path("go-server"), "-http2", "-http3", "-tickets");
    }

    @AfterAll
    static void stopServer() throws InterruptedException {
        server.close();
    }

    /** Side by side, since they mostly wait. */
    private static void runInEachProtocol(String shortage, String... options) throws Exception {
        List<Callable<String>> runs = Stream.of(Flavor.ASYNC, Flavor.SYNC, Flavor.HTTP2, Flavor.HTTP3)
                .<Callable<String>>map(flavor -> () ->
                        new ChildJvm().with(options).run(Shortages.class, shortage, flavor, server.uri(), Pki.ROOT_PEM))
                .toList();
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<String> run : threads.invokeAll(runs)) {
                run.get();
            }
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void callsEndWhileDirectMemoryIsShortAndWorkAfterwards() throws Exception {
        runInEachProtocol("directMemoryIsHeldElsewhere", "-XX:MaxDirectMemorySize=1m");
    }

    @Test
    void callsWorkAfterTheHeapWasFull() throws Exception {
        runInEachProtocol("heapIsFullForSomeSeconds", "-Xmx24m");
    }

    @Test
    void clientsThatAreNeverClosedKeepNoThreadOrDescriptorAndStillWork() throws Exception {
        runInEachProtocol("hundredClientsAreNeverClosed");
    }

    @ParameterizedTest
    @EnumSource(names = {"ASYNC", "SYNC", "HTTP2", "HTTP3"})
    void afterAnyAllocationFailsEveryCallEndsOnceAndEverySlotIsBack(Flavor flavor) throws Exception {
        ChildJvm child = new ChildJvm();
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("faults."))
                .forEach(name -> child.with("-D" + name + "=" + System.getProperty(name)));

        System.out.print(flavor + ": "
                + child.run(
                        AllocationSites.class, AllocationSweep.class.getName(), flavor, server.uri(), Pki.ROOT_PEM));
    }
}
