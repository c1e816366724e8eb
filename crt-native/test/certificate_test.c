#include "tls/certificate.h"

#include <openssl/evp.h>
#include <openssl/x509.h>
#include <string.h>

#include "check.h"
#include "fixture.h"

typedef struct {
    uint8_t der[16384];
    pq_bytes certificate, key;
} sample;

static pq_bytes classical(void) {
    pq_bytes list = {identity()->list, identity()->list_size}, der;
    CHECK(pq_list_next(&list, &der));
    return der;
}

/* The fixture's certificate, signed again with a new key. */
static void sign(sample *out, int nid) {
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_id(EVP_PKEY_PQDSA, NULL);
    EVP_PKEY *key = NULL;
    CHECK(EVP_PKEY_CTX_pqdsa_set_params(context, nid) && EVP_PKEY_keygen_init(context) &&
          EVP_PKEY_keygen(context, &key));
    pq_bytes der = classical();
    X509 *certificate = d2i_X509(NULL, &der.data, der.size);
    CHECK(certificate && X509_sign(certificate, key, NULL) > 0);
    uint8_t *cursor = out->der;
    out->certificate.data = cursor;
    out->certificate.size = (uint32_t) i2d_X509(certificate, &cursor);
    out->key.data = cursor;
    out->key.size = (uint32_t) i2d_PUBKEY(key, &cursor);
    X509_free(certificate);
    EVP_PKEY_free(key);
    EVP_PKEY_CTX_free(context);
}

static bool refused(pq_bytes certificate, pq_bytes key, const char *reason) {
    pq_error error;
    return pq_certificate_verify(certificate, key, &error) == PQ_E_CERTIFICATE && strstr(error.text, reason);
}

int main(void) {
    static sample one, other, smaller;
    sign(&one, NID_MLDSA65);
    sign(&other, NID_MLDSA65);
    sign(&smaller, NID_MLDSA44);

    pq_error error;
    CHECK(pq_certificate_verify(one.certificate, one.key, &error) == PQ_OK);
    CHECK(refused(one.certificate, other.key, "does not match"));
    CHECK(refused(one.certificate, smaller.key, "no ML-DSA key"));
    CHECK(refused(one.certificate, (pq_bytes){0}, "no ML-DSA key"));
    CHECK(refused(classical(), one.key, "no ML-DSA key"));
    CHECK(refused(TEXT("abc"), one.key, "cannot be parsed"));
    return 0;
}
