// What takes things out of an event or a collection of the project's.
#include "csharp/analysis/keepers.h"
#include "csharp/analysis/known.h"
#include "csharp/analysis/running.h"
#include "csharp/usage/frequency.h"

#define FRAME_METHODS "Update FixedUpdate LateUpdate Tick"
#define HANDLER_TYPES DELEGATE_TYPES " *Handler *Callback *Delegate *Listener *Observer"

enum {
    MAX_ALIASES = 3
};

bool is_named_as_an_undo(const char *name) {
    return one_of(name, "Un* Dereg* DeReg* Detach* Disconnect* Remove* TryRemove* TryUn* Off Stop* "
                        "Clear* Release* Cancel* Dispose*");
}

static bool is_under_a_null_test(const Node *node, const char *name) {
    for (; node && !is_function(node); node = parent_of(node)) {
        const Node *test = child(node, R_CONDITION);
        if (is(node, N_IF) && mentions(test, name) && !same(unwrap(test)->text, "!=")) {
            return true;
        }
    }
    return false;
}

// An assignment that drops what a variable had, and is not how it gets its first value.
static bool starts_afresh(const Judge *judge, const Node *change, const Member *member) {
    const Node *method = member_around(change);
    const Node *value = unwrap(child(change, R_RIGHT));
    const char *name = member->name;
    return is(change, N_ASSIGN) && same(change->text, "=") &&
           (is(value, N_NEW) ||
            !(holds_component(judge, value) ||
              (may_be_component(judge->class) && is_component_itself(judge, value)))) &&
           !mentions(child(change, R_RIGHT), name) && !is_under_a_null_test(change, name) &&
           !(is(method, N_METHOD) && !child(method, R_RETURNS) && (method->modifiers & M_STATIC));
}

// An assignment that keeps only some of what a collection had, as "all = all.FindAll(...)" does.
static bool filters(const Node *change, const Member *member) {
    const Node *value =
        is(change, N_ASSIGN) && same(change->text, "=") ? child(change, R_RIGHT) : NULL;
    EACH_WITHIN(each, value) {
        if (is(each, N_CALL) && one_of(name_of(each), "FindAll Where") &&
            same(name_of(receiver_of(each)), member->name)) {
            return true;
        }
    }
    return false;
}

// Whether a method calls a delegate, or a local copy of it.
static bool fires(const Judge *judge, const Node *method, const Member *member) {
    EACH_WITHIN(each, method) {
        if (is(each, N_CALL)) {
            const Node *called = same(name_of(each), "Invoke") ? receiver_of(each) : each + 1;
            const Node *copy = bind(judge, called).local;
            if (same(name_of(copy ? unwrap(declared_value(copy)) : called), member->name)) {
                return true;
            }
        }
    }
    return false;
}

// Whether a method takes out what its caller names, and calls no handler as it does.
static bool only_removes_what_it_is_given(const Judge *judge, const Node *removal) {
    const Node *method = member_around(removal);
    bool is_given = false;
    EACH_WITHIN(each, method) {
        const Node *local = is_free_name(each) ? bind(judge, each).local : NULL;
        is_given |= contains(arguments_of(removal), each) && is_parameter(local) &&
                    function_around(local) == method;
        if (is(each, N_CALL) &&
            (!name_of(each) || one_of(name_of(each), "*Invoke") || bind(judge, each + 1).local ||
             (receiver_of(each) &&
              !one_of(name_of(each), REMOVERS " Contains* TryGetValue Log* Equals")))) {
            return false;
        }
    }
    return is_given && (method->modifiers & M_PUBLIC) &&
           one_of(name_of(child(method, R_RETURNS)), "void bool");
}

static bool is_a_request(const Judge *judge, const Node *removal) {
    const Node *method = member_around(removal);
    const Node *parameters = child(method, R_PARAMETERS);
    bool takes_a_handler = false;
    EACH_CHILD(parameter, parameters) {
        Type type = type_written(judge, part_around(judge, method), child(parameter, R_TYPE));
        takes_a_handler |= one_of(type.name, HANDLER_TYPES);
    }
    return takes_a_handler || is(method, N_PROPERTY) || same(name_of(method), "Dispose") ||
           (is_named_as_an_undo(name_of(method)) && child_count(parameters)) ||
           is(argument_of(removal, 0), N_THIS) || only_removes_what_it_is_given(judge, removal);
}

// Whether a method does more with a member than empty it.
static bool also_uses(const Judge *judge, const Node *removal, const Member *member) {
    Pointers uses = named_within(judge, member_around(removal), member->name);
    EACH(each, &uses) {
        const Node *use = expression_ending_in(*each);
        if (!contains(removal, use) && !is(parent_of(use), N_BINARY) && !write_at(use)) {
            return !is_named_as_an_undo(name_of(member_around(removal)));
        }
    }
    return false;
}

static Emptying judge_removal(Judge *judge, const Node *removal, const Member *member) {
    const char *method = name_of(member_around(removal));
    bool takes_all = is(removal, N_ASSIGN) ? same(removal->text, "=") && !filters(removal, member)
                                           : one_of(name_of(removal), "Clear RemoveAllListeners");
    if (!is_ever_run(judge, removal, NULL)) {
        return EMPTIED_NEVER;
    }
    if (same(removal->text, "-=") || same(name_of(removal), "RemoveListener")) {
        return EMPTIED_ON_REQUEST;
    }
    bool is_owners_turn = one_of(method, "Awake OnEnable Start OnDisable OnDestroy Dispose") ||
                          !child(member_around(removal), R_RETURNS) ||
                          (!is_static(member) && judge->class == member->part->whole &&
                           runs_only_from((Spot){judge, removal}, "new Awake Start"));
    if (takes_all && is_owners_turn && is(member_around(removal), N_METHOD)) {
        return !is_static(member) && judge->class == member->part->whole ? EMPTIED_NEVER
               : may_be_component(judge->class)                          ? EMPTIED_WITH_OWNER
                                                                         : EMPTIED_AT_TIMES;
    }
    bool runs_each_frame = is_called_from(judge, removal, FRAME_METHODS);
    if (!runs_each_frame && is_a_request(judge, removal) &&
        !(takes_all && fires(judge, member_around(removal), member))) {
        return EMPTIED_ON_REQUEST;
    }
    if (takes_all) {
        return also_uses(judge, removal, member) ? EMPTIED_IN_BATCHES : EMPTIED_AT_TIMES;
    }
    return one_of(name_of(removal), "*Dequeue *Pop") ? EMPTIED_IN_BATCHES : EMPTIED_BY_ITSELF;
}

// The local that is given what an expression gives, or one of its elements; or NULL.
static const Node *local_given(const Node *node) {
    const Node *call = call_made_on(node);
    if (is(parent_of(node), N_FOREACH) && node->role == R_RIGHT) {
        return child(parent_of(node), R_LEFT);
    }
    if (same(name_of(call), "TryGetValue")) {
        const Node *out = argument_of(call, 1);
        return is(out, N_INLINE_DECLARATION) ? child(out, R_NAME) : out;
    }
    return destination_of(node);
}

static bool is_handed_to_a_remover(const Judge *judge, const Node *node) {
    const Node *call = call_given(node);
    Callees callees = is(call, N_CALL) ? callees_of(judge, call) : (Callees){0};
    EACH(callee, &callees) {
        if (mentions(callee->function, REMOVERS)) {
            return true;
        }
    }
    return one_of(name_of(call), "Exchange Swap");
}

static void judge_use(Spot use, const Member *member, int depth, Emptier *best) {
    Judge *judge = use.judge;
    const Node *node = use.node;
    const Node *parent = parent_of(node);
    while ((is(parent, N_ELEMENT) && node == parent + 1) || is(parent, N_WRAPPER) ||
           is(parent, N_CAST) ||
           (receiver_of(parent) == node && one_of(name_of(parent), "Value Values"))) {
        node = parent;
        parent = parent_of(node);
    }
    const Node *change = call_made_on(node) ? call_made_on(node) : write_at(node);
    const Node *removal =
        place_emptied_by(change) ||
                (!depth && node == use.node &&
                 (starts_afresh(judge, change, member) || filters(change, member)))
            ? change
        : is_handed_to_a_remover(judge, node) ? call_given(node)
                                              : NULL;
    Emptying how = removal ? judge_removal(judge, removal, member) : EMPTIED_NEVER;
    if (how > best->how) {
        *best = (Emptier){how, {judge, removal}};
    }
    Binding alias = bind(judge, depth < MAX_ALIASES ? local_given(node) : NULL);
    Nodes uses = alias.local ? uses_of(judge, alias) : (Nodes){0};
    EACH(each, &uses) {
        if (*each > use.node) {
            judge_use((Spot){judge, *each}, member, depth + 1, best);
        }
    }
}

Emptier emptier_of(const Judge *judge, const Member *member) {
    Judge *owner = judge_of(judge->program, member->part->whole);
    Table *known = &facts_of(owner)->emptiers;
    if (table_get(known, member->name)) {
        return *(const Emptier *)table_get(known, member->name);
    }
    Emptier best = {0};
    Nodes uses = uses_of(owner, binding_of(member));
    EACH(use, &uses) {
        judge_use((Spot){owner, *use}, member, 0, &best);
    }
    // Only its own class can do more to an event than add and remove one handler.
    Usages usages =
        is(member->declaration, N_EVENT_FIELD) ? (Usages){0} : usages_elsewhere(judge, member);
    EACH(usage, &usages) {
        judge_use(*usage, member, 0, &best);
    }
    table_add(judge->arena, known, member->name, arena_copy(judge->arena, &best, sizeof best));
    return best;
}
