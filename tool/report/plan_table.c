// The table of what traces measured, and the result of a replay.
#include "base/units.h"
#include "report/listing.h"
#include "report/report.h"

#include <inttypes.h>

static const char *number(Arena *arena, int64_t count) {
    return arena_printf(arena, "%" PRId64, count);
}

static double saving_of(const Candidate *candidate) {
    return outcome_at(candidate->source, keeps_today(candidate))->retained_bytes -
           outcome_at(candidate->source, candidate->planned_keeps)->retained_bytes;
}

static int compare_savings(const void *left, const void *right) {
    const Candidate *a = ((const Listed *)left)->candidate;
    const Candidate *b = ((const Listed *)right)->candidate;
    int order = COMPARE(changes_policy(b), changes_policy(a));
    order = order ? order : COMPARE(saving_of(b), saving_of(a));
    order =
        order ? order : COMPARE(((const Listed *)right)->is_safe, ((const Listed *)left)->is_safe);
    return order ? order : COMPARE(a->source, b->source);
}

static Listed row_for(Arena *arena, const Report *report, const Candidate *candidate,
                      const char *label) {
    const Source *source = candidate->source;
    const Decision *decision = &candidate->decision;
    Family family = family_of(report->recording, source);
    bool changes = changes_policy(candidate);
    bool evicted = is_left_to_budget(report, candidate);
    bool needs_work = changes || is_spared_as_unsafe(report, candidate) ||
                      decision->status == STATUS_NEEDS_CODE_REVIEW;
    Row row = {
        {label, number(arena, source->opens),
         family.bytes > 0 ? size_text(arena, family.bytes) : "?",
         source->first_builds.count ? time_text(arena, family.rebuild_ms) : "?",
         policy_text(arena, candidate->policy, candidate->keep_count),
         changes   ? policy_text(arena, decision->target, decision->target_keep_count)
         : evicted ? "by budget"
                   : "no change",
         needs_work || decision->status == STATUS_PINNED ? status_names[decision->status] : "-",
         decision->next_action}};
    return (Listed){.row = row,
                    .amounts = {0, (double)source->opens, family.bytes > 0 ? family.bytes : UNKNOWN,
                                source->first_builds.count ? family.rebuild_ms : UNKNOWN},
                    .candidate = candidate,
                    .calls_for_action = needs_work || evicted,
                    .is_safe = changes ? decision->status == STATUS_READY_TO_APPLY
                                       : evicted && decision->safe_to_destroy};
}

Listing list_sources(Arena *arena, const Report *report) {
    static const Column columns[] = {
        {"Source", 'l', ""},
        {"Opens", 'r', "How often the recorded runs asked for it."},
        {"Size", 'r', "The memory of one instance, with the children that it owns."},
        {"Rebuild", 'r', "The time that it takes to destroy one and build it again."},
        {"Now", 'l', "Its policy today."},
        {"Target", 'l', "The policy that weir advises."},
        {"Status", 'l', "What stands between it and a safe change. A dash means no work is due."},
        {"Next", 'l', ""},
        {0}};
    Listing listing = list_candidates(arena, report, columns, true, row_for);
    SORT(&listing.rows, compare_savings);
    return listing;
}

static void add_scenario(Arena *arena, Listing *listing, const char *label,
                         const Scenario *scenario) {
    const Outcome *outcome = &scenario->outcome;
    PUSH(arena, &listing->rows,
         (Listed){.row = {{label, size_text(arena, outcome->retained_bytes),
                           size_text(arena, outcome->mean_bytes),
                           number(arena, (int64_t)outcome->rebuilds),
                           time_text(arena, outcome->rebuild_ms)}}});
}

Listing list_scenarios(Arena *arena, const Report *report) {
    static const Column columns[] = {
        {"", 'l', ""},         {"Kept at most", 'r', ""}, {"Kept on average", 'r', ""},
        {"Rebuilds", 'r', ""}, {"Rebuild time", 'r', ""}, {0}};
    const Plan *plan = &report->plan;
    Listing listing = {.columns = columns};
    if (report->recording->sources.count) {
        add_scenario(arena, &listing, "Today", &plan->scenarios[SCENARIO_TODAY]);
        add_scenario(arena, &listing, "Advice", &plan->scenarios[SCENARIO_ADVICE]);
    }
    if (plan->safe_part) {
        add_scenario(arena, &listing, "Its safe part", plan->safe_part);
    }
    if (plan->knows_nodes) {
        add_scenario(arena, &listing, "By size alone", &plan->scenarios[SCENARIO_SIZE_RULE]);
    }
    return listing;
}

Listing list_strategies(Arena *arena, const Report *report) {
    static const char *const labels[STRATEGIES] = {"Fixed policies", "A runtime budget",
                                                   "Their mix"};
    static const Column columns[] = {
        {"Rebuild time", 'l', ""},
        {"All of the use", 'r',
         "Fitted to the recorded runs, and replayed on them. Long runs are scored on their last "
         "part."},
        {"Unseen half", 'r', "Fitted to the first half of the runs, and replayed on the second."},
        {"Habits reversed", 'r', "The same, had the first half's favourites been its least used."},
        {"", 'l', ""},
        {0}};
    const Plan *plan = &report->plan;
    Listing listing = {.columns = columns};
    for (Strategy strategy = 0; plan->is_for_libweir && strategy < STRATEGIES; strategy++) {
        const Scores *scores = &plan->scores[strategy];
        PUSH(arena, &listing.rows,
             (Listed){.row = {{labels[strategy], time_text(arena, scores->fitted_ms),
                               time_text(arena, scores->unseen_ms),
                               time_text(arena, scores->reversed_ms),
                               strategy == plan->strategy ? "the advice" : ""}}});
    }
    return listing;
}

Listing list_pools(Arena *arena, const Report *report) {
    static const Column columns[] = {
        {"Pool", 'l', ""},
        {"Peak", 'r', "The most objects that were in use at once."},
        {"Misses", 'r', "The requests that found no idle object."},
        {"Held", 'r', "The most objects that it held, idle or in use."},
        {"Prewarm", 'r', "How many objects weir advises it to make at the start."},
        {"Cap", 'r', "The most objects that weir advises it to keep."},
        {0}};
    Listing listing = {.columns = columns};
    EACH(advice, &report->plan.pools) {
        const PlainPool *pool = advice->pool;
        PUSH(arena, &listing.rows,
             (Listed){.row = {{pool->name, number(arena, pool->peak), number(arena, pool->misses),
                               number(arena, pool->most_held), number(arena, advice->prewarm),
                               advice->keep ? number(arena, advice->keep) : "-"}}});
    }
    return listing;
}

void print_plan_table(Arena *arena, FILE *out, const Report *report) {
    const Listing listings[] = {list_sources(arena, report), list_scenarios(arena, report),
                                list_strategies(arena, report), list_pools(arena, report)};
    for (size_t i = 0; i < COUNT_OF(listings); i++) {
        print_listing(arena, out, &listings[i]);
    }
    EACH(sentence, &report->plan.summary) {
        (void)fprintf(out, "%s\n", printable(arena, *sentence));
    }
}

void print_replay(Arena *arena, FILE *out, const Replay *replay) {
    const Outcome *outcome = &replay->outcome;
    const double sizes[] = {outcome->retained_bytes, outcome->mean_bytes, replay->peak_total_bytes};
    static const char *const names[] = {"peakIdleBytes", "meanIdleBytes", "peakTotalBytes"};
    Rows rows = {0};
    PUSH(arena, &rows, (Row){{"rebuildMs", arena_printf(arena, "%.3f", outcome->rebuild_ms), ""}});
    PUSH(arena, &rows, (Row){{"rebuilds", number(arena, (int64_t)outcome->rebuilds), ""}});
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        PUSH(arena, &rows,
             (Row){{names[i], arena_printf(arena, "%.0f", sizes[i]), size_text(arena, sizes[i])}});
    }
    print_grid(arena, out, &rows, "lrr");
}
