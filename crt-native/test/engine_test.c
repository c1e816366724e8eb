/* Arguments: the server's library, the offer, the key exchange to expect, and the engine's library if it has one. */
#include <string.h>

#include "engine/loader.h"
#include "fixture.h"
#include "sweep.h"

static const pq_engine *engine;
static echo_server server;
static pq_tls_settings settings;
static const char *expected;
static uint8_t ticket[8192], data[64];
static uint32_t ticket_size;
static pq_error error;

static pq_tls *layer(pq_channel *channel) {
    return pq_channel_tls(channel, &engine);
}

/* The config is released at once, since the connection has to keep it alive. */
static pq_status start(pq_channel **channel, pq_bytes offered) {
    pq_tls_config *config = NULL;
    PQ_TRY(echo_connect(&server, channel));
    PQ_TRY(engine->config_new(&settings, &config, &error));
    pq_status status = pq_channel_start_tls(*channel, engine, config, "localhost", offered);
    engine->config_release(config);
    return status;
}

static pq_status finish(pq_channel *channel) {
    pq_status status = handshake_step(channel);
    if (status == PQ_NEED_TRUST) {
        engine->trust_peer(layer(channel));
        status = handshake_step(channel);
    }
    return status;
}

static pq_status converse(pq_channel **channel, pq_bytes offered, const char *farewell, pq_status ending) {
    PQ_TRY(start(channel, offered));
    PQ_TRY(finish(*channel));
    pq_tls_summary summary = engine->summary(layer(*channel));
    CHECK(strcmp(summary.key_exchange, expected) == 0 && summary.resumed == (offered.size > 0));
    PQ_TRY(pq_channel_write(*channel, (const uint8_t *) "hello", 5));
    PQ_TRY(read_some(*channel, data, sizeof(data)));
    CHECK(memcmp(data, "hello", 5) == 0);
    PQ_TRY(pq_channel_write(*channel, (const uint8_t *) farewell, 1));
    pq_status status = read_some(*channel, data, sizeof(data));
    CHECK(status == ending || status <= PQ_E_SYSTEM);
    return status == ending ? PQ_OK : status;
}

static pq_status session(pq_bytes offered, const char *farewell, pq_status ending) {
    pq_channel *channel = NULL;
    pq_status status = converse(&channel, offered, farewell, ending);
    pq_bytes issued = status == PQ_OK ? engine->tickets(layer(channel)) : (pq_bytes){0}, item;
    if (ticket_size == 0 && pq_list_next(&issued, &item)) {
        ticket_size = item.size - sizeof(uint32_t);
        memcpy(ticket, item.data + sizeof(uint32_t), ticket_size);
    }
    pq_channel_free(channel, true);
    return status;
}

static pq_status full_session(void) {
    return session((pq_bytes){0}, "q", PQ_END);
}

static pq_status resumed_session(void) {
    return session((pq_bytes){ticket, ticket_size}, "q", PQ_END);
}

static void nothing_moves_until_the_peer_is_trusted(void) {
    pq_channel *channel = NULL;
    CHECK(start(&channel, (pq_bytes){0}) == PQ_OK);
    for (int i = 0; i < 3; i++) {
        CHECK(handshake_step(channel) == PQ_NEED_TRUST);
        CHECK(pq_channel_write(channel, data, 1) == PQ_E_USAGE && pq_channel_read(channel, data, 1) == PQ_E_USAGE);
    }
    pq_bytes chain = engine->peer_chain(layer(channel));
    CHECK(chain.size == identity()->list_size && memcmp(chain.data, identity()->list, chain.size) == 0);
    pq_channel_free(channel, true);
}

static void *on_a_thread(void *unused) {
    (void) unused;
    CHECK(full_session() == PQ_OK);
    return NULL;
}

static void bad_settings_are_named(void) {
    pq_tls_config *config = NULL;
    pq_tls_settings bad = settings;
    bad.offer = "TLS_AES_128_GCM_SHA256 nonesuch";
    CHECK(engine->config_new(&bad, &config, &error) == PQ_E_USAGE && strstr(error.text, "nonesuch"));
    bad.offer = "x25519";
    CHECK(engine->config_new(&bad, &config, &error) == PQ_E_USAGE && strstr(error.text, "none of the cipher suites"));
    const pq_engine *other = NULL;
    CHECK(pq_engine_load("/nonexistent.so", false, &other, &error) == PQ_E_SYSTEM);
}

int main(int count, char **arguments) {
    bool built_in = count < 5;
    settings.offer = arguments[2];
    settings.tickets = built_in;
    expected = arguments[3];
    echo_start(&server, arguments[1], settings.offer, built_in);
    CHECK(pq_engine_load(built_in ? NULL : arguments[4], false, &engine, &error) == PQ_OK);
    int64_t baseline = engine->live_bytes();

    CHECK(full_session() == PQ_OK);
    CHECK(session((pq_bytes){0}, "c", PQ_CUT) == PQ_OK);
    nothing_moves_until_the_peer_is_trusted();
    bad_settings_are_named();
    /* Under LeakSanitizer, this finds state that an engine keeps for a thread after its end. */
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, on_a_thread, NULL) == 0 && pthread_join(thread, NULL) == 0);
    CHECK(engine->live_bytes() == baseline);

    /* An engine in a library of its own has its own allocator, so there this reaches only the channel's. */
    CHECK(fail_each_allocation(full_session) > (built_in ? 4 : 1));
    if (built_in) {
        CHECK(ticket_size > 0 && fail_each_allocation(resumed_session) > 3);
    }
    return 0;
}
