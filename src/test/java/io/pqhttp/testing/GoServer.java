package io.pqhttp.testing;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The server of src/test/go, in a process of its own. */
public final class GoServer implements AutoCloseable {
    private final Process process;
    private final URI uri;

    public GoServer(Path program, String... flags) throws IOException {
        this(program, Pki.SERVER.chain(), flags);
    }

    /** The first of {@code chain} has the key. */
    public GoServer(Path program, List<Cert> chain, String... flags) throws IOException {
        Path identity = Files.createTempFile("go-server", ".pem");
        try {
            Files.writeString(identity, Cert.pem(chain) + chain.get(0).keyPem());
            List<String> command = new ArrayList<>(List.of(program.toString(), "-cert", identity.toString()));
            command.addAll(List.of(flags));
            ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
            builder.environment().put("QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING", "true");
            process = builder.start();
            uri = URI.create("https://localhost:"
                    + Integer.parseInt(process.inputReader().readLine()));
        } finally {
            Files.delete(identity);
        }
    }

    public URI uri() {
        return uri;
    }

    @Override
    public void close() throws InterruptedException {
        process.destroy();
        process.waitFor();
    }
}
