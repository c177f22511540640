// What the rules share that find something left behind: a handler, a registration or a tween.
#ifndef TOOL_LEFTOVERS_H
#define TOOL_LEFTOVERS_H

#include "csharp/analysis/subscriptions.h"
#include "csharp/rules/reporting.h"

// Whether a node can run for the judge's object: the component, or one that goes with it.
bool can_run_for(Judge *judge, const Node *node);

// Whether any of the removals ends what `start` begins.
bool is_any_run(Judge *judge, const Node *start, const Removals *removals);

// If one of `undos` is written and never runs, it gives the end of a message that says why and how
// to fix that, and adds the lines to the defect. Otherwise it gives NULL. `noun` is what they are.
const char *explain_idle(Judge *judge, Defect *defect, Nodes undos, const char *noun);

// The same for a subscription, whose result may also be kept and never ended.
const char *explain_removals(Judge *judge, Defect *defect, const Subscription *subscription,
                             const Removals *removals);

// What empties the publisher, or else the component that clears the subscription's key as it goes.
Emptier emptier_for(Judge *judge, const Subscription *subscription, const Publisher *publisher);

// Sets how sure the defect is, and what holds the object. `is_meant_to_go` if the class has tried
// to take it back.
void weigh_keeper(const Judge *judge, Defect *defect, Publisher keeper, Emptier emptier,
                  bool is_meant_to_go);

// False for a shared keeper if nothing shows that it outlives the object. The fault is then a note.
bool is_shown_to_last(const Judge *judge, const Publisher *keeper);

const char *spell_storage(const Judge *judge, const Storage *storage);

// It continues "which".
const char *describe_lifetime(const Judge *judge, const Publisher *keeper);

// Adds the line that stores the handler, and those that make the judge's object.
void add_trail(const Judge *judge, Defect *defect, const Subscription *subscription);
void add_makers(const Judge *judge, Defect *defect);

// timers.c and growth.c hold parts of event-leak and static-retention.
void judge_timers(Judge *judge);
void judge_growth(Judge *judge, const Node *addition);

#endif
