// The reasons and warnings that go with a decision.
#ifndef TOOL_EXPLANATION_H
#define TOOL_EXPLANATION_H

#include "model/candidate.h"

// The candidate has its decision.
void explain_decision(Arena *arena, const Report *report, Candidate *candidate);

#endif
