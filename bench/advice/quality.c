// usage: quality SCRATCH_FOLDER [NAME REHEARSAL PLAY OTHER_PLAY]...
// Ratios the advice and the eviction orders on use that the advisor has not seen: the second half
// of each rehearsal and of generated traces, and each program's other run.
#include "../../tests/command/exhaustive.h"
#include "advice/joining.h"
#include "advice/plan.h"
#include "advice/policies.h"
#include "advice/replay.h"
#include "evidence/trace.h"
#include "model/excerpt.h"
#include "navigation.h"

#include <math.h>

enum {
    SEEDS = 5,
    VISITS = 2000,
    SCREENS = 40,
    OPTIMISER_CASES = 2000,
};

// Either side may rebuild nothing, and one such case must not decide a mean.
#define MAX_RATIO 20.0

typedef enum Figure {
    OVER_SIZE_RULE,
    POLICIES_ALONE,
    BUDGET_ALONE,
    OVER_OLDEST_25,
    OVER_OLDEST_50,
    FIGURES,
} Figure;

typedef struct Ratios {
    double logs[FIGURES];
    double count;
    double worst_plan;
    double worst_eviction;
    int chosen[STRATEGIES];
} Ratios;

typedef struct Trial {
    Recording seen; // by the advisor
    Recording scored;
    Recording unscored; // the start of that, whose rebuilds do not count; it may be empty
} Trial;

static Arena arena;
static const char *folder;

// `rehearsal` may be NULL.
static Recording read_or_exit(const char *path, const char *rehearsal) {
    Recording recording = {0};
    for (const char *const *each = (const char *[]){path, rehearsal, NULL}; *each; each++) {
        Fault fault = read_trace(&arena, *each, &recording);
        if (fault.cause) {
            (void)fprintf(stderr, "%s\n", describe_fault(&arena, *each, fault));
            _Exit(2);
        }
    }
    leave_out_rehearsals(&arena, &recording);
    return recording;
}

// The first half runs too, so that the second starts with whatever that left idle.
static Trial split(const char *path) {
    Trial trial = {.scored = read_or_exit(path, NULL)};
    const char *first = arena_printf(&arena, "%s/first-half.json", folder);
    FileBytes file;
    if (read_file(path, SIZE_MAX / 4, &file) || write_file(first, file.bytes, file.size / 2)) {
        _Exit(2);
    }
    free(file.bytes);
    trial.seen = read_or_exit(first, NULL);
    trial.unscored = excerpt_of(&arena, &trial.scored, 0, trial.seen.step_count - 1);
    return trial;
}

static Outcome outcome_of(const Trial *trial, ReplayOptions options) {
    Outcome outcome = replay(&trial->scored, &options).outcome;
    if (trial->unscored.step_count) {
        outcome.rebuild_ms -= replay(&trial->unscored, &options).outcome.rebuild_ms;
    }
    return outcome;
}

static Report advise(Recording *known, double budget) {
    Report report = {.recording = known};
    join_recording(&arena, &report);
    make_plan(&arena, &report, budget);
    return report;
}

static double ratio(double theirs, double ours) {
    return theirs == ours ? 1 : fmin(fmax(theirs / ours, 1 / MAX_RATIO), MAX_RATIO);
}

// The size rule is static, so it knows every source's nodes. Each program makes all of its sources
// at the start, so they are numbered alike in every trace.
static Ratios score(Trial trial) {
    Report whole = advise(&trial.scored, UNKNOWN);
    Outcome rule = outcome_of(&trial, options_for(&whole.plan.scenarios[SCENARIO_SIZE_RULE]));
    Report report = advise(&trial.seen, rule.retained_bytes);
    weir_budget same_memory = {.max_bytes = runtime_budget(rule.retained_bytes)};
    const ReplayOptions ours[] = {
        [OVER_SIZE_RULE] = options_for(&report.plan.scenarios[SCENARIO_ADVICE]),
        [POLICIES_ALONE] = {.keeps =
                                fit_policies(&arena, &report, &trial.seen, rule.retained_bytes),
                            .budget = same_memory},
        [BUDGET_ALONE] = {.budget = same_memory}};
    double figures[FIGURES];
    for (size_t i = 0; i < COUNT_OF(ours); i++) {
        figures[i] = ratio(rule.rebuild_ms, outcome_of(&trial, ours[i]).rebuild_ms);
    }
    double everything = replay_memory(&trial.scored, &(ReplayOptions){0}).outcome.retained_bytes;
    for (int figure = OVER_OLDEST_25; figure <= OVER_OLDEST_50; figure++) {
        weir_budget budget = {.max_bytes =
                                  runtime_budget(everything / (figure == OVER_OLDEST_25 ? 4 : 2))};
        double by_value = outcome_of(&trial, (ReplayOptions){.budget = budget}).rebuild_ms;
        budget.eviction = WEIR_EVICT_OLDEST;
        figures[figure] =
            ratio(outcome_of(&trial, (ReplayOptions){.budget = budget}).rebuild_ms, by_value);
    }
    Ratios scores = {.count = 1,
                     .worst_plan = figures[OVER_SIZE_RULE],
                     .worst_eviction = fmin(figures[OVER_OLDEST_25], figures[OVER_OLDEST_50])};
    scores.chosen[report.plan.strategy] = 1;
    for (size_t i = 0; i < FIGURES; i++) {
        scores.logs[i] = log(figures[i]);
    }
    spool_free(&trial.seen.steps);
    spool_free(&trial.scored.steps);
    spool_free(&trial.unscored.steps);
    return scores;
}

// Each addition weighs the same, however many it stands for.
static void add(Ratios *total, Ratios more) {
    for (size_t i = 0; i < FIGURES; i++) {
        total->logs[i] += more.logs[i] / more.count;
    }
    for (size_t i = 0; i < STRATEGIES; i++) {
        total->chosen[i] += more.chosen[i];
    }
    bool is_first = total->count < 1;
    total->worst_plan = is_first ? more.worst_plan : fmin(total->worst_plan, more.worst_plan);
    total->worst_eviction =
        is_first ? more.worst_eviction : fmin(total->worst_eviction, more.worst_eviction);
    total->count++;
}

static Ratios shown(const char *name, Ratios scores) {
    printf("%-18s", name);
    for (size_t i = 0; i < FIGURES; i++) {
        printf("%13.2fx", exp(scores.logs[i] / scores.count));
    }
    printf("%13.2fx%13.2fx  %d, %d, %d\n", scores.worst_plan, scores.worst_eviction,
           scores.chosen[STRATEGY_POLICIES], scores.chosen[STRATEGY_BUDGET],
           scores.chosen[STRATEGY_MIX]);
    return scores;
}

static Ratios score_habit(Habit habit) {
    const char *path = arena_printf(&arena, "%s/%s.json", folder, habit_names[habit]);
    Ratios seeds = {0};
    for (int seed = 1; seed <= SEEDS; seed++) {
        record_navigation(path, habit, (unsigned short)seed, VISITS, SCREENS, 0);
        add(&seeds, score(split(path)));
    }
    return shown(habit_names[habit], seeds);
}

static void score_optimiser(void) {
    unsigned short seed[3] = {7};
    double worst = 0;
    for (size_t i = 0; i < OPTIMISER_CASES; i++) {
        double most = 0;
        Choices choices = random_choices(&arena, seed, 4 + i % 8, &most);
        double budget = most * erand48(seed);
        optimise(&choices, budget);
        worst = fmax(worst, total_taken(&choices).cost / least_cost(&choices, 0, budget) - 1);
    }
    printf("= the optimiser is at worst %.3f%% over exhaustive search, on %d cases (goal 1%%)\n",
           100 * worst, OPTIMISER_CASES);
}

int main(int argc, char **argv) {
    if (argc % 4 != 2) {
        (void)fputs("usage: quality SCRATCH_FOLDER [NAME REHEARSAL PLAY OTHER_PLAY]...\n", stderr);
        return 2;
    }
    folder = argv[1];
    printf(
        "\nRebuild time on unseen use, theirs over ours\n%-18s%14s%14s%14s%14s%14s%14s%14s  %s\n",
        "trace", "the advice", "policies", "budget alone", "oldest 25%", "oldest 50%",
        "worst advice", "worst oldest", "chose policies, a budget, the mix");
    Ratios all = {0};
    for (Habit habit = 0; habit < REVERSING; habit++) {
        add(&all, score_habit(habit));
    }
    Ratios with_halves = all;
    for (int i = 2; i < argc; i += 4) {
        Trial other_run = {.seen = read_or_exit(argv[i + 2], argv[i + 1]),
                           .scored = read_or_exit(argv[i + 3], argv[i + 1])};
        add(&all, shown(argv[i], score(other_run)));
    }
    shown("geometric mean", all);
    Ratios reversing = score_habit(REVERSING);
    for (int i = 2; i < argc; i += 4) {
        add(&with_halves,
            shown(arena_printf(&arena, "%s, by halves", argv[i]), score(split(argv[i + 1]))));
    }
    shown("mean, by halves", with_halves);
    printf("= the size rule takes %.2fx our rebuild time at the same memory (goal 4x), and %.2fx "
           "where habits reverse; the worst single run is %.2fx (goal 1.5x)\n",
           exp(all.logs[OVER_SIZE_RULE] / all.count),
           exp(reversing.logs[OVER_SIZE_RULE] / reversing.count),
           fmin(fmin(all.worst_plan, with_halves.worst_plan), reversing.worst_plan));
    printf("= oldest-first takes %.2fx that of eviction by value (goal 1.5x), and at worst %.2fx "
           "(goal 0.95x)\n",
           exp((all.logs[OVER_OLDEST_25] + all.logs[OVER_OLDEST_50]) / 2 / all.count),
           all.worst_eviction);
    score_optimiser();
    arena_free(&arena);
    return 0;
}
