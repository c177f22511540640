#include "advice/joining.h"

static Candidate candidate_for(const Source *source) {
    Candidate candidate = {.path = "",
                           .guid = source->guid,
                           .name = source->name,
                           .usage = USAGE_SPAWNED,
                           .policy = POLICY_UNKNOWN,
                           .complete = true};
    for (size_t i = 0; i < COUNT_KINDS; i++) {
        candidate.counts[i] = UNKNOWN;
    }
    candidate.counts[COUNT_GAME_OBJECTS] = source->nodes ? source->nodes : UNKNOWN;
    return candidate;
}

static void adopt(Arena *arena, Candidate *candidate, const Source *source, bool stable) {
    candidate->source = source;
    candidate->source_is_stable = stable;
    if (candidate->policy == POLICY_UNKNOWN) {
        candidate->policy = source->policy;
        candidate->keep_count = source->keep_count;
    }
    EACH(finding, &source->findings) {
        PUSH(arena, &candidate->findings, *finding);
    }
}

// Sources that have a GUID choose first, so that no mere namesake takes their prefab.
void join_recording(Arena *arena, Report *report) {
    IdentityIndex prefabs = index_candidates(arena, report);
    Candidates added = {0};
    for (int with_guid = 1; with_guid >= 0; with_guid--) {
        EACH(source, &report->recording->sources) {
            if ((*source->guid != '\0') != with_guid) {
                continue;
            }
            IdentityMatch match = match_identity(&prefabs, identity_of_source(source));
            if (match.kind && !report->candidates.items[match.number].source) {
                adopt(arena, &report->candidates.items[match.number], source,
                      match.kind == MATCH_STABLE);
            } else {
                PUSH(arena, &added, candidate_for(source));
                adopt(arena, &added.items[added.count - 1], source, !report->project);
            }
        }
    }
    EACH(candidate, &added) {
        PUSH(arena, &report->candidates, *candidate);
    }
    report->by_source = arena_alloc(arena, report->recording->sources.count * sizeof(void *));
    EACH(candidate, &report->candidates) {
        if (candidate->source) {
            report->by_source[candidate->source - report->recording->sources.items] = candidate;
        }
    }
}
