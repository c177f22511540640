#include "base/text.h"
#include "cli/cli.h"

static const char help[] =
    "usage: weir COMMAND [OPTION]...\n\n"
    "  advise [PROJECT]  say which prefabs of a Unity project to keep in memory\n"
    "  verify PROJECT    check that its components are safe to destroy\n\n"
    "weir COMMAND --help lists a command's options. The exit status is 0 if all is fine, 1 for a "
    "new\n"
    "finding, and 2 for wrong usage, unusable input or an I/O failure.\n";

static int run(Arena *arena, int argc, char **argv) {
    const char *command = argc > 1 ? argv[1] : NULL;
    if (same(command, "advise")) {
        return run_advise(arena, argc - 1, argv + 1);
    }
    if (same(command, "verify")) {
        return run_verify(arena, argc - 1, argv + 1);
    }
    if (one_of(command, "--help -h help --version")) {
        return write_text(arena, NULL,
                          strdup(same(command, "--version")
                                     ? arena_printf(arena, "weir %s\n", weir_version)
                                     : help));
    }
    if (!command) {
        (void)fputs(help, stderr);
        return EXIT_UNUSABLE;
    }
    return fail(arena, arena_printf(arena, "%s is not a command; see weir --help", command));
}

int main(int argc, char **argv) {
    Arena arena = {0};
    int status = run(&arena, argc, argv);
    arena_free(&arena);
    return status;
}
