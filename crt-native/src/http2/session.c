#include "http2/session.h"

#include <nghttp2/nghttp2.h>
#include <string.h>

#define FIELD_OVERHEAD 32
#define FRAME_SIZE 16384
/* What a server may send. A frame of the default size is 9 bytes too long for a TLS record, and many then send two. */
#define LARGEST_FRAME (256 * 1024)
/* Each stream's own window bounds memory, so the shared one need never make a stream wait for another. */
#define CONNECTION_WINDOW (1 << 30)

/* In a list, newest first, because nghttp2 does not close the streams that are open when it is freed. */
typedef struct stream {
    struct stream *previous, *next;
    int32_t id;
    pq_buffer body;
    bool body_ended, deferred;
    bool had_turn;   /* it has sent its frame of this round */
    bool padded;     /* padding has taken some of its window since the last send */
    int64_t balance; /* the credit that its reader has given, less the body that has come */
    size_t field_bytes;
} stream;

struct pq_h2 {
    nghttp2_session *session;
    stream *streams;
    uint32_t field_limit;
    bool round_started;
    bool padded; /* some stream is */
    const uint8_t *input;
    pq_bytes unsent; /* nghttp2's, and valid until it is asked for more */
    pq_buffer log;
    pq_error error;
};

static pq_status check(pq_h2 *h2, long result) {
    if (result >= 0) {
        return (pq_status) result;
    }
    /* Our callbacks fail only for lack of memory. */
    if (result == NGHTTP2_ERR_NOMEM || result == NGHTTP2_ERR_CALLBACK_FAILURE) {
        return pq_fail_memory(&h2->error);
    }
    return pq_fail(&h2->error, PQ_E_PROTOCOL, "%s", nghttp2_strerror((int) result));
}

static int record(pq_h2 *h2, uint32_t type, int32_t id, size_t a, size_t b) {
    pq_buffer *log = &h2->log;
    bool stored = pq_buffer_reserve(log, 4 * sizeof(uint32_t)) && pq_buffer_append_u32(log, type) &&
                  pq_buffer_append_u32(log, (uint32_t) id) && pq_buffer_append_u32(log, (uint32_t) a) &&
                  pq_buffer_append_u32(log, (uint32_t) b);
    return stored ? 0 : NGHTTP2_ERR_CALLBACK_FAILURE;
}

static int record_text(pq_h2 *h2, uint32_t type, int32_t id, pq_bytes a, pq_bytes b) {
    bool stored = pq_buffer_reserve(&h2->log, 4 * sizeof(uint32_t) + a.size + b.size) &&
                  record(h2, type, id, a.size, b.size) == 0 && pq_buffer_append(&h2->log, a.data, a.size) &&
                  pq_buffer_append(&h2->log, b.data, b.size);
    return stored ? 0 : NGHTTP2_ERR_CALLBACK_FAILURE;
}

static int record_violation(pq_h2 *h2, int32_t id, const char *text) {
    return record_text(h2, PQ_H2_VIOLATION, id, (pq_bytes){(const uint8_t *) text, (uint32_t) strlen(text)},
                       (pq_bytes){0});
}

static stream *find(pq_h2 *h2, int32_t id) {
    stream *found = nghttp2_session_get_stream_user_data(h2->session, id);
    /* nghttp2 knows a stream only once its HEADERS are sent. Until then it is among the newest. */
    for (stream *next = h2->streams; !found && next && next->id >= id; next = next->next) {
        found = next->id == id ? next : NULL;
    }
    return found;
}

static void stream_free(pq_h2 *h2, stream *gone) {
    *(gone->previous ? &gone->previous->next : &h2->streams) = gone->next;
    if (gone->next) {
        gone->next->previous = gone->previous;
    }
    pq_buffer_free(&gone->body);
    pq_free(gone);
}

static int on_field(nghttp2_session *session, const nghttp2_frame *frame, const uint8_t *name, size_t name_size,
                    const uint8_t *value, size_t value_size, uint8_t flags, void *context) {
    (void) session;
    (void) flags;
    pq_h2 *h2 = context;
    stream *target = find(h2, frame->hd.stream_id);
    if (!target) {
        return 0;
    }
    /* nghttp2 announces SETTINGS_MAX_HEADER_LIST_SIZE but does not enforce it. */
    target->field_bytes += name_size + value_size + FIELD_OVERHEAD;
    if (target->field_bytes > h2->field_limit) {
        int result = record(h2, PQ_H2_OVERSIZE, frame->hd.stream_id, 0, 0);
        return result ? result : NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    }
    return record_text(h2, PQ_H2_FIELD, frame->hd.stream_id, (pq_bytes){name, (uint32_t) name_size},
                       (pq_bytes){value, (uint32_t) value_size});
}

static int on_data(nghttp2_session *session, uint8_t flags, int32_t id, const uint8_t *data, size_t size,
                   void *context) {
    (void) flags;
    pq_h2 *h2 = context;
    if (nghttp2_session_consume_connection(session, size) != 0) {
        return NGHTTP2_ERR_CALLBACK_FAILURE;
    }
    stream *target = find(h2, id);
    if (target) {
        target->balance -= (int64_t) size;
    }
    return record(h2, PQ_H2_DATA, id, (size_t) (data - h2->input), size);
}

static int on_frame(nghttp2_session *session, const nghttp2_frame *frame, void *context) {
    pq_h2 *h2 = context;
    int32_t id = frame->hd.stream_id;
    bool ack = frame->hd.flags & NGHTTP2_FLAG_ACK;
    stream *padded = frame->hd.type == NGHTTP2_DATA && frame->data.padlen > 0 ? find(h2, id) : NULL;
    if (padded) {
        padded->padded = h2->padded = true;
    }
    switch (frame->hd.type) {
    case NGHTTP2_HEADERS:
        if (record(h2, PQ_H2_FIELDS_END, id, 0, 0) != 0) {
            return NGHTTP2_ERR_CALLBACK_FAILURE;
        }
        /* fall through */
    case NGHTTP2_DATA:
        return frame->hd.flags & NGHTTP2_FLAG_END_STREAM ? record(h2, PQ_H2_RESPONSE_END, id, 0, 0) : 0;
    case NGHTTP2_SETTINGS:
        return ack ? 0
                   : record(h2, PQ_H2_SETTINGS, 0,
                            nghttp2_session_get_remote_settings(session, NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS), 0);
    case NGHTTP2_GOAWAY:
        return record(h2, PQ_H2_GOAWAY, 0, frame->goaway.error_code, 0);
    case NGHTTP2_PING:
        return ack ? record(h2, PQ_H2_PING_ACK, 0, 0, 0) : 0;
    default:
        return 0;
    }
}

static int on_invalid_frame(nghttp2_session *session, const nghttp2_frame *frame, int code, void *context) {
    (void) session;
    return frame->hd.stream_id ? record_violation(context, frame->hd.stream_id, nghttp2_strerror(code)) : 0;
}

/* nghttp2 answers a connection error by sending GOAWAY, and says so in no other way. */
static int on_frame_sent(nghttp2_session *session, const nghttp2_frame *frame, void *context) {
    (void) session;
    if (frame->hd.type != NGHTTP2_GOAWAY || frame->goaway.error_code == NGHTTP2_NO_ERROR) {
        return 0;
    }
    return record_violation(context, 0, nghttp2_http2_strerror(frame->goaway.error_code));
}

static int on_close(nghttp2_session *session, int32_t id, uint32_t code, void *context) {
    pq_h2 *h2 = context;
    stream *gone = find(h2, id);
    if (gone) {
        nghttp2_session_set_stream_user_data(h2->session, id, NULL);
        stream_free(h2, gone);
    }
    return record(h2, PQ_H2_CLOSED, id, code, nghttp2_session_get_stream_local_close(session, id) == 1);
}

static nghttp2_ssize read_body(nghttp2_session *session, int32_t id, uint8_t *out, size_t size, uint32_t *flags,
                               nghttp2_data_source *source, void *context) {
    (void) session;
    (void) id;
    stream *from = source->ptr;
    uint32_t count = from->had_turn ? 0 : pq_buffer_take(&from->body, out, size);
    if (pq_buffer_size(&from->body) == 0 && from->body_ended) {
        *flags |= NGHTTP2_DATA_FLAG_EOF;
    } else if (count == 0) {
        from->deferred = true;
        return NGHTTP2_ERR_DEFERRED;
    } else if (from->previous || from->next) {
        from->had_turn = ((pq_h2 *) context)->round_started = true;
    }
    return count;
}

static pq_status resume(pq_h2 *h2, stream *target) {
    if (!target->deferred || target->had_turn) {
        return PQ_OK;
    }
    target->deferred = false;
    /* Its other failure is for a stream that is being reset, and has no more use for a body. */
    bool failed = nghttp2_session_resume_data(h2->session, target->id) == NGHTTP2_ERR_NOMEM;
    return failed ? pq_fail_memory(&h2->error) : PQ_OK;
}

/*
 * nghttp2 would send the oldest body whole before any other, so each stream gets one frame in a round. A round is over
 * when nghttp2 has nothing to send though the connection's window is open. Returns whether another has started.
 */
static pq_status start_round(pq_h2 *h2) {
    if (!h2->round_started || nghttp2_session_get_remote_window_size(h2->session) <= 0) {
        return false;
    }
    h2->round_started = false;
    for (stream *next = h2->streams; next; next = next->next) {
        if (next->had_turn) {
            next->had_turn = false;
            PQ_TRY(resume(h2, next));
        }
    }
    return true;
}

/*
 * Padding takes up a window, and no reader will give it back. It is returned only when we can send, so a server that
 * reads nothing runs out of window. nghttp2 may have returned some of it already.
 */
static pq_status return_padding(pq_h2 *h2) {
    if (!h2->padded) {
        return PQ_OK;
    }
    h2->padded = false;
    int64_t initial = nghttp2_session_get_local_settings(h2->session, NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE);
    for (stream *next = h2->streams; next; next = next->next) {
        if (next->padded) {
            next->padded = false;
            int64_t due = initial + next->balance - nghttp2_session_get_stream_local_window_size(h2->session, next->id);
            if (due > 0) {
                PQ_TRY(
                    check(h2, nghttp2_submit_window_update(h2->session, NGHTTP2_FLAG_NONE, next->id, (int32_t) due)));
            }
        }
    }
    return PQ_OK;
}

static void *memory_alloc(size_t size, void *unused) {
    (void) unused;
    return pq_alloc(size);
}

static void memory_free(void *memory, void *unused) {
    (void) unused;
    pq_free(memory);
}

static void *memory_zeroed(size_t count, size_t size, void *unused) {
    (void) unused;
    size_t total;
    return __builtin_mul_overflow(count, size, &total) ? NULL : pq_new(total);
}

static void *memory_resize(void *memory, size_t size, void *unused) {
    (void) unused;
    return pq_resize(memory, size);
}

static int open_session(pq_h2 *h2) {
    nghttp2_mem memory = {NULL, memory_alloc, memory_free, memory_zeroed, memory_resize};
    nghttp2_session_callbacks *callbacks = NULL;
    nghttp2_option *options = NULL;
    int result = NGHTTP2_ERR_NOMEM;
    if (nghttp2_session_callbacks_new(&callbacks) == 0 && nghttp2_option_new(&options) == 0) {
        nghttp2_session_callbacks_set_on_header_callback(callbacks, on_field);
        nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
        nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame);
        nghttp2_session_callbacks_set_on_invalid_frame_recv_callback(callbacks, on_invalid_frame);
        nghttp2_session_callbacks_set_on_frame_send_callback(callbacks, on_frame_sent);
        nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_close);
        nghttp2_option_set_no_auto_window_update(options, 1);
        nghttp2_option_set_no_http_messaging(options, 1);
        nghttp2_option_set_max_send_header_block_length(options, 2 * h2->field_limit);
        nghttp2_option_set_max_continuations(options, 2 * h2->field_limit / FRAME_SIZE);
        /* Frames still on their way to a stream that we cancelled count as glitches, and would end the connection. */
        nghttp2_option_set_glitch_rate_limit(options, UINT32_MAX, UINT32_MAX);
        nghttp2_session *session = NULL;
        result = nghttp2_session_client_new3(&session, callbacks, h2, options, &memory);
        h2->session = result == 0 ? session : NULL;
    }
    nghttp2_session_callbacks_del(callbacks);
    nghttp2_option_del(options);
    return result;
}

static pq_status start(pq_h2 *h2, uint32_t stream_window) {
    PQ_TRY(check(h2, open_session(h2)));
    nghttp2_settings_entry settings[] = {
        {NGHTTP2_SETTINGS_ENABLE_PUSH, 0},
        {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, stream_window},
        {NGHTTP2_SETTINGS_MAX_FRAME_SIZE, LARGEST_FRAME},
        {NGHTTP2_SETTINGS_MAX_HEADER_LIST_SIZE, h2->field_limit},
    };
    PQ_TRY(check(h2, nghttp2_submit_settings(h2->session, NGHTTP2_FLAG_NONE, settings, PQ_COUNT(settings))));
    return check(h2, nghttp2_session_set_local_window_size(h2->session, NGHTTP2_FLAG_NONE, 0, CONNECTION_WINDOW));
}

pq_status pq_h2_new(uint32_t stream_window, uint32_t field_limit, pq_h2 **out, pq_error *error) {
    pq_h2 *h2 = pq_new(sizeof(*h2));
    if (!h2) {
        return pq_fail_memory(error);
    }
    h2->field_limit = field_limit;
    pq_status status = start(h2, stream_window);
    if (status < 0) {
        *error = h2->error;
        pq_h2_free(h2);
        return status;
    }
    *out = h2;
    return PQ_OK;
}

void pq_h2_free(pq_h2 *h2) {
    if (!h2) {
        return;
    }
    nghttp2_session_del(h2->session);
    while (h2->streams) {
        stream_free(h2, h2->streams);
    }
    pq_buffer_free(&h2->log);
    pq_free(h2);
}

pq_error *pq_h2_error(pq_h2 *h2) {
    return &h2->error;
}

const char *pq_h2_version(void) {
    return nghttp2_version(0)->version_str;
}

static pq_status submit(pq_h2 *h2, pq_bytes fields, nghttp2_nv *pairs, stream *opened, bool has_body) {
    size_t count = 0;
    for (pq_bytes name, value; pq_list_next(&fields, &name) && pq_list_next(&fields, &value);) {
        pairs[count++] = (nghttp2_nv){(uint8_t *) name.data, (uint8_t *) value.data, name.size, value.size, 0};
    }
    nghttp2_data_provider2 body = {.source.ptr = opened, .read_callback = read_body};
    return check(h2, nghttp2_submit_request2(h2->session, NULL, pairs, count, has_body ? &body : NULL, opened));
}

pq_status pq_h2_request(pq_h2 *h2, pq_bytes fields, bool has_body) {
    size_t items = 0;
    for (pq_bytes rest = fields, item; pq_list_next(&rest, &item);) {
        items++;
    }
    nghttp2_nv *pairs = pq_alloc(items / 2 * sizeof(*pairs));
    stream *opened = pq_new(sizeof(*opened));
    pq_status id = pairs && opened ? submit(h2, fields, pairs, opened, has_body) : pq_fail_memory(&h2->error);
    pq_free(pairs);
    if (id < 0) {
        pq_free(opened);
        return id;
    }
    if ((opened->next = h2->streams)) {
        opened->next->previous = opened;
    }
    opened->id = id;
    h2->streams = opened;
    return id;
}

pq_status pq_h2_write(pq_h2 *h2, int32_t id, pq_bytes data, bool last) {
    stream *target = find(h2, id);
    if (!target) {
        return PQ_OK;
    }
    if (!pq_buffer_append(&target->body, data.data, data.size)) {
        return pq_fail_memory(&h2->error);
    }
    target->body_ended = last;
    return resume(h2, target);
}

uint32_t pq_h2_queued(pq_h2 *h2, int32_t id) {
    stream *target = find(h2, id);
    return target ? pq_buffer_size(&target->body) : 0;
}

pq_status pq_h2_consume(pq_h2 *h2, int32_t id, uint32_t size) {
    stream *target = find(h2, id);
    if (target) {
        target->balance += size;
    }
    return check(h2, nghttp2_submit_window_update(h2->session, NGHTTP2_FLAG_NONE, id, (int32_t) size));
}

pq_status pq_h2_cancel(pq_h2 *h2, int32_t id) {
    return check(h2, nghttp2_submit_rst_stream(h2->session, NGHTTP2_FLAG_NONE, id, NGHTTP2_CANCEL));
}

pq_status pq_h2_ping(pq_h2 *h2) {
    return check(h2, nghttp2_submit_ping(h2->session, NGHTTP2_FLAG_NONE, NULL));
}

pq_status pq_h2_finish(pq_h2 *h2) {
    return check(h2, nghttp2_session_terminate_session(h2->session, NGHTTP2_NO_ERROR));
}

uint32_t pq_h2_remote_window(pq_h2 *h2) {
    return nghttp2_session_get_remote_settings(h2->session, NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE);
}

pq_status pq_h2_receive(pq_h2 *h2, pq_bytes input) {
    h2->input = input.data;
    return check(h2, nghttp2_session_mem_recv2(h2->session, input.data, input.size));
}

pq_status pq_h2_send(pq_h2 *h2, uint8_t *output, uint32_t size) {
    PQ_TRY(return_padding(h2));
    uint32_t filled = 0;
    while (filled < size) {
        if (h2->unsent.size == 0) {
            pq_status count = check(h2, nghttp2_session_mem_send2(h2->session, &h2->unsent.data));
            PQ_TRY(count);
            if (count == 0) {
                pq_status started = start_round(h2);
                PQ_TRY(started);
                if (started) {
                    continue;
                }
                break;
            }
            h2->unsent.size = (uint32_t) count;
        }
        uint32_t count = h2->unsent.size < size - filled ? h2->unsent.size : size - filled;
        memcpy(output + filled, h2->unsent.data, count);
        h2->unsent = (pq_bytes){h2->unsent.data + count, h2->unsent.size - count};
        filled += count;
    }
    return (pq_status) filled;
}

pq_buffer *pq_h2_log(pq_h2 *h2) {
    return &h2->log;
}
