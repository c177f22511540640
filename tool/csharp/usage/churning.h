// Whether what a call instantiates is soon destroyed, and how often that happens.
#ifndef TOOL_CHURNING_H
#define TOOL_CHURNING_H

#include "csharp/usage/instantiations.h"

typedef struct Churn {
    Severity severity;
    Frequency frequency;
    Spot end;            // a call that destroys the object; or none, if its particle system does
    const char *name;    // of the prefab, or else the expression that gives it
    bool is_end_guessed; // from some of the many prefabs that the object may be
} Churn;

// False if the object is not made and destroyed repeatedly.
bool find_churn(const Instantiation *spawn, Churn *churn);

#endif
