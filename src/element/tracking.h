// What debugging knows of a runtime: the call in progress, who requested each lease, and where
// leases and child pools ended.
#ifndef WR_ELEMENT_TRACKING_H
#define WR_ELEMENT_TRACKING_H

#include "debug/guarded.h"
#include "element/state.h"

// The runtime of a source, which may be NULL.
#define WR_RUNTIME_OF(source) (WEIR_LIKELY(source) ? (source)->runtime : NULL)

// These three need a tracker.
WR_COLD void wr_track_lease(const wr_lease *lease);
WR_COLD void wr_track_lease_end(const wr_lease *lease);
WR_COLD void wr_track_child_pool_end(weir_child_pool pool);

// Both report WEIR_ERR_STALE and return it. The handle is not zeroed.
WR_COLD weir_status wr_report_stale_element(weir_element element, const char *call);
WR_COLD weir_status wr_report_stale_child_pool(weir_child_pool pool, const char *call);

// With debugging on, a lease that only the runtime's destruction ends is a leak. Each is noted just
// before it ends, and all are reported together, since until then a callback may recover one.
void wr_note_unrecovered(const wr_lease *lease);
void wr_report_unrecovered(weir_runtime *runtime, const char *call);

#endif
