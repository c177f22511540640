// The idle objects, in reuse order, and the limits within which inline code may push and pop them.
//
// A slab's marks are a superset of its live slots. Inline code never touches them: every idle entry
// that it can reach is marked beforehand, and iteration clears the marks of those still idle.
#ifndef WR_IDLE_H
#define WR_IDLE_H

#include "pool/state.h"

// Call after a change to the object count, the peak, the marks or the tables.
static inline void wr_idle_set_limits(weir_pool *pool) {
    void **closed_floor = pool->idle + pool->tables.idle;
    bool plain = !pool->oldest_first && !pool->poisoning;
    size_t floor = wr_max(pool->marked_from, pool->objects - wr_min(pool->peak, pool->objects));
    pool->floor = plain && !pool->closing ? pool->idle + floor : closed_floor;
    pool->ceiling = pool->idle + (plain ? wr_min(pool->keeps, pool->tables.idle) : 0);
    pool->fast.floor = pool->on_get || pool->type.on_get ? closed_floor : pool->floor;
    pool->fast.ceiling = pool->on_release || pool->type.on_release ? pool->idle : pool->ceiling;
}

// The entry of the `index`th oldest.
static inline void **wr_idle_entry(const weir_pool *pool, size_t index) {
    size_t at = pool->oldest + index;
    return pool->idle + (at < pool->tables.idle ? at : at - pool->tables.idle);
}

// The object to be lent next. There must be one.
static inline void *wr_idle_next(const weir_pool *pool) {
    return pool->oldest_first ? pool->idle[pool->oldest] : pool->fast.top[-1];
}

// `object` has its mark set, and is not live.
void wr_idle_push(weir_pool *pool, void *object);

// Takes out any idle object in O(1), leaving it in state WR_TRANSIT. Another may fill its place.
// The caller sets the limits again.
void wr_idle_remove(weir_pool *pool, void *object);

// Takes out the next object to be lent, with its mark set. The caller sets the limits again.
void *wr_idle_take(weir_pool *pool);

// Leaves only live objects marked.
void wr_idle_clear_marks(weir_pool *pool);

// Copies the entries to a new stack.
void wr_idle_move(weir_pool *pool, void **stack);

#endif
