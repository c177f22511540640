// What the subcommands share.
#ifndef TOOL_CLI_H
#define TOOL_CLI_H

#include "csharp/program.h"

#include <getopt.h>

enum {
    EXIT_FINE = 0,
    EXIT_FINDINGS = 1,
    EXIT_UNUSABLE = 2, // wrong usage, unusable input, or an I/O failure
};

extern const char *const weir_version;

// Prints one line on stderr, and returns EXIT_UNUSABLE.
int fail(Arena *arena, const char *message);

// Reports an option that getopt_long did not know, or that lacks its value.
int fail_option(Arena *arena, int option, char **argv);

// Which of `choices` a value is, ignoring case. -1, with a message, if none.
int choose(Arena *arena, const char *option, const char *value, const char *const *choices,
           size_t count);

// Each returns EXIT_FINE, or EXIT_UNUSABLE after a message.
int set_jobs(Arena *arena, const char *value);
int open_project(Arena *arena, const char *root, Project *project, Program *program);

// `path` may be NULL, for standard output. Each frees what it is given.
int write_json(Arena *arena, const char *path, json_t *value);
int write_text(Arena *arena, const char *path, char *text);

// Sorts them, and prints the first few on stderr.
void print_problems(Arena *arena, Strings *problems);

int run_advise(Arena *arena, int argc, char **argv);
int run_verify(Arena *arena, int argc, char **argv);

#endif
