#include "cli/cli.h"

#include "base/json_output.h"
#include "base/platform_inputs.h"
#include "evidence/trace.h"
#include "model/excerpt.h"
#include "unity/repository.h"

enum {
    PROBLEMS_SHOWN = 20,
};

const char *const weir_version = WEIR_VERSION;

void warn(Arena *arena, const char *message) {
    const char *line = arena_printf(arena, "weir: %s\n", printable(arena, message));
    write_standard(stderr, line, strlen(line));
}

int fail(Arena *arena, const char *message) {
    warn(arena, message);
    return EXIT_UNUSABLE;
}

void print_problems(Arena *arena, Strings *problems) {
    strings_sort_unique(problems);
    for (size_t i = 0; i < problems->count && i < PROBLEMS_SHOWN; i++) {
        warn(arena, problems->items[i]);
    }
    if (problems->count > PROBLEMS_SHOWN) {
        warn(arena, arena_printf(arena, "and %zu more; --format json lists them",
                                 problems->count - PROBLEMS_SHOWN));
    }
}

int choose(Arena *arena, const char *option, const char *value, const char *const *choices,
           size_t count) {
    int choice = place_among(value, choices, count);
    if (choice < 0) {
        warn(arena, arena_printf(arena, "%s takes one of %s, not \"%s\"", option,
                                 join(arena, choices, count, ", "), value));
    }
    return choice;
}

int fail_on_fault(Arena *arena, const char *path, Fault fault) {
    return fault.cause ? fail(arena, describe_fault(arena, path, fault)) : EXIT_FINE;
}

static const char *why_no_project(Arena *arena, const char *root) {
    if (!is_folder(root)) {
        return "there is no such folder";
    }
    Strings found = find_projects(arena, root);
    return !found.count ? "it is not a Unity project: it has no Assets folder"
                        : arena_printf(arena, "it is not a Unity project, but it holds %s: %s",
                                       found.count == 1 ? "one. Give that" : "several. Give one",
                                       join(arena, found.items, found.count, ", "));
}

int open_project(Arena *arena, const char *root, Project *project, Program *program) {
    if (!project_open(project, arena, root)) {
        return fail(arena, arena_printf(arena, "%s: %s", root, why_no_project(arena, root)));
    }
    program_open(program, project);
    return EXIT_FINE;
}

int open_recording(Arena *arena, Strings paths, Recording *recording, Strings *warnings) {
    *recording = (Recording){0};
    paths = without_repeated_files(arena, paths);
    EACH(path, &paths) {
        if (fail_on_fault(arena, *path, read_trace(arena, *path, recording))) {
            spool_free(&recording->steps);
            return EXIT_UNUSABLE;
        }
        const Trace *trace = &recording->traces.items[recording->traces.count - 1];
        if (trace->cut_off) {
            PUSH(arena, warnings,
                 arena_printf(
                     arena,
                     "%s: it is cut off, as by a crash; the %zu events before the cut were used",
                     *path, trace->events));
            warn(arena, warnings->items[warnings->count - 1]);
        }
    }
    leave_out_rehearsals(arena, recording);
    return EXIT_FINE;
}

Page *page_open(Arena *arena) {
    Page *page = NEW(arena, Page);
    open_memory_stream(page);
    return page;
}

static int fail_to_write(Arena *arena, const char *path, const char *cause) {
    return cause ? fail(arena, arena_printf(arena, "cannot write %s: %s",
                                            is_stdout(path) ? "the output" : path, cause))
                 : EXIT_FINE;
}

int spare_inputs(Arena *arena, const char *output) {
    const char *input = input_at(output);
    return fail_to_write(arena, output,
                         input ? arena_printf(arena, "that would replace the input %s",
                                              same(input, "-") ? "on standard input" : input)
                               : NULL);
}

// An earlier report may be kept among the assets, so its kinds of file can be replaced there.
static bool is_project_file(Arena *arena, const char *root, const char *real) {
    static const char *const folders[] = {"Assets", "Packages", "ProjectSettings"};
    bool may_be_report = one_of(lower_case(arena, real), "*.json *.html *.sarif *.txt");
    bool found = false;
    for (size_t i = may_be_report; i < COUNT_OF(folders); i++) {
        found |= lies_within(arena, real, arena_printf(arena, "%s/%s", root, folders[i]));
    }
    return found;
}

int spare_project(Arena *arena, const char *root, const char *output) {
    const char *real = is_stdout(output) ? NULL : real_path(arena, output);
    return fail_to_write(arena, output,
                         real && is_project_file(arena, root, real)
                             ? "that would replace one of the project's own files"
                             : NULL);
}

// Frees the text.
static int write_output(Arena *arena, const char *path, char *text, size_t size) {
    bool failed =
        spare_inputs(arena, path) || fail_to_write(arena, path, write_file(path, text, size));
    free(text);
    return failed ? EXIT_UNUSABLE : EXIT_FINE;
}

int page_write(Arena *arena, Page *page, const char *path) {
    close_memory_stream(page);
    return write_output(arena, path, page->text, page->size);
}

int write_json(Arena *arena, const char *path, json_t *value) {
    char *text = json_file_text(value);
    return write_output(arena, path, text, strlen(text));
}
