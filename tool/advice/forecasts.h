// What a runtime budget is told of each source.
#ifndef TOOL_FORECASTS_H
#define TOOL_FORECASTS_H

#include "model/forecast.h"
#include "model/recording.h"

// An owner's added work, such as layout, is taken to be for its children. So replacing one that a
// budget has evicted costs a share of it.
double added_ms_per_child(const Source *owner);

// `forecasts` is by source, and has only counts of requests so far. This turns those into rates,
// and fills in the rest.
void finish_forecasts(const Recording *recording, Forecast *forecasts);

#endif
