#include "advice/summary.h"

#include "advice/measured.h"
#include "base/text.h"
#include "base/units.h"

#include <math.h>

enum {
    NAMES_SHOWN = 5
};

static const char *list_names(Arena *arena, const Strings *names) {
    const char *shown = join(arena, names->items, MIN(names->count, NAMES_SHOWN), ", ");
    return names->count > NAMES_SHOWN
               ? arena_printf(arena, "%s and %zu more", shown, names->count - NAMES_SHOWN)
               : shown;
}

static const char *describe_aim(Arena *arena, const Plan *plan) {
    double kept = plan->scenarios[SCENARIO_ADVICE].outcome.retained_bytes;
    if (plan->budget == UNKNOWN && plan->corners.count == 2) {
        return "The curve is a straight line, with no knee. Give --budget to trade time for "
               "memory.";
    }
    if (plan->budget == UNKNOWN) {
        return plan->strategy == STRATEGY_POLICIES
                   ? "With no --budget, the advice is the knee of the curve, past which memory "
                     "buys "
                     "little time."
                   : "With no --budget, its size is the knee of the curve, past which memory buys "
                     "little time.";
    }
    if (kept <= plan->budget && plan->strategy != STRATEGY_POLICIES) {
        return NULL;
    }
    return kept > plan->budget
               ? arena_printf(arena,
                              "The budget of %s cannot be met: what no policy can limit keeps %s.",
                              size_text(arena, plan->budget), size_text(arena, kept))
               : arena_printf(arena, "The advice is the least rebuild time that keeps at most %s.",
                              size_text(arena, plan->budget));
}

static const char *describe_effect(Arena *arena, const Report *report, size_t changes,
                                   size_t safe) {
    const Outcome *today = &report->plan.scenarios[SCENARIO_TODAY].outcome;
    const Outcome *advice = &report->plan.scenarios[SCENARIO_ADVICE].outcome;
    double freed = today->retained_bytes - advice->retained_bytes;
    double slower = advice->rebuild_ms - today->rebuild_ms;
    const char *effect = arena_printf(arena, "would %s %s, and %s %s of rebuilding in %s of use.",
                                      freed < 0 ? "take" : "free", size_text(arena, fabs(freed)),
                                      slower < 0 ? "save" : "cost", time_text(arena, fabs(slower)),
                                      time_text(arena, report->recording->seconds * 1000));
    const char *safety =
        arena_printf(arena, " %zu %s safe to apply.", safe, safe == 1 ? "is" : "are");
    if (report->plan.strategy != STRATEGY_POLICIES) {
        return arena_printf(
            arena, "A runtime budget of %s%s %s%s",
            size_text(arena, (double)report->plan.scenarios[SCENARIO_ADVICE].budget),
            changes
                ? arena_printf(arena, ", with %zu change%s of policy,", changes, plural(changes))
                : "",
            effect, changes ? safety : "");
    }
    if (!changes) {
        return report->plan.budget == UNKNOWN
                   ? "Change nothing."
                   : "Change nothing: no other policies would do better.";
    }
    return arena_printf(arena, "%zu change%s %s%s", changes, plural(changes), effect, safety);
}

static const char *describe_strategy(Arena *arena, const Plan *plan) {
    const Scores *policies = &plan->scores[STRATEGY_POLICIES];
    const Scores *winner = &plan->scores[plan->strategy];
    if (plan->strategy == STRATEGY_POLICIES) {
        return policies->fitted_ms > 0 ? "A runtime budget would do no better than fixed policies."
                                       : NULL;
    }
    return arena_printf(arena,
                        "On use that it was not fitted to, it takes %s of rebuilding, and %s if "
                        "habits reverse. Fixed policies take %s and %s.",
                        time_text(arena, winner->unseen_ms), time_text(arena, winner->reversed_ms),
                        time_text(arena, policies->unseen_ms),
                        time_text(arena, policies->reversed_ms));
}

static const char *describe_safe_part(Arena *arena, const Report *report) {
    Strings spared = {0};
    EACH(candidate, &report->candidates) {
        if (candidate->source && is_spared_as_unsafe(report, candidate)) {
            PUSH(arena, &spared, candidate->source->name);
        }
    }
    if (!spared.count) {
        return NULL;
    }
    if (!budget_evicts_safely(report)) {
        return "Nothing that the budget would evict is known to be safe to destroy, so weir apply "
               "leaves it out. Add a trace of a rehearsal that watches for leaks.";
    }
    const Outcome *outcome = &report->plan.safe_part->outcome;
    return arena_printf(arena,
                        "weir apply keeps the budget from evicting what is not known to be safe to "
                        "destroy: %s. That leaves up to %s kept, and %s of rebuilding.",
                        list_names(arena, &spared), size_text(arena, outcome->retained_bytes),
                        time_text(arena, outcome->rebuild_ms));
}

const char *describe_unsized(Arena *arena, const Recording *recording) {
    Strings unsized = {0};
    EACH(source, &recording->sources) {
        if (!source->bytes && (source->peak_idle || source->is_owned)) {
            PUSH(arena, &unsized, source->name);
        }
    }
    return unsized.count ? arena_printf(arena,
                                        "A budget of bytes cannot limit what has no size: %s. "
                                        "Record a run that gives sizes.",
                                        list_names(arena, &unsized))
                         : NULL;
}

static const char *describe_own_memory(Arena *arena, const Recording *recording) {
    return recording->weir_bytes
               ? arena_printf(
                     arena,
                     "weir itself took up to %s. The sizes include its record of each element.",
                     size_text(arena, (double)recording->weir_bytes))
               : NULL;
}

static void add_sentence(Arena *arena, Strings *summary, const char *sentence) {
    if (sentence) {
        PUSH(arena, summary, sentence);
    }
}

void summarise_plan(Arena *arena, Report *report) {
    Strings *summary = &report->plan.summary;
    Strings unsure = {0};
    Strings slow = {0};
    Strings unclear = {0};
    Strings unbound = {0};
    size_t changes = 0;
    size_t safe = 0;
    EACH(candidate, &report->candidates) {
        if (!candidate->source) {
            continue;
        }
        changes += changes_policy(candidate);
        safe += changes_policy(candidate) && candidate->decision.status == STATUS_READY_TO_APPLY;
        if ((can_be_planned(report, candidate) || changes_policy(candidate)) &&
            candidate->source->reopens < LEAST_REOPENS) {
            PUSH(arena, &unsure, candidate->source->name);
        }
        if (candidate->source->leaks_unclear &&
            (changes_policy(candidate) || candidate->source->is_owned ||
             is_left_to_budget(report, candidate))) {
            PUSH(arena, &unclear, candidate->source->name);
        }
        if (candidate->source->skipped_policy) {
            PUSH(arena, &unbound, candidate->source->name);
        }
        if (candidate->decision.over_a_frame) {
            PUSH(arena, &slow, candidate->source->name);
        }
    }
    if (report->recording->sources.count) {
        bool has_budget =
            report->plan.budget != UNKNOWN || report->plan.strategy != STRATEGY_POLICIES;
        PUSH(arena, summary, describe_effect(arena, report, changes, safe));
        add_sentence(arena, summary, describe_aim(arena, &report->plan));
        add_sentence(arena, summary, describe_strategy(arena, &report->plan));
        add_sentence(arena, summary, describe_safe_part(arena, report));
        add_sentence(arena, summary,
                     has_budget ? describe_unsized(arena, report->recording) : NULL);
        add_sentence(arena, summary, describe_own_memory(arena, report->recording));
        if (report->recording->has_rehearsal && !report->recording->has_use) {
            PUSH(arena, summary,
                 "Only a rehearsal was given, so it stands in for real use. Add a trace of that.");
        }
    }
    if (unsure.count) {
        PUSH(arena, summary,
             arena_printf(arena, "Confidence is low, with fewer than %d reopens, for: %s.",
                          LEAST_REOPENS, list_names(arena, &unsure)));
    }
    if (unclear.count) {
        PUSH(arena, summary,
             arena_printf(
                 arena,
                 "Memory did not come back to its level clearly enough to rule out a leak in: %s. "
                 "Rehearse one route more often, with the rest of the program at rest.",
                 list_names(arena, &unclear)));
    }
    if (unbound.count) {
        PUSH(arena, summary,
             arena_printf(arena,
                          "ReturnToGlobalPool queues a child whatever its policy says, and does so "
                          "for: %s. UseChildPolicy would let a policy limit that.",
                          list_names(arena, &unbound)));
    }
    if (slow.count) {
        PUSH(arena, summary,
             arena_printf(arena, "A rebuild takes longer than a frame at 60 Hz for: %s.",
                          list_names(arena, &slow)));
    }
}
