// What an await waits for: how long that may take, and whether it can fail.
#ifndef TOOL_WAITS_H
#define TOOL_WAITS_H

#include "csharp/analysis/judge.h"

// From the least likely to the most likely to outlast its component.
typedef enum Wait {
    WAIT_BRIEF, // a frame, a thread, or a fraction of a second
    WAIT_WORK,  // a load, a condition, or other code of the project's that waits for nothing longer
    WAIT_UNKNOWN, // code that has no source, such as a service's
    WAIT_DELAY,   // a time that is not shown to be short or long
    WAIT_LONG,    // seconds on end
} Wait;

// waits.c
Wait wait_for(Judge *judge, const Node *await);

// Whether a call that has no source gives a task of which nothing is known.
bool is_unknown_task(const Judge *judge, const Node *call);

// What an await is given, without the calls that only adapt it.
const Node *awaited_by(const Judge *judge, const Node *await);

// resuming.c

// A use of one of the component's Unity objects, with no guard since an await.
typedef struct LateUse {
    const Node *await; // or a stream that never ends, or a call that polls and is not awaited
    const Node *use;
    bool is_polled;      // the use is in a condition that is called each frame
    bool is_in_a_helper; // and not in the function that awaits
} LateUse;

typedef struct Resumptions {
    ARRAY(LateUse) unguarded;
    Nodes guards;
} Resumptions;

Resumptions follow_awaits(Judge *judge);

// endless.c

// Whether a statement or a block ends in a return, a throw, a break or a continue.
bool exits(const Node *statement);

// The loop around a node, within its function, that does not count to its end; or NULL.
const Node *open_loop_around(const Node *node);

// Whether a call throws once the component has gone.
bool throws_if_gone(const Judge *judge, const Node *call);

// Whether an await never resumes once the component has gone.
bool ends_with_component(const Judge *judge, const Node *await);

// catching.c

// Whether a function catches errors, and awaits nothing that can fail outside a try that does.
bool handles_its_errors(const Judge *judge, const Node *function);

// Whether a node is in the body of a try that catches, within its own function.
bool is_in_a_try(const Node *node);

// Where a function throws, or waits for code that has no source, outside such a try; or NULL.
const Node *uncaught_failure(Judge *judge, const Node *function);

#endif
