// The parts of a decision that a trace settles.
#ifndef TOOL_MEASURED_H
#define TOOL_MEASURED_H

#include "model/candidate.h"

// What a change needs to be applied with no review. docs/advisor.md states them.
#define LEAST_REOPENS 3
#define LEAST_POLICY_CONFIDENCE 0.6
#define LEAST_SAFETY_CONFIDENCE 0.75

// Whether traces decide for it. A prefab that they only name is judged by its size, unless a budget
// needs its room.
bool is_measured(const Candidate *candidate);

// Each of the rest takes a candidate that has a source and is not pinned.
void choose_measured_target(const Report *report, Candidate *candidate);

// Destroying an owner destroys its children, so it is only as safe as the least safe of them all.
const Candidate *weakest_of_family(const Report *report, const Candidate *candidate);

// Its own scripts and checks raise no blocker.
void choose_measured_status(Arena *arena, const Report *report, Candidate *candidate);

// measured_explanation.c
void add_measured_reasons(Arena *arena, const Report *report, Candidate *candidate);
void add_measured_warnings(Arena *arena, const Report *report, Candidate *candidate);

#endif
