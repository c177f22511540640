// The steps of a get and a release that other parts of the array pool need.
#ifndef WR_ARRAY_LEASE_H
#define WR_ARRAY_LEASE_H

#include "array/state.h"

// A zeroed array of a class, which is live but counted only among all the arrays. NULL, reported
// for `call`, when out of memory.
wr_array_header *wr_array_make(weir_array_pool *pool, const wr_array_class *in, ptrdiff_t length,
                               const char *call);

// Zeroes a live array.
void wr_array_wipe(const weir_array_pool *pool, wr_array_header *header);

#endif
