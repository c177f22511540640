// The handlers that an object leaves with others, and what is written to take them back.
#ifndef TOOL_SUBSCRIPTIONS_H
#define TOOL_SUBSCRIPTIONS_H

#include "csharp/analysis/keepers.h"
#include "csharp/analysis/running.h"

typedef enum Manner {
    BY_EVENT,   // "+=" or AddListener
    BY_METHOD,  // a method that is seen to store it
    BY_LIBRARY, // a method that is known to
} Manner;

typedef struct Subscription {
    Manner manner;
    const Node *node;
    const Node *event; // for a call, what it is made on. That may be NULL.
    const Node *handler;
    Storage storage; // for a method
} Subscription;

typedef ARRAY(Subscription) Subscriptions;

// What is written to end one subscription, whether or not it runs.
typedef struct Removals {
    Nodes nodes;
    const Node *futile;   // one that is given a new lambda
    const Node *variable; // that keeps its result
    bool is_handed_on;    // other code answers for it
} Removals;

// An object's additions and removals.
typedef struct Ledger {
    Judge *judge;
    Subscriptions subscriptions;
    Table removals;           // of each "-=" and its like, by its event's name and its handler's
    Table removals_by_holder; // of those with a handler, by the member that they go through
    Table calls_by_handler;   // of the other calls
    Table calls_by_receiver;  // of those that are given no handler by its name
    Table additions_by_pair;  // of Subscription
} Ledger;

// subscriptions.c

// Lists where handlers, or the object as an interface, are given out. With `as_itself`, it lists
// where the object is registered as what it is instead.
Ledger *open_ledger(Judge *judge, bool as_itself);

// The name by which two handlers are matched: "" for a lambda, and NULL for what could be any.
const char *handler_key(const Judge *judge, const Node *handler);
const char *pair_key(const Judge *judge, const Node *event, const char *handler);

// The member of the object that an event is reached through, or NULL.
const char *holder_key(const Judge *judge, const Node *event);

// What a "-=" or a RemoveListener is given, or NULL if it removes every handler.
const Node *removed_handler(const Node *removal);

// removals.c

Removals removals_of(const Ledger *ledger, const Subscription *subscription);
void add_endings(Arena *arena, Removals *removals, const Disposal *disposal);
bool have_same_publisher(Judge *judge, const Node *a, const Node *b);

// repeats.c

typedef struct Repetition {
    bool is_at_each_enabling;
    Spot evidence; // that the game really runs it again, or none
} Repetition;

Repetition repetition_of(Judge *judge, const Subscription *subscription, const Removals *removals);

// What shows that a node surely runs more than once for one object, or none.
Spot rerun_of(Judge *judge, const Node *node);

// Whether an expression gives the same object for as long as the judge's own lives.
bool is_steady(const Judge *judge, const Node *expression);

// Where a method, or with NULL any but Awake, destroys the component; or NULL.
const Node *self_destruction_in(const Judge *judge, const Node *method);

// made.c

// Of Judge: the component, and then one object of each plain class that goes with it.
Pointers objects_going_with(Judge *component);

// publishers.c

Publisher publisher_of(Judge *judge, const Subscription *subscription);

// What drives a stream, or NULL if the stream may end by itself.
const Node *source_of_stream(Judge *judge, const Node *stream);

// Whether operators, a library's source or the project's declarations show that it is one.
bool is_a_known_stream(Judge *judge, const Node *stream);

// The call that enables the object's own input actions, if nothing disables them; or NULL.
const Node *actions_left_enabled(Judge *judge, const Subscription *subscription);

#endif
