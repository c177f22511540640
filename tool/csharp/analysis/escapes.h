// The search for escapes. It starts at each expression that holds the component, and follows the
// value until it is dropped, stays within the component's own objects, or leaves them.
#ifndef TOOL_ESCAPES_H
#define TOOL_ESCAPES_H

#include "csharp/analysis/known.h"

// A value is put in a place that is not the component's own.
typedef struct Store {
    Spot at;
    const Node *place; // NULL for the object that the judge is in
    Origin origin;
} Store;

typedef ARRAY(Store) Stores;

typedef struct Suspect {
    Escape escape;
    const Node *call; // it is no escape if this turns out to undo another
} Suspect;

typedef struct Search {
    Arena *arena;
    Judge *root;
    Spot source;    // where the value that is being followed comes from
    Pointers queue; // of Judge: objects whose own holders are still to be followed
    Table seen;
    Table readers; // of Spot, by a member that is not yet known to hold anything
    Table undoings;
    Table claims; // the stores that each cleanup answers for
    ARRAY(Suspect) suspects;
    Pointers *companions; // of Class: the other components that go with the first
    Stores *stores;       // if these are all that is wanted, with no regard to undos
    size_t steps_left;
    int depth;
} Search;

// escapes.c

// False if the search has been here before.
bool is_first_visit(Search *search, const void *what, const void *where);

// `how` continues a sentence whose subject is the source.
void note_escape(Search *search, Judge *judge, const Node *at, const char *how);

// Whatever holds the object that `judge` is in will be followed too.
void enqueue_object(Search *search, Judge *judge);

// What becomes of one argument of one call.
Stores stores_made_by(Judge *judge, const Node *call, const Node *value);

// sources.c

// `this`, its GameObject, its delegates, its coroutines and the components that go with it.
Nodes holders_in(const Judge *asking);

bool is_coroutine(const Node *function);

// flow.c

// Follows the value of `node`, which holds the component, to wherever it is used.
void follow_value(Search *search, Judge *judge, const Node *node);
void follow_variable(Search *search, Judge *judge, Binding variable);

// Follows an access to a member of a holder, now or once that member is found to hold too.
void follow_if_holding(Search *search, Spot access, const Member *member);

// Takes a step and goes one deeper. False if the search has run out of either.
bool step_in(Search *search);

// closures.c

// A lambda or a local function that uses a variable from outside holds what that does.
void follow_captures(Search *search, Judge *judge, const Node *use, const Node *local);

// Follows the functions that hold the judge's object only because they share a closure.
void follow_closures(Search *search, Judge *judge);

bool is_following_a_delegate(const Search *search);

// work.c

// Whether a task runs or awaits code of the project's that can go on after the component has gone.
bool may_never_end(Search *search, Judge *judge, const Node *task);

// storing.c

// `store` assigns the value to `target`, or to a member in an object's initialiser.
void store_in(Search *search, Judge *judge, const Node *store, const Node *target);
void store_in_initializer(Search *search, Judge *judge, const Node *assignment);

// `store` puts the value into the object that `place` gives.
void follow_into(Search *search, Judge *judge, const Node *store, const Node *place);

// handing.c

// The value is an argument of `call`, or is its receiver.
void follow_argument(Search *search, Judge *judge, const Node *call, const Node *value);
void follow_receiver(Search *search, Judge *judge, const Node *call);

// undo.c

// Whether the component takes the value out of `place` again as it goes.
bool is_taken_out(Search *search, Spot store, const Node *place);

// Whether it calls the opposite of a method that has no source.
bool is_called_off(Search *search, Spot call);

// Whether it disposes of the result of this call, or of one that led to it.
bool is_disposed_of(const Search *search, Spot call);

// On("won", Show) is not undone by Off("lost", Show), nor On<Won>(Show) by Off<Lost>(Show).
bool have_same_keys(Spot store, Spot undo);

// Whether a value is a literal, or a member of another type such as an enum.
bool is_constant(const Judge *judge, const Node *value);

// coverage.c

// False if the component's code can skip an undo for a reason that has nothing to do with `store`.
bool is_sure_to_run(Spot undo, Spot store);

// copies.c

// Lets a cleanup answer for a store. False if that would leave a copy of the value behind.
bool claim_undo(Search *search, Spot store, const Cleanup *cleanup);

// changes.c

// Whether a variable that an undo names can change after a store in the same class.
bool may_miss(Spot undo, Spot store);

// order.c

// The call in `judge` that a spot was reached from, or else the first call of all.
Spot outermost_in(const Judge *judge, Spot spot);

// The loop or the ForEach that a node is in, within its function; or NULL.
const Node *loop_around(const Node *node);

// The uses of the method or local function that a node is in.
Nodes callers_of(const Judge *judge, const Node *node);

// Whether two expressions are made of the same names, so that this.a?.b is like a.b.
bool have_same_names(const Node *a, const Node *b);

// Whether the code from one node up to another repeats an undo, or calls its method.
bool is_undone_between(Arena *arena, const Node *from, const Node *to, const Node *undo);

// False unless `a` is shown to run first.
bool comes_before(const Judge *judge, const Node *a, const Node *b);

// Whether they are in different branches of one choice.
bool are_alternatives(const Node *a, const Node *b);

// Whether a function tests a member that it then sets, as one does to do something only once.
bool remembers_that_it_ran(const Judge *judge, const Node *function);

#endif
