// A sweep frees the assets that nothing refers to. Resources.UnloadUnusedAssets is one, and so is
// the load of a scene in single mode.
#ifndef TOOL_SWEEPS_H
#define TOOL_SWEEPS_H

#include "csharp/usage/mentions.h"

typedef enum Sweeps {
    SWEEPS_NEVER,    // the game only adds scenes
    SWEEPS_AT_LOADS, // which are not shown to come again
    SWEEPS_AT_EACH_LOAD,
    SWEEPS_IN_PLAY, // the game asks for them itself, again and again
} Sweeps;

typedef struct Sweeping {
    Sweeps sweeps;
    Spot call; // that runs again and again; or none
} Sweeping;

const Sweeping *sweeping_of(const Program *program);

#endif
