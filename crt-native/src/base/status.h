/* How every call in the runtime reports its outcome. StatusTest holds the codes of Java and Rust to these. */
#pragma once

/* Zero or a count on success; otherwise one of the codes below. */
typedef int pq_status;
#define PQ_MUST_USE __attribute__((warn_unused_result))

enum {
    PQ_OK = 0,
    /* Outcomes that are not failures, and carry no text. */
    PQ_BLOCKED = -1,
    PQ_END = -2,        /* the peer ended the stream: close_notify, or FIN without TLS */
    PQ_CUT = -3,        /* FIN without close_notify, which anyone on the path can forge */
    PQ_NEED_TRUST = -4, /* the handshake waits for a verdict on the peer's chain */
    PQ_NEED_SIGN = -5,  /* the handshake waits for a signature by the client's key */
    PQ_RESET = -6,      /* the peer reset a QUIC stream, or stopped reading it */
    /* Failures, explained in a pq_error. */
    PQ_E_SYSTEM = -10,
    PQ_E_MEMORY = -11,
    PQ_E_USAGE = -12,
    PQ_E_PROTOCOL = -13,
    PQ_E_ALERT = -14,    /* the peer sent a fatal alert; the text is only its number */
    PQ_E_MISMATCH = -15, /* no shared version, cipher or group */
    PQ_E_CERTIFICATE = -16,
    PQ_E_PEER_KEY = -17, /* the peer's certificate may have a kind of key that s2n lacks */
};

/* Printable ASCII only, so that it can go to Java and into a log as it is. */
typedef struct {
    char text[320];
} pq_error;

/* Each fills in `error` and returns the failure. */
PQ_MUST_USE pq_status pq_fail(pq_error *error, pq_status code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
PQ_MUST_USE pq_status pq_fail_errno(pq_error *error, const char *call);
PQ_MUST_USE pq_status pq_fail_memory(pq_error *error);

#define PQ_TRY(call)                                                                                                   \
    do {                                                                                                               \
        pq_status pq_try_status = (call);                                                                              \
        if (pq_try_status < 0) {                                                                                       \
            return pq_try_status;                                                                                      \
        }                                                                                                              \
    } while (0)

#define PQ_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PQ_EXPORT __attribute__((visibility("default")))
