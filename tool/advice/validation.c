#include "advice/validation.h"

#include "advice/history.h"
#include "base/text.h"
#include "base/units.h"

#include <inttypes.h>

static const char *const stage_names[STAGES] = {"baseline", "open", "return", "reopen",
                                                "second return"};

typedef struct Evidence {
    Arena *arena;
    const Trial *trial;
    Histories histories;
    const History *subject;
    IdentityIndex trace_sources;
    const Source *traced; // the subject, or NULL
} Evidence;

#define CHECKED(evidence, verdict, ...)                                                            \
    ((Check){.result = (verdict), .detail = arena_printf((evidence)->arena, __VA_ARGS__)})

// NULL if no trace has it.
static const Source *traced_source(const Evidence *evidence, const History *history) {
    IdentityMatch match = match_identity(&evidence->trace_sources, history->identity);
    return match.kind ? &evidence->trial->recording->sources.items[match.number] : NULL;
}

static Check check_sequence(const Evidence *evidence) {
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

static Check check_growth(const Evidence *evidence) {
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

static Check check_policy(const Evidence *evidence) {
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
static Check check_children(const Evidence *evidence) {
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
static Check check_duplicates(const Evidence *evidence) {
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
static Check check_handles(const Evidence *evidence) {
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

static Check check_console(const Evidence *evidence) {
    const Console *console = evidence->trial->console;
    int64_t counted = evidence->trial->snapshots[SECOND_RETURN].console_errors;
    if (counted > 0) {
        return CHECKED(evidence, FAILED, "the snapshots count %" PRId64 " error%s in the console",
                       counted, plural((size_t)counted));
    }
    if (!console) {
        return counted ? CHECKED(evidence, NOT_CHECKED, "give the console's output with --log")
                       : CHECKED(evidence, PASSED, "the snapshots count no error in the console");
    }
    return console->errors ? CHECKED(evidence, FAILED, "%zu line%s of errors; the first is %s",
                                     console->errors, plural(console->errors), console->first_error)
                           : CHECKED(evidence, PASSED, "no error in %u line%s",
                                     (unsigned)console->lines, plural(console->lines));
}

static Check check_trace(const Evidence *evidence) {
    if (!evidence->trial->recording) {
        return CHECKED(evidence, NOT_CHECKED, "give the run's trace with --trace");
    }
    const Trace *unsure = NULL;
    EACH(trace, &evidence->trial->recording->traces) {
        if (trace->findings) {
            return CHECKED(evidence, FAILED, "%zu finding%s; the first is %s", trace->findings,
                           plural(trace->findings), trace->first_finding);
        }
        unsure = trace->cut_off || !trace->checks_on ? trace : unsure;
    }
    return unsure ? CHECKED(evidence, NOT_CHECKED, "%s %s", unsure->path,
                            unsure->cut_off ? "is cut off" : "has no checks on")
                  : CHECKED(evidence, PASSED, "the checks were on, and found nothing");
}

typedef struct Amount {
    double least;        // that the evidence shows
    const char *unknown; // why it may be more, or NULL
} Amount;

// `limit` may be UNKNOWN. One that was given must be shown to hold.
static Check against_limit(const Evidence *evidence, Amount amount, double limit,
                           char *(*text)(Arena *, double), const char *what, const char *option) {
    bool over = limit >= 0 && amount.least > limit;
    if (amount.unknown && !over) {
        return limit < 0
                   ? CHECKED(evidence, NOT_CHECKED, "%s", amount.unknown)
                   : CHECKED(evidence, FAILED, "%s cannot be checked: %s", option, amount.unknown);
    }
    const char *fact =
        arena_printf(evidence->arena, "%s %s", what, text(evidence->arena, amount.least));
    return limit < 0 ? CHECKED(evidence, NOT_CHECKED, "%s; %s sets a limit", fact, option)
                     : CHECKED(evidence, over ? FAILED : PASSED, "%s, %s the limit of %s", fact,
                               over ? "over" : "within", text(evidence->arena, limit));
}

// Why the trace cannot stand in for what the snapshots lack, or NULL.
static const char *gap_in_trace(const Evidence *evidence) {
    const Recording *recording = evidence->trial->recording;
    if (!recording) {
        return "these snapshots do not show it; give the run's trace with --trace";
    }
    EACH(trace, &recording->traces) {
        if (trace->cut_off) {
            return arena_printf(evidence->arena, "%s is cut off", trace->path);
        }
    }
    return evidence->traced && evidence->traced->first_builds.count
               ? NULL
               : arena_printf(evidence->arena, "the trace never builds %s",
                              evidence->subject->identity.name);
}

// A replay repeats no eviction, so with those it shows more than the run kept.
static Amount idle_bytes_in_trace(const Evidence *evidence) {
    const Recording *recording = evidence->trial->recording;
    Amount idle = {evidence->traced ? evidence->trial->peak_idle_bytes : 0, gap_in_trace(evidence)};
    if (!evidence->traced) {
        return idle;
    }
    EACH(source, &recording->sources) {
        if (!source->bytes &&
            (source->peak_idle || source->is_owned || source == evidence->traced)) {
            idle.unknown =
                arena_printf(evidence->arena, "the trace has no size for %s", source->name);
        }
    }
    EACH(trace, &recording->traces) {
        if (trace->evictions) {
            idle = (Amount){0, "the trace has evictions; record a run that has none"};
        }
    }
    return idle;
}

static Check check_memory(const Evidence *evidence) {
    const Trial *trial = evidence->trial;
    Amount idle = idle_bytes_in_trace(evidence);
    for (size_t stage = 0; stage < STAGES; stage++) {
        double shown = (double)trial->snapshots[stage].idle_bytes;
        idle = shown < 0 ? idle : (Amount){MAX(idle.least, shown), NULL};
    }
    return against_limit(evidence, idle, trial->max_bytes, size_text, "idle elements take at most",
                         "--max-bytes");
}

// The snapshots count all that was built for the reopen. Only if they cannot does the trace stand
// in.
static Check check_reopen(const Evidence *evidence) {
    const Trial *trial = evidence->trial;
    double before = trial->snapshots[RETURN].instantiate_ms;
    double after = trial->snapshots[REOPEN].instantiate_ms;
    bool counted = before >= 0 && after >= before;
    Amount took = {counted ? after - before : 0, counted ? NULL : gap_in_trace(evidence)};
    if (!counted && !took.unknown && !evidence->subject->counts[RETURN][METRIC_QUEUED]) {
        Family family = family_of(trial->recording, evidence->traced);
        took.least = family.rebuild_ms - family.destroy_ms;
    }
    return against_limit(evidence, took, trial->max_reopen_ms, time_text,
                         "building for the reopen took", "--max-reopen-ms");
}

static Check check_content(const Evidence *evidence) {
    return evidence->trial->content_ok
               ? CHECKED(evidence, PASSED, "you have looked at it after the reopen")
               : CHECKED(evidence, NOT_CHECKED,
                         "look at its text, buttons, images and animations after the reopen, then "
                         "give --content-ok");
}

Checks validate(Arena *arena, const Trial *trial) {
    static const struct {
        const char *name;
        Check (*run)(const Evidence *evidence);
    } all[] = {
        {"sequence", check_sequence},  {"growth", check_growth},         {"policy", check_policy},
        {"children", check_children},  {"duplicates", check_duplicates}, {"handles", check_handles},
        {"console", check_console},    {"run-checks", check_trace},      {"memory", check_memory},
        {"reopen-time", check_reopen}, {"content", check_content}};
    Evidence evidence = {
        .arena = arena, .trial = trial, .histories = source_histories(arena, trial)};
    Checks checks = {0};
    evidence.subject = find_history(arena, &evidence.histories, trial->source);
    if (evidence.subject && trial->recording) {
        evidence.trace_sources = index_sources(arena, trial->recording);
        evidence.traced = traced_source(&evidence, evidence.subject);
    }
    for (size_t i = 0; evidence.subject && i < COUNT_OF(all); i++) {
        Check check = all[i].run(&evidence);
        check.name = all[i].name;
        PUSH(arena, &checks, check);
    }
    return checks;
}
