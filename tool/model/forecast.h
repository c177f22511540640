// What a plan tells the runtime of one source, so that its budget chooses well from the start.
#ifndef TOOL_FORECAST_H
#define TOOL_FORECAST_H

#include "base/memory.h"

#define DEMAND_LEVELS 12

typedef struct Forecast {
    // Item k counts the requests that left from 2^k to 2^(k+1) - 1 instances in use at once.
    double per_minute[DEMAND_LEVELS];
    double rebuild_ms; // without its children or its asset
    int64_t bytes;     // likewise, and without weir's own
    bool spared;       // the budget must not evict it

    // What the budget grows by if it is spared as unsafe, so that the others do not make way for
    // it. A budget that the user gave does not grow.
    double room_if_spared;
} Forecast;

// Reports and plans give rates in whole thousandths, up to this.
#define MAX_PER_MINUTE 1e9

// How many of its levels count: those up to the last that was requested, and at least one.
static inline size_t levels_of(const Forecast *forecast) {
    size_t count = DEMAND_LEVELS;
    while (count > 1 && forecast->per_minute[count - 1] <= 0) {
        count--;
    }
    return count;
}

#endif
