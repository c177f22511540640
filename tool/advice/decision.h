// Decides what a candidate's policy should be, and separately how safe it is to get there.
#ifndef TOOL_DECISION_H
#define TOOL_DECISION_H

#include "model/candidate.h"

// Fills in the candidate's decision, once any plan is made.
void decide(Arena *arena, const Report *report, Candidate *candidate);

// Whether the policy that it has now destroys it unsafely.
bool find_unsafe_policy(Arena *arena, const Candidate *candidate, Finding *finding);

#endif
