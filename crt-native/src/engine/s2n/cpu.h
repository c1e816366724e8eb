#pragma once

#include <stdbool.h>
#include <stddef.h>

/*
 * Settles which code AWS-LC runs for ML-KEM, and describes that and the processor in the lines of
 * pq_engine.describe. It must come before any other use of AWS-LC in this library.
 */
void pq_cpu_dispatch(bool portable, char *description, size_t capacity);
