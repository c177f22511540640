// Eviction, for the tick and for a build.
#ifndef WR_BUDGET_H
#define WR_BUDGET_H

#include "core/deadline.h"
#include "element/state.h"

// Evicts what the time-out, the marks and a low-memory signal ask: WEIR_OK or WEIR_INCOMPLETE.
weir_status wr_budget_enforce(weir_runtime *runtime, wr_deadline *deadline);

// If active elements count, evicts until one more of this size fits.
void wr_budget_make_room(weir_runtime *runtime, size_t bytes);

// Starts a tick or trim. A nested one is reported, and false.
bool wr_begin_sweep(weir_runtime *runtime, const char *call);

#endif
