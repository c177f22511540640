// A plan as C text. Beside the C, comments record the same values as JSON, and only those are read
// back. Values count only if writing them again gives the very lines that the file has, so an edit
// can be refused but never misread.
#ifndef TOOL_PLAN_TEXT_H
#define TOOL_PLAN_TEXT_H

#include "migrate/file_rows.h"

typedef struct PlanValues {
    FileRows policies;
    FileRows pools;
    FileRows sources;
    int64_t budget; // 0 for none
    int64_t half_life_s;
} PlanValues;

typedef struct PlanFile {
    const char *head; // the text around weir's own lines, which is the user's to edit
    const char *tail;
    PlanValues values;
} PlanFile;

FileRow policy_row(Arena *arena, const char *source, int64_t keeps);
FileRow pool_row(Arena *arena, const char *pool, int64_t prewarm, int64_t keep);
FileRow source_row(Arena *arena, const char *source, const Forecast *forecast);

// Whether a source's row lets the budget evict it.
bool lets_budget_evict(const FileRow *source);

// NULL or "" gives an empty plan.
Fault read_plan_text(Arena *arena, const char *text, PlanFile *plan);

// Its lines end in LF.
const char *plan_text(Arena *arena, const PlanFile *plan);

#endif
