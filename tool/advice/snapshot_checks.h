// The checks of a validation that compare the counts in its five snapshots.
#ifndef TOOL_SNAPSHOT_CHECKS_H
#define TOOL_SNAPSHOT_CHECKS_H

#include "advice/history.h"

typedef struct Evidence {
    Arena *arena;
    const Trial *trial;
    Histories histories;
    const History *subject;
    IdentityIndex trace_sources;
    const Source *traced; // the subject, or NULL
} Evidence;

#define CHECKED(evidence, verdict, ...)                                                            \
    ((Check){.result = (verdict), .detail = arena_printf((evidence)->arena, __VA_ARGS__)})

// NULL if no trace has it.
const Source *traced_source(const Evidence *evidence, const History *history);

// docs/applying.md says when each fails.
Check check_sequence(const Evidence *evidence);
Check check_growth(const Evidence *evidence);
Check check_policy(const Evidence *evidence);
Check check_children(const Evidence *evidence);
Check check_duplicates(const Evidence *evidence);
Check check_handles(const Evidence *evidence);

#endif
