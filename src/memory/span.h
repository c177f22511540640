// A span is one piece of memory with one owner: a pool's slab, a heap's page or large block, or
// free room in a region.
#ifndef WR_SPAN_H
#define WR_SPAN_H

#include "core/base.h"

typedef weir_impl_span wr_span;

// The size of a low block: a record that lies below every span of the reservation.
#define WR_LOW_BLOCK_BYTES (256 + 80 * sizeof(void *))

// How much of a span is about to be used, which decides how it is best made resident.
typedef enum wr_span_use {
    WR_USE_SOME, // page by page, as it is touched
    WR_USE_ALL,  // at once
    WR_USE_MORE, // all, and more such spans will follow: on huge pages
} wr_span_use;

typedef struct wr_span_request {
    void *owner;
    size_t bytes;     // at most PTRDIFF_MAX / 2
    size_t alignment; // a power of two
    wr_span_use use;
} wr_span_request;

static inline bool wr_span_holds(const wr_span *span, const void *pointer) {
    return (uintptr_t)pointer - (uintptr_t)span->start < span->bytes;
}

// A list of spans is a ring, known by its first member, or by NULL if it is empty.
static inline void wr_spans_append(wr_span **list, wr_span *span) {
    wr_span *first = *list;
    if (first) {
        span->next = first;
        span->prev = first->prev;
        first->prev->next = span;
        first->prev = span;
    } else {
        *list = span->next = span->prev = span;
    }
}

static inline void wr_spans_prepend(wr_span **list, wr_span *span) {
    wr_spans_append(list, span);
    *list = span;
}

static inline void wr_spans_remove(wr_span **list, const wr_span *span) {
    span->prev->next = span->next;
    span->next->prev = span->prev;
    if (*list == span) {
        *list = span->next == span ? NULL : span->next;
    }
}

// The body must not change the list.
#define WR_EACH_SPAN(span, list)                                                                   \
    for (wr_span *span = (list); (span); (span) = (span)->next == (list) ? NULL : (span)->next)

#endif
