// Builds objects in slots and destroys them, with their hooks.
#ifndef WR_OBJECT_H
#define WR_OBJECT_H

#include "core/deadline.h"
#include "pool/state.h"

// Builds an object and leaves it in state WR_TRANSIT. The caller sets the limits again.
weir_status wr_object_build(weir_pool *pool, void **object, const char *call);

// Builds objects until `idle` are idle or the limit is reached. On failure, destroys those it
// built.
weir_status wr_objects_build_idle(weir_pool *pool, size_t idle, weir_limit limit, const char *call);

// `object` is in no idle entry. Its slab stays.
void wr_object_destroy(weir_pool *pool, void *object);

// The same, with no hook.
void wr_object_forget(weir_pool *pool, wr_slab *slab, void *object);

#endif
