package io.pqhttp.jmh.peers;

import io.pqhttp.jmh.shared.Caller;
import io.pqhttp.jmh.shared.Request;
import io.pqhttp.jmh.shared.SyncCaller;
import java.net.URI;
import java.util.List;
import software.amazon.awssdk.http.Protocol;

/** A row of the peers table. */
public enum Work {
    HANDSHAKE("Full hybrid handshake and one request"),
    RESUMPTION("New connection to a server that gives tickets"),
    WARM("One request at a time, warm"),
    SYNC("The same, sync client"),
    HTTP1("50 requests in flight, HTTP/1.1"),
    HTTP2("50 requests in flight, HTTP/2"),
    KMS("KMS GenerateDataKey, through the async service client"),
    DYNAMODB("DynamoDB GetItem, through the sync service client"),
    DOWNLOAD("64 MiB download"),
    DOWNLOAD_HTTP2("64 MiB download, HTTP/2"),
    UPLOAD("64 MiB upload"),
    SMALL_READS("4 MiB sync upload, from a stream that gives 64 bytes a read"),
    PORTABLE_HANDSHAKE("Portable engine: full handshake and one request"),
    PORTABLE_WARM("Portable engine: one request at a time"),
    PORTABLE_DOWNLOAD("Portable engine: 64 MiB download"),
    AGENT_REQUEST("Agent: DynamoDB GetItem, by code that names Apache"),
    START("Fresh JVM to first reply"),
    KMS_START("Fresh JVM to first KMS reply"),
    CACHED_START("Class cache: fresh JVM to first KMS reply"),
    AGENT_START("Agent: fresh JVM to first KMS reply"),
    OTHER_GROUP("New connection at 50 ms, to a server that takes only SecP256r1MLKEM768"),
    FAR_DOWNLOAD("64 MiB down at 50 ms, HTTP/1.1"),
    FAR_UPLOAD("64 MiB up at 50 ms, HTTP/1.1"),
    FAR_DOWNLOAD_HTTP2("64 MiB down at 50 ms, HTTP/2"),
    FAR_UPLOAD_HTTP2("64 MiB up at 50 ms, HTTP/2"),
    FAR_DOWNLOAD_HTTP3("64 MiB down at 50 ms, HTTP/3 beside HTTP/2"),
    FAR_UPLOAD_HTTP3("64 MiB up at 50 ms, HTTP/3 beside HTTP/2"),
    TRANSFER_DOWNLOAD("1 GiB down at 20 ms, S3 transfer manager"),
    TRANSFER_UPLOAD("1 GiB up at 20 ms, S3 transfer manager"),
    CLUSTER_GETS("128 GETs of 2 MiB, 32 at a time, from eight addresses"),
    CLUSTER_DOWNLOAD("256 MiB down from eight addresses, S3 transfer manager"),
    CLUSTER_UPLOAD("256 MiB up to eight addresses, S3 transfer manager"),
    SLOW_NODE_GETS("One address slow: 128 GETs of 2 MiB"),
    SLOW_NODE_DOWNLOAD("One address slow: 256 MiB down, S3 transfer manager"),
    SLOW_NODE_UPLOAD("One address slow: 256 MiB up, S3 transfer manager");

    private static final long MIB = 1 << 20;

    final String title;

    Work(String title) {
        this.title = title;
    }

    /** The one that is measured comes first. */
    List<Contender> contenders() {
        if (movesAFile()) {
            return List.of(Contender.PQHTTP, Contender.CRT, Contender.NETTY, Contender.S3_CRT);
        }
        return switch (this) {
            case SYNC, DYNAMODB, SMALL_READS -> List.of(Contender.PQHTTP_SYNC, Contender.CRT_SYNC, Contender.APACHE);
            case PORTABLE_HANDSHAKE, PORTABLE_WARM -> List.of(Contender.PORTABLE, Contender.NETTY_JDK);
            case AGENT_REQUEST, AGENT_START -> List.of(Contender.AGENT, Contender.NO_AGENT);
            case PORTABLE_DOWNLOAD -> List.of(Contender.PORTABLE, Contender.PQHTTP);
            case FAR_DOWNLOAD_HTTP3, FAR_UPLOAD_HTTP3 ->
                List.of(Contender.PQHTTP_HTTP3, Contender.CRT, Contender.NETTY);
            case KMS_START ->
                List.of(Contender.PQHTTP_SYNC, Contender.CRT_SYNC, Contender.APACHE, Contender.URL_CONNECTION);
            case CACHED_START -> List.of(Contender.CACHED, Contender.PQHTTP_SYNC);
            // Netty's BoringSSL lacks that group.
            case OTHER_GROUP -> List.of(Contender.PQHTTP, Contender.CRT);
            default -> List.of(Contender.PQHTTP, Contender.CRT, Contender.NETTY);
        };
    }

    int inFlight() {
        return this == HTTP1 || this == HTTP2 ? 50 : 1;
    }

    Protocol protocol() {
        return switch (this) {
            case HTTP2, DOWNLOAD_HTTP2, FAR_DOWNLOAD_HTTP2, FAR_UPLOAD_HTTP2, FAR_DOWNLOAD_HTTP3, FAR_UPLOAD_HTTP3 ->
                Protocol.HTTP2;
            default -> Protocol.HTTP1_1;
        };
    }

    int roundTripMillis() {
        return switch (this) {
            case OTHER_GROUP,
                    FAR_DOWNLOAD,
                    FAR_UPLOAD,
                    FAR_DOWNLOAD_HTTP2,
                    FAR_UPLOAD_HTTP2,
                    FAR_DOWNLOAD_HTTP3,
                    FAR_UPLOAD_HTTP3 -> 50;
            case TRANSFER_DOWNLOAD, TRANSFER_UPLOAD -> 20;
            default -> 0;
        };
    }

    boolean movesAFile() {
        return uploadsAFile() || this == TRANSFER_DOWNLOAD || this == CLUSTER_DOWNLOAD || this == SLOW_NODE_DOWNLOAD;
    }

    private boolean uploadsAFile() {
        return this == TRANSFER_UPLOAD || this == CLUSTER_UPLOAD || this == SLOW_NODE_UPLOAD;
    }

    boolean usesCluster() {
        return hasSlowNode() || this == CLUSTER_GETS || this == CLUSTER_DOWNLOAD || this == CLUSTER_UPLOAD;
    }

    private boolean hasSlowNode() {
        return this == SLOW_NODE_GETS || this == SLOW_NODE_DOWNLOAD || this == SLOW_NODE_UPLOAD;
    }

    /** What a post-quantum client must negotiate. */
    String group() {
        return this == OTHER_GROUP ? "SecP256r1MLKEM768" : "X25519MLKEM768";
    }

    boolean isStart() {
        return this == START || this == KMS_START || this == CACHED_START || this == AGENT_START;
    }

    /** Otherwise its figure is CPU. */
    boolean isWallTime() {
        return isStart() || usesCluster() || roundTripMillis() > 0;
    }

    String[] serverFlags(boolean quick) {
        return new String[] {
            "-tickets=" + (this == RESUMPTION),
            "-http2=" + (protocol() == Protocol.HTTP2),
            "-http3=" + contenders().get(0).usesHttp3(),
            "-round-trip=" + roundTripMillis() + "ms",
            "-group=" + (this == OTHER_GROUP ? group() : ""),
            usesCluster() ? Cluster.serverFlag(hasSlowNode(), quick) : "-nodes="
        };
    }

    /** A quick run moves less. */
    Request request(URI server, boolean quick) {
        long bulk = (quick ? 2 : 64) * MIB;
        return switch (this) {
            case HANDSHAKE, PORTABLE_HANDSHAKE, RESUMPTION, OTHER_GROUP -> Request.small(server.resolve("/?close"));
            case DOWNLOAD, DOWNLOAD_HTTP2, PORTABLE_DOWNLOAD, FAR_DOWNLOAD, FAR_DOWNLOAD_HTTP2, FAR_DOWNLOAD_HTTP3 ->
                Request.download(server, bulk);
            case UPLOAD, FAR_UPLOAD, FAR_UPLOAD_HTTP2, FAR_UPLOAD_HTTP3 -> Request.upload(server, bulk, 0);
            case SMALL_READS -> Request.upload(server, 4 * MIB, 0);
            case TRANSFER_DOWNLOAD, TRANSFER_UPLOAD -> Request.upload(server, 16 * bulk, 0);
            case CLUSTER_GETS, SLOW_NODE_GETS -> Request.download(server, bulk / 32);
            case CLUSTER_DOWNLOAD, CLUSTER_UPLOAD, SLOW_NODE_DOWNLOAD, SLOW_NODE_UPLOAD ->
                Request.upload(server, 4 * bulk, 0);
            default -> Request.small(server.resolve("/"));
        };
    }

    Caller open(Contender contender, URI server) {
        if (movesAFile()) {
            return new Transfers(contender, server, uploadsAFile());
        }
        return switch (this) {
            case SMALL_READS -> new SyncCaller(contender.sync(), 64);
            case KMS -> ServiceCalls.kms(contender, server);
            case DYNAMODB, AGENT_REQUEST -> ServiceCalls.dynamoDb(contender, server);
            case CLUSTER_GETS, SLOW_NODE_GETS -> new Batch(contender.open(protocol()));
            default -> contender.open(protocol());
        };
    }
}
