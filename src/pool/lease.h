// The steps of a get and a release, for the calls that combine them differently.
#ifndef WR_LEASE_H
#define WR_LEASE_H

#include "pool/state.h"

// WEIR_OK, or a reported WEIR_ERR_BUSY if the pool is being destroyed.
weir_status wr_pool_check_open(weir_pool *pool, const char *call);

// Runs the get hooks on a live object that is marked WEIR_IMPL_IN_HOOK, then drops that mark.
void wr_lease_run_get_hooks(weir_pool *pool, void *object);

// Raises the peak if it must, and sets the limits.
void wr_lease_note_peak(weir_pool *pool);

// Why `pointer` cannot be released, or WEIR_OK. Reports nothing.
weir_status wr_lease_check(const weir_pool *pool, const void *pointer);

// Releases an object that passed wr_lease_check: WEIR_OK or WEIR_ERR_REFUSED.
weir_status wr_lease_end(weir_pool *pool, void *object);

#endif
