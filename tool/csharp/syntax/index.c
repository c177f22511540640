// Opens a program: a text search says what each script may declare, so that few need be parsed.
#include "csharp/syntax/program.h"

#include "base/text.h"
#include "csharp/syntax/source.h"
#include "csharp/syntax/tokens.h"
#include "unity/assemblies.h"

#include <ctype.h>

typedef struct Hints {
    size_t size;
    bool has_no_text;
    bool has_base;
    Strings names;
    Strings task_names;
    Strings bases;
    Strings extensions;
} Hints;

typedef struct Survey {
    const Project *project;
    Hints *hints;
} Survey;

// Every word from the end of a type's name to its body.
static void guess_bases(Arena *arena, const char *at, Hints *hints) {
    enum {
        LONGEST_HEAD = 1000
    };
    for (const char *start = at; *at && *at != '{' && *at != ';' && at - start < LONGEST_HEAD;) {
        const char *word = at;
        while (is_word_byte(*at)) {
            at++;
        }
        if (at > word) {
            PUSH(arena, &hints->bases, arena_text(arena, word, (size_t)(at - word)));
        } else {
            at++;
        }
    }
}

static void guess_types(Arena *arena, const char *text, Hints *hints) {
    static const char *const keywords[] = {"class", "interface", "struct", "record"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        for (const char *at = text; (at = strstr(at, keywords[i])); at++) {
            Lexer lexer = {.text = text, .at = at};
            Token keyword = next_token(&lexer);
            Token name = next_token(&lexer);
            if (is_word(&keyword, keywords[i]) && name.kind == T_WORD &&
                (at == text || !isalnum((unsigned char)at[-1]))) {
                const char *start = name.start + (*name.start == '@');
                Token next = next_token(&lexer);
                PUSH(arena, &hints->names,
                     arena_text(arena, start, (size_t)(end_of(&name) - start)));
                hints->has_base |= i == 0 && next.mark != '{';
                guess_bases(arena,
                            is_mark(&next, ":<") || next.kind == T_DIRECTIVE ? next.start : "",
                            hints);
            }
        }
    }
    strings_sort_unique(&hints->names);
    strings_sort_unique(&hints->bases);
}

// Adds the name before a method's "(", and before any type parameters. It is after `start`.
static void add_method_name(Arena *arena, const char *start, const char *open, Strings *names) {
    const char *end = open;
    if (end > start && end[-1] == '>') {
        while (end > start && *end != '<') {
            end--;
        }
    }
    const char *name = end;
    while (name > start && is_word_byte(name[-1])) {
        name--;
    }
    if (name > start && name < end) {
        PUSH(arena, names, arena_text(arena, name, (size_t)(end - name)));
    }
}

static void guess_extensions(Arena *arena, const char *text, Hints *hints) {
    const char *start = text;
    for (const char *at = text; (at = strstr(at, "this ")); start = at++) {
        const char *before = at;
        while (before > start && isspace((unsigned char)before[-1])) {
            before--;
        }
        if (before > start && before[-1] == '(' && is_word_byte(at[strlen("this ")])) {
            add_method_name(arena, start, before - 1, &hints->extensions);
        }
    }
    strings_sort_unique(&hints->extensions);
}

// The name before the next "(" on each line that has a task's type.
static void guess_task_methods(Arena *arena, const char *text, const char *type, Hints *hints) {
    for (const char *at = text; (at = strstr(at, type));) {
        const char *end = at + strcspn(at, "(\n");
        if (*end == '(') {
            add_method_name(arena, at, end, &hints->task_names);
        }
        at = end;
    }
}

static void survey_script(Arena *arena, size_t index, void *user) {
    const Survey *survey = user;
    const UnityFile *file = &survey->project->files.items[index];
    Hints *hints = &survey->hints[index];
    FileBytes text;
    if (file->kind != FILE_SCRIPT || file->is_editor_code) {
        return;
    }
    hints->has_no_text =
        read_text(project_path(arena, survey->project, file->path), MAX_SCRIPT_BYTES, &text).cause;
    if (hints->has_no_text) {
        PUSH(arena, &hints->names, path_stem(arena, file->path));
        return;
    }
    hints->size = text.size;
    guess_types(arena, text.bytes, hints);
    guess_extensions(arena, text.bytes, hints);
    guess_task_methods(arena, text.bytes, "Task", hints);
    guess_task_methods(arena, text.bytes, "Awaitable", hints);
    free(text.bytes);
}

static bool can_meet_constraints(const Project *project, const Assembly *assembly) {
    Logic logic = new_logic(project->arena);
    Symbols symbols = {.logic = &logic, .unity_version = project->unity_version};
    Term all = ALWAYS;
    EACH(constraint, &assembly->constraints) {
        all = both(&logic, all, read_condition(&symbols, &(const char *){*constraint}));
    }
    return all != NEVER;
}

void program_open(Program *program, Project *project) {
    Arena *arena = project->arena;
    *program = (Program){.arena = arena, .project = project, .cache = NEW(arena, BuildCache)};
    program->cache->first = program;
    program->cache->slots = arena_alloc(arena, project->files.count * sizeof(ScriptSlot));
    Survey survey = {.project = project,
                     .hints = arena_alloc(arena, project->files.count * sizeof(Hints))};
    assign_assemblies(project, can_meet_constraints);
    parallel_for(arena, "Listing scripts", project->files.count, survey_script, &survey);
    EACH(file, &project->files) {
        const Hints *hints = &survey.hints[file - project->files.items];
        program->cache->slots[file - project->files.items].size = hints->size;
        EACH(name, &hints->names) {
            table_add(arena, &program->files_by_type, *name, file);
        }
        EACH(name, &hints->bases) {
            table_add(arena, &program->files_by_base, *name, file);
        }
        EACH(name, &hints->extensions) {
            table_add(arena, &program->files_by_extension, *name, file);
        }
        EACH(name, &hints->task_names) {
            table_add_once(arena, &program->task_names, *name);
        }
        if (hints->has_no_text) {
            PUSH(arena, &program->without_text, file);
        }
        if (hints->has_base) {
            PUSH(arena, &program->with_bases, file);
        }
    }
}
