#include "survey/survey.h"

#include "base/text.h"
#include "csharp/analysis/wiring.h"
#include "csharp/rules/verifier.h"
#include "unity/prefab.h"

#define SOURCE_SCRIPT_ID 11500000
#define MAX_TEMPLATES 32

static bool has_script(const PrefabObject *object) {
    return object->class_id == CLASS_MONO_BEHAVIOUR && object->script->file_id;
}

// NULL for a built-in script, one in a DLL, and one that is not in the project.
static UnityFile *script_file(const Project *project, const PrefabObject *object) {
    const ScriptRef *script = object->script;
    UnityFile *file = has_script(object) && script->file_id == SOURCE_SCRIPT_ID &&
                              !builtin_script(script->guid.text, script->file_id)
                          ? project_file(project, script->guid.text)
                          : NULL;
    return file && file->kind == FILE_SCRIPT ? file : NULL;
}

void load_prefabs(Program *program, const Pointers *files) {
    Pointers scripts = {0};
    Table seen = {0};
    expand_prefabs(program->project, files);
    EACH(file, files) {
        EACH(object, &((UnityFile *)*file)->prefab->objects) {
            UnityFile *script = script_file(program->project, object);
            if (script && table_add_once(program->arena, &seen, script->path)) {
                PUSH(program->arena, &scripts, script);
            }
        }
    }
    program_load(program, &scripts);
}

static unsigned traits_of(Program *program, const PrefabObject *object) {
    const BuiltinScript *builtin =
        builtin_script(object->script->guid.text, object->script->file_id);
    const Class *class = class_of_script(program, script_file(program->project, object));
    if (builtin) {
        return builtin->traits;
    }
    return class && !(class->traits & TRAIT_UNKNOWN_BASE)
               ? class->traits
               : object->script->traits | (class ? class->traits : 0);
}

bool has_view_element(Program *program, const UnityFile *file, bool anywhere) {
    EACH(object, &file->prefab->objects) {
        if (has_script(object) && (anywhere || object->owner == file->prefab->root) &&
            (traits_of(program, object) & TRAIT_VIEW_ELEMENT)) {
            return true;
        }
    }
    return false;
}

static void count_component(Program *program, Candidate *candidate, const PrefabObject *object,
                            bool at_root) {
    int64_t *counts = candidate->counts;
    unsigned traits = traits_of(program, object);
    bool is_view_element = traits & TRAIT_VIEW_ELEMENT;
    counts[COUNT_MONO_BEHAVIOURS]++;
    counts[COUNT_GRAPHICS] += (traits & TRAIT_GRAPHIC) != 0;
    counts[COUNT_SELECTABLES] += (traits & TRAIT_SELECTABLE) != 0;
    counts[COUNT_LAYOUT_GROUPS] += (traits & TRAIT_LAYOUT_GROUP) != 0;
    counts[COUNT_SINGLETONS] += (traits & TRAIT_SINGLETON) != 0;
    counts[COUNT_NESTED_VIEW_ELEMENTS] += is_view_element && !at_root;
    counts[COUNT_UNIQUE_VIEW_ELEMENTS] += is_view_element && object->is_unique;
    counts[COUNT_NESTED_UNIQUE_VIEW_ELEMENTS] += is_view_element && object->is_unique && !at_root;
    counts[COUNT_UNRESOLVED_SCRIPTS] +=
        !builtin_script(object->script->guid.text, object->script->file_id) &&
        !script_file(program->project, object);
    if (is_view_element && at_root) {
        candidate->policy = (Policy)object->policy;
        candidate->keep_count = object->keep_count;
        candidate->policy_line = object->policy_line;
        candidate->view_element = object->id;
        candidate->root_is_unique = object->is_unique;
    }
}

static void add_signal(Arena *arena, Candidate *candidate, Signal signal, bool is_owner) {
    if (!is_owner && signal.type != SIGNAL_STATIC && signal.type != SIGNAL_ADDRESSABLE) {
        return;
    }
    if (!is_owner) {
        signal.type =
            signal.type == SIGNAL_STATIC ? SIGNAL_SUPPORTING_STATIC : SIGNAL_SUPPORTING_ADDRESSABLE;
    }
    PUSH(arena, &candidate->signals, signal);
}

static void add_script(Program *program, Candidate *candidate, UnityFile *file, bool view_system) {
    Arena *arena = program->arena;
    Class *class = class_of_script(program, file);
    const Component *component = class ? verify_class(program, class) : NULL;
    candidate->complete &= !file->script->syntax.fault.cause && !file->meta_fault.cause &&
                           (!component || component->complete);
    if (!component || file->is_editor_code) {
        PUSH(arena, &candidate->supporting_scripts, file->path);
        return;
    }
    bool is_owner =
        !file->third_party && (!view_system || (component->traits & TRAIT_LIFETIME_OWNER));
    EACH(path, &component->scripts) {
        PUSH(arena, is_owner ? &candidate->owner_scripts : &candidate->supporting_scripts, *path);
    }
    EACH(finding, &component->findings) {
        PUSH(arena,
             is_owner && !finding->third_party ? &candidate->findings
                                               : &candidate->supporting_findings,
             *finding);
    }
    EACH(signal, &component->signals) {
        add_signal(arena, candidate, *signal, is_owner);
    }
}

typedef struct Study {
    Program *program;
    Table visited; // prefabs that have been studied as a part of the first
} Study;

static void study_within(Study *study, const UnityFile *file, Candidate *candidate);

// What a prefab makes under itself is destroyed with it. Its field may be set in a nested prefab.
static void study_template(Study *study, const UnityFile *file, const Template *template,
                           Candidate *candidate, Table *searched) {
    Program *program = study->program;
    Arena *arena = program->arena;
    if (!file || !file->prefab || !table_add_once(arena, searched, file->path)) {
        return;
    }
    Pointers prefabs = prefabs_wired_to(program->project, file, template->field);
    load_prefabs(program, &prefabs);
    EACH(each, &prefabs) {
        const UnityFile *made = *each;
        if (!table_add_once(arena, &study->visited, made->path)) {
            continue;
        }
        Candidate child = inspect_prefab(program, made, false);
        study_within(study, made, &child);
        if (!is_read_clean(&child)) {
            const char *makes = arena_printf(arena, "it makes %s under itself", child.name);
            PUSH(arena, &candidate->escapes,
                 (Escape){template->path, template->line,
                          arena_printf(arena, "%s, and as for that, %s", makes,
                                       why_not_read_clean(arena, &child)),
                          makes});
        }
    }
    EACH(nested, &file->prefab->instances) {
        study_template(study, project_file(program->project, nested->source.text), template,
                       candidate, searched);
    }
}

static void study_script(Study *study, const UnityFile *prefab, UnityFile *file,
                         Candidate *candidate) {
    Arena *arena = study->program->arena;
    Class *class = class_of_script(study->program, file);
    if (!class) {
        PUSH(arena, &candidate->unread,
             arena_printf(arena, "%s declares no class that weir can find", file->path));
        return;
    }
    const Component *component = study_class(study->program, class);
    if ((component->traits & TRAIT_UNKNOWN_BASE) || !(component->traits & TRAIT_COMPONENT)) {
        PUSH(arena, &candidate->unread,
             arena_printf(arena, "a base class of %s has no source here", file->path));
    }
    EACH(escape, &component->escapes) {
        PUSH(arena, &candidate->escapes, *escape);
    }
    EACH(field, &component->stale_fields) {
        PUSH(arena, &candidate->stale_fields, *field);
    }
    EACH(template, &component->templates) {
        study_template(study, prefab, template, candidate, &(Table){0});
    }
}

static void study_within(Study *study, const UnityFile *file, Candidate *candidate) {
    Arena *arena = study->program->arena;
    if (study->visited.count > MAX_TEMPLATES) {
        PUSH(arena, &candidate->unread, "it makes more kinds of prefab than weir follows");
        return;
    }
    Table seen = {0};
    EACH(object, &file->prefab->objects) {
        UnityFile *script = script_file(study->program->project, object);
        if (script && !script->is_editor_code && table_add_once(arena, &seen, script->path)) {
            study_script(study, file, script, candidate);
        }
    }
    if (candidate->counts[COUNT_UNRESOLVED_SCRIPTS] > 0) {
        PUSH(arena, &candidate->unread, "one of its components has no source here");
    }
    escapes_sort_unique(&candidate->escapes);
    strings_sort_unique(&candidate->stale_fields);
}

void find_escapes_on(Program *program, const UnityFile *file) {
    EACH(object, &file->prefab->objects) {
        UnityFile *script = script_file(program->project, object);
        Class *class = script && !script->is_editor_code ? class_of_script(program, script) : NULL;
        if (class) {
            search_for_escapes(program, class);
        }
    }
}

void study_prefab(Program *program, const UnityFile *file, Candidate *candidate) {
    Study study = {.program = program};
    table_add_once(program->arena, &study.visited, file->path);
    study_within(&study, file, candidate);
}

Candidate inspect_prefab(Program *program, const UnityFile *file, bool view_system) {
    const Prefab *prefab = file->prefab;
    Candidate candidate = {.path = file->path,
                           .guid = file->guid.text,
                           .name = path_stem(program->arena, file->path),
                           .usage = file->usage,
                           .used_by = file->used_by,
                           .policy = POLICY_UNKNOWN,
                           .keep_count = UNKNOWN,
                           .complete = prefab->complete};
    Table seen = {0};
    EACH(object, &prefab->objects) {
        UnityFile *script = script_file(program->project, object);
        candidate.counts[COUNT_GAME_OBJECTS] += object->class_id == CLASS_GAME_OBJECT;
        candidate.counts[COUNT_TRANSFORMS] += is_transform(object);
        candidate.counts[COUNT_ANIMATORS] += object->class_id == CLASS_ANIMATOR;
        if (object->id == prefab->root && object->class_id == CLASS_GAME_OBJECT && object->name) {
            candidate.name = object->name;
        }
        if (has_script(object)) {
            count_component(program, &candidate, object, object->owner == prefab->root);
        }
        if (script && table_add_once(program->arena, &seen, script->path)) {
            add_script(program, &candidate, script, view_system);
        }
    }
    // In a hierarchy that is partly hidden, none found does not mean none there.
    for (size_t i = 0; i < COUNT_KINDS && !prefab->complete; i++) {
        candidate.counts[i] = candidate.counts[i] ? candidate.counts[i] : UNKNOWN;
    }
    strings_sort_unique(&candidate.owner_scripts);
    strings_sort_unique(&candidate.supporting_scripts);
    signals_sort_unique(&candidate.signals);
    findings_sort_unique(&candidate.findings);
    findings_sort_unique(&candidate.supporting_findings);
    return candidate;
}
