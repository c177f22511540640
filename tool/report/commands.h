// The commands that weir suggests, quoted so that they can be pasted into a shell.
#ifndef TOOL_COMMANDS_H
#define TOOL_COMMANDS_H

#include "model/candidate.h"

typedef struct GivenOption {
    const char *name;
    const char *value; // NULL for a flag
} GivenOption;

// How weir advise was run.
typedef struct Invocation {
    const char *project_name; // or NULL
    const char *page;         // NULL for standard output
    ARRAY(GivenOption) inputs;
} Invocation;

// What a page that went to standard output is taken to be saved as.
#define DEFAULT_PAGE "report.html"

// Makes the same page again. It has no --budget.
const char *advise_command_line(Arena *arena, const Report *report, const Invocation *invocation);

// A dry run. `budget` picks one of the page's alternatives, and is UNKNOWN for its own advice.
const char *apply_command_line(Arena *arena, const Report *report, const Invocation *invocation,
                               double budget);

// Whether that command writes a plan for a libweir program.
bool writes_c_plan(const Report *report);

// The option that makes apply take this candidate alone.
const char *only_option(Arena *arena, const Candidate *candidate);

const char *rollback_command_line(Arena *arena, const char *manifest);

// The report must have a project.
const char *verify_command_line(Arena *arena, const Report *report);

#endif
