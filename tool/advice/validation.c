#include "advice/validation.h"

#include "advice/snapshot_checks.h"
#include "base/text.h"
#include "base/units.h"

#include <inttypes.h>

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
