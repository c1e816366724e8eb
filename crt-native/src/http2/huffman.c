#include "http2/huffman.h"

/* Private to nghttp2, whose public API decodes only whole HPACK blocks. */
#include <nghttp2_hd.h>

pq_status pq_huffman_decode(pq_bytes input, uint8_t *output) {
    nghttp2_hd_huff_decode_context context;
    nghttp2_buf buffer;
    nghttp2_hd_huff_decode_context_init(&context);
    nghttp2_buf_wrap_init(&buffer, output, PQ_HUFFMAN_ROOM(input.size));
    if (nghttp2_hd_huff_decode(&context, &buffer, input.data, input.size, 1) < 0) {
        return PQ_E_PROTOCOL;
    }
    return (pq_status) nghttp2_buf_len(&buffer);
}
