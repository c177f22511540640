// Where the team's code makes GameObjects. A factory has one entry for each of its callers, since
// they differ in what they ask for, how often, and what they do with it.
#ifndef TOOL_INSTANTIATIONS_H
#define TOOL_INSTANTIATIONS_H

#include "csharp/usage/frequency.h"
#include "csharp/usage/trail.h"

typedef struct Instantiation {
    Spot call;     // of Instantiate or CreatePrimitive, or a creation of a GameObject
    Spot original; // the expression that gives what is copied; or none
    Spot asked_at; // the outermost call of a factory that leads to `call`; or `call` itself
    Frequency frequency;
    Trail trail;          // of the object, from `call` and from each of those calls
    Pointers prefabs;     // of UnityFile: those that it is shown to make
    Pointers classes;     // the components that it is shown to have at its root
    size_t named_classes; // the first of those, which the code names. The rest are the prefabs'.
} Instantiation;

// Of Instantiation. A pool's makers are left out, since it is its takes that happen often.
const Pointers *all_instantiations(const Program *program);

// Those in a class and its bases.
Pointers instantiations_in(const Judge *judge);

// That of the busiest call which makes a component.
Frequency frequency_of_spawning(const Class *class);

#endif
