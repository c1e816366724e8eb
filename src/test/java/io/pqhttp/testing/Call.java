package io.pqhttp.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;

/** One request as a local server sees it, in either version of HTTP. */
public abstract class Call {
    /** The response ends when this returns, and is broken off if it throws. */
    public interface Handler {
        void handle(Call call) throws Exception;
    }

    /** Repeated fields are joined by commas. HTTP/1.1's request line and Host are here under HTTP/2's names. */
    protected final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private final ServerConnection connection;

    protected Call(ServerConnection connection) {
        this.connection = connection;
    }

    protected final void addHeader(String name, String value) {
        headers.merge(name, value, (first, second) -> first + "," + second);
    }

    public final ServerConnection connection() {
        return connection;
    }

    public final String method() {
        return header(":method");
    }

    public final String target() {
        return header(":path");
    }

    public final String header(String name) {
        return headers.get(name);
    }

    public abstract InputStream body();

    public abstract void interim(int status) throws IOException;

    /** Sends the head, with no length if {@code length} is -1. {@code fields} are names and values in turn. */
    public abstract void respond(int status, long length, String... fields) throws IOException;

    public abstract void write(byte[] bytes, int offset, int length) throws IOException;

    /** Ends the response ahead of the handler, which may go on reading. */
    public abstract void end() throws IOException;

    /** Returns when the client has given this request up. */
    public abstract void awaitCancel() throws InterruptedException;

    public final void write(byte[] bytes) throws IOException {
        write(bytes, 0, bytes.length);
    }

    /** Reads the rest of the request, and answers 200. */
    public final void reply(String text, String... fields) throws IOException {
        body().transferTo(OutputStream.nullOutputStream());
        reply(200, text.getBytes(StandardCharsets.UTF_8), fields);
    }

    public final void reply(int status, byte[] bytes, String... fields) throws IOException {
        respond(status, bytes.length, fields);
        write(bytes);
    }

    /** Answers with the request's body. */
    public final void echo() throws IOException {
        reply(200, body().readAllBytes());
    }
}
