#include "model/candidate.h"

const char *const usage_names[5] = {"Unreferenced", "Nested", "Placed", "Spawned", "Unknown"};

const char *const count_names[COUNT_KINDS] = {"gameObjects",         "transforms",
                                              "monoBehaviours",      "graphics",
                                              "selectables",         "layoutGroups",
                                              "animators",           "nestedViewElements",
                                              "uniqueViewElements",  "nestedUniqueViewElements",
                                              "singletonComponents", "unresolvedScripts"};

const char *const blocker_names[BLOCKER_KINDS] = {
    "UniqueOrSingletonOwnership", "OwnerlessRequestedPool",         "UnmanagedEventSubscription",
    "AsyncWithoutLifetimeGuard",  "StaticCallbackOrCacheOwnership", "UnreleasedResource"};

const char *const status_names[STATUS_KINDS] = {"Pinned",
                                                "NeedsCodeReview",
                                                "NeedsCodeMigration",
                                                "NeedsRuntimeValidation",
                                                "NeedsRuntimeEvidence",
                                                "InsufficientEvidence",
                                                "ReadyToApply",
                                                "NoChangeNeeded"};

const Finding *leading_blocker(const Candidate *candidate) {
    const Finding *leading = NULL;
    Blocker first = BLOCKER_NONE;
    EACH(finding, &candidate->findings) {
        if (blocker_for(finding->rule) < first) {
            first = blocker_for(finding->rule);
            leading = finding;
        }
    }
    return leading;
}

bool is_pinned(const Candidate *candidate) {
    return candidate->counts[COUNT_UNIQUE_VIEW_ELEMENTS] > 0 ||
           candidate->counts[COUNT_SINGLETONS] > 0 || candidate->in_unique_table ||
           (candidate->source && is_source_pinned(candidate->source));
}

int64_t keeps_today(const Candidate *candidate) {
    return is_pinned(candidate) ? KEEP_ALL : policy_keeps(candidate->policy, candidate->keep_count);
}

bool should_load_on_demand(const Candidate *candidate) {
    const AssetBytes *assets = &candidate->assets;
    return has_large_assets(candidate) && !is_pinned(candidate) && assets->keeper_count &&
           (assets->keeper_count == 1 || assets->keepers.items[0].kind != KEEPER_NESTED);
}

bool changes_policy(const Candidate *candidate) {
    const Decision *decision = &candidate->decision;
    return decision->target != POLICY_UNDETERMINED &&
           policy_keeps(decision->target, decision->target_keep_count) != keeps_today(candidate);
}

bool reuses_more(const Candidate *candidate) {
    const Decision *decision = &candidate->decision;
    // A prefab that no pool is known to hold is destroyed after each use.
    int64_t today = candidate->policy == POLICY_UNKNOWN ? 0 : keeps_today(candidate);
    return changes_policy(candidate) &&
           policy_keeps(decision->target, decision->target_keep_count) > today;
}

const Finding *first_leak(const Candidate *candidate) {
    const Findings *lists[] = {&candidate->findings, &candidate->supporting_findings};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        EACH(finding, lists[i]) {
            if (is_about_holding(finding->rule)) {
                return finding;
            }
        }
    }
    return NULL;
}

bool is_read_clean(const Candidate *candidate) {
    return has_prefab(candidate) && candidate->complete && !candidate->unread.count &&
           !candidate->escapes.count && !first_leak(candidate);
}

const char *why_not_read_clean(Arena *arena, const Candidate *candidate) {
    const Finding *leak = first_leak(candidate);
    const Escape *escape = candidate->escapes.items;
    if (!candidate->complete) {
        return "one of its files could not be read";
    }
    if (leak) {
        return arena_printf(arena, "it has %s", rule_and_place(arena, leak));
    }
    if (candidate->escapes.count) {
        return arena_printf(arena, "it escapes at %s:%u", escape->path, (unsigned)escape->line);
    }
    return candidate->unread.count ? candidate->unread.items[0] : NULL;
}

IdentityIndex index_candidates(Arena *arena, const Report *report) {
    IdentityIndex index = {0};
    EACH(candidate, &report->candidates) {
        add_identity(arena, &index, (Identity){candidate->guid, candidate->path, candidate->name});
    }
    return index;
}

bool owns_pinned(const Report *report, const Source *source) {
    bool found = false;
    EACH(kind, &source->child_kinds) {
        found |= is_pinned(report->by_source[kind->source]);
    }
    return found;
}

bool may_get_policy(const Report *report, const Candidate *candidate) {
    return !is_pinned(candidate) && !owns_pinned(report, candidate->source);
}

bool can_be_planned(const Report *report, const Candidate *candidate) {
    const Source *source = candidate->source;
    return may_get_policy(report, candidate) && source->peak_idle && source->first_builds.count &&
           family_of(report->recording, source).bytes > 0;
}

bool is_left_to_budget(const Report *report, const Candidate *candidate) {
    return report->plan.strategy != STRATEGY_POLICIES && may_get_policy(report, candidate) &&
           candidate->planned_keeps && candidate->source->peak_idle &&
           !candidate->source->low_memory_only;
}

bool budget_evicts_safely(const Report *report) {
    EACH(candidate, &report->candidates) {
        if (candidate->source && is_left_to_budget(report, candidate) &&
            candidate->decision.safe_to_destroy) {
            return true;
        }
    }
    return false;
}

Outcome advised_outcome(const Report *report, const Candidate *candidate) {
    const Scenario *advice = &report->plan.scenarios[SCENARIO_ADVICE];
    Outcome outcome = *outcome_at(candidate->source, candidate->planned_keeps);
    if (advice->rebuilds) {
        BuildTotal builds = advice->rebuilds[candidate->source - report->recording->sources.items];
        outcome.rebuilds = builds.count;
        outcome.rebuild_ms = builds.milliseconds;
    }
    return outcome;
}
