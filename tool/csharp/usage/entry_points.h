// Where chains of calls start. frequency.c follows them from there.
#ifndef TOOL_ENTRY_POINTS_H
#define TOOL_ENTRY_POINTS_H

#include "csharp/usage/frequency.h"

static inline Frequency starting_at(Spot cause, Rate rate, const char *when) {
    return (Frequency){.rate = rate, .cause = cause, .when = when, .owner = cause.judge->class};
}

static inline Frequency for_each_instance(Spot cause) {
    return starting_at(cause, RATE_ONCE, "for each instance");
}

// The rate of the next three is RATE_NEVER where they do not apply.

// That of an initial value, or of a method that the engine or a framework calls.
Frequency frequency_from_engine(Spot code);

// That of a library's event or stream, by its name.
Frequency frequency_of_known_event(Spot handler, const Node *event);

// That of a delegate which `call` hands to a pool or a timer.
Frequency frequency_of_callback(Spot delegate, const Node *call);

bool is_called_by_inspector(Spot code);

// That of a function which no script is seen to call.
Frequency frequency_without_callers(Spot code);

// Whether the name of some code, or of its class, says that it is for debugging or cheating.
bool is_for_developers(Spot code);

// Whether a node is under a test for the Editor or for a development build.
bool is_only_in_development(const Node *node);

#endif
