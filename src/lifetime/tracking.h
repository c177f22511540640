// What debugging knows of a weir_lifetimes: the call in progress, its holds, and where scopes died.
#ifndef WR_LIFETIME_TRACKING_H
#define WR_LIFETIME_TRACKING_H

#include "debug/guarded.h"
#include "debug/holdings.h"
#include "lifetime/state.h"

// The instance of a scope, registration, hold or event, however stale. NULL if that is zeroed.
#define WR_LIFETIMES_OF(reference) ((reference).node ? (reference).node->lifetimes : NULL)

// WR_IS_TRACKED of that, in one test fewer.
#define WR_HAS_TRACKED_LIFETIMES(reference)                                                        \
    (WEIR_LIKELY((reference).node) &&                                                              \
     WEIR_UNLIKELY(wr_tracker_of(&(reference).node->lifetimes->context)))

// These three need a tracker. The second does nothing for a stale hold, and `killed` is a chain.
WR_COLD void wr_track_hold(weir_hold hold);
WR_COLD void wr_track_hold_end(weir_hold hold);
WR_COLD void wr_track_deaths(const wr_scope *killed);

// Reports WEIR_ERR_STALE and returns it. The hold is not zeroed.
WR_COLD weir_status wr_report_stale_hold(weir_hold hold, const char *call);

#endif
