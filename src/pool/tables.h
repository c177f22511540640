// The arrays that find a slab: by address (the guard, backed by a sorted list) and by handle
// (runs). They share one allocation with the idle stack, so that growing either succeeds or changes
// nothing.
#ifndef WR_TABLES_H
#define WR_TABLES_H

#include "pool/slab.h"

extern const weir_impl_guard wr_empty_guard;

size_t wr_tables_bytes(wr_table_sizes sizes);

// Starts a pool with no tables and nothing allocated.
void wr_tables_init(weir_pool *pool);

// Moves the tables' contents into `block`, which has wr_tables_bytes(sizes) bytes.
void wr_tables_move(weir_pool *pool, void *block, wr_table_sizes sizes);

// Makes room for more slabs, with these totals of slots and granules.
weir_status wr_tables_reserve(weir_pool *pool, size_t slabs, size_t slots, size_t granules);

// Enters a slab for which room was reserved. False if it collides with another in the guard.
bool wr_tables_add(weir_pool *pool, wr_slab *slab);
void wr_tables_remove(weir_pool *pool, wr_slab *slab);

// Both are optimisations: out of memory, they leave the tables as they are.
void wr_tables_spread_guard(weir_pool *pool);
void wr_tables_shrink(weir_pool *pool);

void wr_tables_free(weir_pool *pool);

// The number of granules in which an object of this slab starts.
size_t wr_slab_granules(const weir_pool *pool, const wr_slab *slab);

// How many slabs start at or below `address`.
size_t wr_slabs_up_to(const weir_pool *pool, uintptr_t address);

// Finds the slab in which `pointer` is a slot with a header. Reads no memory but the pool's.
weir_status wr_slab_find(const weir_pool *pool, const void *pointer, wr_slab **slab);

// Lets the slab's objects in the granule of `address` through the guard. A poisoning pool admits
// none, which keeps inline code away from its objects whatever flags that code was built with.
static inline void wr_guard_admit(const weir_pool *pool, const wr_slab *slab, uintptr_t address) {
    if (!pool->poisoning) {
        uintptr_t first = (uintptr_t)wr_slab_first(slab);
        uintptr_t end = slab->carved ? first + (slab->carved - 1) * pool->fast.stride + 1 : first;
        *weir_impl_guard_for(&pool->fast, address) = (weir_impl_guard){first, end};
    }
}

// `object` is known to be one of the pool's.
static inline wr_slab *wr_slab_of(const weir_pool *pool, const void *object) {
    const weir_impl_guard *guard = weir_impl_guard_for(&pool->fast, (uintptr_t)object);
    return weir_impl_covers(guard, object)
               ? wr_slab_from_first(guard->first)
               : pool->sorted[wr_slabs_up_to(pool, (uintptr_t)object) - 1];
}

#endif
