// Merges runtime snapshots into a report's candidates.
#ifndef TOOL_OBSERVATIONS_H
#define TOOL_OBSERVATIONS_H

#include "base/table.h"
#include "model/candidate.h"

// Puts the snapshots in time order. `project_guids` has the GUID of each of the project's files.
void merge_snapshots(Arena *arena, Report *report, const Table *project_guids);

#endif
