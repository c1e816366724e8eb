/* Starts the 2022 s2n-tls on the current AWS-LC, and keeps it from holding descriptors or memory of ended threads. */
#pragma once

#include <stdbool.h>

/* In place of s2n_init, and with its result. `portable` turns off all tuned KEM code. */
int pq_legacy_start(bool portable);

/* Has the calling thread's random state freed when that thread ends. */
void pq_legacy_enter(void);
