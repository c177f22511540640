#include "advice/decision.h"

#include "advice/asset_advice.h"
#include "advice/measured.h"
#include "advice/pooling.h"
#include "base/text.h"

#include <inttypes.h>

static const char *const classifications[BLOCKER_KINDS + 1] = {
    "PinnedByUniqueOrSingleton", "NeedsOwnerMigration",  "NeedsEventCleanup",
    "NeedsAsyncLifetime",        "NeedsStaticOwnership", "NeedsResourceCleanup",
    "InsufficientRuntimeData"};

// Without ViewSystem, a policy means something only for a prefab that is spawned.
static bool can_be_pooled(const Candidate *candidate) {
    return candidate->policy != POLICY_UNKNOWN || candidate->usage == USAGE_SPAWNED;
}

// Anything else may be spawned too often to load each time.
static bool is_screen(const Candidate *candidate) {
    return candidate->policy != POLICY_UNKNOWN || candidate->counts[COUNT_GRAPHICS] > 0;
}

static void set_target(Arena *arena, Decision *decision, Policy target, int64_t keep_count,
                       double confidence, const char *reason) {
    decision->target = target;
    decision->target_keep_count = keep_count;
    decision->policy_confidence = confidence;
    PUSH(arena, &decision->reasons, reason);
}

static void choose_target(Arena *arena, const Report *report, Candidate *candidate) {
    static const char *const unpooled[] = {
        [USAGE_UNREFERENCED] =
            "Nothing in the project refers to it, though code may load it by name.",
        [USAGE_NESTED] = "It is only nested in other prefabs, and lives as they do.",
        [USAGE_PLACED] = "It is placed in a scene, and lives as long as that does.",
        [USAGE_SPAWNED] = "",
        [USAGE_UNKNOWN] = "A scene or prefab could not be read, so how it is used is unknown."};
    Decision *decision = &candidate->decision;
    int64_t objects = candidate->counts[COUNT_GAME_OBJECTS];
    int64_t by_size = keeps_by_size((double)objects);
    int64_t peak =
        candidate->runtime.observations.count ? candidate->runtime.peak_concurrent : UNKNOWN;
    const char *size = arena_printf(arena, "It has %s%" PRId64 " GameObjects",
                                    candidate->complete ? "" : "at least ", objects);
    if (is_pinned(candidate)) {
        set_target(arena, decision, POLICY_KEEP_FOREVER, 0, 0.95,
                   candidate->source && candidate->source->unsafe_to_destroy
                       ? "Its program marks it unsafe to destroy."
                       : "It is, or contains, a unique or singleton element.");
    } else if (is_measured(candidate)) {
        choose_measured_target(report, candidate);
    } else if (is_decided_by_pooling(candidate)) {
        choose_pooling_target(arena, candidate);
    } else if (destroys(candidate)) {
        set_target(arena, decision, candidate->policy, candidate->keep_count, 0.90,
                   "Someone chose its policy, and static evidence never reverts that.");
    } else if (objects == UNKNOWN) {
        set_target(arena, decision, POLICY_UNDETERMINED, 0, 0.35,
                   "Its hierarchy could not be read.");
    } else if (!can_be_pooled(candidate) && peak <= 0) {
        set_target(arena, decision, POLICY_UNDETERMINED, 0, 0.35, unpooled[candidate->usage]);
    } else if (holds_large_assets(candidate) && is_screen(candidate) && peak <= 1) {
        set_target(arena, decision, POLICY_DESTROY_ON_RECOVERY, 0, 0.65,
                   arena_printf(arena, "An instance that is kept holds %s of assets of its own.",
                                total_text(arena, &candidate->assets.own)));
    } else if (by_size != KEEP_ALL) {
        set_target(arena, decision, policy_that_keeps(by_size), by_size, by_size ? 0.55 : 0.65,
                   arena_printf(arena, "%s, and %d is %s.", size,
                                by_size ? MEDIUM_HIERARCHY : LARGE_HIERARCHY,
                                by_size ? "medium" : "large"));
    } else if (peak > 1) {
        set_target(arena, decision, POLICY_KEEP_N, peak, candidate->runtime.stable ? 0.55 : 0.40,
                   arena_printf(arena, "%s, and up to %" PRId64 " of it were in use at once.", size,
                                peak));
    } else {
        set_target(arena, decision, POLICY_UNDETERMINED, 0, 0.35,
                   arena_printf(arena, "%s, too few to decide by size.", size));
    }
}

static const char *action_without_target(const Candidate *candidate) {
    if (should_load_on_demand(candidate) && candidate->usage != USAGE_PLACED) {
        return "Load it on demand, to free its assets";
    }
    if (can_be_pooled(candidate)) {
        return "Collect runtime cost and usage evidence";
    }
    if (is_large_and_placed(candidate) || should_load_on_demand(candidate)) {
        return "Load it on demand instead of placing it in the scene";
    }
    return candidate->usage == USAGE_PLACED || candidate->usage == USAGE_NESTED
               ? "Nothing: it is not spawned"
               : "Collect runtime evidence, if code spawns it";
}

static bool is_from_run(const Candidate *candidate, const Finding *finding) {
    const Source *source = candidate->source;
    for (size_t i = 0; source && i < source->findings.count; i++) {
        if (source->findings.items[i].message == finding->message) {
            return true;
        }
    }
    return false;
}

static void choose_status(Arena *arena, const Report *report, Candidate *candidate) {
    Decision *decision = &candidate->decision;
    const Finding *blocker = leading_blocker(candidate);
    if (is_pinned(candidate)) {
        set_status(decision, STATUS_PINNED, 0.95, "Preserve unique/singleton ownership");
    } else if (blocker) {
        const char *fix =
            arena_printf(arena, "Fix or review %s at %s:%u",
                         is_from_run(candidate, blocker) ? "what the run's checks found,"
                                                         : rules[blocker->rule].name,
                         blocker->path, (unsigned)blocker->line);
        bool to_move = (!can_be_pooled(candidate) && is_large_and_placed(candidate)) ||
                       should_load_on_demand(candidate);
        set_status(decision,
                   destroys(candidate) ? STATUS_NEEDS_CODE_REVIEW : STATUS_NEEDS_CODE_MIGRATION,
                   0.25,
                   arena_printf(arena, "%s%s", fix,
                                candidate->pooling.churn ? ", then pool it"
                                : to_move                ? ", then load it on demand"
                                                         : ""));
    } else if (is_measured(candidate) && candidate->complete) {
        choose_measured_status(arena, report, candidate);
    } else if (!is_measured(candidate) && is_decided_by_pooling(candidate)) {
        choose_pooling_status(arena, candidate);
    } else if (!candidate->complete) {
        set_status(decision, STATUS_INSUFFICIENT_EVIDENCE, 0.25,
                   "Review by hand the parts that could not be read");
    } else if (destroys(candidate)) {
        set_status(decision, STATUS_NEEDS_RUNTIME_VALIDATION, 0.65,
                   "Preserve current policy and validate reopen cycles");
    } else if (decision->target == POLICY_UNDETERMINED) {
        set_status(decision, STATUS_INSUFFICIENT_EVIDENCE, 0.55, action_without_target(candidate));
    } else {
        set_status(decision, STATUS_NEEDS_RUNTIME_EVIDENCE, 0.55,
                   "Record a trace in which it is opened and reopened");
    }
}

void decide(Arena *arena, const Report *report, Candidate *candidate) {
    Decision *decision = &candidate->decision;
    choose_target(arena, report, candidate);
    choose_status(arena, report, candidate);
    decision->frees = target_frees(candidate);
    decision->blockers[BLOCKER_PINNED] |= is_pinned(candidate);
    EACH(finding, &candidate->findings) {
        if (is_blocked_by(candidate, finding)) {
            decision->blockers[blocker_for(finding->rule)] = true;
        }
    }
    size_t first = 0;
    while (first < BLOCKER_KINDS && !decision->blockers[first]) {
        first++;
    }
    decision->classification = decision->status == STATUS_READY_TO_APPLY ? "SafeAutomaticCandidate"
                               : decision->status == STATUS_NO_CHANGE_NEEDED
                                   ? status_names[decision->status]
                                   : classifications[first];
}

// A unique element at the root is never pooled, so its policy does nothing.
bool find_unsafe_policy(Arena *arena, const Candidate *candidate, Finding *finding) {
    const Finding *blocker = leading_blocker(candidate);
    bool holds_unique = candidate->counts[COUNT_NESTED_UNIQUE_VIEW_ELEMENTS] > 0 ||
                        candidate->counts[COUNT_SINGLETONS] > 0;
    if (!destroys(candidate) || candidate->root_is_unique || (!blocker && !holds_unique)) {
        return false;
    }
    const char *why =
        holds_unique || !blocker
            ? "it contains a unique or singleton element. Move that out"
            : arena_printf(arena, "it has %s. Fix that", rule_and_place(arena, blocker));
    *finding = (Finding){
        .rule = RULE_UNSAFE_POLICY,
        .severity = SEVERITY_ERROR,
        .path = candidate->path,
        .line = MAX(candidate->policy_line, 1),
        .message = arena_printf(
            arena, "Its policy, %s, destroys it, but %s, or set the policy to KeepForever.",
            policy_names[candidate->policy], why),
        .identity = "policy"};
    return true;
}
