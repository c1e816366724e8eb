#include "engine/s2n/identity.h"

#include <openssl/evp.h>
#include <openssl/rsa.h>
#include <openssl/x509.h>
#include <string.h>

#include "api/unstable/cert_authorities.h"

static int on_certificate_request(struct s2n_connection *conn, void *unused, struct s2n_certificate_request *request) {
    (void) unused;
    pq_tls *tls = s2n_connection_get_ctx(conn);
    struct s2n_certificate_authority_list *names = s2n_certificate_request_get_ca_list(request);
    while (names && s2n_certificate_authority_list_has_next(names)) {
        uint8_t *name = NULL;
        uint16_t size = 0;
        if (s2n_certificate_authority_list_next(names, &name, &size) < 0 ||
            !pq_list_append(&tls->issuers, name, size)) {
            return S2N_FAILURE;
        }
    }
    return s2n_certificate_request_set_certificate(request, tls->config->identity);
}

static bool encode_pkcs1(pq_buffer *out, const EVP_MD *hash, const uint8_t *digest) {
    uint8_t *encoded = NULL;
    size_t size = 0;
    int allocated = 0;
    bool done = RSA_add_pkcs1_prefix(&encoded, &size, &allocated, EVP_MD_type(hash), digest, EVP_MD_size(hash)) &&
                pq_buffer_append(out, encoded, size);
    if (allocated) {
        OPENSSL_free(encoded);
    }
    return done;
}

static bool encode_pss(pq_buffer *out, const RSA *key, const EVP_MD *hash, const uint8_t *digest) {
    if (!key || !pq_buffer_reserve(out, RSA_size(key)) ||
        !RSA_padding_add_PKCS1_PSS_mgf1(key, out->data, digest, hash, hash, RSA_PSS_SALTLEN_DIGEST)) {
        return false;
    }
    out->end = RSA_size(key);
    return true;
}

/* NULL for a hash that no offered signature scheme has. */
static const EVP_MD *find_hash(s2n_tls_hash_algorithm hash) {
    switch (hash) {
    case S2N_TLS_HASH_SHA224:
        return EVP_sha224();
    case S2N_TLS_HASH_SHA256:
        return EVP_sha256();
    case S2N_TLS_HASH_SHA384:
        return EVP_sha384();
    case S2N_TLS_HASH_SHA512:
        return EVP_sha512();
    default:
        return NULL;
    }
}

/* s2n gives a digest, and Java's providers take only whole messages for RSA-PSS, so AWS-LC pads it here. */
static bool prepare_input(pq_tls *tls) {
    s2n_tls_signature_algorithm algorithm;
    s2n_tls_hash_algorithm hash_id;
    if (s2n_connection_get_selected_client_cert_signature_algorithm(tls->s2n, &algorithm) < 0 ||
        s2n_connection_get_selected_client_cert_digest_algorithm(tls->s2n, &hash_id) < 0) {
        return false;
    }
    const EVP_MD *hash = find_hash(hash_id);
    uint8_t digest[EVP_MAX_MD_SIZE];
    uint32_t size = 0;
    if (!hash || s2n_async_pkey_op_get_input_size(tls->signing, &size) < 0 || size != EVP_MD_size(hash) ||
        s2n_async_pkey_op_get_input(tls->signing, digest, size) < 0) {
        return false;
    }
    switch (algorithm) {
    case S2N_TLS_SIGNATURE_ECDSA:
        tls->sign_kind = PQ_SIGN_ECDSA;
        return pq_buffer_append(&tls->sign_input, digest, size);
    case S2N_TLS_SIGNATURE_RSA:
        tls->sign_kind = PQ_SIGN_RSA_PKCS1;
        return encode_pkcs1(&tls->sign_input, hash, digest);
    case S2N_TLS_SIGNATURE_RSA_PSS_RSAE:
    case S2N_TLS_SIGNATURE_RSA_PSS_PSS:
        tls->sign_kind = PQ_SIGN_RSA_RAW;
        return encode_pss(&tls->sign_input, EVP_PKEY_get0_RSA(tls->config->identity_key), hash, digest);
    default:
        return false;
    }
}

static int on_sign(struct s2n_connection *conn, struct s2n_async_pkey_op *operation) {
    pq_tls *tls = s2n_connection_get_ctx(conn);
    tls->signing = operation;
    return prepare_input(tls) ? S2N_SUCCESS : S2N_FAILURE;
}

static EVP_PKEY *leaf_key(struct s2n_cert_chain_and_key *identity) {
    struct s2n_cert *first = NULL;
    const uint8_t *der = NULL;
    uint32_t size = 0;
    if (s2n_cert_chain_get_cert(identity, &first, 0) < 0 || s2n_cert_get_der(first, &der, &size) < 0) {
        return NULL;
    }
    X509 *leaf = d2i_X509(NULL, &der, size);
    EVP_PKEY *key = leaf ? X509_get_pubkey(leaf) : NULL;
    X509_free(leaf);
    return key;
}

pq_status pq_identity_configure(pq_tls_config *config, const char *chain_pem, pq_error *error) {
    if (!(config->identity = s2n_cert_chain_and_key_new())) {
        return pq_s2n_failure(NULL, error);
    }
    uint32_t size = (uint32_t) strlen(chain_pem);
    PQ_TRY_S2N(s2n_cert_chain_and_key_load_public_pem_bytes(config->identity, (uint8_t *) chain_pem, size), NULL,
               error);
    if (!(config->identity_key = leaf_key(config->identity))) {
        return pq_fail(error, PQ_E_CERTIFICATE, "the client certificate's public key cannot be read");
    }
    PQ_TRY_S2N(s2n_config_add_cert_chain_and_key_to_store(config->s2n, config->identity), NULL, error);
    PQ_TRY_S2N(s2n_config_set_cert_request_callback(config->s2n, on_certificate_request, NULL), NULL, error);
    PQ_TRY_S2N(s2n_config_set_async_pkey_callback(config->s2n, on_sign), NULL, error);
    /* A key that does not match its certificate then fails here, by name, and not as the server's alert. */
    PQ_TRY_S2N(s2n_config_set_async_pkey_validation_mode(config->s2n, S2N_ASYNC_PKEY_VALIDATION_STRICT), NULL, error);
    return PQ_OK;
}

pq_status pq_identity_finish(pq_tls *tls, pq_bytes signature, pq_error *error) {
    if (!tls->signing) {
        return pq_fail(error, PQ_E_USAGE, "no signature was asked for");
    }
    PQ_TRY_S2N(s2n_async_pkey_op_set_output(tls->signing, signature.data, signature.size), NULL, error);
    if (s2n_async_pkey_op_apply(tls->signing, tls->s2n) < 0) {
        pq_status status = pq_s2n_failure(NULL, error);
        return status == PQ_E_MEMORY
                   ? status
                   : pq_fail(error, PQ_E_CERTIFICATE, "the client key does not match its certificate");
    }
    pq_identity_release(tls);
    return PQ_OK;
}

void pq_identity_release(pq_tls *tls) {
    if (tls->signing) {
        s2n_async_pkey_op_free(tls->signing);
        tls->signing = NULL;
    }
    pq_buffer_free(&tls->sign_input);
    pq_buffer_free(&tls->issuers);
}
