// One slab: a span that holds a bit of marks for each slot, and then a header and an object for
// each. Marks are cleared, and headers written, only as slots are first used.
#ifndef WR_SLAB_H
#define WR_SLAB_H

#include "pool/state.h"

// The most slots of a slab from a span. A handle has 16 bits for one.
#define WR_MAX_SLAB_SLOTS ((size_t)1 << 16)

// Where the first object of such a slab would be.
static inline uintptr_t wr_slab_first_at(const weir_pool *pool, uintptr_t start, size_t slots) {
    uintptr_t header = wr_align_up(start + (slots + 63) / 64 * 8, pool->header_alignment);
    return wr_align_up(header + sizeof(weir_impl_header), pool->hooks.type.alignment);
}

static inline char *wr_slab_first(const weir_pool *pool, const wr_span *slab) {
    return (char *)wr_slab_first_at(pool, (uintptr_t)slab->start, slab->as.slab.capacity);
}

static inline void *wr_slab_object(const weir_pool *pool, const wr_span *slab, size_t slot) {
    return wr_slab_first(pool, slab) + slot * pool->stride;
}

// `object` is the start of one.
static inline uint32_t wr_slab_slot(const weir_pool *pool, const wr_span *slab,
                                    const void *object) {
    uint64_t offset = (uintptr_t)object - (uintptr_t)wr_slab_first(pool, slab);
    return (uint32_t)(offset * pool->reciprocal >> 32);
}

static inline uint64_t *wr_slab_marks(const wr_span *slab) {
    return (uint64_t *)(void *)slab->start;
}

// Whether everything from the pool's own address to the slab's end can be read.
static inline bool wr_slab_is_in_reach(const weir_pool *pool, const wr_span *slab) {
    return pool->in_buffer ||
           (pool->is_below_reservation && wr_memory_in_range(&pool->memory, slab->start));
}

// The slab that holds `pointer`, or NULL.
static inline wr_span *wr_slab_of(const weir_pool *pool, const void *pointer) {
    if (pool->in_buffer) {
        return wr_span_holds(pool->slabs[0], pointer) ? pool->slabs[0] : NULL;
    }
    wr_span *slab = wr_memory_find(&pool->memory, pool->span_owner, pointer);
    return slab && slab->as.slab.pool == pool ? slab : NULL;
}

// Sets or clears the mark of one of the pool's slots, and returns whether it was set.
static inline bool wr_slot_mark(const weir_pool *pool, const void *object, bool set) {
    const wr_span *slab = wr_slab_of(pool, object);
    WEIR_ASSUME(slab != NULL);
    uint32_t slot = wr_slab_slot(pool, slab, object);
    uint64_t *word = &wr_slab_marks(slab)[slot / 64];
    uint64_t bit = (uint64_t)1 << slot % 64;
    bool was_set = *word & bit;
    *word = set ? *word | bit : *word & ~bit;
    return was_set;
}

// The first slot from `slot` on whose mark is as `set` says, or else the number carved.
static inline size_t wr_slab_next_mark(const wr_span *slab, size_t slot, bool set) {
    const uint64_t *marks = wr_slab_marks(slab);
    size_t carved = slab->as.slab.carved;
    for (; slot < carved; slot = slot / 64 * 64 + 64) {
        uint64_t bits = (set ? marks[slot / 64] : ~marks[slot / 64]) >> slot % 64;
        if (bits) {
            return wr_min(slot + weir_impl_lowest_bit(bits), carved);
        }
    }
    return carved;
}

#endif
