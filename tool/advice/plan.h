// Chooses how to limit what stays idle, for a report whose candidates have their sources.
#ifndef TOOL_PLAN_H
#define TOOL_PLAN_H

#include "advice/strategy.h"

// Fills in the report's plan, and the `planned_keeps` of each candidate that has a source.
// `budget` is in bytes, or UNKNOWN for the knee of the curve.
void make_plan(Arena *arena, Report *report, double budget);

// The part of `make_plan` that depends on the budget.
void choose_advice(Arena *arena, Report *report, const ScoringData *scoring, double budget);

// budgets.c. Fills in the `alternatives` of a report that is otherwise finished.
void advise_other_budgets(Arena *arena, Report *report);

// Gives each candidate its decision, and then any plan its `safe_part` and summary.
void decide_all(Arena *arena, Report *report);

// Replays today's policies, the advice and the size rule, for the plan's pictures.
void replay_plan(Arena *arena, Report *report);

#endif
