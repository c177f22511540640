// The reasons and warnings that come from what traces measured.
#include "advice/measured.h"

#include "base/text.h"
#include "base/units.h"

#include <inttypes.h>

static const char *why_unplanned(const Report *report, const Source *source) {
    if (owns_pinned(report, source)) {
        return "It owns a child that is pinned, which would be destroyed with it.";
    }
    if (!source->peak_idle) {
        return source->is_owned ? "It lives and dies with its owner, whose figures include it."
               : source->opens
                   ? "It was never handed back in the trace, so its policy made no difference."
                   : "It was never opened in the trace.";
    }
    return family_of(report->recording, source).bytes > 0
               ? "It was never built in the trace, so its cost is unknown."
               : "The trace gives no size for it.";
}

static const char *describe(Arena *arena, const Source *source, int64_t keeps) {
    const Outcome *outcome = outcome_at(source, keeps);
    return arena_printf(arena, "%s retains %s, and costs %.0f rebuild%s in %s.",
                        policy_text(arena, policy_that_keeps(keeps), keeps),
                        size_text(arena, outcome->retained_bytes), outcome->rebuilds,
                        plural((size_t)outcome->rebuilds), time_text(arena, outcome->rebuild_ms));
}

static void add_figures(Arena *arena, const Report *report, Candidate *candidate) {
    const Source *source = candidate->source;
    Strings *reasons = &candidate->decision.reasons;
    Family family = family_of(report->recording, source);
    int64_t today = keeps_today(candidate);
    int64_t other = candidate->planned_keeps != today ? candidate->planned_keeps
                    : today                           ? 0
                                                      : KEEP_ALL;
    PUSH(arena, reasons,
         arena_printf(arena, "It was opened %" PRId64 " time%s. One takes %s, and %s to rebuild%s.",
                      source->opens, plural((size_t)source->opens), size_text(arena, family.bytes),
                      time_text(arena, family.rebuild_ms),
                      source->child_kinds.count ? ", with the children that it owns" : ""));
    PUSH(arena, reasons, arena_printf(arena, "Today's %s", describe(arena, source, today)));
    PUSH(arena, reasons, describe(arena, source, other));
    if (is_left_to_budget(report, candidate)) {
        Outcome outcome = advised_outcome(report, candidate);
        PUSH(arena, reasons,
             arena_printf(
                 arena,
                 "The runtime budget decides when it goes, which costs %.0f rebuild%s in %s.",
                 outcome.rebuilds, plural((size_t)outcome.rebuilds),
                 time_text(arena, outcome.rebuild_ms)));
    }
    if (source->asset_bytes > 0 || source->asset_load_ms > 0) {
        PUSH(arena, reasons,
             arena_printf(
                 arena, "Those include assets that nothing else holds: %s, and %s to load.",
                 size_text(arena, source->asset_bytes), time_text(arena, source->asset_load_ms)));
    }
    if (source->reopens < LEAST_REOPENS) {
        PUSH(arena, reasons,
             arena_printf(arena, "Confidence is low: it was reopened only %" PRId64 " time%s.",
                          source->reopens, plural((size_t)source->reopens)));
    }
}

static void add_doubts(Arena *arena, const Report *report, Candidate *candidate) {
    Strings *reasons = &candidate->decision.reasons;
    const Candidate *weakest = weakest_of_family(report, candidate);
    if (candidate->source->survived_rebuild && candidate->source->leak_resolution > 0) {
        PUSH(arena, reasons,
             arena_printf(arena,
                          "Its rehearsal found no leak, but the heap moved enough to hide one of "
                          "up to %s a rebuild. More rebuilds would narrow that.",
                          size_text(arena, (double)candidate->source->leak_resolution)));
    }
    if (!candidate->decision.safe_to_destroy && weakest != candidate && has_prefab(weakest) &&
        !is_read_clean(weakest)) {
        PUSH(arena, reasons,
             arena_printf(arena, "Its child %s goes with it, and %s.", weakest->name,
                          why_not_read_clean(arena, weakest)));
    }
}

void add_measured_reasons(Arena *arena, const Report *report, Candidate *candidate) {
    Strings *reasons = &candidate->decision.reasons;
    if (can_be_planned(report, candidate)) {
        add_figures(arena, report, candidate);
        add_doubts(arena, report, candidate);
        return;
    }
    PUSH(arena, reasons, why_unplanned(report, candidate->source));
    if (changes_policy(candidate)) {
        PUSH(arena, reasons, "Nothing shows that keeping it pays, and it could break the budget.");
    }
}

void add_measured_warnings(Arena *arena, const Report *report, Candidate *candidate) {
    const Source *source = candidate->source;
    double rebuild_ms = family_of(report->recording, source).rebuild_ms;
    Strings *warnings = &candidate->warnings;
    if (candidate->decision.over_a_frame) {
        PUSH(arena, warnings,
             arena_printf(arena, "A rebuild takes %s, which is longer than a frame at 60 Hz.",
                          time_text(arena, rebuild_ms)));
    }
    if (source->first_builds.count && !has_warm_cost(source) && source->peak_idle) {
        PUSH(arena, warnings,
             "Only its cold first build was timed. A rehearsal times its rebuilds.");
    }
    if (source->largest_bytes > 2 * source->bytes) {
        PUSH(arena, warnings,
             arena_printf(
                 arena,
                 "Its instances differ in size, up to %s, so it may retain more than is shown.",
                 size_text(arena, (double)source->largest_bytes)));
    }
    if (source->bytes_are_proxy) {
        PUSH(arena, warnings, "Its bytes come from a count of nodes, and were not measured.");
    }
    if (has_prefab(candidate) && !candidate->source_is_stable) {
        PUSH(arena, warnings, "The trace was matched by name only, so confidence in it is low.");
    }
}
