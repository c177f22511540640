// Edits the prefabs in memory, and reads the whole project again with the edits in place, to see
// what they would really do.
#include "migrate/freshness.h"

#include "base/text.h"

// ViewSystem's own source settles it. Without that, a prefab that saves the field does.
static bool reads_policy_fields(Arena *arena, const Survey *now) {
    bool has_source = false;
    EACH(file, &now->project->files) {
        FileBytes text;
        if (file->kind == FILE_SCRIPT && one_of(file->path, "*/ViewElement.cs") &&
            !read_text(project_path(arena, now->project, file->path), MAX_ASSET_BYTES, &text)
                 .cause) {
            bool reads = strstr(text.bytes, "recoveryPolicy");
            free(text.bytes);
            has_source = true;
            if (reads) {
                return true;
            }
        }
    }
    EACH(candidate, &now->report.candidates) {
        if (candidate->policy_line && !has_source) {
            return true;
        }
    }
    return false;
}

static const char *edited(Arena *arena, const Survey *now, const Candidate *candidate,
                          const char *text, const Advised *entry) {
    const Prefab *prefab = project_file(now->project, candidate->guid)->prefab;
    EACH(object, &prefab->own) {
        if (object->id == candidate->view_element) {
            return with_policy_fields(arena, text, object->id, entry);
        }
    }
    EACH(instance, &prefab->instances) {
        const Candidate *base =
            instance->parent ? NULL : candidate_with_guid(now, instance->source.text);
        if (base && base->view_element) {
            return with_policy_overrides(arena, text, instance, base->view_element, entry);
        }
    }
    return text;
}

static void change_prefab(Migration *migration, const Survey *now, const Candidate *candidate,
                          const Advised *entry) {
    Change change = {candidate->path, text_to_change(migration, candidate->path), NULL, entry};
    if (change.before) {
        change.after = edited(migration->arena, now, candidate, change.before, entry);
        PUSH(migration->arena, &migration->changes, change);
    }
}

// A variant that was measured has advice of its own, and one that does not read clean has no
// evidence of its own. Both get overrides that keep their policy.
static void check_variant(Migration *migration, const Survey *now, const Candidate *variant,
                          const Advised *entry) {
    Arena *arena = migration->arena;
    const char *objection = objection_to(arena, variant);
    if (!objection && entry && (entry->pinned || entry->blocked)) {
        objection = entry->pinned ? "is pinned in the report" : "is blocked in the report";
    }
    objection = objection || variant->complete ? objection : "cannot be fully read";
    const char *policy = policy_text(arena, variant->policy, variant->keep_count);
    if (objection) {
        REFUSE(migration,
               "the variant %s would inherit %s, but %s; give it a policy of its own first",
               variant->path, policy, objection);
    } else if ((entry && entry->traced) || !is_read_clean(variant)) {
        const Candidate *before = table_get(&now->by_path, variant->path);
        Advised *kept = NEW(arena, Advised);
        kept->guid = variant->guid;
        kept->target = kept->policy = before->policy;
        kept->target_keep_count = kept->keep_count = before->keep_count;
        change_prefab(migration, now, before, kept);
    } else {
        NOTE(migration, "The variant %s, which no trace has, inherits %s.", variant->path, policy);
    }
}

static void check_effect(Migration *migration, const AdviceFile *advice, const Survey *now) {
    Arena *arena = migration->arena;
    Project project;
    Program program;
    Table changed = {0};
    if (!project_open(&project, arena, migration->root)) {
        REFUSE(migration, "the project has gone");
        return;
    }
    EACH(change, &migration->changes) {
        table_add(arena, &changed, change->path, change);
    }
    EACH(file, &project.files) {
        const Change *change = table_get(&changed, file->path);
        file->draft = change ? change->after : NULL;
    }
    program_open(&program, &project);
    Survey then = survey_prefabs(&program);
    EACH(before, &now->report.candidates) {
        const Candidate *after = table_get(&then.by_path, before->path);
        const Change *change = table_get(&changed, before->path);
        if (change &&
            (!after ||
             !has_policy(after, change->entry->target, change->entry->target_keep_count) ||
             memcmp(after->counts, before->counts, sizeof after->counts) != 0)) {
            REFUSE(migration,
                   "%s: it is not laid out as Unity writes it; set its policy in the Inspector",
                   before->path);
        } else if (!change && after && !has_policy(after, before->policy, before->keep_count)) {
            check_variant(migration, now, after,
                          entry_for(advice, (Identity){after->guid, after->path, NULL}));
        }
    }
}

void change_prefabs(Migration *migration, AdviceFile *advice, Program *program) {
    Arena *arena = migration->arena;
    Survey now = survey_prefabs(program);
    EACH(entry, &advice->entries) {
        const Candidate *candidate =
            entry->selected ? fresh_candidate(migration, &now, advice, entry) : NULL;
        if (!candidate || !candidate->view_element) {
            continue;
        }
        entry->in_prefab = true;
        change_prefab(migration, &now, candidate, entry);
    }
    if (migration->changes.count && !reads_policy_fields(arena, &now)) {
        REFUSE(migration, "nothing in the project has a recoveryPolicy field, so its ViewSystem "
                          "may be too old to read one");
    }
    size_t chosen = migration->changes.count;
    size_t notes = migration->notes.count;
    for (size_t checked = 0; checked < migration->changes.count && !migration->refusals.count;) {
        checked = migration->changes.count;
        migration->notes.count = notes;
        check_effect(migration, advice, &now);
    }
    for (size_t i = chosen; i < migration->changes.count; i++) {
        NOTE(migration, "The variant %s gets overrides, to keep its own policy.",
             migration->changes.items[i].path);
    }
    EACH(entry, &advice->entries) {
        const Candidate *candidate = candidate_with_guid(&now, entry->guid);
        entry->in_prefab |= candidate && candidate->view_element;
    }
}
