// What debugging knows of an asset registry: the call in progress, and who took each reference.
//
// References that weir holds, for a dependent asset or for an element, are nobody's leak and are
// left out.
#ifndef WR_ASSET_TRACKING_H
#define WR_ASSET_TRACKING_H

#include "asset/state.h"
#include "debug/guarded.h"
#include "debug/holdings.h"

static inline void wr_track_reference(const weir_assets *assets, weir_asset_ref ref) {
    wr_tracker *tracker = wr_tracker_of(&assets->context);
    if (WEIR_UNLIKELY(tracker)) {
        wr_holding_begin(tracker, ref.bits, "asset reference", 0, wr_call_stack(tracker));
    }
}

// Does nothing for a stale one.
static inline void wr_track_reference_end(const weir_assets *assets, weir_asset_ref ref) {
    wr_tracker *tracker = wr_tracker_of(&assets->context);
    if (WEIR_UNLIKELY(tracker)) {
        wr_holding_end(tracker, ref.bits, wr_call_stack(tracker));
    }
}

#endif
