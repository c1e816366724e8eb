package io.pqhttp.internal.connect;

import io.pqhttp.internal.base.Clock;
import io.pqhttp.internal.base.Text;
import io.pqhttp.internal.engine.Scratch;
import io.pqhttp.internal.engine.TransportException;
import io.pqhttp.internal.http1.ResponseParser;
import io.pqhttp.internal.net.Proxy;
import io.pqhttp.internal.net.Step;
import io.pqhttp.internal.origin.Origin;
import io.pqhttp.internal.transport.Link;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.http.SdkHttpFullResponse;

/** Asks a proxy for a tunnel with CONNECT (RFC 9110 section 9.3.6). */
final class Tunnel implements Step, ResponseParser.Sink {
    private final Link link;
    private final Proxy proxy;
    private final Origin origin;
    private final long timeout;
    private final long deadline;
    private final ResponseParser parser = new ResponseParser(ResponseParser.Kind.CONNECT, this);
    private boolean sent;
    private int status;
    private List<String> challenges = List.of();

    Tunnel(Link link, Proxy proxy, Origin origin, long timeout) {
        this.link = link;
        this.proxy = proxy;
        this.origin = origin;
        this.timeout = timeout;
        deadline = Clock.after(link.loop().now(), timeout);
    }

    @Override
    public boolean advance(long now) throws IOException {
        ByteBuffer buffer = Scratch.borrow();
        try {
            if (!sent) {
                sent = true;
                link.write(buffer.put(request().getBytes(StandardCharsets.US_ASCII)));
            }
            link.flush();
            receive(buffer);
        } catch (TransportException | ProtocolException e) {
            throw new IOException(failure(e.getMessage()), e);
        } finally {
            Scratch.giveBack(buffer);
        }
        if (parser.isDone() && status / 100 != 2) {
            throw new IOException(failure("it answered " + status + hint()));
        }
        if (!parser.isDone() && now >= deadline) {
            throw new SocketTimeoutException(
                    failure("no answer within " + Clock.describe(timeout) + " (tlsNegotiationTimeout)"));
        }
        return parser.isDone();
    }

    private String request() {
        String target = origin.hostAndPort();
        String login = proxy.authorization() == null ? "" : "Proxy-Authorization: " + proxy.authorization() + "\r\n";
        return "CONNECT " + target + " HTTP/1.1\r\nHost: " + target + "\r\n" + login + "\r\n";
    }

    /** A byte at a time, since what follows the head is the origin's: a server of plain HTTP/2 speaks first. */
    private void receive(ByteBuffer buffer) throws IOException {
        while (link.isReadable() && !parser.isDone()) {
            int count = link.read(buffer.clear(), 1);
            if (count < 0) {
                throw new ProtocolException("it closed the connection");
            }
            if (count == 0) {
                return;
            }
            parser.parse(buffer);
        }
    }

    private String hint() {
        if (status != 407) {
            return "";
        }
        List<String> schemes = schemes();
        if (!schemes.isEmpty() && schemes.stream().noneMatch("Basic"::equalsIgnoreCase)) {
            return " Proxy Authentication Required. It offers " + Text.quote(String.join(", ", schemes))
                    + ", and only the Basic login is supported";
        }
        return proxy.authorization() == null
                ? " Proxy Authentication Required, and no username is set"
                : " Proxy Authentication Required, refusing the Basic login";
    }

    /** RFC 9110 section 11.6.1: commas part both the challenges and their parameters, which have an equals sign. */
    private List<String> schemes() {
        return challenges.stream()
                .flatMap(field -> Stream.of(field.replaceAll("\"[^\"]*\"", "").split(",", -1)))
                .map(item -> item.strip().split("\\s++(?!=)", 2)[0])
                .filter(word -> !word.isEmpty() && !word.contains("="))
                .toList();
    }

    private String failure(@Nullable String reason) {
        return "The proxy " + proxy.address().hostAndPort() + " gave no tunnel to " + origin.hostAndPort() + ": "
                + reason;
    }

    @Override
    public long deadline() {
        return deadline;
    }

    @Override
    public void onContinue() {}

    @Override
    public void onHead(SdkHttpFullResponse.Builder response) {
        status = response.statusCode();
        challenges = response.matchingHeaders("Proxy-Authenticate");
    }

    @Override
    public void onData(ByteBuffer data) {}
}
