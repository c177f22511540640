#include "survey/survey.h"

#include "advice/decision.h"
#include "csharp/rules/verifier.h"
#include "unity/references.h"

static void survey_policies(Program *program, Findings *findings) {
    Pointers files = {0};
    EACH(file, &program->project->files) {
        if (file->kind == FILE_PREFAB && !is_in_package_cache(file)) {
            PUSH(program->arena, &files, file);
        }
    }
    load_prefabs(program, &files);
    EACH(file, &files) {
        Candidate candidate = inspect_prefab(program, *file, true);
        Finding finding;
        if (find_unsafe_policy(program->arena, &candidate, &finding)) {
            PUSH(program->arena, findings, finding);
        }
    }
}

// Third-party code gives only notes, so its other builds are parsed only if the first has a
// component.
static bool is_worth_listing(Program *program, const Script *script) {
    bool found = !script->third_party;
    EACH(part, &script->types) {
        found = found || is_component(class_of(program, *part));
    }
    return found;
}

// A partial class is met once for each part, and perhaps in a different build each time.
static void add_classes(Program *program, const Pointers *files, bool components, Pointers *found) {
    Arena *arena = program->arena;
    Table seen = {0};
    program_load(program, files);
    EACH(file, files) {
        const Script *script = ((UnityFile *)*file)->script;
        Pointers classes =
            is_worth_listing(program, script) ? classes_in(program, script) : (Pointers){0};
        EACH(each, &classes) {
            Class *class = *each;
            const TypePart *part = class->parts.items[0];
            const char *key =
                arena_printf(arena, "%s %zu %s", part->full_name, part->arity, part->script->path);
            if (table_add_once(arena, &seen, key) && is_ever_component(class) == components) {
                PUSH(arena, found, class);
            }
        }
    }
}

static void add_components(Program *program, Pointers *classes) {
    Pointers files = {0};
    EACH(file, &program->with_bases) {
        if (!is_in_package_cache(*file)) {
            PUSH(program->arena, &files, *file);
        }
    }
    add_classes(program, &files, true, classes);
}

static void add_plain_classes(Program *program, Pointers *classes) {
    Pointers files = {0};
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        Pointers wanted = files_with_any_word(program, plain_classes_of[rule]);
        EACH(file, &wanted) {
            if (!((const UnityFile *)*file)->third_party) {
                PUSH(program->arena, &files, *file);
            }
        }
    }
    add_classes(program, &files, false, classes);
}

static void add_unreadable(Arena *arena, Findings *findings, Obstacle obstacle,
                           const char *effect) {
    PUSH(arena, findings,
         (Finding){.rule = RULE_UNREADABLE,
                   .severity = obstacle.severity,
                   .path = obstacle.path,
                   .line = MAX(obstacle.fault.line, 1),
                   .message = arena_printf(arena, "%s: %s.", effect, obstacle.fault.cause),
                   .identity = obstacle.identity});
}

// A baseline that accepts a gap, which is only a note, does not excuse a later fault in that
// script.
static void survey_unreadable(Program *program, Findings *findings) {
    program_load_suspects(program);
    EACH(file, &program->project->files) {
        const Syntax *syntax = file->script ? &file->script->syntax : NULL;
        if (syntax && syntax->fault.cause && !file->is_editor_code && !is_in_package_cache(file) &&
            (syntax->is_invalid || !file->third_party)) {
            Severity severity =
                syntax->is_invalid && !file->third_party ? SEVERITY_ERROR : SEVERITY_NOTE;
            add_unreadable(program->arena, findings,
                           (Obstacle){file->path, syntax->is_invalid ? "script" : "gap",
                                      syntax->fault, severity},
                           syntax->is_invalid
                               ? "This script could not be fully judged"
                               : "Part of this script was passed over, and the rest was judged");
        }
    }
    EACH(obstacle, &program->project->obstacles) {
        add_unreadable(program->arena, findings, *obstacle, "Some scripts may have gone unjudged");
    }
}

// An abstract class is judged through its subclasses, since one of them may do the removing.
size_t survey_findings(Program *program, Findings *findings) {
    Arena *arena = program->arena;
    Pointers classes = {0};
    add_components(program, &classes);
    size_t components = classes.count;
    add_plain_classes(program, &classes);
    Job *parsing = program_parse_ahead(program);
    if (scan_for_view_elements(program->project)) {
        survey_policies(program, findings);
    }
    EACH(each, &classes) {
        Class *class = *each;
        if ((class->is_abstract || class->parts.items[0]->arity) && class->has_subclass) {
            continue;
        }
        EACH(finding, &verify_class(program, class)->findings) {
            PUSH(arena, findings, *finding);
        }
    }
    stop_job(arena, parsing);
    survey_unreadable(program, findings);
    findings_sort_unique(findings);
    return components;
}
