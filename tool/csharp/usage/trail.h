// Follows an object forward from where it is made or taken, through the whole project. Fields are
// told apart by name and class, and a collection stands for what it holds.
#ifndef TOOL_TRAIL_H
#define TOOL_TRAIL_H

#include "csharp/usage/mentions.h"

// An assignment or a call that stores it.
typedef struct Keep {
    Spot store;
    const Node *place;
    const Member *member; // or NULL for a property of the engine's
    bool is_element;      // it joins others in a collection
} Keep;

typedef struct Trail {
    Spots ends;         // the calls that destroy or dispose of it
    Spots accesses;     // of its members, and of those of its other components
    Spots handed;       // where each caller receives it, as a result or in a callback
    ARRAY(Keep) keeps;  // those that it reaches first
    bool ends_at_once;  // one of its ends comes before any keep
    bool is_returned;   // to callers, whether or not there are any
    bool hands_wrapped; // as the texture of a sprite
    bool is_lost;       // it reaches code that has no source, or goes further than weir follows
} Trail;

// `is_wrapped` says that the value is a sprite, and that the object is its texture.
Trail trail_of(Spot value, bool is_wrapped);

// The same, for what a property of the engine's refers to, or what a call fills a list with.
Trail trail_of_slot(Spot access);

// A return that skips the call which frees or gives back a local's value; or NULL.
const Node *exit_before(Spot value, Spot end);

// Whether a call destroys the GameObject of the component that makes it.
bool destroys_itself(const Judge *judge, const Node *call);

// Whether it switches that off.
bool deactivates_itself(const Judge *judge, const Node *call);

#endif
