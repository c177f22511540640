#include "advice/forecasts.h"

#include <math.h>

// A rate from a shorter recording would claim more requests than were seen.
#define LEAST_MINUTES 1.0

double added_ms_per_child(const Source *owner) {
    double children = 0;
    EACH(kind, &owner->child_kinds) {
        children += kind->most;
    }
    return owner->costs.added / MAX(children, 1);
}

void finish_forecasts(const Recording *recording, Forecast *forecasts) {
    size_t count = recording->sources.count;
    double minutes = MAX(recording->seconds / 60, LEAST_MINUTES);
    for (size_t i = 0; i < count; i++) {
        const Source *source = &recording->sources.items[i];
        Forecast *forecast = &forecasts[i];
        forecast->rebuild_ms = rebuild_ms_of(source);
        forecast->bytes = MAX(source->bytes - source->weir_bytes, 0);
        for (double *rate = forecast->per_minute; rate < forecast->per_minute + DEMAND_LEVELS;
             rate++) {
            *rate = ceil(MIN(*rate / minutes, MAX_PER_MINUTE) * 1000) / 1000;
        }
    }
    // Children whose cost is largely their owner's added work would look cheap to the runtime. So
    // they go only with that owner.
    EACH(owner, &recording->sources) {
        EACH(kind, &owner->child_kinds) {
            const Source *child = &recording->sources.items[kind->source];
            forecasts[kind->source].spared |=
                !child->peak_idle && added_ms_per_child(owner) > rebuild_ms_of(child) / 2;
        }
    }
}
