// static-retention: the component goes into a static field, collection or delegate, and stays.
#include "csharp/analysis/known.h"
#include "csharp/lifetime/lifetime.h"
#include "csharp/rules/leftovers.h"
#include "csharp/usage/mentions.h"

// What takes the component out of one static member.
typedef struct Release {
    Nodes removals;
    bool happens;
} Release;

// Whether a value is the component, one of its own objects, a handler of its, or an entry that is
// made round one of those.
static bool keeps_component(Judge *judge, const Node *value) {
    if (is_component_itself(judge, value) || holds_component(judge, value)) {
        return true;
    }
    const Node *entry = is(value, N_NEW) ? value : NULL;
    EACH_WITHIN(each, entry) {
        if (is(each, N_THIS) && (call_given(each) == value || each->role == R_RIGHT)) {
            return true;
        }
    }
    return is(value, N_CALL) && is_inherited(judge, value + 1, "GetComponent");
}

// Whether each instance has a key of its own, so that the next does not take its place.
static bool has_own_key(Judge *judge, const Node *place) {
    const Node *key =
        is(place, N_ELEMENT) ? unwrap(last_child(last_child(arguments_of(place)))) : NULL;
    return key && (keeps_component(judge, key) || same(name_of(key), "GetInstanceID"));
}

static bool lets_go_at(const Node *identifier) {
    const Node *use = identifier->role == R_NAME ? parent_of(identifier) : identifier;
    use = is(parent_of(use), N_ELEMENT) ? parent_of(use) : use;
    const Node *parent = parent_of(use);
    return place_emptied_by(is(parent, N_ASSIGN) ? parent : parent_of(parent)) == use;
}

// What the class itself has written to take things out of a static member.
static Nodes own_removals(const Judge *judge, const Member *member) {
    Nodes removals = {0};
    EACH(part, &judge->class->parts) {
        const Pointers *uses = uses_in(judge->arena, *part, member->name);
        EACH(use, uses) {
            if (lets_go_at(*use)) {
                PUSH(judge->arena, &removals, *use);
            }
        }
    }
    return removals;
}

static bool is_let_go(Judge *judge, const Member *member, Nodes removals) {
    EACH(removal, &removals) {
        if (is_ever_run(judge, *removal, NULL)) {
            return true;
        }
    }
    // What the class's own bases do for other subclasses is no help to this one.
    Emptier emptier = emptier_of(judge, member);
    return emptier.how != EMPTIED_NEVER &&
           !(removals.count && derives_from(judge->class, emptier.at.judge->class));
}

// A slot holds one dead instance at most, until the next takes its place. One of a Unity type then
// reads as null, as a singleton's does. The objects of a scene come back under the same keys.
static Severity weigh_slot(Judge *judge, const Node *at, const Member *member) {
    Type type = type_written(judge, member->part, member->type);
    const Node *place = unwrap(child(at, R_LEFT));
    if (has_own_key(judge, place)) {
        return SEVERITY_ERROR;
    }
    bool is_harmless = is(place, N_ELEMENT) ? member->declaration->modifiers & M_READONLY
                                            : is_instance_slot(judge, judge->class, member) ||
                                                  type.is_engine || may_be_component(type.class);
    if (is_harmless) {
        return SEVERITY_NOTE;
    }
    bool may_pile_up = is(place, N_ELEMENT) && lifetime_of(judge->program, judge->class).is_spawned;
    return may_pile_up || !codebase_of(judge->program)->has_scenes ? SEVERITY_WARNING
                                                                   : SEVERITY_NOTE;
}

static void judge_store(Judge *judge, const Node *at, const Node *target, bool into_collection) {
    const Member *member =
        in_static_member(at) || is(target, N_CALL) ? NULL : member_of(judge, target);
    if (!member || !is_static(member) || (into_collection && type_of(judge, target).class)) {
        return;
    }
    note_signal(judge, SIGNAL_STATIC, at);
    Release *release = table_get(&judge->kept_statics, address_key(judge->arena, member));
    if (!release) {
        release = NEW(judge->arena, Release);
        release->removals = own_removals(judge, member);
        release->happens = is_let_go(judge, member, release->removals);
        table_add(judge->arena, &judge->kept_statics, address_key(judge->arena, member), release);
    }
    if (release->happens || is_hidden_by_subclass(judge, at)) {
        return;
    }
    const char *name = spell(judge->arena, target);
    Severity worst = is(at, N_CALL) ? SEVERITY_ERROR : weigh_slot(judge, at, member);
    Defect defect = {.rule = RULE_STATIC_RETENTION,
                     .worst = allow_for_unread(judge, worst, member->name),
                     .at = at,
                     .subject = name,
                     .static_holder = true};
    const char *ending = explain_idle(judge, &defect, release->removals, "removal");
    defect.message =
        ending
            ? arena_printf(judge->arena, "The static %s takes the component, %s", name, ending)
            : arena_printf(judge->arena,
                           "The static %s takes the component and never lets go. %s in OnDestroy.",
                           name, into_collection ? "Remove it" : "Set that to null");
    report_defect(judge, defect);
}

// The component adds itself to the list of a manager, or of a class that it calls. Whoever has it
// then may take it out again, so any removal that runs counts.
static void judge_registration(const Ledger *ledger, const Subscription *registration) {
    Judge *judge = ledger->judge;
    if (is_hidden_by_subclass(judge, registration->node)) {
        return;
    }
    Publisher keeper = publisher_of(judge, registration);
    Removals removals = keeper.member && keeper.origin >= ORIGIN_SHARED
                            ? removals_of(ledger, registration)
                            : (Removals){.is_handed_on = true};
    if (!keeper.member || registration->storage.replaces || removals.is_handed_on) {
        return;
    }
    // What is done with the call's result cannot help, if nothing ever takes anything out.
    Emptier emptier = emptier_of(judge, keeper.member);
    if (removals.variable && emptier.how == EMPTIED_NEVER &&
        !type_of(judge, removals.variable).class) {
        removals.nodes.count = 0;
    }
    if (is_any_run(judge, registration->node, &removals)) {
        return;
    }
    const char *callee = spell(judge->arena, registration->node + 1);
    Defect defect = {.rule = RULE_STATIC_RETENTION, .at = registration->node, .subject = callee};
    const char *ending = explain_idle(judge, &defect, removals.nodes, "removal");
    if (emptier.how > (ending ? EMPTIED_ON_REQUEST : EMPTIED_NEVER)) {
        return;
    }
    weigh_keeper(judge, &defect, keeper, emptier, false);
    defect.worst = is_shown_to_last(judge, &keeper)
                       ? allow_for_unread(judge, defect.worst, keeper.member->name)
                       : SEVERITY_NOTE;
    defect.message = arena_printf(
        judge->arena, "%s puts the component in %s, which %s, %s", callee,
        spell_storage(judge, &registration->storage), describe_lifetime(judge, &keeper),
        ending ? ending : "and nothing takes it out. Remove it in OnDestroy.");
    add_trail(judge, &defect, registration);
    report_defect(judge, defect);
}

void judge_statics(Judge *judge) {
    const Ledger *ledger = open_ledger(judge, true);
    EACH(registration, &ledger->subscriptions) {
        judge_registration(ledger, registration);
    }
    EACH_IN_CLASS(node, judge, assignments) {
        const Node *target = unwrap(child(*node, R_LEFT));
        bool indexed = is(target, N_ELEMENT);
        const Node *key = indexed ? unwrap(last_child(last_child(arguments_of(target)))) : NULL;
        target = indexed ? unwrap(nth_child(target, 0)) : target;
        const Member *own = bind(judge, target).member;
        if (one_of((*node)->text, "= ?\?=") && !is(parent_of(*node), N_INITIALIZER) &&
            (is_static(own) || (!own && receiver_of(target))) &&
            (indexed ? keeps_component(judge, child(*node, R_RIGHT)) || keeps_component(judge, key)
                     : is_component_itself(judge, child(*node, R_RIGHT)) ||
                           holds_component(judge, child(*node, R_RIGHT)))) {
            judge_store(judge, *node, target, indexed);
        }
    }
    EACH_IN_CLASS(call, judge, calls) {
        if (one_of(name_of(*call), ADDERS) && (keeps_component(judge, argument_of(*call, 0)) ||
                                               keeps_component(judge, argument_of(*call, 1)))) {
            const Node *target = receiver_of(*call);
            judge_store(judge, *call, is(target, N_ELEMENT) ? unwrap(nth_child(target, 0)) : target,
                        true);
        } else if (one_of(name_of(*call), ADDERS)) {
            judge_growth(judge, *call);
        }
    }
}
