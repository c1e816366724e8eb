/* What a handshake agreed, and the server's certificates. TCP and QUIC share this. */
#pragma once

#include <s2n.h>

#include "engine/engine.h"

/* Certificates past this many are ignored. */
#define PQ_MAX_CHAIN 16

/* Has s2n keep PQ_MAX_CHAIN certificates. Call it after s2n_connection_set_config, which resets the number. */
void pq_handshake_prepare(struct s2n_connection *conn);

/* Gives `take` each of the server's certificates in DER, in the order sent. False if memory ran out or `take` failed.
 */
bool pq_handshake_chain(struct s2n_connection *conn, bool (*take)(void *context, const void *der, size_t size),
                        void *context);

/* Key exchanges have s2n's names. */
pq_tls_summary pq_handshake_summary(struct s2n_connection *conn);
