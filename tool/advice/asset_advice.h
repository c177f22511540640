// What a prefab's asset bytes mean for its advice. Destroying instances frees no asset while
// something still refers to the prefab.
#ifndef TOOL_ASSET_ADVICE_H
#define TOOL_ASSET_ADVICE_H

#include "model/candidate.h"

// Whether only its own instances would keep many bytes loaded, once code has released it.
bool holds_large_assets(const Candidate *candidate);

Frees target_frees(const Candidate *candidate);

// Says what keeps it loaded, and adds the reasons for what its decision frees.
void explain_assets(Arena *arena, Candidate *candidate);

#endif
