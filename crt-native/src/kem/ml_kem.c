#include "kem/ml_kem.h"

#include <arpa/inet.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <string.h>

static int nid_of(int level) {
    return level == 768 ? NID_MLKEM768 : level == 1024 ? NID_MLKEM1024 : NID_undef;
}

static bool append(const EVP_PKEY *key, int (*get)(const EVP_PKEY *, uint8_t *, size_t *), uint8_t *list,
                   size_t *used) {
    uint32_t prefix;
    size_t size = PQ_ML_KEM_ROOM - *used - sizeof(prefix);
    if (!get(key, list + *used + sizeof(prefix), &size)) {
        return false;
    }
    prefix = htonl((uint32_t) size);
    memcpy(list + *used, &prefix, sizeof(prefix));
    *used += sizeof(prefix) + size;
    return true;
}

pq_status pq_ml_kem_generate(int level, uint8_t out[PQ_ML_KEM_ROOM], pq_error *error) {
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_id(EVP_PKEY_KEM, NULL);
    EVP_PKEY *key = NULL;
    size_t used = 0;
    bool made = context && EVP_PKEY_CTX_kem_set_params(context, nid_of(level)) && EVP_PKEY_keygen_init(context) &&
                EVP_PKEY_keygen(context, &key) && append(key, EVP_PKEY_get_raw_public_key, out, &used) &&
                append(key, EVP_PKEY_get_raw_private_key, out, &used);
    EVP_PKEY_free(key);
    EVP_PKEY_CTX_free(context);
    ERR_clear_error();
    return made ? (pq_status) used : pq_fail(error, PQ_E_SYSTEM, "no ML-KEM-%d key could be made", level);
}

pq_status pq_ml_kem_decapsulate(int level, pq_bytes secret_key, pq_bytes ciphertext, uint8_t out[PQ_ML_KEM_ROOM],
                                pq_error *error) {
    EVP_PKEY *key = EVP_PKEY_kem_new_raw_secret_key(nid_of(level), secret_key.data, secret_key.size);
    EVP_PKEY_CTX *context = key ? EVP_PKEY_CTX_new(key, NULL) : NULL;
    size_t size = PQ_ML_KEM_ROOM;
    bool opened = context && EVP_PKEY_decapsulate(context, out, &size, ciphertext.data, ciphertext.size);
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(key);
    ERR_clear_error();
    return opened ? (pq_status) size
                  : pq_fail(error, PQ_E_PROTOCOL, "%u bytes are not a ciphertext of ML-KEM-%d", ciphertext.size, level);
}
