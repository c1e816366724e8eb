#include "tls/certificate.h"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/x509.h>

#ifdef PQ_FIPS
pq_status pq_certificate_verify(pq_bytes certificate, pq_bytes issuer_key, pq_error *error) {
    (void) certificate;
    (void) issuer_key;
    return pq_fail(error, PQ_E_CERTIFICATE, "AWS-LC's FIPS module has no ML-DSA");
}
#else
/* NULL unless it is an ML-DSA key of that parameter set. d2i_PUBKEY refuses the NULL parameters that JDK 17 adds. */
static EVP_PKEY *ml_dsa_key(pq_bytes der, int nid) {
    X509_PUBKEY *info = d2i_X509_PUBKEY(NULL, &der.data, der.size);
    ASN1_OBJECT *algorithm = NULL;
    const uint8_t *raw = NULL;
    int size = 0;
    bool fits = info && X509_PUBKEY_get0_param(&algorithm, &raw, &size, NULL, info) && OBJ_obj2nid(algorithm) == nid;
    EVP_PKEY *key = fits ? EVP_PKEY_pqdsa_new_raw_public_key(nid, raw, (size_t) size) : NULL;
    X509_PUBKEY_free(info);
    return key;
}

pq_status pq_certificate_verify(pq_bytes certificate, pq_bytes issuer_key, pq_error *error) {
    X509 *parsed = d2i_X509(NULL, &certificate.data, certificate.size);
    EVP_PKEY *key = parsed ? ml_dsa_key(issuer_key, X509_get_signature_nid(parsed)) : NULL;
    pq_status status = PQ_OK;
    if (!parsed) {
        status = pq_fail(error, PQ_E_CERTIFICATE, "the certificate cannot be parsed");
    } else if (!key) {
        status = pq_fail(error, PQ_E_CERTIFICATE, "the issuer has no ML-DSA key of the signature's kind");
    } else if (X509_verify(parsed, key) != 1) {
        status = pq_fail(error, PQ_E_CERTIFICATE, "the signature does not match");
    }
    X509_free(parsed);
    EVP_PKEY_free(key);
    ERR_clear_error();
    return status;
}
#endif
