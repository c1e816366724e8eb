package io.pqhttp.internal.engine.portable;

import static io.pqhttp.internal.engine.portable.StrictPeer.FRAME_SIZE;
import static io.pqhttp.internal.engine.portable.StrictPeer.INITIAL_WINDOW;
import static io.pqhttp.internal.engine.portable.StrictPeer.MAX_STREAMS;
import static io.pqhttp.internal.engine.portable.StrictPeer.TABLE_SIZE;
import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.internal.config.Engines;
import io.pqhttp.internal.engine.Http2Session;
import io.pqhttp.internal.engine.jni.NativeHttp2Session;
import io.pqhttp.internal.engine.portable.StrictPeer.Setting;
import io.pqhttp.support.Body;
import io.pqhttp.support.ClientTest;
import io.pqhttp.testing.Http2Call;
import io.pqhttp.testing.Http2Peer;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Both engines' sessions meet the same script from a {@link StrictPeer}, and must obey it and end alike. */
class Http2EnginesTest {
    private static final int PLENTY = 1 << 24;
    private static final ByteBuffer BUFFER = ByteBuffer.allocateDirect(128 * 1024);

    private interface Script {
        void play(Conversation conversation) throws Exception;
    }

    @BeforeAll
    static void loadTheNativeEngine() {
        ClientTest.assumeNative("nghttp2");
        Engines.load();
    }

    /** Returns how each stream ended. */
    private static Map<Integer, String> onBothEngines(Script script) throws Exception {
        List<Map<Integer, String>> outcomes = new ArrayList<>();
        for (Http2Session.Factory engine :
                List.<Http2Session.Factory>of(NativeHttp2Session::new, NettyHttp2Session::new)) {
            try (Http2Session session = engine.newSession(65_535, 65_536)) {
                Conversation conversation = new Conversation(session);
                script.play(conversation);
                outcomes.add(conversation.outcomes);
            }
        }
        assertThat(outcomes.get(1)).as("on the portable engine").isEqualTo(outcomes.get(0));
        return outcomes.get(0);
    }

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 40));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void settingsWindowsAndLimitsThatChangeAtRandomAreObeyed(int seed) throws Exception {
        Map<Integer, String> outcomes = onBothEngines(conversation -> {
            Random random = new Random(seed);
            for (int step = 0; step < 300; step++) {
                // Each step draws the same numbers on either engine, whatever the state that it meets.
                act(conversation, new Random(random.nextLong()));
            }
            conversation.finish();
        });

        assertThat(outcomes.values()).contains("right").isSubsetOf("right", "cancelled", "closed with 2");
    }

    private static void act(Conversation conversation, Random random) throws Exception {
        StrictPeer peer = conversation.peer;
        int action = random.nextInt(12);
        List<Integer> open = peer.openStreams();
        int some = open.isEmpty() ? 0 : open.get(Math.floorMod(random.nextInt(), open.size()));
        switch (action) {
            case 0 -> conversation.request(pick(random, 0, 1, 1000, 16_384, 70_000));
            case 1, 2 ->
                peer.change(IntStream.rangeClosed(0, random.nextInt(3))
                        .mapToObj(i -> setting(random))
                        .toArray(Setting[]::new));
            case 3 -> peer.grant(some, pick(random, 1, 1000, 50_000));
            case 4 -> peer.grant(0, pick(random, 1, 1000, 50_000));
            case 5 -> conversation.serve(some);
            case 6 -> conversation.cancelOne();
            case 7, 8 -> conversation.toClient(pick(random, 1, 10, 1000));
            default -> conversation.toPeer(pick(random, 10, 5000, BUFFER.capacity()));
        }
    }

    private static Setting setting(Random random) {
        return switch (random.nextInt(4)) {
            case 0 -> new Setting(TABLE_SIZE, pick(random, 0, 100, 1000, 4096, 65_536));
            case 1 -> new Setting(MAX_STREAMS, pick(random, 0, 1, 2, 5, 100));
            case 2 -> new Setting(INITIAL_WINDOW, pick(random, 0, 1, 1000, 65_535, 1 << 20));
            default -> new Setting(FRAME_SIZE, pick(random, 16_384, 20_000, 1 << 20));
        };
    }

    private static int pick(Random random, int... values) {
        return values[random.nextInt(values.length)];
    }

    @Test
    void tableSizeThatChangesTwiceBetweenRequests() throws Exception {
        for (int[] sizes : new int[][] {{1000, 100}, {0, 4096}, {100, 1000}}) {
            assertThat(onBothEngines(conversation -> {
                        conversation.request(0);
                        conversation.finish();
                        conversation.peer.change(new Setting(TABLE_SIZE, sizes[0]));
                        conversation.peer.change(new Setting(TABLE_SIZE, sizes[1]));
                        conversation.toClient(PLENTY);
                        conversation.request(0);
                        conversation.finish();
                    }))
                    .isEqualTo(Map.of(1, "right", 3, "right"));
        }
    }

    @Test
    void requestThatWaitsBehindTheLimitIsRefusedByAnyGoaway() throws Exception {
        assertThat(onBothEngines(conversation -> {
                    conversation.peer.change(new Setting(MAX_STREAMS, 1));
                    conversation.toClient(PLENTY);
                    conversation.request(10);
                    conversation.request(10);
                    conversation.toPeer(BUFFER.capacity());
                    byte[] all =
                            ByteBuffer.allocate(8).putInt(Integer.MAX_VALUE).array();
                    conversation.peer.frame(Http2Peer.GOAWAY, 0, 0, all);
                    conversation.finish();
                }))
                .isEqualTo(Map.of(1, "right", 3, "closed with " + Http2Call.REFUSED_STREAM));
    }

    /** A session and its peer. The session is used as a connection uses it. */
    private static final class Conversation {
        final StrictPeer peer = new StrictPeer();
        final Map<Integer, String> outcomes = new TreeMap<>();

        private final Http2Session session;
        private final Map<Integer, ByteBuffer> unsent = new TreeMap<>();
        private final Map<Integer, Integer> checksums = new TreeMap<>();
        private final Map<Integer, ByteBuffer> replies = new HashMap<>();

        Conversation(Http2Session session) throws Exception {
            this.session = session;
            peer.change();
            toClient(PLENTY);
        }

        /** A stream's fate follows from its id, so that it does not depend on an engine's pace. */
        private static boolean isToBeCancelled(int id) {
            return id % 14 == 5;
        }

        private static boolean isToBeReset(int id) {
            return id % 14 == 9;
        }

        void request(int size) throws Exception {
            // Values come again, so that the table is used. One is too large for a frame.
            int number = checksums.size();
            String path = "/" + number % 3;
            String note = "note " + number % 4 + "~".repeat(number % 9 == 8 ? 20_000 : 30);
            BUFFER.clear();
            for (String text : List.of(":method", "PUT", ":scheme", "https", ":path", path, "note", note)) {
                BUFFER.putInt(text.length()).put(text.getBytes(StandardCharsets.UTF_8));
            }
            int id = session.request(BUFFER, size > 0);
            byte[] body = Body.random(size);
            CRC32 checksum = new CRC32();
            checksum.update((path + note).getBytes(StandardCharsets.UTF_8));
            checksum.update(body);
            checksums.put(id, (int) checksum.getValue());
            replies.put(id, ByteBuffer.allocate(Integer.BYTES));
            unsent.put(id, ByteBuffer.wrap(body));
        }

        void cancelOne() throws Exception {
            for (int id : checksums.keySet()) {
                if (isToBeCancelled(id) && outcomes.putIfAbsent(id, "cancelled") == null) {
                    session.cancel(id);
                    return;
                }
            }
        }

        void serve(int id) {
            if (isToBeReset(id)) {
                peer.reset(id, Http2Call.INTERNAL_ERROR);
            } else if (id != 0 && !isToBeCancelled(id)) {
                peer.answer(id);
            }
        }

        void toPeer(int room) throws Exception {
            for (Map.Entry<Integer, ByteBuffer> each : unsent.entrySet()) {
                int id = each.getKey();
                ByteBuffer body = each.getValue();
                if (body.hasRemaining() && !outcomes.containsKey(id) && session.queued(id) == 0) {
                    byte[] piece = new byte[Math.min(body.remaining(), 30_000)];
                    body.get(piece);
                    session.write(id, BUFFER.clear().put(piece), !body.hasRemaining());
                }
            }
            ByteBuffer output = BUFFER.clear().slice(0, room);
            int size = session.send(output);
            peer.receive(output.limit(size).position(0));
            readLog(output);
        }

        void toClient(int most) throws Exception {
            peer.output.readBytes(BUFFER.clear().limit(Math.min(most, peer.output.readableBytes())));
            readLog(session.receive(BUFFER.flip()));
        }

        private void readLog(ByteBuffer received) {
            byte[] bytes = session.takeLog();
            for (ByteBuffer log = ByteBuffer.wrap(bytes == null ? new byte[0] : bytes); log.hasRemaining(); ) {
                int type = log.getInt();
                int id = log.getInt();
                int a = log.getInt();
                int b = log.getInt();
                assertThat(type).as("an event's type").isNotEqualTo(Http2Session.VIOLATION);
                if (type == Http2Session.FIELD) {
                    log.position(log.position() + a + b);
                } else if (type == Http2Session.DATA) {
                    replies.get(id).put(received.limit(a + b).position(a));
                } else if (type == Http2Session.CLOSED) {
                    boolean right = a == 0 && replies.get(id).getInt(0) == checksums.get(id);
                    outcomes.putIfAbsent(id, right ? "right" : "closed with " + a);
                }
            }
        }

        /** The peer allows what is needed, and every request must then end. */
        void finish() throws Exception {
            peer.change(new Setting(MAX_STREAMS, 3), new Setting(INITIAL_WINDOW, PLENTY));
            peer.grant(0, PLENTY);
            for (int round = 0; round < 500 && outcomes.size() < checksums.size(); round++) {
                cancelOne();
                toClient(PLENTY);
                toPeer(BUFFER.capacity());
                peer.openStreams().forEach(this::serve);
            }
            assertThat(outcomes.keySet()).as("the streams that ended").isEqualTo(checksums.keySet());
        }
    }
}
