/*
 * The natives of io.pqhttp.internal.engine.jni.Native, which documents them. Only this directory knows JNI.
 * A call that makes an object returns its address, or 0 with the reason in failure[0].
 *
 * Any allocation of a Java array or string can fail, and leaves an OutOfMemoryError pending. So it is a function's last
 * JNI call, and no function makes one after it has made an object that only its return value would name. What it was
 * handing over is then lost, so Java closes a connection on which any call has thrown.
 */
#include <stdio.h>
#include <string.h>

#include "engine/loader.h"
#include "http2/huffman.h"
#include "http2/session.h"
#include "jni/natives.h"
#include "kem/ml_kem.h"
#include "net/channel.h"
#include "net/poller.h"
#include "tls/certificate.h"

#define JNI JNIEnv *env __attribute__((unused)), jclass owner __attribute__((unused))
#define POINTER(handle) ((void *) (intptr_t) (handle))
#define SCOPED(release) __attribute__((cleanup(release)))

/* A copy of a byte array, with a NUL after it so that it also serves as text. NULL stays NULL. */
typedef struct {
    pq_bytes bytes;
    bool failed;
} copy;

static copy copy_in(JNIEnv *env, jbyteArray array) {
    if (!array) {
        return (copy){0};
    }
    jsize size = (*env)->GetArrayLength(env, array);
    uint8_t *data = pq_alloc((size_t) size + 1);
    if (!data) {
        return (copy){.failed = true};
    }
    (*env)->GetByteArrayRegion(env, array, 0, size, (jbyte *) data);
    data[size] = 0;
    return (copy){.bytes = {data, (uint32_t) size}};
}

static void copy_free(copy *held) {
    if (held->bytes.data) {
        explicit_bzero((void *) held->bytes.data, held->bytes.size);
        pq_free((void *) held->bytes.data);
    }
}

#define COPY(name, array) copy name SCOPED(copy_free) = copy_in(env, array)
#define TEXT(held) ((const char *) (held).bytes.data)

static jbyteArray copy_out(JNIEnv *env, pq_bytes bytes) {
    jbyteArray array = (*env)->NewByteArray(env, (jsize) bytes.size);
    if (array && bytes.size > 0) {
        (*env)->SetByteArrayRegion(env, array, 0, (jsize) bytes.size, (const jbyte *) bytes.data);
    }
    return array;
}

static jbyteArray text_out(JNIEnv *env, const char *text) {
    return copy_out(env, (pq_bytes){(const uint8_t *) text, (uint32_t) strlen(text)});
}

/* The first `size` bytes of a direct buffer, or NULL if it has fewer. */
static uint8_t *direct(JNIEnv *env, jobject buffer, jlong size) {
    bool fits = buffer && size >= 0 && size <= (*env)->GetDirectBufferCapacity(env, buffer);
    return fits ? (*env)->GetDirectBufferAddress(env, buffer) : NULL;
}

static pq_status bad_buffer(pq_error *error) {
    return pq_fail(error, PQ_E_USAGE, "not a direct buffer of that size");
}

static void report(JNIEnv *env, const char *text, jobjectArray failure) {
    jstring string = (*env)->NewStringUTF(env, text);
    if (string) {
        (*env)->SetObjectArrayElement(env, failure, 0, string);
    }
}

/* The result of a call that makes an object. */
static jlong handle_or_failure(JNIEnv *env, pq_status status, const void *object, const pq_error *error,
                               jobjectArray failure) {
    if (status < 0) {
        report(env, error->text, failure);
        return 0;
    }
    return (jlong) (intptr_t) object;
}

static jlong engine_load(JNI, jbyteArray jpath, jboolean portable, jobjectArray failure) {
    COPY(path, jpath);
    const pq_engine *engine = NULL;
    pq_error error;
    pq_status status = path.failed ? pq_fail_memory(&error) : pq_engine_load(TEXT(path), portable, &engine, &error);
    return handle_or_failure(env, status, engine, &error, failure);
}

static jbyteArray engine_describe(JNI, jlong handle) {
    const pq_engine *engine = POINTER(handle);
    char text[1024];
    snprintf(text, sizeof(text), "%slibrary.nghttp2=%s\n", engine->describe(), pq_h2_version());
    return text_out(env, text);
}

static jlong engine_live_bytes(JNI, jlong handle) {
    const pq_engine *engine = POINTER(handle);
    return engine->live_bytes();
}

static jlong engine_fail_allocation(JNI, jlong handle, jlong nth) {
    const pq_engine *engine = POINTER(handle);
    return engine->fail_allocation ? engine->fail_allocation(nth) : PQ_E_USAGE;
}

static jlong config_new(JNI, jlong handle, jbyteArray joffer, jboolean tickets, jbyteArray jalpn, jbyteArray jchain,
                        jboolean key_log, jobjectArray failure) {
    const pq_engine *engine = POINTER(handle);
    COPY(offer, joffer);
    COPY(alpn, jalpn);
    COPY(chain, jchain);
    pq_tls_settings settings = {TEXT(offer), tickets, TEXT(alpn), TEXT(chain), key_log};
    pq_tls_config *config = NULL;
    pq_error error;
    bool failed = !TEXT(offer) || alpn.failed || chain.failed;
    pq_status status = failed ? pq_fail_memory(&error) : engine->config_new(&settings, &config, &error);
    return handle_or_failure(env, status, config, &error, failure);
}

static void config_release(JNI, jlong handle, jlong config) {
    const pq_engine *engine = POINTER(handle);
    engine->config_release(POINTER(config));
}

static jboolean certificate_verify(JNI, jbyteArray jcertificate, jbyteArray jkey, jobjectArray failure) {
    COPY(certificate, jcertificate);
    COPY(key, jkey);
    pq_error error;
    bool failed = certificate.failed || key.failed;
    if ((failed ? pq_fail_memory(&error) : pq_certificate_verify(certificate.bytes, key.bytes, &error)) < 0) {
        report(env, error.text, failure);
        return JNI_FALSE;
    }
    return JNI_TRUE;
}

static jlong poller_new(JNI, jobjectArray failure) {
    pq_poller *poller = NULL;
    pq_error error;
    pq_status status = pq_poller_new(&poller, &error);
    return handle_or_failure(env, status, poller, &error, failure);
}

static void poller_free(JNI, jlong poller) {
    pq_poller_free(POINTER(poller));
}

static jint poller_watch(JNI, jlong poller, jlong handle, jint interest, jboolean known) {
    pq_channel *channel = POINTER(handle);
    return pq_poller_watch(POINTER(poller), pq_channel_fd(channel), interest, known, pq_channel_error(channel));
}

static void poller_watch_input(JNI, jlong poller, jint fd, jobjectArray failure) {
    pq_error error;
    if (pq_poller_watch(POINTER(poller), fd, PQ_READABLE, false, &error) < 0) {
        report(env, error.text, failure);
    }
}

static jint poller_wait(JNI, jlong poller, jobject buffer, jint timeout_ms) {
    void *events = direct(env, buffer, PQ_MAX_EVENTS * sizeof(pq_event));
    return events ? pq_poller_wait(POINTER(poller), events, timeout_ms) : PQ_E_USAGE;
}

static void poller_wake(JNI, jlong poller) {
    pq_poller_wake(POINTER(poller));
}

static pq_status open_channel(JNIEnv *env, jbyteArray jip, jint port, jint scope, jbyteArray jlocal, jintArray joptions,
                              pq_channel **channel, pq_error *error) {
    COPY(ip, jip);
    COPY(local_ip, jlocal);
    if (ip.failed || local_ip.failed) {
        return pq_fail_memory(error);
    }
    jint options[PQ_SOCKET_OPTIONS];
    if ((*env)->GetArrayLength(env, joptions) != PQ_SOCKET_OPTIONS) {
        return pq_fail(error, PQ_E_USAGE, "the wrong number of socket options");
    }
    (*env)->GetIntArrayRegion(env, joptions, 0, PQ_SOCKET_OPTIONS, options);
    pq_address remote, local;
    PQ_TRY(pq_address_set(&remote, ip.bytes, (uint16_t) port, (uint32_t) scope, error));
    if (jlocal) {
        PQ_TRY(pq_address_set(&local, local_ip.bytes, 0, (uint32_t) scope, error));
    }
    return pq_channel_new(&remote, jlocal ? &local : NULL, options, channel, error);
}

static jbyteArray socket_option_name(JNI, jint index) {
    const char *name = pq_socket_option_name(index);
    return name ? text_out(env, name) : NULL;
}

static jlong channel_new(JNI, jbyteArray ip, jint port, jint scope, jbyteArray local, jintArray options,
                         jobjectArray failure) {
    pq_channel *channel = NULL;
    pq_error error;
    pq_status status = open_channel(env, ip, port, scope, local, options, &channel, &error);
    return handle_or_failure(env, status, channel, &error, failure);
}

static void channel_free(JNI, jlong channel, jboolean graceful) {
    pq_channel_free(POINTER(channel), graceful);
}

static jint channel_fd(JNI, jlong channel) {
    return pq_channel_fd(POINTER(channel));
}

static jbyteArray channel_error(JNI, jlong channel) {
    return text_out(env, pq_channel_error(POINTER(channel))->text);
}

static jlong channel_bytes(JNI, jlong channel, jboolean sent) {
    return (jlong) (sent ? pq_channel_bytes_sent(POINTER(channel)) : pq_channel_bytes_received(POINTER(channel)));
}

static jint channel_connect(JNI, jlong channel) {
    return pq_channel_connect(POINTER(channel));
}

static jint channel_read(JNI, jlong channel, jobject buffer, jint size) {
    uint8_t *data = direct(env, buffer, size);
    return data ? pq_channel_read(POINTER(channel), data, (uint32_t) size)
                : bad_buffer(pq_channel_error(POINTER(channel)));
}

static jint channel_write(JNI, jlong channel, jobject buffer, jint size) {
    uint8_t *data = direct(env, buffer, size);
    return data ? pq_channel_write(POINTER(channel), data, (uint32_t) size)
                : bad_buffer(pq_channel_error(POINTER(channel)));
}

static jint channel_flush(JNI, jlong channel) {
    return pq_channel_flush(POINTER(channel));
}

static jint channel_await(JNI, jlong channel, jint interest, jint timeout_ms) {
    return pq_channel_await(POINTER(channel), interest, timeout_ms);
}

static jint channel_unacknowledged(JNI, jlong channel) {
    return pq_socket_unacknowledged(pq_channel_fd(POINTER(channel)));
}

static void channel_trim(JNI, jlong channel) {
    pq_channel_trim(POINTER(channel));
}

static jlong channel_blinding_nanos(JNI, jlong channel) {
    return (jlong) pq_channel_blinding_nanos(POINTER(channel));
}

static void channel_interrupt(JNI, jlong channel) {
    pq_channel_interrupt(POINTER(channel));
}

static jint tls_start(JNI, jlong channel, jlong engine, jlong config, jbyteArray jname, jbyteArray jticket) {
    COPY(name, jname);
    COPY(ticket, jticket);
    if (name.failed || ticket.failed) {
        return pq_fail_memory(pq_channel_error(POINTER(channel)));
    }
    return pq_channel_start_tls(POINTER(channel), POINTER(engine), POINTER(config), TEXT(name), ticket.bytes);
}

static jint tls_handshake(JNI, jlong channel) {
    return pq_channel_handshake(POINTER(channel));
}

/* Declares `engine` and `tls` for the channel's innermost layer; `tls` is NULL without one. */
#define LAYER(channel)                                                                                                 \
    const pq_engine *engine = NULL;                                                                                    \
    pq_tls *tls = pq_channel_tls(POINTER(channel), &engine)

static jbyteArray tls_peer_chain(JNI, jlong channel) {
    LAYER(channel);
    return copy_out(env, tls ? engine->peer_chain(tls) : (pq_bytes){0});
}

static void tls_trust_peer(JNI, jlong channel) {
    LAYER(channel);
    if (tls) {
        engine->trust_peer(tls);
    }
}

static jint tls_sign_kind(JNI, jlong channel) {
    LAYER(channel);
    return tls ? (jint) engine->sign_request(tls).kind : PQ_E_USAGE;
}

static jbyteArray tls_sign_input(JNI, jlong channel) {
    LAYER(channel);
    return copy_out(env, tls ? engine->sign_request(tls).input : (pq_bytes){0});
}

static jbyteArray tls_sign_issuers(JNI, jlong channel) {
    LAYER(channel);
    return copy_out(env, tls ? engine->sign_request(tls).issuers : (pq_bytes){0});
}

static jint tls_sign_finish(JNI, jlong channel, jbyteArray jsignature) {
    LAYER(channel);
    COPY(signature, jsignature);
    pq_error *error = pq_channel_error(POINTER(channel));
    return tls && !signature.failed ? engine->sign_finish(tls, signature.bytes, error) : pq_fail_memory(error);
}

static jbyteArray tls_summary(JNI, jlong channel) {
    LAYER(channel);
    char text[512] = "";
    if (tls) {
        pq_tls_summary s = engine->summary(tls);
        snprintf(text, sizeof(text), "%d\n%d\n%s\n%s\n%s\n%s", s.version, s.resumed, s.cipher, s.key_exchange,
                 s.signature, s.alpn);
    }
    return text_out(env, text);
}

static jbyteArray tls_take_tickets(JNI, jlong channel) {
    LAYER(channel);
    jbyteArray tickets = copy_out(env, tls ? engine->tickets(tls) : (pq_bytes){0});
    if (tls) {
        engine->drop_tickets(tls);
    }
    return tickets;
}

static jbyteArray tls_take_secrets(JNI, jlong channel) {
    LAYER(channel);
    jbyteArray secrets = copy_out(env, tls ? engine->secrets(tls) : (pq_bytes){0});
    if (tls) {
        engine->drop_secrets(tls);
    }
    return secrets;
}

static jlong h2_new(JNI, jint stream_window, jint field_limit, jobjectArray failure) {
    pq_h2 *h2 = NULL;
    pq_error error;
    pq_status status = pq_h2_new((uint32_t) stream_window, (uint32_t) field_limit, &h2, &error);
    return handle_or_failure(env, status, h2, &error, failure);
}

static void h2_free(JNI, jlong h2) {
    pq_h2_free(POINTER(h2));
}

static jbyteArray h2_error(JNI, jlong h2) {
    return text_out(env, pq_h2_error(POINTER(h2))->text);
}

static jint h2_request(JNI, jlong h2, jobject buffer, jint size, jboolean has_body) {
    pq_bytes fields = {direct(env, buffer, size), (uint32_t) size};
    return fields.data ? pq_h2_request(POINTER(h2), fields, has_body) : bad_buffer(pq_h2_error(POINTER(h2)));
}

static jint h2_write(JNI, jlong h2, jint stream, jobject buffer, jint size, jboolean last) {
    pq_bytes body = {direct(env, buffer, size), (uint32_t) size};
    return body.data ? pq_h2_write(POINTER(h2), stream, body, last) : bad_buffer(pq_h2_error(POINTER(h2)));
}

static jint h2_queued(JNI, jlong h2, jint stream) {
    return (jint) pq_h2_queued(POINTER(h2), stream);
}

static jint h2_consume(JNI, jlong h2, jint stream, jint size) {
    return pq_h2_consume(POINTER(h2), stream, (uint32_t) size);
}

static jint h2_cancel(JNI, jlong h2, jint stream) {
    return pq_h2_cancel(POINTER(h2), stream);
}

static jint h2_ping(JNI, jlong h2) {
    return pq_h2_ping(POINTER(h2));
}

static jint h2_finish(JNI, jlong h2) {
    return pq_h2_finish(POINTER(h2));
}

static jint h2_remote_window(JNI, jlong h2) {
    return (jint) pq_h2_remote_window(POINTER(h2));
}

static jint h2_receive(JNI, jlong h2, jobject buffer, jint size) {
    pq_bytes input = {direct(env, buffer, size), (uint32_t) size};
    return input.data ? pq_h2_receive(POINTER(h2), input) : bad_buffer(pq_h2_error(POINTER(h2)));
}

static jint h2_send(JNI, jlong h2, jobject buffer, jint size) {
    uint8_t *output = direct(env, buffer, size);
    return output ? pq_h2_send(POINTER(h2), output, (uint32_t) size) : bad_buffer(pq_h2_error(POINTER(h2)));
}

static jbyteArray h2_take_log(JNI, jlong h2) {
    pq_buffer *log = pq_h2_log(POINTER(h2));
    if (log->end == 0) {
        return NULL;
    }
    jbyteArray events = copy_out(env, (pq_bytes){log->data, log->end});
    pq_buffer_free(log);
    return events;
}

static jbyteArray huffman_decode(JNI, jbyteArray jinput) {
    COPY(input, jinput);
    uint8_t *output = input.failed ? NULL : pq_alloc(PQ_HUFFMAN_ROOM(input.bytes.size));
    pq_status size = output ? pq_huffman_decode(input.bytes, output) : PQ_E_MEMORY;
    jbyteArray decoded = size < 0 ? NULL : copy_out(env, (pq_bytes){output, (uint32_t) size});
    pq_free(output);
    return decoded;
}

/* Hands over what an ML-KEM call stored, and wipes it. */
static jbyteArray secret_out(JNIEnv *env, pq_status size, uint8_t *secret, const pq_error *error,
                             jobjectArray failure) {
    jbyteArray array = NULL;
    if (size < 0) {
        report(env, error->text, failure);
    } else {
        array = copy_out(env, (pq_bytes){secret, (uint32_t) size});
    }
    explicit_bzero(secret, PQ_ML_KEM_ROOM);
    return array;
}

static jbyteArray ml_kem_generate(JNI, jint level, jobjectArray failure) {
    uint8_t keys[PQ_ML_KEM_ROOM];
    pq_error error;
    return secret_out(env, pq_ml_kem_generate(level, keys, &error), keys, &error, failure);
}

static jbyteArray ml_kem_decapsulate(JNI, jint level, jbyteArray jkey, jbyteArray jciphertext, jobjectArray failure) {
    COPY(key, jkey);
    COPY(ciphertext, jciphertext);
    uint8_t secret[PQ_ML_KEM_ROOM];
    pq_error error;
    pq_status size = key.failed || ciphertext.failed
                         ? pq_fail_memory(&error)
                         : pq_ml_kem_decapsulate(level, key.bytes, ciphertext.bytes, secret, &error);
    return secret_out(env, size, secret, &error, failure);
}

#define BUFFER "Ljava/nio/ByteBuffer;"
#define FAILURE "[Ljava/lang/String;"

static const JNINativeMethod METHODS[] = {
    {"engineLoad", "([BZ" FAILURE ")J", engine_load},
    {"engineDescribe", "(J)[B", engine_describe},
    {"engineLiveBytes", "(J)J", engine_live_bytes},
    {"engineFailAllocation", "(JJ)J", engine_fail_allocation},
    {"configNew", "(J[BZ[B[BZ" FAILURE ")J", config_new},
    {"configRelease", "(JJ)V", config_release},
    {"certificateVerify", "([B[B" FAILURE ")Z", certificate_verify},
    {"pollerNew", "(" FAILURE ")J", poller_new},
    {"pollerFree", "(J)V", poller_free},
    {"pollerWatch", "(JJIZ)I", poller_watch},
    {"pollerWatchInput", "(JI" FAILURE ")V", poller_watch_input},
    {"pollerWait", "(J" BUFFER "I)I", poller_wait},
    {"pollerWake", "(J)V", poller_wake},
    {"socketOptionName", "(I)[B", socket_option_name},
    {"channelNew", "([BII[B[I" FAILURE ")J", channel_new},
    {"channelFree", "(JZ)V", channel_free},
    {"channelFd", "(J)I", channel_fd},
    {"channelError", "(J)[B", channel_error},
    {"channelBytes", "(JZ)J", channel_bytes},
    {"channelConnect", "(J)I", channel_connect},
    {"channelRead", "(J" BUFFER "I)I", channel_read},
    {"channelWrite", "(J" BUFFER "I)I", channel_write},
    {"channelFlush", "(J)I", channel_flush},
    {"channelAwait", "(JII)I", channel_await},
    {"channelUnacknowledged", "(J)I", channel_unacknowledged},
    {"channelTrim", "(J)V", channel_trim},
    {"channelBlindingNanos", "(J)J", channel_blinding_nanos},
    {"channelInterrupt", "(J)V", channel_interrupt},
    {"tlsStart", "(JJJ[B[B)I", tls_start},
    {"tlsHandshake", "(J)I", tls_handshake},
    {"tlsPeerChain", "(J)[B", tls_peer_chain},
    {"tlsTrustPeer", "(J)V", tls_trust_peer},
    {"tlsSignKind", "(J)I", tls_sign_kind},
    {"tlsSignInput", "(J)[B", tls_sign_input},
    {"tlsSignIssuers", "(J)[B", tls_sign_issuers},
    {"tlsSignFinish", "(J[B)I", tls_sign_finish},
    {"tlsSummary", "(J)[B", tls_summary},
    {"tlsTakeTickets", "(J)[B", tls_take_tickets},
    {"tlsTakeSecrets", "(J)[B", tls_take_secrets},
    {"h2New", "(II" FAILURE ")J", h2_new},
    {"h2Free", "(J)V", h2_free},
    {"h2Error", "(J)[B", h2_error},
    {"h2Request", "(J" BUFFER "IZ)I", h2_request},
    {"h2Write", "(JI" BUFFER "IZ)I", h2_write},
    {"h2Queued", "(JI)I", h2_queued},
    {"h2Consume", "(JII)I", h2_consume},
    {"h2Cancel", "(JI)I", h2_cancel},
    {"h2Ping", "(J)I", h2_ping},
    {"h2Finish", "(J)I", h2_finish},
    {"h2RemoteWindow", "(J)I", h2_remote_window},
    {"h2Receive", "(J" BUFFER "I)I", h2_receive},
    {"h2Send", "(J" BUFFER "I)I", h2_send},
    {"h2TakeLog", "(J)[B", h2_take_log},
    {"huffmanDecode", "([B)[B", huffman_decode},
    {"mlKemGenerate", "(I" FAILURE ")[B", ml_kem_generate},
    {"mlKemDecapsulate", "(I[B[B" FAILURE ")[B", ml_kem_decapsulate},
};

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void) reserved;
    return pq_register_natives(vm, METHODS, PQ_COUNT(METHODS));
}
