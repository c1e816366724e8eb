#include "net/channel.h"

#include <errno.h>
#include <unistd.h>

#include "net/poller.h"

#define MAX_LAYERS 2
/* An idle channel keeps an output buffer up to this size. */
#define KEPT_OUTPUT 4096u
/* The most recv calls in one read, so that a peer which sends only empty records cannot keep the thread busy. */
#define RECEIVES_PER_CALL 64
/* The size of the buffer that pq_channel_await receives into. Most replies fit it. */
#define EARLY_INPUT 4096u
#define BLOCKING_RECEIVE_MS 1000

typedef struct {
    const pq_engine *engine;
    pq_tls *tls;
    pq_channel *channel;
} layer;

struct pq_channel {
    int fd;
    pq_address remote;
    layer layers[MAX_LAYERS];
    int depth;
    bool handshaking;
    pq_buffer output;
    pq_buffer early;    /* what pq_channel_await received, for the next read */
    bool early_drained; /* whether that receive emptied the socket */
    int early_errno;    /* how that receive failed, or 0 */
    uint64_t sent, received;
    int receives_left;
    bool drained;         /* the kernel had nothing more at the last receive of this call */
    pq_status read_ended; /* how reading ended, once it has */
    pq_error error;
};

static void begin_receiving(pq_channel *channel) {
    channel->drained = false;
    channel->receives_left = RECEIVES_PER_CALL;
}

static pq_status socket_receive(void *context, uint8_t *data, uint32_t size) {
    pq_channel *channel = context;
    if (pq_buffer_size(&channel->early) > 0) {
        uint32_t taken = pq_buffer_take(&channel->early, data, size);
        channel->drained = channel->early_drained && pq_buffer_size(&channel->early) == 0;
        return (pq_status) taken;
    }
    if (channel->early_errno) {
        errno = channel->early_errno;
        return pq_fail_errno(&channel->error, "recv");
    }
    if (channel->drained || channel->receives_left == 0) {
        return PQ_BLOCKED;
    }
    channel->receives_left--;
    ssize_t count;
    do {
        count = recv(channel->fd, data, size, MSG_DONTWAIT);
    } while (count < 0 && errno == EINTR);
    if (count < 0 && errno != EAGAIN) {
        return pq_fail_errno(&channel->error, "recv");
    }
    if (count == 0) {
        return PQ_END;
    }
    /* A short read has emptied the socket, so there is no need for another recv that would return EAGAIN. */
    channel->drained = count < (ssize_t) size;
    if (count < 0) {
        return PQ_BLOCKED;
    }
    channel->received += (uint64_t) count;
    return (pq_status) count;
}

static pq_status queue_output(void *context, const uint8_t *data, uint32_t size) {
    pq_channel *channel = context;
    if (!pq_buffer_append(&channel->output, data, size)) {
        return pq_fail_memory(&channel->error);
    }
    channel->sent += size;
    return PQ_OK;
}

static pq_status layer_receive(void *context, uint8_t *data, uint32_t size) {
    layer *outer = context;
    return outer->engine->read(outer->tls, data, size, &outer->channel->error);
}

static pq_status layer_send(void *context, const uint8_t *data, uint32_t size) {
    layer *outer = context;
    return outer->engine->write(outer->tls, data, size, &outer->channel->error);
}

/* Reads and writes through the innermost TLS layer, or through the socket when there is none. */
static pq_io innermost(pq_channel *channel) {
    if (channel->depth == 0) {
        return (pq_io){channel, socket_receive, queue_output};
    }
    return (pq_io){&channel->layers[channel->depth - 1], layer_receive, layer_send};
}

pq_status pq_channel_new(const pq_address *remote, const pq_address *local, const int32_t *options, pq_channel **out,
                         pq_error *error) {
    pq_channel *channel = pq_new(sizeof(*channel));
    if (!channel) {
        return pq_fail_memory(error);
    }
    channel->remote = *remote;
    channel->fd = pq_socket_open(remote, local, options, error);
    pq_status status = channel->fd < 0 ? channel->fd : pq_socket_connect(channel->fd, remote, error);
    if (status < 0 && status != PQ_BLOCKED) {
        pq_channel_free(channel, false);
        return status;
    }
    *out = channel;
    return PQ_OK;
}

void pq_channel_free(pq_channel *channel, bool graceful) {
    if (!channel) {
        return;
    }
    graceful = graceful && !channel->handshaking;
    for (int i = channel->depth - 1; i >= 0; i--) {
        if (graceful) {
            channel->layers[i].engine->shutdown(channel->layers[i].tls);
        }
        channel->layers[i].engine->tls_free(channel->layers[i].tls);
    }
    if (graceful) {
        pq_status best_effort = pq_channel_flush(channel);
        (void) best_effort;
    }
    if (channel->fd >= 0) {
        close(channel->fd);
    }
    pq_buffer_free(&channel->output);
    pq_buffer_free(&channel->early);
    pq_free(channel);
}

int pq_channel_fd(const pq_channel *channel) {
    return channel->fd;
}

pq_error *pq_channel_error(pq_channel *channel) {
    return &channel->error;
}

uint64_t pq_channel_bytes_sent(const pq_channel *channel) {
    return channel->sent;
}

uint64_t pq_channel_bytes_received(const pq_channel *channel) {
    return channel->received;
}

pq_status pq_channel_connect(pq_channel *channel) {
    return pq_socket_connect(channel->fd, &channel->remote, &channel->error);
}

pq_status pq_channel_start_tls(pq_channel *channel, const pq_engine *engine, pq_tls_config *config,
                               const char *server_name, pq_bytes ticket) {
    if (channel->depth == MAX_LAYERS || channel->handshaking) {
        return pq_fail(&channel->error, PQ_E_USAGE, "the channel can take no further TLS layer");
    }
    /* Set first: a channel on which TLS failed to start must never carry plaintext. */
    channel->handshaking = true;
    pq_tls *tls = NULL;
    PQ_TRY(engine->tls_new(config, innermost(channel), server_name, ticket, &tls, &channel->error));
    channel->layers[channel->depth++] = (layer){engine, tls, channel};
    return PQ_OK;
}

pq_tls *pq_channel_tls(pq_channel *channel, const pq_engine **engine) {
    if (channel->depth == 0) {
        return NULL;
    }
    *engine = channel->layers[channel->depth - 1].engine;
    return channel->layers[channel->depth - 1].tls;
}

pq_status pq_channel_handshake(pq_channel *channel) {
    const pq_engine *engine = NULL;
    pq_tls *tls = pq_channel_tls(channel, &engine);
    if (!tls || !channel->handshaking) {
        return pq_fail(&channel->error, PQ_E_USAGE, "no handshake is under way");
    }
    begin_receiving(channel);
    pq_status status = engine->negotiate(tls, &channel->error);
    if (status == PQ_OK) {
        channel->handshaking = false;
    } else if (status == PQ_BLOCKED) {
        PQ_TRY(pq_channel_flush(channel));
        return channel->drained ? PQ_BLOCKED : PQ_READ_AGAIN;
    }
    return status;
}

static pq_status require_established(pq_channel *channel) {
    return channel->handshaking ? pq_fail(&channel->error, PQ_E_USAGE, "the handshake is not done") : PQ_OK;
}

pq_status pq_channel_read(pq_channel *channel, uint8_t *data, uint32_t size) {
    PQ_TRY(require_established(channel));
    if (size == 0 || size > PQ_READ_MAX) {
        return pq_fail(&channel->error, PQ_E_USAGE, "a read of %u bytes", size);
    }
    PQ_TRY(channel->read_ended);
    begin_receiving(channel);
    pq_io io = innermost(channel);
    uint32_t filled = 0;
    pq_status status = PQ_OK;
    while (filled < size && (status = io.receive(io.context, data + filled, size - filled)) > 0) {
        filled += (uint32_t) status;
    }
    if (status < 0 && status != PQ_BLOCKED) {
        channel->read_ended = status;
    }
    pq_status result = (pq_status) filled;
    const pq_engine *engine = NULL;
    pq_tls *tls = pq_channel_tls(channel, &engine);
    if (tls && engine->has_ticket(tls)) {
        result |= PQ_READ_TICKET;
    }
    bool settled = status == PQ_BLOCKED && channel->drained;
    if (result == 0 && (settled || channel->read_ended)) {
        return status;
    }
    return settled ? result : result | PQ_READ_AGAIN;
}

pq_status pq_channel_write(pq_channel *channel, const uint8_t *data, uint32_t size) {
    PQ_TRY(require_established(channel));
    pq_io io = innermost(channel);
    PQ_TRY(io.send(io.context, data, size));
    return pq_channel_flush(channel);
}

pq_status pq_channel_flush(pq_channel *channel) {
    pq_buffer *output = &channel->output;
    while (pq_buffer_size(output) > 0) {
        ssize_t count =
            send(channel->fd, output->data + output->start, pq_buffer_size(output), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (count >= 0) {
            pq_buffer_skip(output, (uint32_t) count);
        } else if (errno == EAGAIN) {
            return PQ_BLOCKED;
        } else if (errno != EINTR) {
            return pq_fail_errno(&channel->error, "send");
        }
    }
    return PQ_OK;
}

/* On first use, allocates `early` and makes the socket blocking. Every other call on it passes MSG_DONTWAIT. */
static bool can_wait_in_receive(pq_channel *channel) {
    if (!channel->early.data && pq_buffer_reserve(&channel->early, EARLY_INPUT) &&
        !pq_socket_make_blocking(channel->fd, BLOCKING_RECEIVE_MS)) {
        pq_buffer_free(&channel->early);
    }
    return channel->early.data != NULL;
}

/* Where it can, this waits in a blocking recv, which is one system call where poll and then recv are two. */
int pq_channel_await(pq_channel *channel, int interest, int timeout_ms) {
    pq_buffer *early = &channel->early;
    if (pq_buffer_size(early) > 0 || channel->early_errno) {
        return PQ_READABLE;
    }
    bool has_time = timeout_ms < 0 || timeout_ms >= 2 * BLOCKING_RECEIVE_MS;
    if (interest != PQ_READABLE || !has_time || !can_wait_in_receive(channel)) {
        return pq_socket_await(channel->fd, interest, timeout_ms);
    }
    ssize_t count = recv(channel->fd, early->data, early->capacity, 0);
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) {
        return 0;
    }
    /* Kept for the next read: the kernel reports a reset only once, and after that it looks like a clean end. */
    channel->early_errno = count < 0 ? errno : 0;
    early->end = count > 0 ? (uint32_t) count : 0;
    channel->early_drained = early->end < early->capacity;
    channel->received += early->end;
    return PQ_READABLE;
}

void pq_channel_trim(pq_channel *channel) {
    for (int i = 0; i < channel->depth; i++) {
        channel->layers[i].engine->trim(channel->layers[i].tls);
    }
    if (pq_buffer_size(&channel->output) == 0 && channel->output.capacity > KEPT_OUTPUT) {
        pq_buffer_free(&channel->output);
    }
}

uint64_t pq_channel_blinding_nanos(pq_channel *channel) {
    uint64_t longest = 0;
    for (int i = 0; i < channel->depth; i++) {
        uint64_t delay = channel->layers[i].engine->blinding_nanos(channel->layers[i].tls);
        longest = delay > longest ? delay : longest;
    }
    return longest;
}

void pq_channel_interrupt(pq_channel *channel) {
    shutdown(channel->fd, SHUT_RDWR);
}
