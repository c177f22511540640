#include "advice/measured.h"

#include "base/text.h"

#include <math.h>

#define FRAME_MS (1000.0 / 60)
#define KEEP_IT "Nothing: keep its policy"

bool is_measured(const Candidate *candidate) {
    return candidate->source &&
           (candidate->source->opens || candidate->source->peak_idle || !has_prefab(candidate) ||
            candidate->planned_keeps != keeps_today(candidate));
}

// 0.35 with no reopen, 0.65 with three, and never 0.95.
static double confidence_from(const Source *source) {
    double reopens = (double)source->reopens;
    double confidence = 0.35 + 0.6 * reopens / (reopens + LEAST_REOPENS);
    bool only_cold = !has_warm_cost(source);
    return round(100 *
                 (confidence - (only_cold ? 0.05 : 0) - (source->bytes_are_proxy ? 0.05 : 0))) /
           100;
}

void choose_measured_target(const Report *report, Candidate *candidate) {
    Decision *decision = &candidate->decision;
    const Source *source = candidate->source;
    decision->target = policy_that_keeps(candidate->planned_keeps);
    decision->target_keep_count = decision->target == POLICY_KEEP_N ? candidate->planned_keeps : 0;
    decision->policy_confidence =
        can_be_planned(report, candidate) ? confidence_from(source) : 0.35;
    decision->over_a_frame = family_of(report->recording, source).rebuild_ms > FRAME_MS &&
                             (candidate->planned_keeps < source->peak_idle ||
                              advised_outcome(report, candidate).rebuilds > 0);
}

// Each kind of evidence is worth 0.8 alone. Neither outweighs a known leak or an unreadable file.
static double safety_of(const Candidate *candidate) {
    bool scripts_read = candidate->source_is_stable && is_read_clean(candidate);
    bool survived = candidate->source->survived_rebuild;
    if (candidate->source->had_finding || !candidate->complete || first_leak(candidate)) {
        return 0.25;
    }
    return scripts_read && survived ? 0.95 : scripts_read || survived ? 0.8 : 0.55;
}

const Candidate *weakest_of_family(const Report *report, const Candidate *candidate) {
    const Candidate *weakest = candidate;
    EACH(kind, &candidate->source->child_kinds) {
        const Candidate *child = report->by_source[kind->source];
        if (is_pinned(child) || leading_blocker(child)) {
            return child;
        }
        weakest = safety_of(child) < safety_of(weakest) ? child : weakest;
    }
    return weakest;
}

// What stands between a change and applying it with no review; NULL if nothing does.
static const char *missing_evidence(Arena *arena, const Candidate *candidate,
                                    const Candidate *weakest) {
    const Decision *decision = &candidate->decision;
    if (!candidate->source_is_stable) {
        return has_prefab(candidate) ? "Record its GUID: it was matched by name only"
                                     : "Record the GUID of a prefab in this project";
    }
    if (weakest->source->had_finding) {
        return arena_printf(arena, "Fix what the run's checks found in %s", weakest->name);
    }
    if (!weakest->complete) {
        return arena_printf(arena, "Repair the files of %s that could not be read", weakest->name);
    }
    const Finding *leak = first_leak(weakest);
    if (leak) {
        return arena_printf(arena, "Fix or review %s", rule_and_place(arena, leak));
    }
    if (candidate->source->reopens < LEAST_REOPENS ||
        decision->policy_confidence < LEAST_POLICY_CONFIDENCE) {
        return "Record more reopens of it: confidence is low";
    }
    if (decision->safety_confidence >= LEAST_SAFETY_CONFIDENCE) {
        return NULL;
    }
    if (weakest->source->leaks_unclear) {
        return arena_printf(arena, "Rehearse for longer, with automatic checks: %s may leak",
                            weakest == candidate ? "it" : weakest->name);
    }
    return arena_printf(arena, "Record a rehearsal%s%s that watches for leaks%s",
                        weakest == candidate ? "" : " of ",
                        weakest == candidate ? "" : weakest->name,
                        *weakest->guid ? "" : ", with heap_in_use");
}

void choose_measured_status(Arena *arena, const Report *report, Candidate *candidate) {
    Decision *decision = &candidate->decision;
    const Candidate *weakest = weakest_of_family(report, candidate);
    if (weakest != candidate && (is_pinned(weakest) || leading_blocker(weakest))) {
        const Finding *blocker = leading_blocker(weakest);
        decision->blockers[blocker ? blocker_for(blocker->rule) : BLOCKER_PINNED] = true;
        set_status(decision,
                   destroys(candidate) ? STATUS_NEEDS_CODE_REVIEW : STATUS_NEEDS_CODE_MIGRATION,
                   0.25, arena_printf(arena, "Fix or review its child %s first", weakest->name));
        return;
    }
    decision->safety_confidence = safety_of(weakest);
    decision->safe_to_destroy =
        candidate->source_is_stable && decision->safety_confidence >= LEAST_SAFETY_CONFIDENCE;
    const char *missing = missing_evidence(arena, candidate, weakest);
    if (!can_be_planned(report, candidate)) {
        decision->status = STATUS_INSUFFICIENT_EVIDENCE;
        decision->next_action = candidate->source->is_owned && !candidate->source->peak_idle
                                    ? "Nothing: its owner decides"
                                    : "Record a run that builds it and hands it back";
        return;
    }
    if (reuses_more(candidate) && candidate->source->reopens >= LEAST_REOPENS) {
        decision->status = STATUS_NEEDS_RUNTIME_VALIDATION;
        decision->next_action = "Check that a reused one starts afresh, then apply it with --only";
    } else if (missing) {
        decision->status = candidate->source->reopens < LEAST_REOPENS ? STATUS_INSUFFICIENT_EVIDENCE
                           : destroys(candidate) ? STATUS_NEEDS_RUNTIME_VALIDATION
                                                 : STATUS_NEEDS_RUNTIME_EVIDENCE;
        decision->next_action =
            changes_policy(candidate) || destroys(candidate) ? missing : KEEP_IT;
    } else {
        decision->status =
            changes_policy(candidate) ? STATUS_READY_TO_APPLY : STATUS_NO_CHANGE_NEEDED;
        decision->next_action = changes_policy(candidate) ? "Apply it, then validate" : KEEP_IT;
    }
    if (is_left_to_budget(report, candidate) && !changes_policy(candidate)) {
        decision->next_action = decision->safe_to_destroy ? "Apply the budget, then validate"
                                : candidate->source->reopens < LEAST_REOPENS || !missing
                                    ? "Record a rehearsal that reopens it, and watches for leaks"
                                    : missing;
    }
}
