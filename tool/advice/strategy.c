// Fixed policies always look best on the trace that they were fitted to, and cannot follow a change
// of habit. So each strategy is also replayed on use that it has not seen, once with habits that
// hold and once with habits that reverse.
#include "advice/strategy.h"

#include "advice/curves.h"
#include "advice/policies.h"
#include "advice/replay.h"
#include "base/table.h"
#include "model/excerpt.h"

enum {
    MOST_STEPS_SCORED = 40000, // the latest of a longer recording
    REOPENS_IN_A_HALF_LIFE = 4,
    VISITS_IN_A_HALF_LIFE = 150,
    LEAST_HALF_LIFE_S = 60,
    MOST_HALF_LIFE_S = 20 * 60,
    MIX_BUDGETS = 2, // the mix leaves to the runtime what policies would keep in this many budgets
};

#define FITTED_WEIGHT 0.25
#define REVERSED_WEIGHT 0.5

// A simpler strategy stands unless another takes less than this share of its time.
#define CLEARLY_BETTER 0.98

// Use that a strategy is fitted to.
typedef struct Habits {
    Recording recording; // with its curves
    Forecast *forecasts;
    double half_life_s;
} Habits;

// Use that a strategy is scored on.
typedef struct Use {
    Recording recording;
    KeepAllRun keep_all;
} Use;

struct ScoringData {
    Habits all;
    Habits first_half;
    Habits reversed; // the first half, with its most and least used sources swapped
    Use latest;      // both halves
    Use second_half;
    bool is_whole; // the latest use is all of it
};

static int compare_reopens(const void *left, const void *right) {
    return COMPARE((*(Source *const *)left)->reopens, (*(Source *const *)right)->reopens);
}

// The sources whose policy matters, from the least reopened.
static Pointers by_reopens(Arena *arena, const Report *report, const Recording *known) {
    Pointers ranked = {0};
    for (size_t i = 0; i < known->sources.count; i++) {
        if (can_be_planned(report, report->by_source[i])) {
            PUSH(arena, &ranked, &known->sources.items[i]);
        }
    }
    SORT(&ranked, compare_reopens);
    return ranked;
}

// The runtime's memory of use must be long enough to rank the middling sources, and no longer.
static double half_life_for(Arena *arena, const Report *report, const Recording *known) {
    Pointers ranked = by_reopens(arena, report, known);
    size_t unused = 0;
    while (unused < ranked.count && !((Source *)ranked.items[unused])->reopens) {
        unused++;
    }
    if (unused == ranked.count) {
        return MOST_HALF_LIFE_S;
    }
    const Source *median = ranked.items[(unused + ranked.count) / 2];
    double visits = 0;
    EACH(each, &ranked) {
        visits += (double)((Source *)*each)->reopens;
    }
    double seconds = known->seconds * MAX(REOPENS_IN_A_HALF_LIFE / (double)median->reopens,
                                          VISITS_IN_A_HALF_LIFE / visits);
    return (double)(int64_t)MIN(MAX(seconds, LEAST_HALF_LIFE_S), MOST_HALF_LIFE_S);
}

// Makes it look as if the source had been reopened `reopens` times.
static void pretend_reopens(Habits *habits, Source *source, int64_t reopens) {
    Forecast *forecast = &habits->forecasts[source - habits->recording.sources.items];
    if (!source->reopens) {
        source->curve.items[0].outcome.rebuild_ms +=
            (double)reopens * family_of(&habits->recording, source).rebuild_ms;
        forecast->per_minute[0] = (double)reopens / MAX(habits->recording.seconds / 60, 1);
        return;
    }
    double scale = (double)reopens / (double)source->reopens;
    EACH(point, &source->curve) {
        point->outcome.rebuild_ms *= scale;
    }
    for (size_t level = 0; level < DEMAND_LEVELS; level++) {
        forecast->per_minute[level] *= scale;
    }
}

static Habits reversed_habits(Arena *arena, const Report *report, Habits habits) {
    size_t count = habits.recording.sources.count;
    habits.recording.sources.items =
        arena_copy(arena, habits.recording.sources.items, count * sizeof(Source));
    habits.forecasts = arena_copy(arena, habits.forecasts, count * sizeof(Forecast));
    Pointers ranked = by_reopens(arena, report, &habits.recording);
    for (size_t i = 0; i < ranked.count; i++) {
        Source *source = ranked.items[i];
        const Source *opposite = ranked.items[ranked.count - 1 - i];
        source->curve.items =
            arena_copy(arena, source->curve.items, source->curve.count * sizeof(CurvePoint));
        pretend_reopens(&habits, source, opposite->reopens);
    }
    return habits;
}

static Use use_of(Arena *arena, Recording recording) {
    return (Use){recording, replay_keeping_all(arena, &recording)};
}

static Habits habits_of(Arena *arena, const Report *report, Use use) {
    return (Habits){use.recording, use.keep_all.forecasts,
                    half_life_for(arena, report, &use.recording)};
}

ScoringData *prepare_scoring(Arena *arena, const Report *report) {
    if (!report->plan.is_for_libweir) {
        return NULL;
    }
    const Recording *whole = report->recording;
    size_t end = whole->step_count;
    size_t half = MIN(end, MOST_STEPS_SCORED) / 2;
    Use all = {*whole, report->plan.keep_all};
    Recording first_half = excerpt_of(arena, whole, end - 2 * half, end - half);
    draw_curves(arena, &first_half);
    ScoringData *data = NEW(arena, ScoringData);
    data->is_whole = end <= MOST_STEPS_SCORED;
    data->all = habits_of(arena, report, all);
    data->first_half = habits_of(arena, report, use_of(arena, first_half));
    data->reversed = reversed_habits(arena, report, data->first_half);
    data->latest =
        data->is_whole ? all : use_of(arena, excerpt_of(arena, whole, end - 2 * half, end));
    data->second_half = use_of(arena, excerpt_of(arena, whole, end - half, end));
    return data;
}

void free_scoring(ScoringData *data) {
    if (data && !data->is_whole) {
        spool_free(&data->latest.recording.steps);
    }
    if (data) {
        spool_free(&data->first_half.recording.steps);
        spool_free(&data->second_half.recording.steps);
    }
}

// A policy that destroys today stays where keeping the source could gain nothing.
static int64_t *keep_for_budget(Arena *arena, const Report *report, double budget) {
    const Recording *recording = report->recording;
    int64_t *keeps = arena_alloc(arena, recording->sources.count * sizeof *keeps);
    for (size_t i = 0; i < recording->sources.count; i++) {
        const Candidate *candidate = report->by_source[i];
        const Source *source = candidate->source;
        bool may_gain = can_be_planned(report, candidate) && (double)source->bytes <= budget &&
                        outcome_at(source, keeps_today(candidate))->rebuilds > 0;
        keeps[i] = may_gain ? KEEP_ALL : keeps_today(candidate);
    }
    return keeps;
}

// Policies get the budget too, since other use could take them over it.
static Scenario fit(Arena *arena, const Report *report, const Habits *habits, Strategy strategy,
                    double budget) {
    return (Scenario){
        .keeps = strategy == STRATEGY_BUDGET
                     ? keep_for_budget(arena, report, budget)
                     : fit_policies(arena, report, &habits->recording,
                                    strategy == STRATEGY_MIX ? MIX_BUDGETS * budget : budget),
        .budget = runtime_budget(budget),
        .half_life_s = habits->half_life_s,
        .forecasts = habits->forecasts};
}

static double rebuild_ms_on(const Use *use, Scenario scenario) {
    ReplayOptions options = options_for(&scenario);
    options.keep_all = &use->keep_all;
    return replay(&use->recording, &options).outcome.rebuild_ms;
}

static Scores unseen_scores(const Report *report, const ScoringData *data, Strategy strategy,
                            double budget) {
    Arena scratch = {0};
    Scores scores = {
        .unseen_ms = rebuild_ms_on(&data->second_half,
                                   fit(&scratch, report, &data->first_half, strategy, budget)),
        .reversed_ms = rebuild_ms_on(&data->second_half,
                                     fit(&scratch, report, &data->reversed, strategy, budget))};
    arena_free(&scratch);
    return scores;
}

// With no budget from the user, a source that is spared brings the room that it was to free.
static Forecast *with_room_if_spared(Arena *arena, const Report *report, const int64_t *keeps) {
    size_t count = report->recording->sources.count;
    Forecast *forecasts =
        arena_copy(arena, report->plan.keep_all.forecasts, count * sizeof *forecasts);
    for (size_t i = 0; i < count; i++) {
        const Candidate *candidate = report->by_source[i];
        forecasts[i].room_if_spared =
            MAX(outcome_at(candidate->source, keeps_today(candidate))->retained_bytes -
                    outcome_at(candidate->source, keeps[i])->retained_bytes,
                0);
    }
    return forecasts;
}

static double total_of(const Scores *scores) {
    return scores->unseen_ms + FITTED_WEIGHT * scores->fitted_ms +
           REVERSED_WEIGHT * scores->reversed_ms;
}

void choose_strategy(Arena *arena, Report *report, const ScoringData *data) {
    if (!data) {
        return;
    }
    Plan *plan = &report->plan;
    Scenario *advice = &plan->scenarios[SCENARIO_ADVICE];
    double budget = plan->budget == UNKNOWN ? advice->outcome.retained_bytes : plan->budget;
    Habits all = data->all;
    if (plan->budget == UNKNOWN) {
        all.forecasts = with_room_if_spared(arena, report, advice->keeps);
    }
    plan->scores[STRATEGY_POLICIES] = unseen_scores(report, data, STRATEGY_POLICIES, budget);
    plan->scores[STRATEGY_POLICIES].fitted_ms =
        data->is_whole ? advice->outcome.rebuild_ms : rebuild_ms_on(&data->latest, *advice);
    advice->budget = runtime_budget(plan->budget);
    advice->half_life_s = all.half_life_s;
    advice->forecasts = all.forecasts;
    for (Strategy strategy = STRATEGY_BUDGET; strategy < STRATEGIES; strategy++) {
        Scores *scores = &plan->scores[strategy];
        Scenario rival = fit(arena, report, &all, strategy, budget);
        replay_scenario(arena, &data->latest.recording, &data->latest.keep_all, &rival);
        *scores = unseen_scores(report, data, strategy, budget);
        scores->fitted_ms = rival.outcome.rebuild_ms;
        if (total_of(scores) >= CLEARLY_BETTER * total_of(&plan->scores[plan->strategy])) {
            continue;
        }
        if (!data->is_whole) {
            replay_scenario(arena, report->recording, &plan->keep_all, &rival);
        }
        // No budget evicts a source that is for low memory only, but a policy can limit it.
        if (rival.outcome.retained_bytes <= MAX(budget, advice->outcome.retained_bytes)) {
            plan->strategy = strategy;
            *advice = rival;
        }
    }
}
