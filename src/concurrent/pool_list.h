// The process's list of concurrent pools. It gives each its place among a thread's thread links,
// and holds them all still through a fork.
#ifndef WR_CONCURRENT_POOL_LIST_H
#define WR_CONCURRENT_POOL_LIST_H

#include "concurrent/state.h"

// The pool's locks are ready.
void wr_pool_list_add(weir_concurrent_pool *pool);

// No thread has a cache.
void wr_pool_list_remove(weir_concurrent_pool *pool);

#endif
