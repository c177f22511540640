// Reads an object-graph snapshot, from any generation of ViewSystem or from libweir.
#ifndef TOOL_SNAPSHOT_H
#define TOOL_SNAPSHOT_H

#include "base/input.h"
#include "model/candidate.h"

// Fills in the timestamp, the page and the rows. A missing number is UNKNOWN.
Fault parse_snapshot(Arena *arena, const json_t *document, Snapshot *snapshot);

#endif
