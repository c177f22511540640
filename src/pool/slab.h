// One slab: its layout, and the slots in it.
#ifndef WR_SLAB_H
#define WR_SLAB_H

#include "pool/state.h"

static inline char *wr_slab_first(const wr_slab *slab) {
    return (char *)(slab + 1) + sizeof(weir_impl_header);
}

static inline wr_slab *wr_slab_from_first(uintptr_t first) {
    return (wr_slab *)(first - sizeof(weir_impl_header)) - 1;
}

static inline void *wr_slab_object(const weir_pool *pool, const wr_slab *slab, size_t slot) {
    return wr_slab_first(slab) + slot * pool->fast.stride;
}

static inline uint32_t wr_slab_slot(const weir_pool *pool, const wr_slab *slab,
                                    const void *object) {
    return weir_impl_slot_at(&pool->fast, (uintptr_t)object - (uintptr_t)wr_slab_first(slab));
}

static inline void wr_slab_set_mark(wr_slab *slab, uint32_t slot) {
    slab->marks[slot / 64] |= (uint64_t)1 << slot % 64;
}

static inline void wr_slab_clear_mark(wr_slab *slab, uint32_t slot) {
    slab->marks[slot / 64] &= ~((uint64_t)1 << slot % 64);
}

static inline bool wr_slab_has_room(const wr_slab *slab) {
    return slab->vacant || slab->carved < slab->capacity;
}

// The bytes that a slab's marks and record take.
size_t wr_slab_prefix(size_t slots);

// Lays out an empty slab whose marks start at `marks` and whose first object is at `first`.
wr_slab *wr_slab_init(void *marks, char *first, size_t slots);

#endif
