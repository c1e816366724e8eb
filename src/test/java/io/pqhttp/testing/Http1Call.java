package io.pqhttp.testing;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A plain HTTP/1.1 server, which shares no code with the client. */
public final class Http1Call extends Call {
    private final Body body = new Body();
    private boolean chunkedReply;

    private Http1Call(ServerConnection connection) throws IOException {
        super(connection);
        String[] lines = connection.readHead().split("\n");
        addHeader(":method", lines[0].split(" ")[0]);
        addHeader(":path", lines[0].split(" ")[1]);
        for (int i = 1; i < lines.length; i++) {
            String[] field = lines[i].split(":", 2);
            addHeader(field[0].equalsIgnoreCase("Host") ? ":authority" : field[0], field[1].trim());
        }
        body.chunked = headers.containsKey("Transfer-Encoding");
        body.remaining = Long.parseLong(headers.getOrDefault("Content-Length", "0"));
    }

    public static void serve(ServerConnection connection, Handler handler) throws Exception {
        Http1Call call;
        do {
            call = new Http1Call(connection);
            handler.handle(call);
            call.end();
            call.body.transferTo(OutputStream.nullOutputStream());
        } while (!"close".equalsIgnoreCase(call.header("Connection")));
    }

    @Override
    public InputStream body() {
        return body;
    }

    @Override
    public void interim(int status) throws IOException {
        connection().write("HTTP/1.1 " + status + " Interim\r\n\r\n");
    }

    @Override
    public void respond(int status, long length, String... fields) throws IOException {
        StringBuilder head = new StringBuilder("HTTP/1.1 " + status + " Status\r\n");
        for (int i = 0; i < fields.length; i += 2) {
            head.append(fields[i]).append(": ").append(fields[i + 1]).append("\r\n");
        }
        chunkedReply = length < 0;
        connection()
                .write(head + (chunkedReply ? "Transfer-Encoding: chunked" : "Content-Length: " + length) + "\r\n\r\n");
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (chunkedReply && length > 0) {
            connection().write(Integer.toHexString(length) + "\r\n");
        }
        connection().write(bytes, offset, length);
        if (chunkedReply && length > 0) {
            connection().write("\r\n");
        }
    }

    @Override
    public void end() throws IOException {
        if (chunkedReply) {
            chunkedReply = false;
            connection().write("0\r\n\r\n");
        }
    }

    @Override
    public void awaitCancel() {
        connection().drain();
    }

    private final class Body extends BulkInputStream {
        private boolean chunked;
        private long remaining;

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            if (remaining == 0 && chunked) {
                remaining = Long.parseLong(connection().readLine(), 16);
                if (remaining == 0) {
                    chunked = false;
                    connection().readHead();
                }
            }
            if (remaining == 0) {
                return -1;
            }
            int count = connection().in().read(target, offset, (int) Math.min(length, remaining));
            if (count < 0) {
                throw new EOFException("the request was cut short");
            }
            remaining -= count;
            if (remaining == 0 && chunked && !connection().readLine().isEmpty()) {
                throw new IOException("a chunk is too long");
            }
            return count;
        }
    }
}
