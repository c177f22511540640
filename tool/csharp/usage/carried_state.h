// State that one use of a component is shown to leave for the next, and that changes what it does.
#ifndef TOOL_CARRIED_STATE_H
#define TOOL_CARRIED_STATE_H

#include "csharp/usage/mentions.h"

typedef struct Carried {
    const char *name;
    Spot change;
} Carried;

typedef ARRAY(Carried) CarriedState;

// Its fields first, and then what it changes in the engine's components.
CarriedState state_carried_by(Judge *judge);

enum {
    MAX_CHANGES = 200 // that are looked at in one class
};

// Unless `change` is none, or the state has that name already.
void add_carried(Arena *arena, CarriedState *state, const char *name, Spot change);

// Whether a node runs as a use starts or ends: from a message, or from where objects are taken.
bool is_in_setup(Spot spot, const Class *class);

bool runs_only_at_birth(Spot spot);
bool runs_at_each_use(Spot spot);

// Such as true, 0 or State.Dead. NULL for anything else.
const char *constant_of(const Judge *judge, const Node *value);

// Whether an expression is an event from which nothing ever takes a handler.
bool collects_handlers(Spot event);

#endif
