// Turns the model into text. The caller frees each JSON value.
#ifndef TOOL_REPORT_H
#define TOOL_REPORT_H

#include "base/json_output.h"
#include "model/advised.h"
#include "model/candidate.h"
#include "model/trial.h"
#include "report/commands.h"

typedef struct Verdict {
    Findings findings;
    Strings errors;
    size_t classes;
    size_t baselined;
    const char *project;    // its real path
    const char *repository; // the real path of the folder that SARIF's paths start from
} Verdict;

// findings.c

// Notes are listed only if there are few findings, or `all_notes`.
void print_findings(Arena *arena, FILE *out, const Verdict *verdict, bool all_notes, bool colour);
json_t *findings_json(const Findings *findings);
json_t *verdict_json(const Verdict *verdict);

// sarif.c
json_t *verdict_sarif(Arena *arena, const Verdict *verdict, const char *version);

// checks.c. Returns whether none failed.
bool print_checks(Arena *arena, FILE *out, const Checks *checks, bool colour);

// selection.c
void print_selection(Arena *arena, FILE *out, const AdviceFile *advice);

// plan_json.c and plan_table.c
void put_measurements(json_t *entry, const Report *report, const Candidate *candidate);
void put_budget_share(json_t *measured, const Report *report, const Candidate *candidate);
void put_strategy(json_t *object, const Plan *plan);
void put_plan(json_t *top, const Report *report);
json_t *replay_json(const Replay *replay);
void print_plan_table(Arena *arena, FILE *out, const Report *report);
void print_replay(Arena *arena, FILE *out, const Replay *replay);

// assets_json.c and asset_notes.c
void put_assets(json_t *entry, const Candidate *candidate);
Strings asset_footnotes(Arena *arena, const Report *report);
void print_asset_notes(Arena *arena, FILE *out, const Report *report);

// terms.c. An object from each word to its meaning.
json_t *terms_json(void);

// advice_json.c, advice_table.c and advice_page.c
void put_decision(json_t *entry, const Decision *decision);
json_t *report_json(Arena *arena, const Report *report);
void print_report_table(Arena *arena, FILE *out, const Report *report);
void print_report_page(Arena *arena, FILE *out, const Report *report, const Invocation *invocation);

#endif
