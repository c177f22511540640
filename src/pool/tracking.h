// What an object pool that has a tracker does besides. src/debug/debug.h says when it has one.
//
// With debugging on, a released object, or the slot of a destroyed one, waits in state WR_DELAYED
// before it joins its stack. A get that finds only such objects builds a spare one if it can. The
// counts leave the spare ones out, and so does the policy, so both are as without debugging.
#ifndef WR_POOL_TRACKING_H
#define WR_POOL_TRACKING_H

#include "debug/guarded.h"
#include "pool/state.h"

static inline wr_tracker *wr_pool_tracker(const weir_pool *pool) {
    return wr_tracker_of(&pool->context);
}

// The idle objects as the counts give them.
static inline size_t wr_counted_idle(const weir_pool *pool) {
    return wr_idle_count(pool) + pool->delayed - pool->spare;
}

// For a new pool. The rest are only for one that then has a tracker, unless they say otherwise.
void wr_pool_start_tracking(weir_pool *pool);

// Before `count` objects are lent. Afterwards that many are in the idle stack, or none is delayed.
void wr_pool_prepare_gets(weir_pool *pool, size_t count, const char *call);

// Makes sure of a slot to build in, if only by ending a delay.
void wr_pool_prepare_slot(weir_pool *pool);

// Round the get hooks of an object that is marked WEIR_IMPL_IN_HOOK.
void wr_pool_lend_tracked(weir_pool *pool, void *object, const char *call);

// Reports writes next to `pointer`, if it is live. The callback may change anything. For any pool.
void wr_pool_check_bounds(weir_pool *pool, const void *pointer, const char *call);

// After the header of a live object has changed.
void wr_pool_note_header(weir_pool *pool, const void *object);

// Records the release of an object whose hooks have run. True if it has been kept or destroyed too.
bool wr_pool_keep_tracked(weir_pool *pool, void *object);

// Records that a slot has lost its object. True if it has been delayed too.
bool wr_pool_vacate_tracked(weir_pool *pool, void *object);

// Ends every delay and destroys the spare objects. For any pool.
void wr_pool_drop_spares(weir_pool *pool, const char *call);

#endif
