// Advises again for each budget that the page lets its reader pick. Each goes through the same
// steps as --budget does, so the two cannot differ.
#include "advice/asset_curves.h"
#include "advice/plan.h"
#include "advice/policies.h"
#include "base/platform.h"

#include <math.h>

// The work of one budget is counted in replayed steps, and not timed, so that a report does not
// depend on the machine.
enum {
    ALL_WORK = 2000000,
    WORK_OF_A_SOURCE = 150,
    REPLAYS_OF_A_BUDGET = 5,
    LEAST_BUDGETS = 8,
    MOST_ROUND_BUDGETS = 40,
    MOST_STEPS = 256,
    OCTAVES = 6, // round budgets go down to the largest, halved this often
};

typedef ARRAY(double) Budgets;

static int compare_budgets(const void *left, const void *right) {
    return COMPARE(*(const double *)left, *(const double *)right);
}

static size_t affordable_budgets(const Report *report) {
    const Recording *recording = report->recording;
    bool replays = report->plan.keep_all.builds != NULL;
    size_t work = recording->sources.count * WORK_OF_A_SOURCE +
                  replays * recording->step_count * REPLAYS_OF_A_BUDGET;
    return MIN(MAX(ALL_WORK / work, LEAST_BUDGETS), MOST_STEPS);
}

// The least budget that these fit in. Room is always left for every shared asset.
static double budget_for(const Report *report, const int64_t *keeps) {
    const Recording *recording = report->recording;
    return ceil(outcome_of_policies(recording, keeps).retained_bytes -
                shared_asset_bytes(recording, keeps) + shared_asset_bytes(recording, NULL));
}

// The least budget that gets the same fixed policies as this one.
static double start_of_step(const Report *report, double budget) {
    Arena scratch = {0};
    double start = budget_for(report, fit_policies(&scratch, report, report->recording, budget));
    arena_free(&scratch);
    return start;
}

// Every budget at which the fixed policies change, or none if there are more than `most`.
static Budgets every_step(Arena *arena, const Report *report, double top, size_t most) {
    Budgets steps = {0};
    for (double budget = top; budget >= 0 && report->plan.corners.count <= most;) {
        double start = start_of_step(report, budget);
        if (start > budget) {
            break;
        }
        if (steps.count == most) {
            return (Budgets){0};
        }
        PUSH(arena, &steps, start);
        budget = start - 1;
    }
    return steps;
}

// The roundest come first: the powers of two, then three times those, then five and seven times.
static void add_round_budgets(Arena *arena, Budgets *budgets, double least, double top,
                              size_t most) {
    least = MAX(least, ldexp(top, -OCTAVES));
    for (int odd = 1; odd < 2 * MOST_ROUND_BUDGETS; odd += 2) {
        for (int power = ilogb(MAX(top, 1)); power >= 0 && budgets->count < most; power--) {
            double budget = ldexp(odd, power);
            if (budget > least && budget < top) {
                PUSH(arena, budgets, budget);
            }
        }
    }
}

static Budgets choose_budgets(Arena *arena, Report *report) {
    const Plan *plan = &report->plan;
    const Scenario *advice = &plan->scenarios[SCENARIO_ADVICE];
    size_t most = affordable_budgets(report);
    double least = ceil(plan->corners.items[0].bytes);
    double top = MAX(start_of_step(report, 0x1p52), least);

    // A runtime budget has no steps: each byte can change what it evicts.
    Budgets budgets = plan->is_for_libweir ? (Budgets){0} : every_step(arena, report, top, most);
    report->has_every_step = budgets.count > 0;
    PUSH(arena, &budgets, least);
    PUSH(arena, &budgets, top);
    PUSH(arena, &budgets,
         plan->budget != UNKNOWN ? plan->budget
         : advice->budget        ? (double)advice->budget
                                 : ceil(advice->outcome.retained_bytes));
    if (report->has_every_step) {
        // From here on, a source of unknown size is left alone.
        PUSH(arena, &budgets, budget_for(report, plan->scenarios[SCENARIO_TODAY].keeps));
    } else {
        add_round_budgets(arena, &budgets, least, top, MIN(most, MOST_ROUND_BUDGETS));
    }
    SORT(&budgets, compare_budgets);
    DROP_REPEATS(&budgets, compare_budgets);
    return budgets;
}

typedef struct Job {
    Report *report;
    const ScoringData *scoring;
    Budgets budgets;
} Job;

static void advise_within_budget(Arena *arena, size_t index, void *user) {
    const Job *job = user;
    const Report *report = job->report;
    double budget = job->budgets.items[index];
    size_t count = report->recording->sources.count;
    Report other = {.project = report->project,
                    .recording = report->recording,
                    .candidates = {arena_alloc(arena, count * sizeof(Candidate)), 0},
                    .by_source = arena_alloc(arena, count * sizeof(void *)),
                    .plan = report->plan};
    other.plan.safe_part = NULL;
    other.plan.summary = (Strings){0};
    EACH(candidate, &report->candidates) {
        if (candidate->source) {
            Candidate *copy = &other.candidates.items[other.candidates.count++];
            *copy = *candidate;
            copy->decision = (Decision){0};
            other.by_source[copy->source - report->recording->sources.items] = copy;
        }
    }
    if (budget != report->plan.budget) {
        choose_advice(arena, &other, job->scoring, budget);
    }
    decide_all(arena, &other);
    job->report->alternatives.items[index] = other;
}

void advise_other_budgets(Arena *arena, Report *report) {
    if (!report->recording->sources.count) {
        return;
    }
    ScoringData *scoring = prepare_scoring(arena, report);
    Job job = {report, scoring, choose_budgets(arena, report)};
    report->alternatives.count = job.budgets.count;
    report->alternatives.items = arena_alloc(arena, job.budgets.count * sizeof(Report));
    parallel_for(arena, "Trying budgets", job.budgets.count, advise_within_budget, &job);
    free_scoring(scoring);
}
