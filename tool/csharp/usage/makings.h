// Where native objects are made. A function that makes one and only hands it on is looked through,
// so each of its callers is taken to make the object.
#ifndef TOOL_MAKINGS_H
#define TOOL_MAKINGS_H

#include "csharp/analysis/known_objects.h"
#include "csharp/usage/trail.h"

typedef struct Making {
    const NativeKind *kind;
    Spot spot;
    Spot origin; // the engine's own call; `spot` itself, unless a function hands the object on
    bool
        is_copy; // reading a property made it, which happens once for each of the property's owners
    bool is_wrapped;
    Trail trail;
    bool is_reused; // its maker is given the last one, and makes another only if that will not do
} Making;

// Of Making: those that a class is to be judged for.
Pointers makings_in(Judge *judge);

// False for a function that keeps what it returns, as a cache does, and so answers for it.
bool only_hands_on(const Making *making);

// Whether it is a render target, or a picture or a sound that is loaded, captured or large.
bool is_heavy(const Making *making);

#endif
