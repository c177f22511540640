// What the owner of an array pool may do with it, beyond the public calls.
#ifndef WR_ARRAY_POOL_H
#define WR_ARRAY_POOL_H

#include "core/list.h"
#include "memory/memory.h"

#include <weir/array_pool.h>

// Gives a pool that has lent nothing to an owner, who alone may then destroy it. Its spans are
// listed in the owner's directory.
void wr_array_pool_adopt(weir_array_pool *pool, wr_directory *directory);

// What the pool's spans have as their owner, and the range of those in a region.
const void *wr_array_pool_span_owner(const weir_array_pool *pool);
const weir_impl_range *wr_array_pool_range(const weir_array_pool *pool);

// Whether `pointer` is in the pool's memory. O(large arrays).
bool wr_array_pool_holds(const weir_array_pool *pool, const void *pointer);

bool wr_array_pool_is_busy(const weir_array_pool *pool);

// As wr_pool_dependents.
wr_link *wr_array_pool_dependents(weir_array_pool *pool);

// The two steps of destroying a pool that is not busy.
void wr_array_pool_report_leaks(weir_array_pool *pool, const char *call);
void wr_array_pool_free(weir_array_pool *pool);

#endif
