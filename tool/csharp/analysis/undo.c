// Matches what lets a component out with what takes it back as it goes.
#include "csharp/analysis/escapes.h"

enum {
    MAX_ALIASES = 6,
    MAX_VALUES = 16,
};

// Whether an expression gives the very object or delegate that the search is following.
static bool gives_source(const Search *search, const Judge *judge, const Node *expression,
                         int depth) {
    const Spot *source = &search->source;
    expression = expression ? bare_handler(judge, expression) : NULL;
    Binding binding = bind(judge, expression);
    if (!expression || depth > MAX_ALIASES) {
        return false;
    }
    if (argument_for(judge, binding.local)) {
        return gives_source(search, judge->caller, argument_for(judge, binding.local), depth + 1);
    }
    // The source of "this.Show" is its "this".
    const Node *whole =
        is(parent_of(source->node), N_MEMBER) ? parent_of(source->node) : source->node;
    if (judge->class == source->judge->class &&
        (expression == source->node || expression == whole ||
         (is(expression, N_THIS) && is(whole, N_THIS)) ||
         (name_of(expression) && !is(expression, N_CALL) && !binding.local &&
          (!receiver_of(expression) || is(receiver_of(expression), N_THIS)) &&
          same(name_of(expression), name_of(whole))))) {
        return true;
    }
    Nodes values = values_of(judge, binding, true);
    for (size_t i = 0; i < values.count && i < MAX_VALUES; i++) {
        if (gives_source(search, judge, values.items[i], depth + 2)) {
            return true;
        }
    }
    return false;
}

typedef struct Given {
    bool source;
    bool other_handler;
} Given;

static void note_given(const Search *search, const Judge *judge, const Node *value, Given *given) {
    bool is_source = gives_source(search, judge, value, 0);
    given->source |= is_source;
    given->other_handler |= !is_source && judge->class == search->source.judge->class &&
                            holds_component(judge, value) &&
                            !one_of(name_of(call_given(value)), "RemoveAll RemoveWhere");
}

// What a cleanup, and the calls that led to it, were given.
static Given given_to(const Search *search, const Cleanup *cleanup) {
    Given given = {0};
    if (is(cleanup->node, N_ASSIGN)) {
        note_given(search, cleanup->judge, child(cleanup->node, R_RIGHT), &given);
    }
    for (Spot spot = {cleanup->judge, cleanup->node}; spot.judge;
         spot = (Spot){spot.judge->caller, spot.judge->site}) {
        EACH_CHILD(argument, arguments_of(spot.node)) {
            note_given(search, spot.judge, last_child(argument), &given);
        }
    }
    return given;
}

// The call or assignment in the source's own class that a spot was reached from.
static Spot outermost(const Search *search, Spot spot) {
    while (spot.judge->caller && spot.judge->class != search->source.judge->class) {
        spot = (Spot){spot.judge->caller, spot.judge->site};
    }
    return spot;
}

bool is_constant(const Judge *judge, const Node *value) {
    return (is(value, N_OTHER) || is(value, N_MEMBER)) && !is_bound(bind(judge, root_of(value))) &&
           !is(root_of(value), N_THIS) && !is(receiver_of(value), N_THIS);
}

// The index that an assignment stores under, or a call's first argument.
static const Node *key_of(const Node *node) {
    return argument_named(is(node, N_ASSIGN) ? child(node, R_LEFT) : node, 0, "key");
}

bool have_same_keys(Spot store, Spot undo) {
    Arena *arena = store.judge->arena;
    const Node *a = key_of(store.node);
    const Node *b = key_of(undo.node);
    const Node *a_type = is(store.node, N_CALL) ? last_type_argument(store.node + 1) : NULL;
    const Node *b_type = is(undo.node, N_CALL) ? last_type_argument(undo.node + 1) : NULL;
    return !(is_constant(store.judge, a) && is_constant(undo.judge, b) &&
             !same(spell(arena, a), spell(arena, b))) &&
           !(a_type && b_type && !same(name_of(a_type), name_of(b_type)));
}

static bool is_in_a_handler(Spot spot) {
    const Member *method = bind(spot.judge, child(member_around(spot.node), R_NAME)).member;
    Nodes uses = is_method(method) ? uses_of(spot.judge, binding_of(method)) : (Nodes){0};
    EACH(use, &uses) {
        if (same(name_of(call_given(*use)), "AddListener") || same(parent_of(*use)->text, "+=")) {
            return true;
        }
    }
    return false;
}

// What is added at each use piles up unless it is taken out at the end of each, or just before.
static bool keeps_pace(const Search *search, Spot store, const Cleanup *cleanup) {
    Spot start = outermost(search, store);
    if (cleanup->at_each_leave || (store.node && same(store.node->text, "=")) ||
        !(is_called_from(start.judge, start.node, entering_methods(start.judge->class)) ||
          is_called_from(start.judge, start.node, "Update FixedUpdate LateUpdate") ||
          is_in_a_handler(start))) {
        return true;
    }
    const Node *undo = outermost(search, (Spot){cleanup->judge, cleanup->node}).node;
    const Node *function = function_around(start.node);
    return is_undone_between(search->arena, function, start.node, undo) ||
           remembers_that_it_ran(start.judge, function);
}

// Whether a cleanup runs after each time that a store does.
static bool follows_each(const Search *search, Spot store, const Cleanup *cleanup) {
    Spot undo = {cleanup->judge, cleanup->node};
    const Node *start = outermost(search, store).node;
    const Node *end = outermost(search, undo).node;
    bool comes_too_late = same(name_of(member_around(start)), "OnDestroy") &&
                          !(member_around(end) == member_around(start) && end >= start);
    return !comes_too_late && keeps_pace(search, store, cleanup) && is_sure_to_run(undo, store) &&
           !may_miss(outermost(search, undo), outermost(search, store));
}

static bool suits(const Search *search, Spot store, const Cleanup *cleanup) {
    return have_same_keys(outermost(search, store),
                          outermost(search, (Spot){cleanup->judge, cleanup->node})) &&
           follows_each(search, store, cleanup);
}

static bool acts_on(const Search *search, const Cleanup *cleanup, const Node *object, Spot place) {
    const Judge *owner = outermost_in(NULL, (Spot){cleanup->judge, cleanup->node}).judge;
    return leads_to(cleanup->judge, object, place.judge, place.node,
                    owner->class == search->root->class ? NULL : object_of(search->source.judge));
}

static bool takes_out(const Search *search, Spot store, const Node *place, const Cleanup *cleanup) {
    const Node *node = cleanup->node;
    const Node *emptied = place_emptied_by(node);
    if (!emptied) {
        return false;
    }
    // An element is taken out through its collection.
    bool is_keyed = (is(place, N_ELEMENT) && !is(emptied, N_ELEMENT)) ||
                    (is(store.node, N_ASSIGN)
                         ? is(child(store.node, R_LEFT), N_ELEMENT) && same(store.node->text, "=")
                         : argument_of(store.node, 1) != NULL);
    if (!acts_on(search, cleanup, emptied, (Spot){store.judge, place}) &&
        !(is(place, N_ELEMENT) &&
          acts_on(search, cleanup, emptied, (Spot){store.judge, place + 1}))) {
        return false;
    }
    Given given = given_to(search, cleanup);
    const Node *operand = is(node, N_CALL) ? argument_of(node, 0) : child(node, R_RIGHT);
    const Node *stored =
        is(store.node, N_CALL) ? argument_of(store.node, 0) : child(store.node, R_RIGHT);
    bool takes_any =
        !operand || is(operand, N_NULL) || is(operand, N_LAMBDA) || is_keyed ||
        (bind(cleanup->judge, operand).member && same(name_of(operand), name_of(stored)));
    bool is_same_place = same(place_name(place), place_name(emptied));
    return (given.source || (is_same_place && takes_any && !given.other_handler)) &&
           suits(search, store, cleanup);
}

typedef bool Match(const Search *search, Spot store, const Node *place, const Cleanup *cleanup);

static bool find_undo(Search *search, const Pointers *cleanups, Match *matches, Spot store,
                      const Node *place) {
    for (size_t i = 0; i < cleanups->count && search->steps_left; i++, search->steps_left--) {
        const Cleanup *cleanup = cleanups->items[i];
        if (matches(search, store, place, cleanup) && claim_undo(search, store, cleanup)) {
            table_add_once(search->arena, &search->undoings,
                           address_key(search->arena, cleanup->node));
            return true;
        }
    }
    return false;
}

// A component that goes with the first has cleanups of its own.
static bool find_undo_of(Search *search, const char *name, Match *matches, Spot store,
                         const Node *place) {
    const Judge *owners[] = {search->root, search->source.judge};
    for (size_t i = 0; i < (owners[0]->class == owners[1]->class ? 1 : 2); i++) {
        if (find_undo(search, cleanups_of(owners[i], name), matches, store, place) ||
            (store.judge->class != owners[i]->class &&
             find_undo(search, cleanups_within(owners[i], store.judge->class), matches, store,
                       place))) {
            return true;
        }
    }
    return false;
}

bool is_taken_out(Search *search, Spot store, const Node *place) {
    return find_undo_of(search, place_name(place), takes_out, store, place);
}

static bool calls_off(const Search *search, Spot call, const Node *receiver,
                      const Cleanup *cleanup) {
    const Node *undo = cleanup->node;
    if (!is(undo, N_CALL) || !is_opposite(name_of(undo), name_of(call.node))) {
        return false;
    }
    Given given = given_to(search, cleanup);
    return (given.source || (!given.other_handler && is_following_a_delegate(search))) &&
           acts_on(search, cleanup, receiver_of(undo), (Spot){call.judge, receiver}) &&
           suits(search, call, cleanup);
}

bool is_called_off(Search *search, Spot call) {
    const Node *receiver = receiver_of(call.node);
    return is(call.node, N_CALL) && name_of(call.node) &&
           find_undo_of(search, place_name(receiver), calls_off, call, receiver);
}

// Whether the next statement that names a variable gives it another value.
static bool is_overwritten(const Node *variable) {
    const Node *statement = parent_of(parent_of(variable));
    const Node *block = is(statement, N_STATEMENT) ? parent_of(statement) : NULL;
    EACH_CHILD(later, is(block, N_BLOCK) ? block : NULL) {
        if (later > statement && mentions(later, name_of(variable))) {
            return is(later + 1, N_ASSIGN) && same(later[1].text, "=") &&
                   same(name_of(child(later + 1, R_LEFT)), name_of(variable));
        }
    }
    return false;
}

// A variable has room for one result, so each must be ended before the next takes its place.
static bool is_each_result_ended(const Search *search, Spot call) {
    const Node *variable = destination_of(call.node);
    Pointers endings = endings_of(call.judge, variable, ENDERS);
    EACH(ending, &endings) {
        if (follows_each(search, call, *ending)) {
            return !is_overwritten(variable);
        }
    }
    return false;
}

static bool is_result_disposed_of(const Search *search, Judge *judge, const Node *call) {
    for (;; call = parent_of(parent_of(call))) {
        const Node *owner =
            may_serve(name_of(call), TIES_TO_OWNER) &&
                    (is(receiver_of(call), N_CALL) || is_bound(bind(judge, receiver_of(call))))
                ? argument_of(call, 0)
                : NULL;
        if (owner && (is_component_itself(judge, owner) || is_lifetime_token(judge, owner) ||
                      is_ended_with(judge, owner, "Dispose Clear"))) {
            return true;
        }
        if (receiver_of(parent_of(parent_of(call))) != call ||
            !is(parent_of(parent_of(call)), N_CALL)) {
            break;
        }
    }
    // A class of the project's can be seen into, so what its Dispose does is checked instead.
    const Class *class = type_of(judge, call).class;
    const Node *taker = call_given(call);
    return (!class || is(class->parts.items[0]->node, N_INTERFACE)) &&
           (is_each_result_ended(search, (Spot){judge, call}) ||
            (same(name_of(taker), "Own") && is_scope(judge, receiver_of(taker))) ||
            (same(name_of(taker), "Add") && is_ended_with(judge, receiver_of(taker), ENDERS)));
}

bool is_disposed_of(const Search *search, Spot call) {
    for (; call.judge; call = (Spot){call.judge->caller, call.judge->site}) {
        if ((is(call.node, N_CALL) || is(call.node, N_NEW)) &&
            is_result_disposed_of(search, call.judge, call.node)) {
            return true;
        }
    }
    return false;
}
