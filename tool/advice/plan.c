#include "advice/plan.h"

#include "advice/curves.h"
#include "advice/decision.h"
#include "advice/policies.h"
#include "advice/replay.h"
#include "advice/summary.h"

static int64_t size_rule_keeps(const Report *report, const Candidate *candidate) {
    double nodes = has_prefab(candidate) ? (double)candidate->counts[COUNT_GAME_OBJECTS]
                                         : family_of(report->recording, candidate->source).nodes;
    if (is_pinned(candidate) || keeps_today(candidate) != KEEP_ALL) {
        return keeps_today(candidate);
    }
    return keeps_by_size(nodes);
}

// A pool that runs out allocates in mid-frame, so a somewhat busier run must fit too. One that
// built more than its peak was destroying objects that it needed again, and gets twice the
// headroom.
static PoolAdvice size_pool(const PlainPool *pool) {
    int64_t headroom = (pool->peak + 3) / 4 * (pool->misses > pool->peak ? 2 : 1);
    return (PoolAdvice){.pool = pool,
                        .prewarm = MIN(pool->peak + headroom / 2, INT32_MAX),
                        .keep = MIN(pool->peak + headroom, INT32_MAX)};
}

static bool is_for_libweir(const Report *report) {
    bool all = !report->project && report->recording->sources.count;
    EACH(trace, &report->recording->traces) {
        all &= trace->by_libweir;
    }
    return all;
}

static bool has_shared_assets(const Recording *recording) {
    bool any = false;
    EACH(asset, &recording->assets) {
        any |= asset->is_shared;
    }
    return any;
}

// Only a replay can tell when a shared asset would be loaded again.
static Scenario under_policies(Arena *arena, const Report *report, int64_t *keeps) {
    Scenario scenario = {.keeps = keeps, .outcome = outcome_of_policies(report->recording, keeps)};
    if (has_shared_assets(report->recording)) {
        double at_most = scenario.outcome.retained_bytes;
        replay_scenario(arena, report->recording, &report->plan.keep_all, &scenario);
        scenario.outcome.retained_bytes = at_most;
    }
    return scenario;
}

void choose_advice(Arena *arena, Report *report, const ScoringData *scoring, double budget) {
    Plan *plan = &report->plan;
    plan->budget = budget;
    plan->strategy = STRATEGY_POLICIES;
    plan->scenarios[SCENARIO_ADVICE] =
        under_policies(arena, report, fit_policies(arena, report, report->recording, budget));
    choose_strategy(arena, report, scoring);
    for (size_t i = 0; i < report->recording->sources.count; i++) {
        report->by_source[i]->planned_keeps = plan->scenarios[SCENARIO_ADVICE].keeps[i];
    }
}

void make_plan(Arena *arena, Report *report, double budget) {
    Recording *recording = report->recording;
    Plan *plan = &report->plan;
    size_t count = recording->sources.count;
    draw_curves(arena, recording);
    *plan = (Plan){.corners = best_trade_off(arena, report, recording),
                   .is_for_libweir = is_for_libweir(report)};
    int64_t *today = arena_alloc(arena, count * sizeof *today);
    int64_t *by_size = arena_alloc(arena, count * sizeof *by_size);
    for (size_t i = 0; i < count; i++) {
        today[i] = keeps_today(report->by_source[i]);
        by_size[i] = size_rule_keeps(report, report->by_source[i]);
        plan->knows_nodes |= report->by_source[i]->counts[COUNT_GAME_OBJECTS] > 0;
    }
    if (plan->is_for_libweir || has_shared_assets(recording)) {
        plan->keep_all = replay_keeping_all(arena, recording);
    }
    plan->scenarios[SCENARIO_TODAY] = under_policies(arena, report, today);
    plan->scenarios[SCENARIO_SIZE_RULE] = under_policies(arena, report, by_size);
    ScoringData *scoring = prepare_scoring(arena, report);
    choose_advice(arena, report, scoring, budget);
    free_scoring(scoring);
    EACH(pool, &recording->pools) {
        PUSH(arena, &plan->pools, size_pool(pool));
    }
}

// A budget that may evict nothing is left out, and then the policies are all that is left.
static void find_safe_part(Arena *arena, Report *report) {
    size_t count = report->recording->sources.count;
    Scenario part = report->plan.scenarios[SCENARIO_ADVICE];
    if (report->plan.strategy == STRATEGY_POLICIES) {
        return;
    }
    part.keeps = arena_copy(arena, part.keeps, count * sizeof *part.keeps);
    part.forecasts = arena_copy(arena, part.forecasts, count * sizeof *part.forecasts);
    bool differs = false;
    for (size_t i = 0; i < count; i++) {
        const Candidate *candidate = report->by_source[i];
        bool is_left_out =
            changes_policy(candidate) && candidate->decision.status != STATUS_READY_TO_APPLY;
        part.keeps[i] = is_left_out ? keeps_today(candidate) : part.keeps[i];
        part.forecasts[i].spared |= !candidate->decision.safe_to_destroy;
        part.budget += part.forecasts[i].spared ? (size_t)part.forecasts[i].room_if_spared : 0;
        differs |= is_left_out || is_spared_as_unsafe(report, candidate);
    }
    if (!differs) {
        return;
    }
    if (budget_evicts_safely(report)) {
        replay_scenario(arena, report->recording, &report->plan.keep_all, &part);
    } else {
        part = under_policies(arena, report, part.keeps);
    }
    report->plan.safe_part = arena_copy(arena, &part, sizeof part);
}

void decide_all(Arena *arena, Report *report) {
    EACH(candidate, &report->candidates) {
        decide(arena, report, candidate);
    }
    if (report->recording) {
        find_safe_part(arena, report);
        summarise_plan(arena, report);
    }
}

void replay_plan(Arena *arena, Report *report) {
    for (size_t kind = 0; kind < SCENARIO_KINDS; kind++) {
        Scenario *scenario = &report->plan.scenarios[kind];
        if (!scenario->replay) {
            ReplayOptions options = options_for(scenario);
            Replay result = replay_memory(report->recording, &options);
            scenario->replay = arena_copy(arena, &result, sizeof result);
        }
    }
    report->plan.has_timelines = true;
}
