// Merges runtime snapshots into a report's candidates.
#ifndef TOOL_OBSERVATIONS_H
#define TOOL_OBSERVATIONS_H

#include "base/table.h"
#include "model/candidate.h"

// Puts the snapshots in time order. A row matches by GUID, then path, then a name that only one
// candidate has. `project_guids` are all the project's: a row with one of those is that file's.
void merge_snapshots(Arena *arena, Report *report, const Table *project_guids);

#endif
