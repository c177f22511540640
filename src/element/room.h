// Room for a build: what the budget evicts before one, the ceiling, and an allocator's call for
// memory.
#ifndef WR_ELEMENT_ROOM_H
#define WR_ELEMENT_ROOM_H

#include "element/state.h"

static inline bool wr_has_ceiling(const weir_runtime *runtime) {
    return runtime->budget.limits.now.ceiling_bytes != SIZE_MAX;
}

// If the ceiling is in the way of building an element, settles those that are pending: they can be
// neither lent nor evicted until then. Returns whether it did.
bool wr_settle_for_room(weir_source *source);

// Evicts what the budget asks before an element of the source is built. WEIR_ERR_CEILING, reported,
// if it cannot fit. Callbacks may have changed anything.
weir_status wr_make_room(weir_source *source, const char *call);

// The same for an entered element that has just been built or first activated, and may be larger
// than was thought. On WEIR_ERR_CEILING it has been destroyed.
weir_status wr_confirm_room_under_ceiling(wr_element *element, const char *call);
static inline weir_status wr_confirm_room(wr_element *element, const char *call) {
    return wr_has_ceiling(wr_runtime_of(element)) ? wr_confirm_room_under_ceiling(element, call)
                                                  : WEIR_OK;
}

// Whether weir is waiting for host code, such as its allocator, that it cannot evict from.
bool wr_is_in_mid_change(const weir_runtime *runtime);

// Reports that one of weir's own allocations failed, unless the caller is going to try again.
// Returns WEIR_ERR_NO_MEMORY.
weir_status wr_out_of_memory(weir_runtime *runtime, const char *call);

// After such a failure: frees what the allocator asked for meanwhile, and returns whether it is
// worth trying again. `*retries` starts at 0.
bool wr_should_try_again(weir_runtime *runtime, size_t *retries, const char *call);

// The same freeing, for a tick.
weir_status wr_free_owed_bytes(weir_runtime *runtime, wr_deadline *deadline);

#endif
