// What one use of a pooled object leaves changed in the engine's components.
#ifndef TOOL_ENGINE_STATE_H
#define TOOL_ENGINE_STATE_H

#include "csharp/usage/carried_state.h"
#include "csharp/usage/pools.h"

// Adds what a component's own code changes.
void add_engine_state(Judge *judge, CarriedState *state);

// Adds the names of the same to a list of stale fields.
void name_engine_state(Judge *judge, Strings *fields);

// What the code that takes an object changes in it.
CarriedState state_left_by(const Take *take);

#endif
