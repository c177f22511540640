// static-retention, for a collection that lasts as long as the game and only ever grows.
#include "csharp/analysis/known.h"
#include "csharp/lifetime/lifetime.h"
#include "csharp/rules/leftovers.h"
#include "csharp/usage/frequency.h"

// A set or a table stops growing once its keys repeat.
#define SEQUENCE_TYPES "List Queue Stack LinkedList ConcurrentQueue ConcurrentBag ArrayList"

enum {
    MAX_USES = 64
};

// Whether code may keep the collection small: it asks what is in it first, or hands it to others.
static bool may_be_bounded(Judge *judge, const Member *member, const Node *addition) {
    Nodes uses = uses_of(judge, binding_of(member));
    for (size_t i = 0; i < uses.count && i < MAX_USES; i++) {
        const Node *use = uses.items[i];
        const Node *parent = parent_of(use);
        if (call_given(use) || destination_of(use) || is(parent, N_RETURN) || is(parent, N_ARROW) ||
            (write_at(use) && is(member_around(use), N_METHOD)) ||
            (!contains(addition, use) && member_around(use) == member_around(addition) &&
             use < addition)) {
            return true;
        }
    }
    return uses.count > MAX_USES || emptier_of(judge, member).how != EMPTIED_NEVER;
}

// The call in the same function that destroys the object which is added; or NULL.
static const Node *destruction_of_added(Judge *judge, const Node *value) {
    Binding variable = bind(judge, value);
    Nodes uses =
        variable.local && is_newly_made(judge, value) ? uses_of(judge, variable) : (Nodes){0};
    EACH(use, &uses) {
        const Node *object = same(name_of(parent_of(*use)), "gameObject") ? parent_of(*use) : *use;
        if (same(name_of(call_given(object)), "Destroy")) {
            return call_given(object);
        }
    }
    return NULL;
}

void judge_growth(Judge *judge, const Node *addition) {
    const Node *target = receiver_of(addition);
    const Member *member = bind(judge, target).member;
    if (!member || !is(member->declaration, N_FIELD) ||
        !one_of(name_of(member->type), SEQUENCE_TYPES) || is_hidden_by_subclass(judge, addition) ||
        (!is_static(member) && lifetime_of(judge->program, judge->class).fate != FATE_PERMANENT) ||
        may_be_bounded(judge, member, addition)) {
        return;
    }
    Frequency frequency = frequency_of((Spot){judge, addition}, IN_THE_GAME);
    const Node *destruction = destruction_of_added(judge, argument_of(addition, 0));
    if (destruction ? frequency.rate < RATE_UNKNOWN
                    : frequency.rate != RATE_OFTEN || frequency.doubts > 1) {
        return;
    }
    const char *name = spell(judge->arena, target);
    Defect defect = {.rule = RULE_STATIC_RETENTION,
                     .worst = allow_for_unread(judge, SEVERITY_WARNING, member->name),
                     .harm = HARM_WHILE_ALIVE,
                     .at = addition,
                     .subject = name};
    defect.message = arena_printf(
        judge->arena,
        "%s lasts as long as the game and grows %s, and nothing takes anything out. %s.", name,
        describe_frequency(judge->arena, frequency),
        destruction ? "Remove each object as it is destroyed"
                    : "Drop the oldest entries, or clear it");
    if (destruction) {
        add_related(judge, &defect.related, destruction,
                    "The object is destroyed here, and stays in it.");
    }
    report_defect(judge, defect);
}
