package io.pqhttp.frameworks;

import io.pqhttp.testing.Call;
import io.pqhttp.testing.LocalServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.regex.Pattern;

/** As much of S3 as Hadoop and a multipart upload need, for one bucket in memory. It records what it was sent. */
final class Bucket {
    private static final String TIME = "<LastModified>2026-01-01T00:00:00Z</LastModified>";
    private static final String ETAG = "\"0-1\"";

    /** A request, and the key exchange that it came over. */
    record Seen(String method, String keyExchange, boolean hasContent, String authorization, String trace) {}

    final List<Seen> requests = new CopyOnWriteArrayList<>();
    final SortedMap<String, byte[]> objects = new ConcurrentSkipListMap<>();
    private final SortedMap<String, byte[]> parts = new ConcurrentSkipListMap<>();
    final LocalServer server;

    Bucket(Function<Call.Handler, LocalServer> start) {
        server = start.apply(this::handle);
    }

    /** The requests that carried the programs' content. */
    List<Seen> writes() {
        return requests.stream().filter(Seen::hasContent).toList();
    }

    private void handle(Call call) throws IOException {
        if (call.header("Expect") != null) {
            call.interim(100);
        }
        String body = new String(call.body().readAllBytes(), StandardCharsets.ISO_8859_1);
        if (String.valueOf(call.header("x-amz-content-sha256")).startsWith("STREAMING")) {
            body = withoutChunks(body);
        }
        var handshake = call.connection().handshake();
        requests.add(new Seen(
                call.method(),
                handshake == null ? null : handshake.keyExchange(),
                body.contains("the content"),
                call.header("Authorization"),
                call.header("X-Amzn-Trace-Id")));

        URI target = URI.create(call.target());
        String key = keyOf(target.getPath());
        Map<String, String> query = queryOf(target);
        switch (call.method()) {
            case "PUT" -> put(call, key, query, body.getBytes(StandardCharsets.ISO_8859_1));
            case "POST" -> post(call, key, query, body);
            case "DELETE" -> {
                objects.remove(key);
                call.reply(204, new byte[0]);
            }
            default -> get(call, key, query);
        }
    }

    private static String keyOf(String path) {
        return path.replaceFirst("^/?bucket/?", "");
    }

    private static Map<String, String> queryOf(URI target) {
        Map<String, String> query = new HashMap<>();
        for (String pair : String.valueOf(target.getRawQuery()).split("&")) {
            String[] halves = (pair + "=").split("=", 3);
            query.put(halves[0], URLDecoder.decode(halves[1], StandardCharsets.UTF_8));
        }
        return query;
    }

    /** Undoes {@code aws-chunked}. */
    private static String withoutChunks(String body) {
        StringBuilder content = new StringBuilder();
        for (int at = 0; ; ) {
            int data = body.indexOf("\r\n", at) + 2;
            int size = Integer.parseInt(body.substring(at, data).split("[;\r]")[0], 16);
            if (size == 0) {
                return content.toString();
            }
            content.append(body, data, data + size);
            at = data + size + 2;
        }
    }

    private void put(Call call, String key, Map<String, String> query, byte[] body) throws IOException {
        String source = call.header("x-amz-copy-source");
        if (source != null) {
            objects.put(key, objects.get(keyOf(URLDecoder.decode(source, StandardCharsets.UTF_8))));
            call.reply("<CopyObjectResult><ETag>" + ETAG + "</ETag>" + TIME + "</CopyObjectResult>");
            return;
        }
        if (query.containsKey("partNumber")) {
            parts.put(query.get("partNumber"), body);
        } else {
            objects.put(key, body);
        }
        // Clients take an ETag for the body's MD5, unless the object is encrypted by KMS.
        call.reply("", "ETag", ETAG, "x-amz-server-side-encryption", "aws:kms");
    }

    private void post(Call call, String key, Map<String, String> query, String body) throws IOException {
        if (query.containsKey("uploads")) {
            call.reply("<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>");
        } else if (query.containsKey("uploadId")) {
            ByteArrayOutputStream whole = new ByteArrayOutputStream();
            parts.values().forEach(whole::writeBytes);
            objects.put(key, whole.toByteArray());
            call.reply("<CompleteMultipartUploadResult><ETag>" + ETAG + "</ETag></CompleteMultipartUploadResult>");
        } else {
            Pattern.compile("<Key>(.*?)</Key>").matcher(body).results().forEach(each -> objects.remove(each.group(1)));
            call.reply("<DeleteResult/>");
        }
    }

    private void get(Call call, String key, Map<String, String> query) throws IOException {
        if (key.isEmpty()) {
            String listing = list(query.getOrDefault("prefix", ""), query.containsKey("delimiter"));
            send(call, listing.getBytes(StandardCharsets.UTF_8));
        } else if (objects.containsKey(key)) {
            send(call, objects.get(key), "ETag", ETAG, "Last-Modified", "Thu, 01 Jan 2026 00:00:00 GMT");
        } else {
            call.reply(404, new byte[0]);
        }
    }

    private static void send(Call call, byte[] content, String... fields) throws IOException {
        call.respond(200, content.length, fields);
        if (!call.method().equals("HEAD")) {
            call.write(content);
        }
    }

    private String list(String prefix, boolean oneLevel) {
        Set<String> entries = new TreeSet<>();
        objects.subMap(prefix, prefix + Character.MAX_VALUE).forEach((key, content) -> {
            int slash = key.indexOf('/', prefix.length());
            entries.add(
                    oneLevel && slash >= 0
                            ? "<CommonPrefixes><Prefix>" + key.substring(0, slash + 1) + "</Prefix></CommonPrefixes>"
                            : "<Contents><Key>" + key + "</Key><Size>" + content.length + "</Size><ETag>" + ETAG
                                    + "</ETag>" + TIME + "</Contents>");
        });
        return "<ListBucketResult><IsTruncated>false</IsTruncated>" + String.join("", entries) + "</ListBucketResult>";
    }
}
