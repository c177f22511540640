// What traces add to the advisor's report, and the result of a replay.
#include "base/json_output.h"
#include "report/report.h"

#include <math.h>

static void put_bytes(json_t *object, const char *key, double bytes) {
    put_count(object, key, llround(MIN(bytes, 0x1p62)));
}

// To the nanosecond, so that no rounding noise shows.
static json_t *milliseconds_json(double milliseconds) {
    return json_real(round(milliseconds * 1e6) / 1e6);
}

static void put_mean(json_t *object, const char *key, bool known, double milliseconds) {
    put(object, key, known ? milliseconds_json(milliseconds) : json_null());
}

static json_t *outcome_json(const Outcome *outcome) {
    json_t *object = json_object();
    put_bytes(object, "retainedBytes", outcome->retained_bytes);
    put_bytes(object, "meanRetainedBytes", outcome->mean_bytes);
    put_count(object, "rebuilds", (int64_t)outcome->rebuilds);
    put(object, "rebuildMs", milliseconds_json(outcome->rebuild_ms));
    return object;
}

static json_t *curve_json(const Source *source) {
    json_t *points = json_array();
    EACH(point, &source->curve) {
        json_t *object = outcome_json(&point->outcome);
        put_count(object, "keep", point->keeps);
        json_array_append_new(points, object);
    }
    return points;
}

static json_t *costs_json(const Source *source) {
    json_t *object = json_object();
    put(object, "instantiateMs", milliseconds_json(source->costs.instantiate));
    put_mean(object, "activateMs", source->activation.cold.count || source->activation.warm.count,
             source->costs.activate);
    put_mean(object, "addedMs", source->added.cold.count || source->added.warm.count,
             source->costs.added);
    put_mean(object, "destroyMs", source->destruction.count, source->costs.destroy);
    put_mean(object, "assetLoadMs", source->asset, source->asset_load_ms);
    return object;
}

static json_t *forecast_json(const Forecast *forecast) {
    json_t *object = json_object();
    json_t *rates = json_array();
    for (size_t level = 0; level < levels_of(forecast); level++) {
        json_array_append_new(rates, json_real(forecast->per_minute[level]));
    }
    put(object, "requestsPerMinute", rates);
    put(object, "rebuildMs", milliseconds_json(forecast->rebuild_ms));
    put_count(object, "bytes", forecast->bytes);
    put_flag(object, "goesWithOwner", forecast->spared);
    put_bytes(object, "roomIfSparedBytes", forecast->room_if_spared);
    return object;
}

void put_budget_share(json_t *measured, const Report *report, const Candidate *candidate) {
    const Scenario *advice = &report->plan.scenarios[SCENARIO_ADVICE];
    ptrdiff_t source = candidate->source - report->recording->sources.items;
    put_flag(measured, "leftToBudget", is_left_to_budget(report, candidate));
    put(measured, "forecast",
        advice->budget ? forecast_json(&advice->forecasts[source]) : json_null());
}

static json_t *measured_json(const Report *report, const Candidate *candidate) {
    const Source *source = candidate->source;
    Family family = family_of(report->recording, source);
    json_t *object = json_object();
    json_t *children = json_array();
    Outcome advised = advised_outcome(report, candidate);
    EACH(kind, &source->child_kinds) {
        json_array_append_new(
            children, json_pack("{s:o, s:I}", "name",
                                json_text(report->recording->sources.items[kind->source].name),
                                "most", (json_int_t)kind->most));
    }
    put_flag(object, "stableIdentity", candidate->source_is_stable);
    put_count(object, "reopenCycles", source->reopens);
    put_flag(object, "survivedRebuild", source->survived_rebuild);
    put_bytes(object, "bytes", family.bytes > 0 ? family.bytes : UNKNOWN);
    put_flag(object, "bytesAreProxy", source->bytes_are_proxy);
    put_count(object, "weirBytes", source->weir_bytes ? source->weir_bytes : UNKNOWN);
    put_bytes(object, "heldAssetBytes", source->asset ? source->asset_bytes : UNKNOWN);
    put_mean(object, "rebuildMs", source->first_builds.count, family.rebuild_ms);
    put(object, "costs", source->first_builds.count ? costs_json(source) : json_null());
    put_budget_share(object, report, candidate);
    put_flag(object, "rebuildExceedsFrame", candidate->decision.over_a_frame);
    put(object, "ownedChildren", children);
    put(object, "today", outcome_json(outcome_at(source, keeps_today(candidate))));
    put(object, "advice", outcome_json(&advised));
    put(object, "curve", curve_json(source));
    return object;
}

void put_measurements(json_t *entry, const Report *report, const Candidate *candidate) {
    const Source *source = candidate->source;
    put(entry, "traceSourceName", source ? json_text(source->name) : json_null());
    put_mean(entry, "firstInstantiateMilliseconds", source && source->first_builds.count,
             source ? mean_of(source->first_builds) : 0);
    put_mean(entry, "reopenInstantiateMilliseconds", source && has_warm_cost(source),
             source ? source->costs.instantiate : 0);
    put_count(entry, "openCount", source ? source->opens : UNKNOWN);
    put_count(entry, "recoveryCount", source ? source->recoveries : UNKNOWN);
    put_bytes(entry, "retainedBytes",
              source && family_of(report->recording, source).bytes > 0
                  ? outcome_at(source, keeps_today(candidate))->retained_bytes
                  : UNKNOWN);
    put(entry, "measured", source ? measured_json(report, candidate) : json_null());
}

static json_t *scenario_json(const Plan *plan, const Scenario *scenario) {
    json_t *object = outcome_json(&scenario->outcome);
    if (plan->has_timelines) {
        json_t *timeline = json_array();
        for (size_t i = 0; i < TIMELINE_SLICES; i++) {
            json_array_append_new(timeline, json_real(scenario->replay->timeline[i]));
        }
        put(object, "timeline", timeline);
    }
    return object;
}

static json_t *scores_json(const Plan *plan) {
    json_t *list = json_array();
    for (Strategy strategy = 0; plan->is_for_libweir && strategy < STRATEGIES; strategy++) {
        const Scores *scores = &plan->scores[strategy];
        json_t *object = json_object();
        put_text(object, "strategy", strategy_names[strategy]);
        put(object, "fittedMs", milliseconds_json(scores->fitted_ms));
        put(object, "unseenMs", milliseconds_json(scores->unseen_ms));
        put(object, "reversedMs", milliseconds_json(scores->reversed_ms));
        json_array_append_new(list, object);
    }
    return list;
}

void put_strategy(json_t *object, const Plan *plan) {
    const Scenario *advice = &plan->scenarios[SCENARIO_ADVICE];
    put_text(object, "method", plan->budget == UNKNOWN ? "knee" : "budget");
    put_bytes(object, "budgetBytes", plan->budget);
    put_text(object, "strategy", strategy_names[plan->strategy]);
    put_bytes(object, "runtimeBudgetBytes", advice->budget ? (double)advice->budget : UNKNOWN);
    put_count(object, "halfLifeSeconds", advice->budget ? (int64_t)advice->half_life_s : UNKNOWN);
}

static json_t *plan_json(const Report *report) {
    const Plan *plan = &report->plan;
    const Scenario *advice = &plan->scenarios[SCENARIO_ADVICE];
    json_t *object = json_object();
    json_t *corners = json_array();
    EACH(corner, &plan->corners) {
        json_t *point = json_object();
        put_bytes(point, "retainedBytes", corner->bytes);
        put(point, "rebuildMs", milliseconds_json(corner->cost));
        json_array_append_new(corners, point);
    }
    put_strategy(object, plan);
    put(object, "scores", scores_json(plan));
    put_count(object, "weirBytes",
              report->recording->weir_bytes ? report->recording->weir_bytes : UNKNOWN);
    put(object, "seconds", json_real(report->recording->seconds));
    put(object, "summary", strings_json(&plan->summary));
    put(object, "today", scenario_json(plan, &plan->scenarios[SCENARIO_TODAY]));
    put(object, "advice", scenario_json(plan, advice));
    put(object, "safePart",
        plan->safe_part ? outcome_json(&plan->safe_part->outcome) : json_null());
    put(object, "sizeRule",
        plan->knows_nodes ? scenario_json(plan, &plan->scenarios[SCENARIO_SIZE_RULE])
                          : json_null());
    put(object, "curve", corners);
    return object;
}

static json_t *trace_json(const Trace *trace) {
    json_t *object = json_object();
    put_text(object, "path", trace->path);
    put_count(object, "events", (int64_t)trace->events);
    put(object, "seconds", json_real(trace->seconds));
    put_flag(object, "cutOff", trace->cut_off);
    put_flag(object, "checksOn", trace->checks_on);
    put_flag(object, "rehearsal", trace->rehearsal);
    put_flag(object, "watchedLeaks", trace->watched_leaks);
    put_count(object, "findings", (int64_t)trace->findings);
    return object;
}

static json_t *pool_json(const PoolAdvice *advice) {
    json_t *object = json_object();
    put_text(object, "name", advice->pool->name);
    put_count(object, "objectSize", advice->pool->object_size);
    put_count(object, "peak", advice->pool->peak);
    put_count(object, "misses", advice->pool->misses);
    put_count(object, "mostHeld", advice->pool->most_held);
    put_count(object, "prewarm", advice->prewarm);
    put_count(object, "cap", advice->keep ? advice->keep : UNKNOWN);
    return object;
}

void put_plan(json_t *top, const Report *report) {
    json_t *traces = json_array();
    json_t *pools = json_array();
    for (size_t i = 0; report->recording && i < report->recording->traces.count; i++) {
        json_array_append_new(traces, trace_json(&report->recording->traces.items[i]));
    }
    EACH(advice, &report->plan.pools) {
        json_array_append_new(pools, pool_json(advice));
    }
    put(top, "traces", traces);
    put(top, "plan", report->recording ? plan_json(report) : json_null());
    put(top, "pools", pools);
}

json_t *replay_json(const Replay *replay) {
    json_t *object = json_object();
    put(object, "rebuildMs", milliseconds_json(replay->outcome.rebuild_ms));
    put_count(object, "rebuilds", (int64_t)replay->outcome.rebuilds);
    put_bytes(object, "peakIdleBytes", replay->outcome.retained_bytes);
    put_bytes(object, "meanIdleBytes", replay->outcome.mean_bytes);
    put_bytes(object, "peakTotalBytes", replay->peak_total_bytes);
    return object;
}
