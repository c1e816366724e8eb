package io.pqhttp.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import io.pqhttp.testing.LocalServer;
import io.pqhttp.testing.ServerConnection;

/** Gives out one role, whose key is named {@code role}. */
final class Sts implements AutoCloseable {
    final LocalServer server = LocalServer.builder().serve(call -> {
        call.body().readAllBytes();
        call.reply(
                "<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>role</AccessKeyId>"
                        + "<SecretAccessKey>role</SecretAccessKey><SessionToken>role</SessionToken>"
                        + "<Expiration>2100-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>");
    });

    /** The role was fetched by pqhttp, and signed every request of that way. */
    void assertAssumedBy(Program program, Way way) {
        program.assertReported(server.uri(), "PqHttp", "post-quantum");
        assertThat(server.handshakes())
                .extracting(ServerConnection.Handshake::keyExchange)
                .containsOnly("X25519MLKEM768");
        assertThat(way.postQuantum().requests)
                .allMatch(request -> request.authorization().contains("Credential=role/"));
    }

    @Override
    public void close() throws InterruptedException {
        server.close();
    }
}
