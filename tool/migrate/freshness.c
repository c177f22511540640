#include "migrate/freshness.h"

#include "base/text.h"
#include "survey/survey.h"

Survey survey_prefabs(Program *program) {
    Survey result = {.project = program->project};
    survey_candidates(program, NULL, true, &result.report);
    EACH(candidate, &result.report.candidates) {
        table_add(program->arena, &result.by_path, candidate->path, candidate);
    }
    return result;
}

bool has_policy(const Candidate *candidate, Policy policy, int64_t keep_count) {
    return (candidate->policy < REAL_POLICIES) == (policy < REAL_POLICIES) &&
           policy_keeps(candidate->policy, candidate->keep_count) ==
               policy_keeps(policy, keep_count);
}

const char *objection_to(Arena *arena, const Candidate *candidate) {
    const Finding *blocker = leading_blocker(candidate);
    if (is_pinned(candidate)) {
        return "is pinned by a unique or singleton element";
    }
    return blocker ? arena_printf(arena, "is blocked by %s", rule_and_place(arena, blocker)) : NULL;
}

// What could be read for the report, and cannot be now. Naming the change does not excuse that.
static const char *newly_unread(Arena *arena, const Survey *now, const Candidate *candidate,
                                const Advised *entry) {
    const Prefab *prefab = project_file(now->project, candidate->guid)->prefab;
    if (prefab && prefab->fault.cause) {
        return arena_printf(arena, "cannot be read: %s", prefab->fault.cause);
    }
    if (entry->complete && !candidate->complete) {
        return "has a script or nested prefab that can no longer be read";
    }
    return *entry->path &&
                   candidate->counts[COUNT_UNRESOLVED_SCRIPTS] > MAX(entry->unresolved_scripts, 0)
               ? "has a component whose script is now missing"
               : NULL;
}

static bool is_among(const char *text, const Strings *texts) {
    bool found = false;
    EACH(each, texts) {
        found |= same(*each, text);
    }
    return found;
}

static bool has_same_scripts(Arena *arena, const Candidate *candidate, const Advised *entry) {
    const Strings *lists[] = {&candidate->owner_scripts, &candidate->supporting_scripts};
    Strings scripts = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        EACH(script, lists[i]) {
            PUSH(arena, &scripts, *script);
        }
    }
    strings_sort_unique(&scripts);
    return same(join(arena, scripts.items, scripts.count, "\n"),
                join(arena, entry->scripts.items, entry->scripts.count, "\n"));
}

// A rehearsal vouches only for the code that it ran, so not for a new script or a new escape.
static const char *lost_evidence(Arena *arena, const Candidate *candidate, const Advised *entry) {
    const char *unclean = why_not_read_clean(arena, candidate);
    if (!unclean) {
        return NULL;
    }
    if (entry->read_clean || !entry->rehearsed || !candidate->complete || first_leak(candidate)) {
        return arena_printf(arena, "is no longer known to be safe, since %s", unclean);
    }
    if (!*entry->path) {
        return NULL; // a report from traces alone has no scripts to compare with
    }
    EACH(escape, &candidate->escapes) {
        if (!is_among(escape->identity, &entry->escapes)) {
            return arena_printf(arena, "has an escape at %s:%u that its rehearsal did not run",
                                escape->path, (unsigned)escape->line);
        }
    }
    return has_same_scripts(arena, candidate, entry) ? NULL
                                                     : "has other scripts than its rehearsal ran";
}

// Why it is less safe to destroy than the report says, or NULL.
static const char *new_doubt(Arena *arena, const Survey *now, const Candidate *candidate,
                             const Advised *entry, bool called_safe) {
    const char *doubt = newly_unread(arena, now, candidate, entry);
    doubt = doubt ? doubt : objection_to(arena, candidate);
    return doubt || !called_safe ? doubt : lost_evidence(arena, candidate, entry);
}

const Candidate *candidate_with_guid(const Survey *survey, const char *guid) {
    const UnityFile *file = project_file(survey->project, guid);
    return file ? table_get(&survey->by_path, file->path) : NULL;
}

// Destroying an owner destroys its children, so it is only as safe as they are.
static const char *doubt_of_children(Arena *arena, const Survey *now, const AdviceFile *advice,
                                     const Advised *owner) {
    EACH(guid, &owner->children) {
        const Advised *entry = entry_for(advice, (Identity){*guid, "", NULL});
        const Candidate *child = candidate_with_guid(now, *guid);
        const char *doubt = !entry || !*entry->path ? NULL
                            : child ? new_doubt(arena, now, child, entry, owner->safe)
                                    : "is not in the project";
        if (doubt) {
            return arena_printf(arena, "owns %s, which %s", entry->path, doubt);
        }
    }
    return NULL;
}

const Candidate *fresh_candidate(Migration *migration, const Survey *now, const AdviceFile *advice,
                                 const Advised *entry) {
    Arena *arena = migration->arena;
    const Candidate *candidate = table_get(&now->by_path, entry->path);
    const UnityFile *file = project_file(now->project, entry->guid);
    const char *stale = NULL;
    if (!*entry->guid) {
        REFUSE(migration, "%s has no GUID in the report, so no prefab can be told to be it",
               entry->name);
        return NULL;
    }
    if (!*entry->path) {
        candidate = candidate_with_guid(now, entry->guid);
    } else if (*entry->path == '/' || strstr(entry->path, "../")) {
        REFUSE(migration, "%s: it leads outside the project", entry->path);
        return NULL;
    }
    if (!candidate) {
        stale = file ? arena_printf(arena, "has moved to %s", file->path) : "is not in the project";
    } else if (!same(candidate->guid, entry->guid)) {
        stale = "has another GUID now";
    } else if (candidate->view_element &&
               !has_policy(candidate, entry->policy, entry->keep_count)) {
        stale = arena_printf(arena, "is %s now, not %s",
                             policy_text(arena, candidate->policy, candidate->keep_count),
                             policy_text(arena, entry->policy, entry->keep_count));
    } else {
        stale = new_doubt(arena, now, candidate, entry, entry->safe);
        stale = stale ? stale : doubt_of_children(arena, now, advice, entry);
    }
    if (stale) {
        REFUSE(migration, "StaleEvidence: %s %s; advise again",
               *entry->path ? entry->path : entry->name, stale);
    }
    return stale ? NULL : candidate;
}

void check_prefabs(Migration *migration, const AdviceFile *advice, Program *program) {
    Survey now = survey_prefabs(program);
    EACH(entry, &advice->entries) {
        if (entry->selected) {
            fresh_candidate(migration, &now, advice, entry);
        }
    }
}
