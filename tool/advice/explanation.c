#include "advice/explanation.h"

#include "advice/asset_advice.h"
#include "advice/decision.h"
#include "advice/measured.h"
#include "base/text.h"

#include <inttypes.h>

static void warn_of_finding(Arena *arena, Candidate *candidate, const Finding *finding) {
    PUSH(arena, &candidate->warnings,
         arena_printf(arena, "%s does not block: %s", rule_and_place(arena, finding),
                      finding->message));
}

static void add_warnings(Arena *arena, Candidate *candidate) {
    Strings *warnings = &candidate->warnings;
    Finding unsafe;
    if (find_unsafe_policy(arena, candidate, &unsafe)) {
        PUSH(arena, warnings, unsafe.message);
    }
    if (!candidate->complete) {
        PUSH(arena, warnings,
             "Part of it could not be read, so its counts are the least that they can be.");
    }
    if (candidate->counts[COUNT_UNRESOLVED_SCRIPTS] > 0) {
        PUSH(arena, warnings,
             arena_printf(
                 arena, "%" PRId64 " of its components have no source here, and were not checked.",
                 candidate->counts[COUNT_UNRESOLVED_SCRIPTS]));
    }
    if (candidate->runtime.observations.count && !candidate->runtime.stable) {
        PUSH(arena, warnings, "A snapshot was matched by name only, so confidence in it is low.");
    }
    bool returns_children = false;
    EACH(signal, &candidate->signals) {
        returns_children |= signal->type == SIGNAL_RETURN_TO_GLOBAL;
    }
    if (returns_children && candidate->decision.target == POLICY_DESTROY_ON_RECOVERY) {
        PUSH(arena, warnings,
             "Its children return to the global pool, so destroying it frees less.");
    }
    EACH(finding, &candidate->findings) {
        if (blocker_for(finding->rule) == BLOCKER_NONE) {
            warn_of_finding(arena, candidate, finding);
        }
    }
    EACH(finding, &candidate->supporting_findings) {
        warn_of_finding(arena, candidate, finding);
    }
}

static bool has_finding_at(const Candidate *candidate, const Escape *escape) {
    const Findings *lists[] = {&candidate->findings, &candidate->supporting_findings};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        EACH(finding, lists[i]) {
            if (finding->line == escape->line && same(finding->path, escape->path) &&
                is_about_holding(finding->rule)) {
                return true;
            }
        }
    }
    return false;
}

// What keeps its scripts from showing that it is safe to destroy.
static void add_doubts(Arena *arena, Candidate *candidate) {
    enum {
        MOST_CITED = 20
    };
    Strings *reasons = &candidate->decision.reasons;
    const char *outcome = candidate->source && candidate->source->survived_rebuild
                              ? "A rehearsal found no leak."
                              : "A rehearsal that watches for leaks would settle it.";
    for (size_t i = 0; i < candidate->escapes.count && i < MOST_CITED; i++) {
        const Escape *escape = &candidate->escapes.items[i];
        if (!has_finding_at(candidate, escape)) {
            PUSH(arena, reasons,
                 arena_printf(arena, "%s:%u: The component escapes: %s. %s", escape->path,
                              (unsigned)escape->line, escape->message, outcome));
        }
    }
    for (size_t i = 0; candidate->complete && i < candidate->unread.count; i++) {
        PUSH(arena, reasons,
             arena_printf(arena, "Not all of its code was read: %s. %s", candidate->unread.items[i],
                          outcome));
    }
    EACH(finding, &candidate->supporting_findings) {
        if (is_about_holding(finding->rule)) {
            PUSH(arena, reasons,
                 arena_printf(arena, "%s:%u: It is not safe to destroy until this %s is fixed.",
                              finding->path, (unsigned)finding->line, rules[finding->rule].name));
        }
    }
}

static void add_stale_state(Arena *arena, Candidate *candidate) {
    const Strings *fields = &candidate->stale_fields;
    bool is_read = has_prefab(candidate) && candidate->complete && !candidate->unread.count;
    PUSH(arena, &candidate->decision.reasons,
         arena_printf(arena, "Reusing it can carry state over from one use to the next. %s",
                      fields->count ? arena_printf(arena, "Nothing resets %s.",
                                                   join(arena, fields->items, fields->count, ", "))
                      : is_read
                          ? "Its scripts leave no field changed, but the engine's components may."
                          : "weir has not read the code that would reset it."));
}

void explain_decision(Arena *arena, const Report *report, Candidate *candidate) {
    Strings *reasons = &candidate->decision.reasons;
    if (is_measured(candidate) && !is_pinned(candidate)) {
        add_measured_reasons(arena, report, candidate);
    }
    explain_assets(arena, candidate);
    EACH(finding, &candidate->findings) {
        if (is_blocked_by(candidate, finding)) {
            PUSH(arena, reasons,
                 arena_printf(arena, "%s:%u: %s", finding->path, (unsigned)finding->line,
                              finding->message));
        }
    }
    if (!is_pinned(candidate)) {
        add_doubts(arena, candidate);
    }
    if (reuses_more(candidate)) {
        add_stale_state(arena, candidate);
    }
    add_warnings(arena, candidate);
    if (candidate->source && !is_pinned(candidate)) {
        add_measured_warnings(arena, report, candidate);
    }
}
