// What becomes of a subscription or a tween, which lasts until something ends it.
#include "csharp/analysis/known.h"
#include "csharp/analysis/running.h"

enum {
    MAX_ENDINGS = 128
};

const Node *call_made_on(const Node *expression) {
    const Node *access = parent_of(expression);
    while (is(access, N_WRAPPER) || is(access, N_CAST)) {
        access = parent_of(access);
    }
    const Node *call = access && access->role == R_FUNCTION ? parent_of(access) : NULL;
    return call && receiver_of(call) == unwrap(expression) ? call : NULL;
}

// The last of the calls that only adjust what an expression gives, or else the expression.
static const Node *past_settings(const Node *node) {
    while (may_serve(name_of(call_made_on(node)), CONTROLS_A_TWEEN)) {
        node = call_made_on(node);
    }
    return node;
}

static bool may_end_at(const Node *use) {
    const Node *last = past_settings(use);
    const Node *parent = parent_of(last);
    if (call_made_on(last)) {
        return !one_of(name_of(call_made_on(last)), ADDERS);
    }
    bool is_left_alone =
        is(parent, N_STATEMENT) || (is(parent, N_ASSIGN) && last->role == R_LEFT) ||
        (is(parent, N_BINARY) && !same(parent->text, "??")) || is(parent, N_UNARY) ||
        last->role == R_CONDITION || (is(parent, N_ELEMENT) && parent->role == R_LEFT) ||
        (receiver_of(parent) == last && may_serve(name_of(parent), CONTROLS_A_TWEEN)) ||
        may_serve(name_of(call_given(last)), TIES_TO_OWNER);
    return !is_left_alone;
}

static Disposal kept_in(Judge *judge, const Node *variable) {
    variable = is(variable, N_ELEMENT) ? unwrap(variable + 1) : variable;
    Binding binding = bind(judge, variable);
    const Member *member = binding.member;
    if (!is_bound(binding) || is_parameter(binding.local) || is_disposed_by_using(binding.local) ||
        (member && (is_static(member) || !is(member->declaration, N_FIELD) ||
                    (member->declaration->modifiers & M_PUBLIC)))) {
        return (Disposal){.is_handed_on = true};
    }
    Table *known = &facts_of(judge)->disposals;
    if (member && table_get(known, member->name)) {
        return *(const Disposal *)table_get(known, member->name);
    }
    Disposal disposal = {.variable = variable};
    Nodes uses = uses_of(judge, binding);
    EACH(use, &uses) {
        const Node *last = past_settings(*use);
        if (binding.local && is(parent_of(last), N_RETURN)) {
            disposal.is_returned = true;
        } else if (may_serve(name_of(call_made_on(last)), TIES_TO_OWNER)) {
            disposal.is_handed_on = true;
        } else if (may_end_at(*use)) {
            PUSH(judge->arena, &disposal.endings, *use);
        }
    }
    disposal.is_handed_on |= disposal.endings.count > MAX_ENDINGS;
    if (member) {
        table_add(judge->arena, known, member->name,
                  arena_copy(judge->arena, &disposal, sizeof disposal));
    }
    return disposal;
}

// A bag that the class makes for its subscriptions ends them only if it is itself ended.
static Disposal put_in(Judge *judge, const Node *owner) {
    Nodes values = values_of(judge, bind(judge, owner), false);
    bool is_own_bag = values.count || same(type_of(judge, owner).name, BAG_TYPE);
    EACH(value, &values) {
        is_own_bag &= is(*value, N_NEW) ? !same(name_of(*value), "GameObject")
                                        : may_serve(name_of(*value), TIES_TO_OWNER);
    }
    return is_own_bag ? kept_in(judge, owner) : (Disposal){.is_handed_on = true};
}

static bool returns_nothing(const Node *function) {
    return same(name_of(child(function, is(function, N_METHOD) ? R_RETURNS : R_TYPE)), "void");
}

// The collection that one of the class's own methods only adds its one argument to, or NULL.
static const Node *collection_filled_by(Judge *judge, const Node *call) {
    bool is_own = call && child_count(arguments_of(call)) == 1 && bind(judge, call + 1).member;
    Callees callees = is_own ? callees_of(judge, call) : (Callees){0};
    const Node *parameter = callees.count == 1 ? nth_parameter(callees.items[0].function, 0) : NULL;
    Nodes uses = parameter ? uses_of(judge, (Binding){.local = parameter}) : (Nodes){0};
    const Node *addition = uses.count == 1 ? call_given(uses.items[0]) : NULL;
    return one_of(name_of(addition), ADDERS) ? receiver_of(addition) : NULL;
}

Disposal disposal_of(Judge *judge, const Node *call) {
    const Node *last = past_settings(call);
    last = same(name_of(call_made_on(last)), TASK_DROPPER) ? call_made_on(last) : last;
    const Node *parent = parent_of(last);
    const Node *target = destination_of(last);
    if (call_made_on(last)) {
        return may_serve(name_of(call_made_on(last)), TIES_TO_OWNER)
                   ? put_in(judge, argument_of(call_made_on(last), 0))
                   : (Disposal){.is_handed_on = true};
    }
    if (is(parent, N_STATEMENT) || (is(parent, N_ARROW) && returns_nothing(parent_of(parent))) ||
        (same(name_of(target), "_") && !bind(judge, target).local)) {
        return (Disposal){0};
    }
    if (is(parent, N_RETURN) || is(parent, N_ARROW)) {
        return (Disposal){.is_returned = !is(function_around(parent), N_LAMBDA),
                          .is_handed_on = is(function_around(parent), N_LAMBDA)};
    }
    if (target) {
        return kept_in(judge, target);
    }
    const Node *taker = call_given(last);
    const Node *bag =
        one_of(name_of(taker), ADDERS) ? receiver_of(taker) : collection_filled_by(judge, taker);
    return bag ? put_in(judge, bag) : (Disposal){.is_handed_on = true};
}

// Whether a node runs whenever the rest of `block` does.
static bool always_runs_in(const Node *block, const Node *node) {
    for (const Node *each = block; each < node; each++) {
        if (is(each, N_RETURN)) {
            return false;
        }
    }
    return parent_of(parent_of(node)) == block;
}

// "E -= H; E += H;" guards against a second subscription. It never ends the one that it makes,
// unless the function is also run as the object goes and can then stop halfway.
bool only_clears_the_way(const Judge *judge, const Node *undo, const Node *again) {
    const Node *block = parent_of(undo);
    while (block && !contains(block, again)) {
        block = parent_of(block);
    }
    const Node *branch = undo;
    while (block && parent_of(branch) != block) {
        branch = parent_of(branch);
    }
    bool goes_on = is(branch, N_STATEMENT) ||
                   (is(branch, N_IF) && same(name_of(member_around(undo)), "OnEnable"));
    return is(block, N_BLOCK) && goes_on && undo < again &&
           function_around(undo) == function_around(again) &&
           (always_runs_in(block, again) || !runs_as_it_goes(judge, undo));
}
