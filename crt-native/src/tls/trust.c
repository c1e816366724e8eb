#include "tls/trust.h"

#include <arpa/inet.h>
#include <openssl/err.h>
#include <openssl/x509.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* As the JDK's jdk.certpath.disabledAlgorithms. */
#define MIN_RSA_BITS 1024

struct pq_trust {
    X509_STORE *store;
};

static X509 *parse(pq_bytes der) {
    const uint8_t *cursor = der.data;
    return d2i_X509(NULL, &cursor, der.size);
}

pq_status pq_trust_new(pq_bytes anchors, pq_trust **out, pq_error *error) {
    pq_trust *trust = pq_new(sizeof(*trust));
    if (!trust || !(trust->store = X509_STORE_new())) {
        pq_trust_free(trust);
        return pq_fail_memory(error);
    }
    int position = 0, first_skipped = 0;
    for (pq_bytes der; pq_list_next(&anchors, &der);) {
        X509 *anchor = parse(der);
        position++;
        if (!(anchor && X509_STORE_add_cert(trust->store, anchor)) && first_skipped == 0) {
            first_skipped = position;
        }
        X509_free(anchor);
    }
    ERR_clear_error();
    *out = trust;
    return first_skipped;
}

void pq_trust_free(pq_trust *trust) {
    if (trust) {
        X509_STORE_free(trust->store);
        pq_free(trust);
    }
}

typedef struct {
    char text[120];
} phrase;

static phrase name_of(X509_NAME *name) {
    phrase result = {""};
    X509_NAME_oneline(name, result.text, sizeof(result.text));
    return result;
}

static int64_t seconds_of(const ASN1_TIME *time) {
    int64_t seconds = 0;
    return ASN1_TIME_to_posix(time, &seconds) ? seconds : 0;
}

static phrase date_of(const ASN1_TIME *time) {
    phrase result = {""};
    time_t seconds = (time_t) seconds_of(time);
    struct tm parts;
    if (gmtime_r(&seconds, &parts)) {
        strftime(result.text, sizeof(result.text), "%Y-%m-%dT%H:%M:%SZ", &parts);
    }
    return result;
}

static phrase hosts_of(X509 *leaf) {
    phrase result = {""};
    GENERAL_NAMES *names = X509_get_ext_d2i(leaf, NID_subject_alt_name, NULL, NULL);
    for (size_t i = 0; i < sk_GENERAL_NAME_num(names); i++) {
        const GENERAL_NAME *name = sk_GENERAL_NAME_value(names, i);
        size_t used = strlen(result.text);
        char ip[INET6_ADDRSTRLEN];
        if (name->type == GEN_DNS) {
            snprintf(result.text + used, sizeof(result.text) - used, "%s%.*s", used ? ", " : "",
                     ASN1_STRING_length(name->d.dNSName), ASN1_STRING_get0_data(name->d.dNSName));
        } else if (name->type == GEN_IPADD) {
            int size = ASN1_STRING_length(name->d.iPAddress);
            if ((size == 4 || size == 16) &&
                inet_ntop(size == 4 ? AF_INET : AF_INET6, ASN1_STRING_get0_data(name->d.iPAddress), ip, sizeof(ip))) {
                snprintf(result.text + used, sizeof(result.text) - used, "%sIP %s", used ? ", " : "", ip);
            }
        }
    }
    GENERAL_NAMES_free(names);
    return result;
}

/* By type: an address matches only an IP entry, a name only a DNS entry, and the common name nothing. */
static pq_status check_host(X509 *leaf, const pq_peer *peer, pq_error *error) {
    int matches = peer->ip.size > 0 ? X509_check_ip(leaf, peer->ip.data, peer->ip.size, 0)
                                    : X509_check_host(leaf, peer->host, strlen(peer->host),
                                                      X509_CHECK_FLAG_NEVER_CHECK_SUBJECT, NULL);
    if (matches == 1) {
        return PQ_OK;
    }
    phrase hosts = hosts_of(leaf);
    return pq_fail(error, PQ_E_CERTIFICATE, "wrong host name: the certificate is not for %.100s, but for %s",
                   peer->host, hosts.text[0] ? hosts.text : "no host (it has no DNS or IP subject alternative name)");
}

static pq_status explain(X509_STORE_CTX *context, pq_error *error) {
    int code = X509_STORE_CTX_get_error(context);
    X509 *cert = X509_STORE_CTX_get_current_cert(context);
    if (!cert) {
        return pq_fail(error, PQ_E_CERTIFICATE, "%s", X509_verify_cert_error_string(code));
    }
    phrase subject = name_of(X509_get_subject_name(cert));
    switch (code) {
    case X509_V_ERR_CERT_HAS_EXPIRED:
        return pq_fail(error, PQ_E_CERTIFICATE, "the certificate %s expired at %s", subject.text,
                       date_of(X509_get0_notAfter(cert)).text);
    case X509_V_ERR_CERT_NOT_YET_VALID:
        return pq_fail(error, PQ_E_CERTIFICATE, "the certificate %s is not yet valid: it starts at %s", subject.text,
                       date_of(X509_get0_notBefore(cert)).text);
    case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT:
    case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY:
    case X509_V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE:
    case X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT:
    case X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN:
        return pq_fail(error, PQ_E_CERTIFICATE, "unknown issuer: %s is not in the trust store",
                       name_of(X509_get_issuer_name(cert)).text);
    default:
        return pq_fail(error, PQ_E_CERTIFICATE, "the certificate %s is refused: %s", subject.text,
                       X509_verify_cert_error_string(code));
    }
}

static bool weakly_signed(X509 *cert) {
    int digest = NID_undef;
    (void) X509_get_signature_info(cert, &digest, NULL, NULL, NULL);
    return digest == NID_md4 || digest == NID_md5 || digest == NID_sha1;
}

static pq_status check_strength(X509 *cert, bool anchor, pq_error *error) {
    EVP_PKEY *key = X509_get0_pubkey(cert);
    int type = key ? EVP_PKEY_id(key) : EVP_PKEY_NONE;
    const char *weakness = NULL;
    if ((type == EVP_PKEY_RSA || type == EVP_PKEY_RSA_PSS) && EVP_PKEY_bits(key) < MIN_RSA_BITS) {
        weakness = "has an RSA key under 1024 bits";
    } else if (!anchor && weakly_signed(cert)) {
        weakness = "is signed with SHA-1 or MD5";
    }
    return weakness ? pq_fail(error, PQ_E_CERTIFICATE, "the certificate %s %s",
                              name_of(X509_get_subject_name(cert)).text, weakness)
                    : PQ_OK;
}

static pq_status check_path(X509_STORE_CTX *context, int64_t now, int64_t *expires, pq_error *error) {
    /* Like the JVM, stop at the first trusted certificate, whether or not it is a root. */
    X509_STORE_CTX_set_flags(context, X509_V_FLAG_PARTIAL_CHAIN | X509_V_FLAG_TRUSTED_FIRST);
    X509_STORE_CTX_set_time_posix(context, 0, now);
    if (!X509_STORE_CTX_set_purpose(context, X509_PURPOSE_SSL_SERVER) || X509_verify_cert(context) != 1) {
        return explain(context, error);
    }
    STACK_OF(X509) *path = X509_STORE_CTX_get0_chain(context);
    for (size_t i = 0; i < sk_X509_num(path); i++) {
        X509 *cert = sk_X509_value(path, i);
        PQ_TRY(check_strength(cert, i + 1 == sk_X509_num(path), error));
        int64_t end = seconds_of(X509_get0_notAfter(cert));
        *expires = end < *expires ? end : *expires;
    }
    return PQ_OK;
}

static pq_status verify(pq_trust *trust, const pq_peer *peer, STACK_OF(X509) *chain, X509_STORE_CTX *context,
                        int64_t *expires, pq_error *error) {
    pq_bytes rest = peer->chain;
    for (pq_bytes der; pq_list_next(&rest, &der);) {
        X509 *cert = parse(der);
        if (!cert || !sk_X509_push(chain, cert)) {
            X509_free(cert);
            return pq_fail(error, PQ_E_CERTIFICATE, "a certificate cannot be parsed");
        }
    }
    if (sk_X509_num(chain) == 0) {
        return pq_fail(error, PQ_E_CERTIFICATE, "the server sent no certificate");
    }
    X509 *leaf = sk_X509_value(chain, 0);
    *expires = seconds_of(X509_get0_notAfter(leaf));
    if (trust) {
        if (!X509_STORE_CTX_init(context, trust->store, leaf, chain)) {
            return pq_fail_memory(error);
        }
        PQ_TRY(check_path(context, peer->now, expires, error));
        /* AWS-LC is content with key encipherment, but every key exchange worth having signs. */
        if (!(X509_get_key_usage(leaf) & X509v3_KU_DIGITAL_SIGNATURE)) {
            return pq_fail(error, PQ_E_CERTIFICATE, "the key usage of the certificate does not allow signatures");
        }
    }
    return check_host(leaf, peer, error);
}

pq_status pq_trust_verify(pq_trust *trust, const pq_peer *peer, int64_t *expires, pq_error *error) {
    STACK_OF(X509) *chain = sk_X509_new_null();
    X509_STORE_CTX *context = X509_STORE_CTX_new();
    pq_status status = chain && context ? verify(trust, peer, chain, context, expires, error) : pq_fail_memory(error);
    X509_STORE_CTX_free(context);
    sk_X509_pop_free(chain, X509_free);
    ERR_clear_error();
    return status;
}
