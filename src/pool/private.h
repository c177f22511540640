// Pools for the library's own records.
#ifndef WR_PRIVATE_H
#define WR_PRIVATE_H

#include "core/context.h"

#include <weir/pool.h>

// A pool whose memory counts as its owner's, and which reports nothing: the owner does that, in its
// own name. `owner` must not move. NULL when out of memory.
weir_pool *wr_private_pool(wr_context *owner, size_t size, size_t alignment);

#define WR_PRIVATE_POOL(owner, T) wr_private_pool(owner, sizeof(T), _Alignof(T))

#endif
