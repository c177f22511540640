// As much of a stored report as it takes to act on it. Plain data.
#ifndef TOOL_ADVISED_H
#define TOOL_ADVISED_H

#include "model/plan.h"

typedef struct Advised {
    const char *name; // as a trace has it, if one does
    const char *guid; // either may be ""
    const char *path;
    Policy policy;
    int64_t keep_count;
    Policy target;
    int64_t target_keep_count;
    int64_t most_needed; // instances at once, in the traces; 0 if that is unknown
    const char *next_action;
    Strings children; // the GUIDs of the sources that are destroyed with it
    Strings scripts;  // sorted
    Strings escapes;  // their identities
    bool read_clean;  // the two kinds of evidence that it is safe to destroy
    bool rehearsed;
    int64_t unresolved_scripts;
    bool complete; // all of its prefab and scripts were read
    bool traced;
    bool pinned;
    bool blocked;
    bool safe;            // to apply with no review
    bool safe_to_destroy; // whatever its target

    bool left_to_budget;
    Forecast forecast; // if the report has a runtime budget

    bool selected;  // for applying
    bool named;     // with --only, whether or not its policy changes
    bool in_prefab; // where its policy is kept, rather than in a policy file
} Advised;

typedef struct AdvisedPool {
    const char *name;
    int64_t prewarm;
    int64_t keep;
    bool selected;
} AdvisedPool;

typedef struct AdviceFile {
    ARRAY(Advised) entries;
    IdentityIndex index; // of those
    ARRAY(AdvisedPool) pools;
    double budget; // in bytes, or UNKNOWN
    Strategy strategy;
    bool has_forecasts; // and so a budget that was replayed
    int64_t half_life_s;
    bool has_prefabs;
    bool by_name; // the selection was, so an earlier one stands
} AdviceFile;

static inline bool is_a_change(const Advised *entry) {
    return entry->target < REAL_POLICIES &&
           (entry->policy >= REAL_POLICIES ||
            policy_keeps(entry->policy, entry->keep_count) !=
                policy_keeps(entry->target, entry->target_keep_count));
}

// NULL if the report has none for it.
static inline const Advised *entry_for(const AdviceFile *advice, Identity identity) {
    IdentityMatch match = match_identity(&advice->index, identity);
    return match.kind ? &advice->entries.items[match.number] : NULL;
}

// An entry that a budget over all of them could harm, or NULL.
static inline const Advised *first_unsafe(const AdviceFile *advice) {
    EACH(entry, &advice->entries) {
        if (!entry->pinned && !entry->safe_to_destroy && !entry->selected) {
            return entry;
        }
    }
    return NULL;
}

// Whether the advice has a runtime budget that weir apply writes without being told to.
static inline bool has_safe_budget(const AdviceFile *advice) {
    bool evicts = false;
    EACH(entry, &advice->entries) {
        evicts |= entry->left_to_budget && entry->safe_to_destroy;
    }
    return advice->strategy == STRATEGY_POLICIES ? !first_unsafe(advice) : evicts;
}

#endif
