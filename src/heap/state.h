// The heap's data, shared by the files that implement it.
//
// A block of up to 16 KiB lies in a page of its size class. A larger one is a span of its own.
#ifndef WR_HEAP_STATE_H
#define WR_HEAP_STATE_H

#include "core/list.h"
#include "memory/memory.h"

#include <weir/heap.h>

enum {
    WR_FITTED_CLASSES = 8,
    WR_OWN_SPAN = UINT8_MAX, // as a span's size class
};

#define WR_MAX_BLOCK_SIZE ((size_t)PTRDIFF_MAX / 2)

typedef struct wr_size_class {
    wr_span *current; // the page that blocks come from, which may be one with no room
    wr_span *partial; // a list of the others that have room
    uint16_t block_size;
    uint16_t pages;
    uint16_t last_request; // the size for which it last needed a page
    uint8_t fitted;        // a class that takes its smaller requests, or 0
    uint8_t first_step;    // its first entry among the inline pages
} wr_size_class;

struct weir_heap {
    weir_impl_heap fast;

    wr_span *full_pages;
    wr_span *own_spans;
    size_t largest_class_size;
    size_t class_count; // without the fitted ones, which follow
    size_t fitted_count;
    bool is_cramped; // in a small buffer, so it has few classes and small pages
    bool poisoning;
    bool is_tracked;     // its tracker is for its own blocks, and not an array pool's
    bool is_inline_shut; // for either of those
    bool fails_quietly;  // for a block that the library can do without

    size_t block_capacity; // of all its pages
    size_t max_bytes;
    size_t peak_bytes;
    size_t bytes_at_last_give_back;
    size_t set_aside; // damaged blocks, which their pages count as live
    size_t set_aside_bytes;

    // The span that was given up last, so that a second free there can be named.
    uintptr_t given_start;
    size_t given_bytes;

    // The blocks that a tracked heap has lent, which leaves out margins and what it holds back.
    size_t recorded;
    size_t recorded_bytes;
    size_t unrecorded; // for lack of memory

    wr_link dependents;
    wr_memory memory;
    wr_directory own_directory;
    wr_context context;
    wr_size_class classes[];
};

static inline bool wr_is_own_span(const wr_span *span) {
    return span->as.page.size_class == WR_OWN_SPAN;
}

static inline size_t wr_block_size_in(const wr_span *span) {
    return wr_is_own_span(span) ? span->bytes : span->as.page.block_size;
}

#endif
