// Turns the model into text. The caller frees each JSON value.
#ifndef TOOL_REPORT_H
#define TOOL_REPORT_H

#include "base/text.h"
#include "model/candidate.h"

typedef struct Verdict {
    Findings findings;
    Strings errors;
    size_t classes;
    size_t baselined;
} Verdict;

// findings.c

// Notes are listed only if there are few findings, or `all_notes`.
void print_findings(Arena *arena, FILE *out, const Verdict *verdict, bool all_notes);
json_t *findings_json(const Findings *findings);
json_t *verdict_json(const Verdict *verdict);
json_t *verdict_sarif(Arena *arena, const Verdict *verdict, const char *version);

json_t *strings_json(const Strings *strings);

// advice_json.c and advice_table.c
json_t *report_json(Arena *arena, const Report *report);
void print_report_table(Arena *arena, FILE *out, const Report *report);

#endif
