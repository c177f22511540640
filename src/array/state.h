// The array pool's data, shared by the files that implement it. An array is a block of the pool's
// own heap with a header before it, and an idle one stays allocated there.
#ifndef WR_ARRAY_STATE_H
#define WR_ARRAY_STATE_H

#include "core/list.h"
#include "heap/heap.h"

#include <weir/array_pool.h>

typedef weir_impl_array_header wr_array_header;
typedef weir_impl_array_class wr_array_class;

struct weir_array_pool {
    weir_impl_array_pool fast;

    weir_heap *heap; // whose context serves the pool too
    size_t offset;   // of an array in its block, which is also its alignment
    size_t element_size;
    size_t max_length;
    size_t max_idle_bytes;
    uint64_t length_mask; // see wr_array_length
    bool wipe;
    bool is_adopted;

    size_t arrays;      // live + idle
    size_t array_bytes; // theirs, with headers
    size_t fixed_bytes; // what the pool held when it was made
    size_t idle_limit;  // the idle bytes, and the room for more
    size_t peak;
    uint64_t misses;

    // What the inline counters have no bits for; counters.h adds them up.
    size_t more_below_peak;
    size_t more_room;
    size_t reviews;

    uint64_t aged_at_ns;
    size_t aged_at_review;
    size_t bytes_at_last_purge;

    wr_link dependents;
    size_t class_count;    // those that fit under the cap; one more stands for all the rest
    wr_array_header **old; // for each class, the arrays that were idle when the pool last aged
    wr_array_class classes[];
};

static inline void *wr_array_block(const weir_array_pool *pool, const wr_array_header *header) {
    return (char *)(header + 1) - pool->offset;
}

// With debugging on, a live header holds its length masked, so that writing zeros there shows.
static inline size_t wr_array_length(const weir_array_pool *pool, const wr_array_header *header) {
    return (size_t)(header->value ^ pool->length_mask);
}

// The size of a class's arrays with their headers. SIZE_MAX for the one that stands for the rest.
static inline size_t wr_array_class_bytes(const weir_array_pool *pool, const wr_array_class *of) {
    size_t index = (size_t)(of - pool->classes);
    return index < pool->class_count ? wr_step_size(index + 32, 3) / 2 + pool->offset : SIZE_MAX;
}

static inline wr_array_class *wr_class_if_live(const weir_array_pool *pool,
                                               const wr_array_header *header) {
    return weir_impl_array_live_class(&pool->fast, header);
}

// An idle tag does not vouch for the class, so that must at least exist and fit the block.
static inline wr_array_class *wr_class_if_idle(weir_array_pool *pool,
                                               const wr_array_header *header) {
    size_t offset = header->class_offset - offsetof(weir_array_pool, classes);
    size_t index = offset / sizeof(wr_array_class);
    bool is_sound = weir_impl_array_is_idle(header) && offset % sizeof(wr_array_class) == 0 &&
                    index < pool->class_count &&
                    wr_array_class_bytes(pool, &pool->classes[index]) <=
                        weir_heap_block_size(pool->heap, wr_array_block(pool, header));
    return is_sound ? &pool->classes[index] : NULL;
}

// Of an array of that class, with its header.
static inline size_t wr_array_bytes(const weir_array_pool *pool, const wr_array_class *of,
                                    const wr_array_header *header) {
    size_t bytes = wr_array_class_bytes(pool, of);
    return bytes != SIZE_MAX ? bytes
                             : weir_heap_block_size(pool->heap, wr_array_block(pool, header));
}

#endif
