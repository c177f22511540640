#include "cli/cli.h"

#include "base/text.h"

#include <strings.h>

enum {
    PROBLEMS_SHOWN = 20,
};

const char *const weir_version = WEIR_VERSION;

int fail(Arena *arena, const char *message) {
    (void)fprintf(stderr, "weir: %s\n", printable(arena, message));
    return EXIT_UNUSABLE;
}

int fail_option(Arena *arena, int option, char **argv) {
    return fail(arena, arena_printf(arena, "%s %s; see weir %s --help", argv[optind - 1],
                                    option == ':' ? "needs a value" : "is not an option", argv[0]));
}

int choose(Arena *arena, const char *option, const char *value, const char *const *choices,
           size_t count) {
    const char *all = "";
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(value, choices[i]) == 0) {
            return (int)i;
        }
        all = arena_printf(arena, "%s%s%s", all, i ? ", " : "", choices[i]);
    }
    fail(arena, arena_printf(arena, "%s takes one of %s, not \"%s\"", option, all, value));
    return -1;
}

int set_jobs(Arena *arena, const char *value) {
    char *end = NULL;
    long jobs = strtol(value, &end, 10);
    if (*end || jobs < 1 || jobs > MAX_THREADS) {
        return fail(arena, arena_printf(arena, "--jobs takes a number from 1 to %d, not \"%s\"",
                                        MAX_THREADS, value));
    }
    set_thread_count((size_t)jobs);
    return EXIT_FINE;
}

int open_project(Arena *arena, const char *root, Project *project, Program *program) {
    if (!project_open(project, arena, root)) {
        return fail(arena, arena_printf(arena, "%s: %s", root,
                                        is_folder(root)
                                            ? "it is not a Unity project: it has no Assets folder"
                                            : "there is no such folder"));
    }
    program_open(program, project);
    return EXIT_FINE;
}

int write_text(Arena *arena, const char *path, char *text) {
    const char *fault = write_file(path, must(text), strlen(text));
    free(text);
    return fault ? fail(arena, arena_printf(arena, "cannot write %s: %s",
                                            path ? path : "the output", fault))
                 : EXIT_FINE;
}

int write_json(Arena *arena, const char *path, json_t *value) {
    char *text = must(json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(15)));
    size_t length = strlen(text);
    json_decref(value);
    text = must(realloc(text, length + 2));
    memcpy(text + length, "\n", 2);
    return write_text(arena, path, text);
}

void print_problems(Arena *arena, Strings *problems) {
    strings_sort_unique(problems);
    for (size_t i = 0; i < problems->count && i < PROBLEMS_SHOWN; i++) {
        fail(arena, problems->items[i]);
    }
    if (problems->count > PROBLEMS_SHOWN) {
        fail(arena, arena_printf(arena, "and %zu more; --format json lists them",
                                 problems->count - PROBLEMS_SHOWN));
    }
}
