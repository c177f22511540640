#include "survey/survey.h"

#include "unity/prefab.h"
#include "unity/references.h"
#include "unity/save_data.h"

static bool is_unique_slot(const Slot *slot) {
    return slot->kind == SLOT_UNIQUE || slot->kind == SLOT_ADDRESSABLE_UNIQUE;
}

// Maps each prefab's path to the slots that name it.
static void index_slots(Project *project, const Slots *slots, Table *by_prefab, Report *report) {
    EACH(slot, slots) {
        const UnityFile *file = project_file(project, slot->prefab.text);
        if (file && file->kind == FILE_PREFAB) {
            table_add(project->arena, by_prefab, file->path, slot);
            ++*(is_unique_slot(slot) ? &report->unique_items : &report->page_items);
        } else if (slot->prefab.text[0]) {
            project_error(
                project, slot->path,
                (Fault){arena_printf(project->arena, "the prefab %s is not in the project",
                                     slot->prefab.text),
                        slot->line});
        }
    }
    report->referenced_prefabs = by_prefab->count;
}

// An Addressable item has only an id, which a page's item of the same id explains.
static void add_references(Arena *arena, Candidate *candidate, const Pointers *slots,
                           const Table *items_by_id) {
    EACH(each, slots) {
        const Slot *slot = *each;
        const Slot *item =
            slot->kind == SLOT_ADDRESSABLE_ITEM ? table_get(items_by_id, slot->id) : NULL;
        PUSH(arena, &candidate->references, slot_location(arena, slot, candidate->name));
        if (item) {
            PUSH(arena, &candidate->used_by, slot_location(arena, item, candidate->name));
        }
        candidate->in_unique_table |= is_unique_slot(slot);
        candidate->usage = USAGE_SPAWNED;
    }
    strings_sort_unique(&candidate->references);
    strings_sort_unique(&candidate->used_by);
}

static bool read_slots(Project *project, const UnityFile *only, Slots *slots, Report *report) {
    EACH(file, &project->files) {
        if ((only ? file == only : file->is_save_data) && read_save_data(project, file, slots) &&
            !report->save_data) {
            report->save_data = file->path;
        }
    }
    return !only || report->save_data;
}

// Whatever cannot be read well enough to rule out stays in.
static bool qualifies(Program *program, const UnityFile *file, bool by_save_data) {
    const Prefab *prefab = file->prefab;
    if (!prefab->root && !prefab->root_is_model && !prefab->complete) {
        return true;
    }
    return by_save_data ? has_view_element(program, file, false) : prefab->root_is_rect;
}

static bool is_pooled_or_churns(Program *program, const Table *churn, const UnityFile *file) {
    Pooling pooling = pooling_of(program, churn, file);
    return pooling.pool || pooling.churn;
}

// A prefab that a run has pooled is a candidate, whatever else is.
static Table traced_paths(const Project *project, const Recording *recording) {
    Table paths = {0};
    for (size_t i = 0; recording && i < recording->sources.count; i++) {
        const char *guid = recording->sources.items[i].guid;
        const UnityFile *file = *guid ? project_file(project, guid) : NULL;
        if (file) {
            table_add_once(project->arena, &paths, file->path);
        }
    }
    return paths;
}

bool survey_candidates(Program *program, const UnityFile *save_data, bool all_prefabs,
                       Report *report) {
    Project *project = program->project;
    Arena *arena = program->arena;
    Slots slots = {0};
    Table by_prefab = {0};
    Table items_by_id = {0};
    scan_references(project);
    if (!read_slots(project, save_data, &slots, report)) {
        return false;
    }
    index_slots(project, &slots, &by_prefab, report);
    EACH(slot, &slots) {
        if (slot->kind <= SLOT_STATE && slot->id[0]) {
            table_add(arena, &items_by_id, slot->id, slot);
        }
    }
    bool by_save_data = report->save_data && !all_prefabs;
    report->mode = by_save_data  ? "ViewSystemSaveDataStaticOnly"
                   : all_prefabs ? "AllPrefabsStaticOnly"
                                 : "UIPrefabsStaticOnly";

    Table traced = traced_paths(project, report->recording);
    Job *parsing = program_parse_ahead(program);
    Pointers files = {0};
    EACH(file, &project->files) {
        if (file->kind == FILE_PREFAB && (table_get(&traced, file->path) ||
                                          (by_save_data ? table_get(&by_prefab, file->path) != NULL
                                                        : !is_in_package_cache(file)))) {
            PUSH(arena, &files, file);
        }
    }
    expand_prefabs(project, &files);
    Pointers wanted = {0};
    Pointers others = {0};
    EACH(file, &files) {
        bool is_wanted = all_prefabs || by_save_data ||
                         table_get(&traced, ((UnityFile *)*file)->path) ||
                         qualifies(program, *file, false);
        PUSH(arena, is_wanted ? &wanted : &others, *file);
    }
    // This needs few scripts, so it goes first, while other cores parse the many that churn needs.
    load_prefabs(program, &wanted);
    EACH(file, &wanted) {
        if (!by_save_data || qualifies(program, *file, true)) {
            find_escapes_on(program, *file);
        }
    }
    Table churn = survey_churn(program);
    EACH(file, &others) {
        if (is_pooled_or_churns(program, &churn, *file)) {
            PUSH(arena, &wanted, *file);
        }
    }
    files_sort_unique(&wanted);
    load_prefabs(program, &wanted);
    bool view_system = report->save_data != NULL;
    EACH(file, &wanted) {
        view_system = view_system || has_view_element(program, *file, true);
    }
    EACH(each, &wanted) {
        const UnityFile *file = *each;
        if (by_save_data && !table_get(&traced, file->path) && !qualifies(program, file, true)) {
            report->skipped++;
            PUSH(arena, &project->warnings,
                 arena_printf(arena,
                              "%s: save data names it, but it has no ViewElement at its root",
                              file->path));
            continue;
        }
        Candidate candidate = inspect_prefab(program, file, view_system);
        candidate.pooling = pooling_of(program, &churn, file);
        study_prefab(program, file, &candidate);
        add_references(arena, &candidate, table_all(&by_prefab, file->path), &items_by_id);
        PUSH(arena, &report->candidates, candidate);
    }
    stop_job(arena, parsing);
    return true;
}
