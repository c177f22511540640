// The advice on a recording as a whole. Plain data.
#ifndef TOOL_MODEL_PLAN_H
#define TOOL_MODEL_PLAN_H

#include "model/forecast.h"
#include "model/recording.h"

typedef struct Price {
    double bytes;
    double cost;
} Price;

typedef ARRAY(Price) Prices;

// By bytes, then by cost.
int compare_prices(const void *left, const void *right);

typedef enum ScenarioKind {
    SCENARIO_TODAY,
    SCENARIO_ADVICE,
    SCENARIO_SIZE_RULE,
    SCENARIO_KINDS,
} ScenarioKind;

typedef struct BuildTotal {
    double count;
    double milliseconds;
} BuildTotal;

// What a replay that keeps every instance shows. Each list is by source.
typedef struct KeepAllRun {
    BuildTotal *builds; // which no policy can avoid
    Forecast *forecasts;
} KeepAllRun;

// A policy for every source, and perhaps a budget for the runtime. Each list is by source.
typedef struct Scenario {
    int64_t *keeps;
    size_t budget; // 0 for none, and then the next two are unused
    double half_life_s;
    Forecast *forecasts;

    // Under policies alone it is the sum of the sources', so its retained bytes are an upper bound.
    Outcome outcome;
    BuildTotal *rebuilds; // if the outcome comes from a replay; or NULL
    const Replay *replay; // for its timeline; or NULL
} Scenario;

// What limits the memory of idle elements.
typedef enum Strategy {
    STRATEGY_POLICIES,
    STRATEGY_BUDGET,
    STRATEGY_MIX, // policies for the sources that are least worth keeping, and a budget for the
                  // rest
    STRATEGIES,
} Strategy;

// As they are spelled in files.
extern const char *const strategy_names[STRATEGIES];

// A strategy's rebuild times, on the latest part of a long recording or all of a short one.
typedef struct Scores {
    double fitted_ms;   // fitted to the whole recording
    double unseen_ms;   // fitted to the first half, and replayed on the second
    double reversed_ms; // likewise, had the first half's favourites been its least used
} Scores;

typedef struct PoolAdvice {
    const PlainPool *pool;
    int64_t prewarm;
    int64_t keep; // 0 for a pool that was never used
} PoolAdvice;

typedef struct Plan {
    double budget;  // in bytes; UNKNOWN if the knee was taken
    Prices corners; // of the curve of the least rebuild time for each amount of memory
    Scenario scenarios[SCENARIO_KINDS];
    Strategy strategy;   // of the advice
    bool is_for_libweir; // or else only policies were tried, and there are no scores
    KeepAllRun keep_all; // zeroed if no scenario needs a replay
    Scores scores[STRATEGIES];
    const Scenario *safe_part; // what apply writes, if it cannot write all of a budget; or NULL
    bool knows_nodes;          // or else the size rule has nothing to go on
    bool has_timelines;        // each of `scenarios` has its replay
    ARRAY(PoolAdvice) pools;
    Strings summary;
} Plan;

// A budget, or UNKNOWN, as libweir takes it: there 0 means none.
static inline size_t runtime_budget(double bytes) {
    return bytes < 0 ? 0 : (size_t)MAX(bytes, 1);
}

#endif
