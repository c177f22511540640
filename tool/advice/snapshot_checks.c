#include "advice/snapshot_checks.h"

#include "base/text.h"

#include <inttypes.h>

static const char *const stage_names[STAGES] = {"baseline", "open", "return", "reopen",
                                                "second return"};

const Source *traced_source(const Evidence *evidence, const History *history) {
    IdentityMatch match = match_identity(&evidence->trace_sources, history->identity);
    return match.kind ? &evidence->trial->recording->sources.items[match.number] : NULL;
}

Check check_sequence(const Evidence *evidence) {
    const Snapshot *snapshots = evidence->trial->snapshots;
    const History *subject = evidence->subject;
    for (size_t stage = OPEN; stage < STAGES; stage++) {
        if (snapshots[stage].seconds < snapshots[stage - 1].seconds) {
            return CHECKED(evidence, FAILED, "the %s snapshot is older than the %s",
                           stage_names[stage], stage_names[stage - 1]);
        }
    }
    if (!subject->knows[METRIC_ACTIVE]) {
        return CHECKED(evidence, NOT_CHECKED, "the snapshots have no count of active instances");
    }
    for (size_t stage = OPEN; stage < STAGES; stage += 2) {
        if (!subject->counts[stage][METRIC_ACTIVE]) {
            return CHECKED(evidence, FAILED, "%s is not active at the %s", subject->identity.name,
                           stage_names[stage]);
        }
    }
    for (size_t stage = OPEN; stage < STAGES; stage += 2) {
        if (subject->counts[stage][METRIC_ACTIVE] <= subject->counts[stage - 1][METRIC_ACTIVE] ||
            subject->counts[stage][METRIC_ACTIVE] <= subject->counts[BASELINE][METRIC_ACTIVE]) {
            return CHECKED(
                evidence,
                subject->unique || peak_of(subject, METRIC_IN_REQUESTED_POOLS) ? NOT_CHECKED
                                                                               : FAILED,
                "%s has no more active at the %s than before it, so it is not seen to open",
                subject->identity.name, stage_names[stage]);
        }
    }
    return CHECKED(evidence, PASSED, "the snapshots are in order, and %s opens twice",
                   subject->identity.name);
}

// ViewSystem queues only a few of its pending instances in each frame. One that has got there by
// the second snapshot, and had not by the first, is no growth.
static int64_t count_for_growth(const History *history, size_t stage, Metric metric) {
    const int64_t *counts = history->counts[stage];
    return counts[metric] + (metric == METRIC_QUEUED ? counts[METRIC_PENDING] : 0);
}

// A budget may evict at the first return what it keeps at the second. That is no growth while the
// source has no more instances than it had at the first open. An owner's idle children are active.
static bool is_budgets_doing(const Evidence *evidence, const History *history, Metric metric) {
    const int64_t *open = history->counts[OPEN];
    const int64_t *last = history->counts[SECOND_RETURN];
    bool is_idle =
        metric == METRIC_QUEUED || (metric == METRIC_ACTIVE && history != evidence->subject &&
                                    peak_of(history, METRIC_IN_REQUESTED_POOLS));
    return evidence->trial->snapshots[RETURN].may_evict && is_idle &&
           last[METRIC_ACTIVE] + last[METRIC_QUEUED] + last[METRIC_PENDING] <=
               open[METRIC_ACTIVE] + open[METRIC_QUEUED] + open[METRIC_PENDING];
}

Check check_growth(const Evidence *evidence) {
    static const Metric metrics[] = {METRIC_PENDING, METRIC_QUEUED, METRIC_ACTIVE};
    static const char *const names[] = {"pending", "queued or pending", "active"};
    EACH(history, &evidence->histories) {
        for (size_t i = 0; i < COUNT_OF(metrics); i++) {
            int64_t first = count_for_growth(history, RETURN, metrics[i]);
            int64_t second = count_for_growth(history, SECOND_RETURN, metrics[i]);
            if (history->knows[metrics[i]] && second > first &&
                !is_budgets_doing(evidence, history, metrics[i])) {
                return CHECKED(evidence, FAILED,
                               "%s grew from %" PRId64 " to %" PRId64 " %s between the returns",
                               history->identity.name, first, second, names[i]);
            }
        }
    }
    return evidence->subject->knows[METRIC_QUEUED] && evidence->subject->knows[METRIC_PENDING]
               ? CHECKED(evidence, PASSED,
                         "no source has more instances at the second return than at the first")
               : CHECKED(evidence, NOT_CHECKED, "the snapshots lack the queued or pending counts");
}

// A snapshot cannot tell ReturnToGlobalPool from UseChildPolicy. A trace can.
static bool may_outlive_owner(const Evidence *evidence, const History *history) {
    const Source *traced = traced_source(evidence, history);
    return traced
               ? traced->returns_to_global
               : peak_of(history, METRIC_OWNER_AWARE) > peak_of(history, METRIC_DESTROY_WITH_OWNER);
}

Check check_policy(const Evidence *evidence) {
    const History *subject = evidence->subject;
    const char *aside = NULL;
    EACH(history, &evidence->histories) {
        int64_t keeps =
            history->unique ? KEEP_ALL : policy_keeps(history->policy, history->keep_count);
        for (size_t stage = RETURN; stage < STAGES; stage += 2) {
            const int64_t *counts = history->counts[stage];
            int64_t left =
                counts[METRIC_QUEUED] + (history == subject ? counts[METRIC_PENDING] : 0);
            if (left > keeps && (may_outlive_owner(evidence, history) ||
                                 (history->holds_unique && history != subject))) {
                aside = history == subject || !aside ? history->identity.name : aside;
            } else if (left > keeps) {
                return CHECKED(evidence, FAILED,
                               "%s is %s, but has %" PRId64 " queued and %" PRId64
                               " pending at the %s%s",
                               history->identity.name,
                               policy_text(evidence->arena, history->policy, history->keep_count),
                               counts[METRIC_QUEUED], counts[METRIC_PENDING], stage_names[stage],
                               history->holds_unique ? "; it holds a unique element" : "");
            }
        }
    }
    if (aside == subject->identity.name || subject->policy == POLICY_UNKNOWN ||
        !subject->knows[METRIC_QUEUED]) {
        return CHECKED(evidence, NOT_CHECKED,
                       aside == subject->identity.name
                           ? "%s is a child that may return to the global pool"
                           : "the snapshots lack the policy or queued count of %s",
                       subject->identity.name);
    }
    return CHECKED(
        evidence, PASSED, "%s is %s, and has %" PRId64 " queued at the second return%s",
        subject->identity.name, policy_text(evidence->arena, subject->policy, subject->keep_count),
        subject->counts[SECOND_RETURN][METRIC_QUEUED],
        aside ? arena_printf(evidence->arena, "; %s may be kept whatever its policy", aside) : "");
}

// Instances that were not owner-bound at an open may be queued after it.
Check check_children(const Evidence *evidence) {
    bool knows = false;
    size_t bound = 0;
    EACH(history, &evidence->histories) {
        knows |= history->knows[METRIC_DESTROY_WITH_OWNER];
        if (history->has_strays) {
            return CHECKED(evidence, FAILED,
                           "%s has instances that are queued globally, or whose owner is gone, "
                           "but still tied to a child pool",
                           history->identity.name);
        }
        if (history->unique || !peak_of(history, METRIC_DESTROY_WITH_OWNER)) {
            continue;
        }
        bound++;
        for (size_t stage = RETURN; stage < STAGES; stage += 2) {
            const int64_t *before = history->counts[stage - 1];
            int64_t unbound = before[METRIC_QUEUED] + before[METRIC_PENDING] +
                              MAX(before[METRIC_ACTIVE] - before[METRIC_DESTROY_WITH_OWNER], 0);
            if (history->counts[stage][METRIC_QUEUED] > unbound) {
                return CHECKED(evidence, FAILED,
                               "%" PRId64 " owner-bound %s are in the global pool at the %s",
                               history->counts[stage][METRIC_QUEUED] - unbound,
                               history->identity.name, stage_names[stage]);
            }
        }
    }
    return !knows  ? CHECKED(evidence, NOT_CHECKED,
                             "these snapshots do not say which instances have an owner")
           : bound ? CHECKED(evidence, PASSED, "no owner-bound child is left in the global pool")
                   : CHECKED(evidence, PASSED, "no child is bound to an owner");
}

// A child in its owner's own queue counts as active, so a return need not lower a child's count.
Check check_duplicates(const Evidence *evidence) {
    const History *subject = evidence->subject;
    if (!subject->knows[METRIC_ACTIVE]) {
        return CHECKED(evidence, NOT_CHECKED, "the snapshots have no count of active instances");
    }
    EACH(history, &evidence->histories) {
        for (size_t stage = RETURN; stage < STAGES; stage++) {
            size_t like =
                stage == REOPEN || peak_of(history, METRIC_IN_REQUESTED_POOLS) ? OPEN : BASELINE;
            if ((stage == REOPEN || history == subject) &&
                history->counts[stage][METRIC_ACTIVE] > history->counts[like][METRIC_ACTIVE]) {
                return CHECKED(evidence, FAILED,
                               "%s has %" PRId64 " active at the %s, and had %" PRId64 " at the %s",
                               history->identity.name, history->counts[stage][METRIC_ACTIVE],
                               stage_names[stage], history->counts[like][METRIC_ACTIVE],
                               stage_names[like]);
            }
        }
    }
    return CHECKED(evidence, PASSED,
                   "%s has %" PRId64 " active at the reopen, and none left over at a return",
                   subject->identity.name, subject->counts[REOPEN][METRIC_ACTIVE]);
}

// The first open may load an asset, once for each page item that names it, and a return may drop
// it, as may a budget at any time. Beyond that nothing may change.
Check check_handles(const Evidence *evidence) {
    for (size_t stage = 0; stage < STAGES; stage++) {
        if (!evidence->trial->snapshots[stage].knows_handles) {
            return CHECKED(evidence, NOT_CHECKED, "the %s snapshot does not count asset handles",
                           stage_names[stage]);
        }
    }
    HandleHistories handles = handle_histories(evidence->arena, evidence->trial);
    EACH(handle, &handles) {
        const int64_t *valid = handle->valid;
        for (size_t stage = OPEN; stage < STAGES; stage++) {
            size_t like = stage >= REOPEN ? stage - 2 : BASELINE;
            if (evidence->trial->snapshots[stage].may_evict &&
                MAX(valid[stage], valid[like]) <= 1) {
                continue;
            }
            if (stage >= REOPEN ? valid[stage] != valid[like]
                                : valid[stage] > MAX(valid[like], MAX(handle->page_items, 1))) {
                return CHECKED(
                    evidence, FAILED,
                    "%s has %" PRId64 " valid handles at the %s, and had %" PRId64 " at the %s",
                    handle->key, valid[stage], stage_names[stage], valid[like], stage_names[like]);
            }
        }
    }
    return handles.count
               ? CHECKED(evidence, PASSED, "each of %zu asset%s is held alike in both cycles",
                         handles.count, plural(handles.count))
               : CHECKED(evidence, PASSED, "no asset handle is held");
}
