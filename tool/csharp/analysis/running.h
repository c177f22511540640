// Whether the game ever runs a piece of code, and what becomes of a result that must be ended.
#ifndef TOOL_RUNNING_H
#define TOOL_RUNNING_H

#include "csharp/analysis/callers.h"

// usages.c

typedef struct Usages {
    Spot *items;
    size_t count;
    bool are_all; // no other code of the project's can name it
} Usages;

// The expressions that may stand for a member in the project's other classes.
Usages usages_elsewhere(const Judge *judge, const Member *member);

// Whether an expression gives an object that its function has just made.
bool is_newly_made(const Judge *judge, const Node *expression);

// The calls with one Purpose in the project's own code.
const Spots *library_calls(const Judge *judge, unsigned purpose);

// The same, by the name of the method that each is in.
const Table *library_calls_by_method(const Judge *judge, unsigned purpose);

// The one among `helpers` that a call runs, as seen from that call; or none.
Spot library_call_behind(Judge *judge, const Node *call, const Table *helpers);

// running.c

// False if nothing in the game leads to a node before it quits. For a judge that was entered at a
// creation, only what is done with that object counts. `*hider` becomes the method, if there is
// one, that is in the way because it replaces its base's without calling it.
bool is_ever_run(Judge *judge, const Node *node, Spot *hider);

// results.c

// The call that is made on what an expression gives, as b() is on a in a.b(); or NULL.
const Node *call_made_on(const Node *expression);

// What becomes of a subscription or a tween that a call gives. If all is empty, it is dropped.
typedef struct Disposal {
    bool is_handed_on; // to an owner, or to code that may end it
    bool is_returned;
    const Node *variable; // that keeps it, alone or among others
    Nodes endings;        // the uses of that variable that may end it. They are shared.
} Disposal;

Disposal disposal_of(Judge *judge, const Node *call);

// Whether `undo` only makes way for `again`, which comes later in the same function.
bool only_clears_the_way(const Judge *judge, const Node *undo, const Node *again);

#endif
