#include "advice/validation.h"

#include "advice/history.h"
#include "base/text.h"
#include "base/units.h"

#include <inttypes.h>

static const char *const stage_names[STAGES] = {"baseline", "open", "return", "reopen",
                                                "second return"};

typedef struct Judge {
    Arena *arena;
    const Trial *trial;
    Histories histories;
    const History *subject;
    const Source *traced; // the subject, or NULL
} Judge;

#define VERDICT(judge, verdict, ...)                                                               \
    ((Check){.result = (verdict), .detail = arena_printf((judge)->arena, __VA_ARGS__)})

static Check check_sequence(const Judge *judge) {
    const Snapshot *snapshots = judge->trial->snapshots;
    const History *subject = judge->subject;
    for (size_t stage = OPEN; stage < STAGES; stage++) {
        if (snapshots[stage].seconds < snapshots[stage - 1].seconds) {
            return VERDICT(judge, FAILED, "the %s snapshot is older than the %s",
                           stage_names[stage], stage_names[stage - 1]);
        }
    }
    if (!subject->knows[METRIC_ACTIVE]) {
        return VERDICT(judge, NOT_CHECKED, "the snapshots have no count of active instances");
    }
    for (size_t stage = OPEN; stage < STAGES; stage += 2) {
        if (!subject->counts[stage][METRIC_ACTIVE]) {
            return VERDICT(judge, FAILED, "%s is not active at the %s", subject->name,
                           stage_names[stage]);
        }
    }
    for (size_t stage = OPEN; stage < STAGES; stage += 2) {
        if (subject->counts[stage][METRIC_ACTIVE] <= subject->counts[stage - 1][METRIC_ACTIVE] ||
            subject->counts[stage][METRIC_ACTIVE] <= subject->counts[BASELINE][METRIC_ACTIVE]) {
            return VERDICT(
                judge,
                subject->unique || peak_of(subject, METRIC_IN_REQUESTED_POOLS) ? NOT_CHECKED
                                                                               : FAILED,
                "%s has no more active at the %s than before it, so it is not seen to open",
                subject->name, stage_names[stage]);
        }
    }
    return VERDICT(judge, PASSED, "the snapshots are in order, and %s opens twice", subject->name);
}

// ViewSystem queues only a few of its pending instances in each frame. One that has got there by
// the second snapshot, and had not by the first, is no growth.
static int64_t count_for_growth(const History *history, size_t stage, Metric metric) {
    const int64_t *counts = history->counts[stage];
    return counts[metric] + (metric == METRIC_QUEUED ? counts[METRIC_PENDING] : 0);
}

// A budget may evict at the first return what it keeps at the second. That is no growth while the
// source has no more instances than it had at the first open. An owner's idle children are active.
static bool is_budgets_doing(const Judge *judge, const History *history, Metric metric) {
    const int64_t *open = history->counts[OPEN];
    const int64_t *last = history->counts[SECOND_RETURN];
    bool is_idle =
        metric == METRIC_QUEUED || (metric == METRIC_ACTIVE && history != judge->subject &&
                                    peak_of(history, METRIC_IN_REQUESTED_POOLS));
    return judge->trial->snapshots[RETURN].may_evict && is_idle &&
           last[METRIC_ACTIVE] + last[METRIC_QUEUED] + last[METRIC_PENDING] <=
               open[METRIC_ACTIVE] + open[METRIC_QUEUED] + open[METRIC_PENDING];
}

static Check check_growth(const Judge *judge) {
    static const Metric metrics[] = {METRIC_PENDING, METRIC_QUEUED, METRIC_ACTIVE};
    static const char *const names[] = {"pending", "queued or pending", "active"};
    EACH(history, &judge->histories) {
        for (size_t i = 0; i < COUNT_OF(metrics); i++) {
            int64_t first = count_for_growth(history, RETURN, metrics[i]);
            int64_t second = count_for_growth(history, SECOND_RETURN, metrics[i]);
            if (history->knows[metrics[i]] && second > first &&
                !is_budgets_doing(judge, history, metrics[i])) {
                return VERDICT(judge, FAILED,
                               "%s grew from %" PRId64 " to %" PRId64 " %s between the returns",
                               history->name, first, second, names[i]);
            }
        }
    }
    return judge->subject->knows[METRIC_QUEUED] && judge->subject->knows[METRIC_PENDING]
               ? VERDICT(judge, PASSED,
                         "no source has more instances at the second return than at the first")
               : VERDICT(judge, NOT_CHECKED, "the snapshots lack the queued or pending counts");
}

// A snapshot cannot tell ReturnToGlobalPool from UseChildPolicy. A trace can.
static bool may_outlive_owner(const Judge *judge, const History *history) {
    const Recording *recording = judge->trial->recording;
    const Source *traced = recording ? find_source(recording, history->guid, history->name) : NULL;
    return traced
               ? traced->returns_to_global
               : peak_of(history, METRIC_OWNER_AWARE) > peak_of(history, METRIC_DESTROY_WITH_OWNER);
}

static Check check_policy(const Judge *judge) {
    const History *subject = judge->subject;
    const char *aside = NULL;
    EACH(history, &judge->histories) {
        int64_t keeps =
            history->unique ? KEEP_ALL : policy_keeps(history->policy, history->keep_count);
        for (size_t stage = RETURN; stage < STAGES; stage += 2) {
            const int64_t *counts = history->counts[stage];
            int64_t left =
                counts[METRIC_QUEUED] + (history == subject ? counts[METRIC_PENDING] : 0);
            if (left > keeps && (may_outlive_owner(judge, history) ||
                                 (history->holds_unique && history != subject))) {
                aside = history == subject || !aside ? history->name : aside;
            } else if (left > keeps) {
                return VERDICT(
                    judge, FAILED,
                    "%s is %s, but has %" PRId64 " queued and %" PRId64 " pending at the %s%s",
                    history->name, policy_text(judge->arena, history->policy, history->keep_count),
                    counts[METRIC_QUEUED], counts[METRIC_PENDING], stage_names[stage],
                    history->holds_unique ? "; it holds a unique element" : "");
            }
        }
    }
    if (aside == subject->name || subject->policy == POLICY_UNKNOWN ||
        !subject->knows[METRIC_QUEUED]) {
        return VERDICT(judge, NOT_CHECKED,
                       aside == subject->name
                           ? "%s is a child that may return to the global pool"
                           : "the snapshots lack the policy or queued count of %s",
                       subject->name);
    }
    return VERDICT(judge, PASSED, "%s is %s, and has %" PRId64 " queued at the second return%s",
                   subject->name, policy_text(judge->arena, subject->policy, subject->keep_count),
                   subject->counts[SECOND_RETURN][METRIC_QUEUED],
                   aside ? arena_printf(judge->arena, "; %s may be kept whatever its policy", aside)
                         : "");
}

// Instances that were not owner-bound at an open may be queued after it.
static Check check_children(const Judge *judge) {
    bool knows = false;
    size_t bound = 0;
    EACH(history, &judge->histories) {
        knows |= history->knows[METRIC_DESTROY_WITH_OWNER];
        if (history->has_strays) {
            return VERDICT(judge, FAILED,
                           "%s has instances that are queued globally, or whose owner is gone, "
                           "but still tied to a child pool",
                           history->name);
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
                return VERDICT(judge, FAILED,
                               "%" PRId64 " owner-bound %s are in the global pool at the %s",
                               history->counts[stage][METRIC_QUEUED] - unbound, history->name,
                               stage_names[stage]);
            }
        }
    }
    return !knows  ? VERDICT(judge, NOT_CHECKED,
                             "these snapshots do not say which instances have an owner")
           : bound ? VERDICT(judge, PASSED, "no owner-bound child is left in the global pool")
                   : VERDICT(judge, PASSED, "no child is bound to an owner");
}

// A child in its owner's own queue counts as active, so a return need not lower a child's count.
static Check check_duplicates(const Judge *judge) {
    const History *subject = judge->subject;
    if (!subject->knows[METRIC_ACTIVE]) {
        return VERDICT(judge, NOT_CHECKED, "the snapshots have no count of active instances");
    }
    EACH(history, &judge->histories) {
        for (size_t stage = RETURN; stage < STAGES; stage++) {
            size_t like =
                stage == REOPEN || peak_of(history, METRIC_IN_REQUESTED_POOLS) ? OPEN : BASELINE;
            if ((stage == REOPEN || history == subject) &&
                history->counts[stage][METRIC_ACTIVE] > history->counts[like][METRIC_ACTIVE]) {
                return VERDICT(judge, FAILED,
                               "%s has %" PRId64 " active at the %s, and had %" PRId64 " at the %s",
                               history->name, history->counts[stage][METRIC_ACTIVE],
                               stage_names[stage], history->counts[like][METRIC_ACTIVE],
                               stage_names[like]);
            }
        }
    }
    return VERDICT(judge, PASSED,
                   "%s has %" PRId64 " active at the reopen, and none left over at a return",
                   subject->name, subject->counts[REOPEN][METRIC_ACTIVE]);
}

// The first open may load an asset, once for each page item that names it, and a return may drop
// it, as may a budget at any time. Beyond that nothing may change.
static Check check_handles(const Judge *judge) {
    for (size_t stage = 0; stage < STAGES; stage++) {
        if (!judge->trial->snapshots[stage].knows_handles) {
            return VERDICT(judge, NOT_CHECKED, "the %s snapshot does not count asset handles",
                           stage_names[stage]);
        }
    }
    HandleHistories handles = handle_histories(judge->arena, judge->trial);
    EACH(handle, &handles) {
        const int64_t *valid = handle->valid;
        for (size_t stage = OPEN; stage < STAGES; stage++) {
            size_t like = stage >= REOPEN ? stage - 2 : BASELINE;
            if (judge->trial->snapshots[stage].may_evict && MAX(valid[stage], valid[like]) <= 1) {
                continue;
            }
            if (stage >= REOPEN ? valid[stage] != valid[like]
                                : valid[stage] > MAX(valid[like], MAX(handle->page_items, 1))) {
                return VERDICT(
                    judge, FAILED,
                    "%s has %" PRId64 " valid handles at the %s, and had %" PRId64 " at the %s",
                    handle->key, valid[stage], stage_names[stage], valid[like], stage_names[like]);
            }
        }
    }
    return handles.count
               ? VERDICT(judge, PASSED, "each of %zu asset%s is held alike in both cycles",
                         handles.count, plural(handles.count))
               : VERDICT(judge, PASSED, "no asset handle is held");
}

static Check check_console(const Judge *judge) {
    const Console *console = judge->trial->console;
    int64_t counted = judge->trial->snapshots[SECOND_RETURN].console_errors;
    if (counted > 0) {
        return VERDICT(judge, FAILED, "the snapshots count %" PRId64 " error%s in the console",
                       counted, plural((size_t)counted));
    }
    if (!console) {
        return counted ? VERDICT(judge, NOT_CHECKED, "give the console's output with --log")
                       : VERDICT(judge, PASSED, "the snapshots count no error in the console");
    }
    return console->errors ? VERDICT(judge, FAILED, "%zu line%s of errors; the first is %s",
                                     console->errors, plural(console->errors), console->first_error)
                           : VERDICT(judge, PASSED, "no error in %u line%s",
                                     (unsigned)console->lines, plural(console->lines));
}

static Check check_trace(const Judge *judge) {
    if (!judge->trial->recording) {
        return VERDICT(judge, NOT_CHECKED, "give the run's trace with --trace");
    }
    const Trace *unsure = NULL;
    EACH(trace, &judge->trial->recording->traces) {
        if (trace->findings) {
            return VERDICT(judge, FAILED, "%zu finding%s; the first is %s", trace->findings,
                           plural(trace->findings), trace->first_finding);
        }
        unsure = trace->cut_off || !trace->checks_on ? trace : unsure;
    }
    return unsure ? VERDICT(judge, NOT_CHECKED, "%s %s", unsure->path,
                            unsure->cut_off ? "is cut off" : "has no checks on")
                  : VERDICT(judge, PASSED, "the checks were on, and found nothing");
}

typedef struct Amount {
    double least;        // that the evidence shows
    const char *unknown; // why it may be more, or NULL
} Amount;

// `limit` may be UNKNOWN. One that was given must be shown to hold.
static Check against_limit(const Judge *judge, Amount amount, double limit,
                           char *(*text)(Arena *, double), const char *what, const char *option) {
    bool over = limit >= 0 && amount.least > limit;
    if (amount.unknown && !over) {
        return limit < 0
                   ? VERDICT(judge, NOT_CHECKED, "%s", amount.unknown)
                   : VERDICT(judge, FAILED, "%s cannot be checked: %s", option, amount.unknown);
    }
    const char *fact = arena_printf(judge->arena, "%s %s", what, text(judge->arena, amount.least));
    return limit < 0 ? VERDICT(judge, NOT_CHECKED, "%s; %s sets a limit", fact, option)
                     : VERDICT(judge, over ? FAILED : PASSED, "%s, %s the limit of %s", fact,
                               over ? "over" : "within", text(judge->arena, limit));
}

// Why the trace cannot stand in for what the snapshots lack, or NULL.
static const char *gap_in_trace(const Judge *judge) {
    const Recording *recording = judge->trial->recording;
    if (!recording) {
        return "these snapshots do not show it; give the run's trace with --trace";
    }
    EACH(trace, &recording->traces) {
        if (trace->cut_off) {
            return arena_printf(judge->arena, "%s is cut off", trace->path);
        }
    }
    return judge->traced && judge->traced->cold.count
               ? NULL
               : arena_printf(judge->arena, "the trace never builds %s", judge->subject->name);
}

// A replay repeats no eviction, so with those it shows more than the run kept.
static Amount idle_bytes_in_trace(const Judge *judge) {
    const Recording *recording = judge->trial->recording;
    Amount idle = {judge->traced ? judge->trial->peak_idle_bytes : 0, gap_in_trace(judge)};
    if (!judge->traced) {
        return idle;
    }
    EACH(source, &recording->sources) {
        if (!source->bytes && (source->peak_idle || source->is_owned || source == judge->traced)) {
            idle.unknown = arena_printf(judge->arena, "the trace has no size for %s", source->name);
        }
    }
    EACH(trace, &recording->traces) {
        if (trace->evictions) {
            idle = (Amount){0, "the trace has evictions; record a run that has none"};
        }
    }
    return idle;
}

static Check check_memory(const Judge *judge) {
    const Trial *trial = judge->trial;
    Amount idle = idle_bytes_in_trace(judge);
    for (size_t stage = 0; stage < STAGES; stage++) {
        double shown = (double)trial->snapshots[stage].idle_bytes;
        idle = shown < 0 ? idle : (Amount){MAX(idle.least, shown), NULL};
    }
    return against_limit(judge, idle, trial->max_bytes, size_text, "idle elements take at most",
                         "--max-bytes");
}

// The snapshots count all that was built for the reopen. Only if they cannot does the trace stand
// in.
static Check check_reopen(const Judge *judge) {
    const Trial *trial = judge->trial;
    double before = trial->snapshots[RETURN].instantiate_ms;
    double after = trial->snapshots[REOPEN].instantiate_ms;
    bool counted = before >= 0 && after >= before;
    Amount took = {counted ? after - before : 0, counted ? NULL : gap_in_trace(judge)};
    if (!counted && !took.unknown && !judge->subject->counts[RETURN][METRIC_QUEUED]) {
        Family family = family_of(trial->recording, judge->traced);
        took.least = family.rebuild_ms - family.destroy_ms;
    }
    return against_limit(judge, took, trial->max_reopen_ms, time_text,
                         "building for the reopen took", "--max-reopen-ms");
}

static Check check_content(const Judge *judge) {
    return judge->trial->content_ok
               ? VERDICT(judge, PASSED, "you have looked at it after the reopen")
               : VERDICT(judge, NOT_CHECKED,
                         "look at its text, buttons, images and animations after the reopen, then "
                         "give --content-ok");
}

Checks validate(Arena *arena, const Trial *trial) {
    static const struct {
        const char *name;
        Check (*run)(const Judge *judge);
    } all[] = {
        {"sequence", check_sequence},  {"growth", check_growth},         {"policy", check_policy},
        {"children", check_children},  {"duplicates", check_duplicates}, {"handles", check_handles},
        {"console", check_console},    {"run-checks", check_trace},      {"memory", check_memory},
        {"reopen-time", check_reopen}, {"content", check_content}};
    Judge judge = {.arena = arena, .trial = trial, .histories = source_histories(arena, trial)};
    Checks checks = {0};
    judge.subject = find_history(arena, &judge.histories, trial->source);
    if (judge.subject && trial->recording) {
        judge.traced = find_source(trial->recording, judge.subject->guid, judge.subject->name);
    }
    for (size_t i = 0; judge.subject && i < COUNT_OF(all); i++) {
        Check check = all[i].run(&judge);
        check.name = all[i].name;
        PUSH(arena, &checks, check);
    }
    return checks;
}
