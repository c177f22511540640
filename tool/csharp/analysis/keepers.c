// Finds the member that a value ends up in, and the object that has that member.
#include "csharp/analysis/keepers.h"

#include "csharp/analysis/escapes.h"
#include "csharp/analysis/running.h"

enum {
    MAX_STEPS = 16
};

// The value that shows best where a variable's object comes from, or NULL.
static const Node *source_of_variable(const Judge *judge, Binding variable) {
    Nodes values = values_of(judge, variable, false);
    EACH(value, &values) {
        if (!is(*value, N_NEW)) {
            return *value;
        }
    }
    return NULL;
}

// What a call of the project's gives, as in "GetList(key).Add(handler)"; or else its receiver.
static Spot step_into_call(Spot at) {
    Callees callees = callees_of(at.judge, at.node);
    Judge *inner = callees.count ? enter(at.judge, at.node, callees.items[0]) : NULL;
    Nodes results = returns_of(at.judge->arena, inner ? inner->callee.function : NULL);
    EACH(result, &results) {
        if (!is(*result, N_NEW) && !is(*result, N_OTHER)) {
            return (Spot){inner, *result};
        }
    }
    return (Spot){at.judge, receiver_of(at.node)};
}

// One step from an expression towards the object that it is reached from. Its node is NULL at
// the end.
static Spot step_back(Spot at) {
    Judge *judge = at.judge;
    Binding binding = bind(judge, at.node);
    if (argument_for(judge, binding.local)) {
        return (Spot){judge->caller, argument_for(judge, binding.local)};
    }
    if (is(at.node, N_CALL)) {
        return step_into_call(at);
    }
    if (!is_bound(binding)) {
        return (Spot){judge, is(at.node, N_ELEMENT) ? unwrap(at.node + 1) : receiver_of(at.node)};
    }
    Judge *object = object_of(judge);
    if (binding.member && !is_static(binding.member) && object->callee.receiver) {
        return (Spot){object->caller, object->callee.receiver};
    }
    return (Spot){judge, source_of_variable(judge, binding)};
}

// A subclass of UnityEvent has a base with no source too, but it is only a part of its holder.
static bool is_unity_object(const Class *class) {
    return class && (class->traits & (TRAIT_COMPONENT | TRAIT_ASSET | TRAIT_UNKNOWN_BASE)) &&
           !mentions(child_of_kind(class->parts.items[class->parts.count - 1]->node, N_BASE_LIST),
                     "UnityEvent");
}

// A static member of a plain type that the game sets afresh does not last.
static bool is_lasting_member(const Judge *judge, const Member *member) {
    return is_static(member) && !is_method(member) &&
           ((member->declaration->modifiers & M_READONLY) ||
            emptier_of(judge, member).how <= EMPTIED_ON_REQUEST);
}

// Whether the function that uses a member has just put a new object in it.
static bool is_just_filled(Spot use) {
    Nodes values = values_of(use.judge, bind(use.judge, use.node), false);
    EACH(value, &values) {
        if (function_around(*value) == function_around(use.node) && *value < use.node &&
            (is_newly_made(use.judge, *value) || product_of_factory(use.judge, *value))) {
            return true;
        }
    }
    return false;
}

// Follows the whole way back, to a static member or to the object that it starts at.
static void find_route(Spot at, Publisher *keeper) {
    for (int step = 0; at.node && step < MAX_STEPS; step++, at = step_back(at)) {
        bool is_call = is(at.node, N_CALL);
        const Member *member = is_call ? NULL : member_of(at.judge, at.node);
        bool is_variable = member || is_bound(bind(at.judge, at.node));
        if ((is_static(member) && !is_method(member)) || serves(at.judge, at.node, IS_SHARED) ||
            (!is_variable && receiver_of(at.node) && one_of(name_of(at.node), SINGLETON_NAMES)) ||
            (!is_variable && !is_call && origin_of(at.judge, at.node) == ORIGIN_SHARED &&
             origin_of(at.judge, receiver_of(at.node)) == ORIGIN_STATIC)) {
            keeper->is_global = !is_just_filled(at);
            keeper->service = keeper->is_global ? keeper->service : (Type){0};
            return;
        }
        Type type = is_call       ? type_written(at.judge, part_around(at.judge, at.node),
                                                 last_type_argument(at.node + 1))
                    : is_variable ? type_of(at.judge, at.node)
                                  : (Type){0};
        if (type.name && !(is_call && !one_of(name_of(at.node), "Get* Find* Resolve*"))) {
            keeper->service = type;
        }
        if (member && has_attribute(member->declaration, INJECTIONS)) {
            return;
        }
    }
}

Publisher keeper_of(Judge *judge, const Node *place, Origin origin) {
    Publisher keeper = {.origin = origin, .is_lasting = origin == ORIGIN_STATIC};
    Spot at = {judge, place};
    for (int step = 0; at.node && step < MAX_STEPS; step++, at = step_back(at)) {
        const Member *member = is(at.node, N_CALL) ? NULL : member_of(at.judge, at.node);
        const Class *class = type_of(at.judge, at.node).class;
        bool names_a_type = !member && !is_bound(bind(at.judge, at.node)) && !is(at.node, N_CALL);
        if (!keeper.member && member && !is_method(member) && !is_unity_object(class)) {
            keeper.member = member;
            if (is_static(member) && !class) {
                keeper.origin = ORIGIN_STATIC;
                keeper.is_lasting = true;
                break;
            }
        }
        if (is_unity_object(class) && !names_a_type) {
            keeper.holder = class;
            break;
        }
        if (is_static(member) || serves(at.judge, at.node, IS_SHARED)) {
            keeper.is_lasting |= member ? is_lasting_member(at.judge, member)
                                        : !is_bound(bind(at.judge, receiver_of(at.node)));
            break;
        }
    }
    if (keeper.origin == ORIGIN_SHARED && !keeper.is_lasting) {
        find_route((Spot){judge, place}, &keeper);
    }
    return keeper;
}

// "all[key] = all[key] + handler" and its like add to what is there.
static bool combines(const Node *store, const Node *place) {
    const Node *method = member_around(store);
    EACH_WITHIN(each, is(place, N_ELEMENT) ? method : store) {
        if (same(each->text, "+=") || (is(each, N_BINARY) && same(each->text, "+")) ||
            (is(each, N_CALL) && same(name_of(each), "Combine"))) {
            return true;
        }
    }
    return false;
}

// A method that also takes the value out again, now or from a lambda, lends it for a while.
static bool is_taken_back_here(Spot store, const Node *place) {
    const Node *method = member_around(store.node);
    bool gives_a_token = !one_of(name_of(child(method, R_RETURNS)), "void IEnumerator " TASK_TYPES);
    EACH_WITHIN(each, gives_a_token || !store.judge->caller ? NULL : method) {
        const Node *emptied = place_emptied_by(each);
        if (emptied && same(place_name(emptied), place_name(place)) &&
            (each > store.node || function_around(each) != function_around(store.node))) {
            return true;
        }
    }
    return false;
}

bool adds_to_an_event(const Node *store) {
    return same(store->text, "+=") || same(name_of(store), "AddListener");
}

static int rank(const Storage *storage) {
    return storage->store.node ? 1 + 2 * (int)storage->keeper.origin + !storage->replaces : 0;
}

Storage storage_of(Judge *judge, const Node *call, const Node *value) {
    Storage best = {0};
    Stores stores = stores_made_by(judge, call, value);
    EACH(each, &stores) {
        const Node *node = each->at.node;
        if (!each->place || outermost_in(judge, each->at).node != call) {
            continue;
        }
        bool replaces = same(node->text, "=") && !combines(node, each->place);
        if ((replaces && !is(each->place, N_ELEMENT) && !is(child(node, R_LEFT), N_ELEMENT)) ||
            is_taken_back_here(each->at, each->place)) {
            continue;
        }
        Storage found = {each->at, each->place,
                         keeper_of(each->at.judge, each->place, each->origin), replaces};

        if ((found.keeper.member || adds_to_an_event(node)) && rank(&found) > rank(&best)) {
            best = found;
        }
    }
    return best;
}
