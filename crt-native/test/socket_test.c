#include <fcntl.h>
#include <string.h>

#include "fixture.h"
#include "net/poller.h"
#include "sweep.h"

static echo_server server;
static uint8_t data[65536];

static pq_status watch_a_reply(void) {
    pq_poller *poller = NULL;
    pq_channel *channel = NULL;
    pq_error error;
    pq_status status = pq_poller_new(&poller, &error);
    if (status == PQ_OK && (status = echo_connect(&server, &channel)) == PQ_OK) {
        pq_event events[PQ_MAX_EVENTS];
        CHECK(fcntl(pq_channel_fd(channel), F_GETFD) & FD_CLOEXEC);
        CHECK(pq_poller_watch(poller, pq_channel_fd(channel), PQ_READABLE, false, &error) == PQ_OK);
        pq_poller_wake(poller);
        CHECK(pq_poller_wait(poller, events, -1) == 0);
        if ((status = pq_channel_write(channel, (const uint8_t *) "hi", 2)) == PQ_OK) {
            CHECK(pq_poller_wait(poller, events, -1) == 1);
            CHECK(events[0].fd == pq_channel_fd(channel) && events[0].flags == PQ_READABLE);
            CHECK(pq_channel_read(channel, data, sizeof(data)) == 2);
            CHECK(pq_channel_read(channel, data, sizeof(data)) == PQ_BLOCKED);
        }
    }
    pq_channel_free(channel, true);
    pq_poller_free(poller);
    return status;
}

static void what_the_kernel_refuses_is_held_and_none_is_lost(void) {
    pq_channel *channel = NULL;
    CHECK(echo_connect(&server, &channel) == PQ_OK);
    uint64_t written = sizeof(data), echoed = 0;
    memset(data, 'x', sizeof(data));
    while (pq_channel_write(channel, data, sizeof(data)) == PQ_OK) {
        written += sizeof(data);
    }
    while (echoed < written) {
        CHECK(pq_channel_flush(channel) >= PQ_BLOCKED);
        pq_status count = read_some(channel, data, sizeof(data));
        CHECK(count > 0);
        echoed += (uint64_t) count;
    }
    CHECK(echoed == written && pq_channel_bytes_sent(channel) == written);
    pq_channel_free(channel, false);
}

/* SIGPIPE has its default action here, and would end the program. */
static void writing_to_a_closed_peer_is_an_error_and_no_signal(void) {
    pq_channel *channel = NULL;
    CHECK(echo_connect(&server, &channel) == PQ_OK && pq_channel_write(channel, (const uint8_t *) "c", 1) == PQ_OK);
    CHECK(read_some(channel, data, 1) == PQ_END);
    pq_status status;
    while ((status = pq_channel_write(channel, data, 2)) == PQ_OK) {
    }
    CHECK(status == PQ_E_SYSTEM && pq_channel_flush(channel) == PQ_E_SYSTEM);
    CHECK(strstr(pq_channel_error(channel)->text, "Broken pipe"));
    pq_channel_free(channel, true);
}

int main(void) {
    echo_start(&server, NULL, NULL, false);
    CHECK(fail_each_allocation(watch_a_reply) == 3);
    what_the_kernel_refuses_is_held_and_none_is_lost();
    writing_to_a_closed_peer_is_an_error_and_no_signal();
    CHECK(pq_live_bytes() == 0);
    return 0;
}
