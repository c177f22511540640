// Runs a recording's demand through libweir's runtime, on a simulated clock.
#ifndef TOOL_REPLAY_H
#define TOOL_REPLAY_H

#include "model/plan.h"

#include <weir/budget.h>

// A zeroed one follows the recorded policies, with no budget. Each list is by source, or NULL.
typedef struct ReplayOptions {
    const int64_t *keeps; // UNKNOWN leaves one as it was recorded
    weir_budget budget;
    const Forecast *forecasts;
    const KeepAllRun *keep_all; // of the same recording, which saves a second run
    BuildTotal *rebuilds;       // to be filled in
} ReplayOptions;

ReplayOptions options_for(const Scenario *scenario);

KeepAllRun replay_keeping_all(Arena *arena, const Recording *recording);

// Pinned sources are kept, whatever the options.
Replay replay(const Recording *recording, const ReplayOptions *options);

// The same with the rebuilds left at 0, which saves a second run.
Replay replay_memory(const Recording *recording, const ReplayOptions *options);

// Fills in the scenario's outcome, rebuilds and timeline.
void replay_scenario(Arena *arena, const Recording *recording, const KeepAllRun *keep_all,
                     Scenario *scenario);

#endif
