#include <string.h>

#include "sweep.h"

static void lists_give_back_their_items(void) {
    pq_buffer list = {0};
    CHECK(pq_list_append(&list, "one", 3) && pq_list_append(&list, "", 0));
    pq_bytes rest = {list.data, list.end}, item;
    CHECK(pq_list_next(&rest, &item) && item.size == 3 && memcmp(item.data, "one", 3) == 0);
    CHECK(pq_list_next(&rest, &item) && item.size == 0);
    CHECK(!pq_list_next(&rest, &item));
    pq_buffer_free(&list);
}

static void malformed_lists_give_nothing(void) {
    pq_bytes item;
    CHECK(!pq_list_next(&(pq_bytes){TEXT("\0\0\0\2a").data, 5}, &item));
    CHECK(!pq_list_next(&(pq_bytes){TEXT("\xff\xff\xff\xff").data, 4}, &item));
    CHECK(!pq_list_next(&(pq_bytes){TEXT("\0\0\0").data, 3}, &item));
}

static void sizes_that_would_overflow_are_refused(void) {
    pq_buffer buffer = {0};
    CHECK(pq_buffer_append(&buffer, "ab", 2));
    CHECK(!pq_buffer_reserve(&buffer, SIZE_MAX) && !pq_buffer_reserve(&buffer, UINT32_MAX));
    CHECK(!pq_list_append(&buffer, "", SIZE_MAX - 2));
    uint8_t out[8];
    CHECK(pq_buffer_take(&buffer, out, sizeof(out)) == 2 && out[1] == 'b' && pq_buffer_size(&buffer) == 0);
    pq_buffer_free(&buffer);
}

static void error_text_is_bounded_and_printable(void) {
    pq_error error;
    CHECK(pq_fail(&error, PQ_E_USAGE, "a\n\xff%1000d", 1) == PQ_E_USAGE);
    CHECK(strncmp(error.text, "a?? ", 4) == 0 && strlen(error.text) == sizeof(error.text) - 1);
}

int main(void) {
    lists_give_back_their_items();
    malformed_lists_give_nothing();
    sizes_that_would_overflow_are_refused();
    error_text_is_bounded_and_printable();
    CHECK(pq_live_bytes() == 0);
    return 0;
}
