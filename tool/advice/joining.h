// Merges a recording's sources into a report's candidates.
#ifndef TOOL_JOINING_H
#define TOOL_JOINING_H

#include "model/candidate.h"

// Gives each source a candidate, which is the prefab that it matches or else a new one.
void join_recording(Arena *arena, Report *report);

#endif
