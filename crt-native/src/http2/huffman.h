/* The Huffman code of RFC 7541, which QPACK shares with HPACK. */
#pragma once

#include "base/memory.h"

/* The shortest code has five bits. */
#define PQ_HUFFMAN_ROOM(size) ((size_t) (size) *8 / 5 + 1)

/* `output` has PQ_HUFFMAN_ROOM bytes. Returns how many it stored, or PQ_E_PROTOCOL. */
PQ_MUST_USE pq_status pq_huffman_decode(pq_bytes input, uint8_t *output);
