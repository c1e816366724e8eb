#include "tls/trust.h"

#include <string.h>
#include <time.h>

#include "fixture.h"
#include "sweep.h"

static pq_error error;

static pq_status verify(pq_bytes chain, const char *host, pq_bytes ip, int64_t now) {
    pq_trust *trust = NULL;
    PQ_TRY(pq_trust_new((pq_bytes){identity()->list, identity()->list_size}, &trust, &error));
    int64_t expires = 0;
    pq_status status = pq_trust_verify(trust, &(pq_peer){chain, host, ip, now}, &expires, &error);
    CHECK(status != PQ_OK || (expires > now && expires <= now + 3600));
    pq_trust_free(trust);
    return status;
}

static pq_bytes own(void) {
    return (pq_bytes){identity()->list, identity()->list_size};
}

static pq_status accept_localhost(void) {
    pq_bytes chain = own();
    return verify(chain, "localhost", (pq_bytes){0}, time(NULL));
}

static bool refused(pq_status status, const char *reason) {
    return status == PQ_E_CERTIFICATE && strstr(error.text, reason);
}

int main(void) {
    CHECK(fail_each_allocation(accept_localhost) == 1);
    int64_t now = time(NULL);
    CHECK(verify(own(), "127.0.0.1", TEXT("\x7f\0\0\1"), now) == PQ_OK);
    CHECK(refused(verify(own(), "127.0.0.1", (pq_bytes){0}, now), "wrong host name"));
    CHECK(refused(verify(own(), "localhost", (pq_bytes){0}, now + 7200), "expired"));
    CHECK(refused(verify(own(), "localhost", (pq_bytes){0}, now - 7200), "not yet valid"));
    CHECK(refused(verify((pq_bytes){0}, "localhost", (pq_bytes){0}, now), "no certificate"));
    CHECK(refused(verify(TEXT("\0\0\0\3abc"), "localhost", (pq_bytes){0}, now), "cannot be parsed"));
    return 0;
}
