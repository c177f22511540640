// Puts a plan into a few sentences, which every format shows.
#ifndef TOOL_SUMMARY_H
#define TOOL_SUMMARY_H

#include "model/candidate.h"

// The candidates have their decisions.
void summarise_plan(Arena *arena, Report *report);

// A sentence that names the sources that no byte budget can limit, or NULL.
const char *describe_unsized(Arena *arena, const Recording *recording);

#endif
