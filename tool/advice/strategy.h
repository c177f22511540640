// Chooses among fixed policies, a runtime budget and their mix, for a libweir program.
#ifndef TOOL_STRATEGY_H
#define TOOL_STRATEGY_H

#include "model/candidate.h"

// The parts of a recording that strategies are fitted to and scored on. They serve for any budget.
typedef struct ScoringData ScoringData;

// The report's plan has its `keep_all`. NULL unless it is for libweir, which the next two accept.
ScoringData *prepare_scoring(Arena *arena, const Report *report);
void free_scoring(ScoringData *data);

// The plan's advice is fixed policies so far. This fills in its scores and strategy, and replaces
// the advice if another strategy wins at the same memory.
void choose_strategy(Arena *arena, Report *report, const ScoringData *data);

#endif
