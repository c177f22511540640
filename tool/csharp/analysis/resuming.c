// Follows each async function from an await to the first use of a Unity object, unless a token or a
// guard comes between.
#include "csharp/analysis/known.h"
#include "csharp/analysis/subscriptions.h"
#include "csharp/analysis/waits.h"

#define OWN_UNITY_MEMBERS                                                                          \
    "gameObject transform enabled Invoke InvokeRepeating GetComponent* TryGetComponent "           \
    "StartCoroutine StopCoroutine "                                                                \
    "StopAllCoroutines"

enum {
    MAX_HELPER_DEPTH = 3,
    STEPS_FOR_A_FUNCTION = 200000,
};

typedef struct Flow {
    Judge *judge;
    Resumptions *found; // NULL if it only asks whether there is a use
    int helper_depth;
    size_t steps_left;
    size_t uses;
    const Node *cancellable; // the last await that a token ends by throwing
    bool is_polling;         // it is in a condition that is called each frame
    int awaited_depth;       // of helpers that are asked whether they finish only while it is alive
    bool returns_unguarded;  // it has met a return after an unguarded await
} Flow;

static bool is_inherited_from_unity(const Judge *judge, const Node *node) {
    const Node *parent = parent_of(node);
    parent = is(parent_of(parent), N_CONDITIONAL_ACCESS) && is(parent, N_OTHER) ? parent_of(parent)
                                                                                : parent;
    bool on_this = node->role == R_NAME ? is(receiver_of(parent), N_THIS)
                                        : !is(parent, N_GENERIC) || parent->role != R_NAME;
    return is(node, N_IDENTIFIER) && on_this && one_of(node->text, OWN_UNITY_MEMBERS) &&
           !bind(judge, node).local && !bind(judge, node).member;
}

static void note_guard(const Flow *flow, const Node *guard) {
    if (flow->found) {
        PUSH(flow->judge->arena, &flow->found->guards, guard);
    }
}

static const Node *note_use(Flow *flow, const Node *await, const Node *use) {
    flow->uses++;
    if (flow->found) {
        PUSH(flow->judge->arena, &flow->found->unguarded,
             (LateUse){await, use, flow->is_polling, flow->helper_depth > 0});
    }
    return NULL;
}

// Each takes the unguarded await that has come before a node, or NULL, and returns the one after
// it.
static const Node *follow(Flow *flow, const Node *node, const Node *await);

static const Node *follow_children(Flow *flow, const Node *node, const Node *await) {
    EACH_CHILD(each, node) {
        await = follow(flow, each, await);
    }
    return await;
}

// The unguarded await that comes before what runs if a condition is false, and if it is true.
typedef struct Branches {
    const Node *when[2];
} Branches;

// What follows a guard within a condition is behind that guard.
static Branches follow_condition(Flow *flow, const Node *condition, const Node *await) {
    condition = unwrap(condition);
    if (is(condition, N_BINARY) && one_of(condition->text, "&& ||")) {
        bool goes_on = same(condition->text, "&&");
        Branches left = follow_condition(flow, child(condition, R_LEFT), await);
        Branches both = follow_condition(flow, child(condition, R_RIGHT), left.when[goes_on]);
        both.when[!goes_on] = both.when[!goes_on] ? both.when[!goes_on] : left.when[!goes_on];
        return both;
    }
    bool alive[2] = {shows_alive(flow->judge, condition, false),
                     shows_alive(flow->judge, condition, true)};
    if (!alive[0] && !alive[1]) {
        await = follow(flow, condition, await);
    } else if (is(condition, N_AWAIT)) {
        follow(flow, condition, await);
        await = flow->helper_depth ? NULL : condition;
    } else if (await) {
        note_guard(flow, condition);
    }
    return (Branches){{alive[0] ? NULL : await, alive[1] ? NULL : await}};
}

static const Node *follow_if(Flow *flow, const Node *node, const Node *await) {
    const Node *then = child(node, R_CONSEQUENCE);
    const Node *otherwise = child(node, R_ALTERNATIVE);
    Branches branches = follow_condition(flow, child(node, R_CONDITION), await);
    const Node *after_then = follow(flow, then, branches.when[true]);
    const Node *after_else = follow(flow, otherwise, branches.when[false]);
    return after_then && !exits(then) ? after_then : exits(otherwise) ? NULL : after_else;
}

// An await at the end of the body comes before its start, the next time round.
static const Node *follow_loop(Flow *flow, const Node *node, const Node *await) {
    const Node *condition = child(node, R_CONDITION);
    if (shows_alive(flow->judge, condition, true)) {
        const Node *inside = follow(flow, child(node, R_BODY), NULL);
        return inside ? inside : await;
    }
    // A stream that its library drives goes on after the component has gone.
    const Node *stream = starts_with(node->source, "await") ? child(node, R_RIGHT) : NULL;
    if (stream && !flow->helper_depth && !is_given_lifetime_token(flow->judge, stream) &&
        serves(flow->judge, source_of_stream(flow->judge, stream), STREAMS_FOR_EVER)) {
        return follow(flow, child(node, R_BODY), stream);
    }
    const Node *after = follow_children(flow, node, await);
    return after && after != await ? follow_children(flow, node, after) : after;
}

static bool catches_cancellation(const Node *clause) {
    const Node *caught = child_of_kind(clause, N_INLINE_DECLARATION);
    return child_count(clause) == 1 + (caught != NULL) &&
           (!caught || one_of(name_of(child(caught, R_TYPE)),
                              "Exception OperationCanceledException TaskCanceledException"));
}

// A token ends an await by throwing, so what catches that runs after the component has gone.
static const Node *follow_try(Flow *flow, const Node *node, const Node *await) {
    flow->cancellable = NULL;
    const Node *after = follow(flow, child(node, R_BODY), await);
    const Node *thrown = flow->cancellable;
    EACH_CHILD(clause, node) {
        if (is(clause, N_CATCH)) {
            bool catches = thrown && catches_cancellation(clause);
            const Node *out = follow_children(flow, clause, catches ? thrown : after);
            after = catches && out && !exits(last_child(clause)) ? out : after;
            thrown = catches ? NULL : thrown;
        } else if (clause->role != R_BODY) {
            const Node *out = follow(flow, clause, after ? after : flow->cancellable);
            after = after ? out : NULL;
        }
    }
    return after;
}

static const Node *follow_switch(Flow *flow, const Node *body, const Node *await) {
    const Node *after = await;
    EACH_CHILD(section, body) {
        const Node *out = follow_children(flow, section, await);
        after = out && out != await ? out : after;
    }
    return after;
}

static bool can_return_early(const Node *method) {
    EACH_WITHIN(each, method) {
        if (is(each, N_RETURN)) {
            return true;
        }
    }
    return false;
}

// A condition that is polled with no token runs each frame, whether or not the component is there.
static void follow_polled(Flow *flow, const Node *call) {
    const Node *whole = end_of_chain(call);
    const Node *condition = argument_of(call, 0);
    const Member *method = bind(flow->judge, condition).member;
    const Node *body = is(condition, N_LAMBDA) ? last_child(condition)
                       : is_method(method)     ? child(method->declaration, R_BODY)
                                               : NULL;
    if (!body || flow->helper_depth || flow->is_polling ||
        is_given_lifetime_token(flow->judge, call)) {
        return;
    }
    const Node *await = is(parent_of(whole), N_AWAIT) ? parent_of(whole) : call;
    flow->is_polling = true;
    if (is(body, N_BLOCK)) {
        follow(flow, body, await);
    } else {
        follow_condition(flow, is(body, N_ARROW) ? body + 1 : body, await);
    }
    flow->is_polling = false;
}

static const Node *follow_call(Flow *flow, const Node *call, const Node *await) {
    if (serves(flow->judge, call, POLLS)) {
        follow_polled(flow, call);
    }
    if (throws_if_gone(flow->judge, call)) {
        note_guard(flow, call);
        return NULL;
    }
    if (same(name_of(call), "nameof")) {
        return await;
    }
    await = follow(flow, call + 1, follow(flow, child(call, R_ARGUMENTS), await));
    const Member *helper = await ? bind(flow->judge, call + 1).member : NULL;
    if (helper && !is_static(helper) && is(helper->declaration, N_METHOD) &&
        flow->helper_depth < MAX_HELPER_DEPTH) {
        size_t uses = flow->uses;
        flow->helper_depth++;
        const Node *after = follow(flow, child(helper->declaration, R_BODY), await);
        flow->helper_depth--;
        bool throws = !after && !(helper->declaration->modifiers & M_ASYNC) &&
                      !can_return_early(helper->declaration);
        await = flow->uses == uses && !throws ? await : NULL;
    }
    return await;
}

// Whether an await is of the component's own method, which throws if the component has gone.
static bool finishes_only_alive(Flow *flow, const Node *await) {
    const Node *call = awaited_by(flow->judge, await);
    const Member *helper =
        is(call, N_CALL) && call == unwrap(await + 1) ? bind(flow->judge, call + 1).member : NULL;
    Callees callees = helper && flow->awaited_depth < MAX_HELPER_DEPTH
                          ? callees_of(flow->judge, call)
                          : (Callees){0};
    const Node *method = callees.count == 1 ? callees.items[0].function : NULL;
    if (!method || method != helper->declaration || !(method->modifiers & M_ASYNC) ||
        is_static(helper)) {
        return false;
    }
    Flow inner = {.judge = flow->judge,
                  .steps_left = flow->steps_left,
                  .awaited_depth = flow->awaited_depth + 1};
    const Node *pending = follow(&inner, last_child(method), await);
    flow->steps_left = inner.steps_left;
    return !pending && !inner.returns_unguarded && !inner.uses && inner.steps_left;
}

// A helper's own awaits are judged with that helper.
static const Node *follow_await(Flow *flow, const Node *node, const Node *await) {
    follow_children(flow, node, await);
    if (flow->helper_depth) {
        return NULL;
    }
    if (!ends_with_component(flow->judge, node) && !finishes_only_alive(flow, node)) {
        return node;
    }
    note_guard(flow, node);
    flow->cancellable = node;
    return NULL;
}

// The fields of a destroyed script are still there, and its code runs until it reaches the engine.
static bool reaches_the_engine(Flow *flow, const Node *access, const Node *await) {
    Class *class = type_of(flow->judge, receiver_of(access)).class;
    const Member *member = class ? find_member(class, name_of(access)) : NULL;
    if (!member || is_engine_part(member->part)) {
        return true;
    }
    const Node *code = member->declaration;
    if (code->modifiers & (M_ABSTRACT | M_ASYNC) || flow->helper_depth >= MAX_HELPER_DEPTH) {
        return is(code, N_METHOD);
    }
    Flow inner = {.judge = judge_of(flow->judge->program, class),
                  .helper_depth = flow->helper_depth + 1,
                  .steps_left = flow->steps_left};
    EACH_WITHIN(each, code) {
        const Node *parent = parent_of(each);
        if (each->role == R_BODY ? parent == code || is(parent, N_ACCESSOR)
                                 : is(each, N_ARROW) && parent == code) {
            follow(&inner, each, await);
        }
    }
    flow->steps_left = inner.steps_left;
    return inner.uses > 0;
}

static const Node *follow(Flow *flow, const Node *node, const Node *await) {
    if (!node || is_function(node) || !flow->steps_left || (flow->helper_depth && !await)) {
        return await;
    }
    flow->steps_left--;
    switch (node->kind) {
    case N_AWAIT:
        return follow_await(flow, node, await);
    case N_IF:
    case N_CHOICE:
        return follow_if(flow, node, await);
    case N_LOOP:
    case N_FOREACH:
        return follow_loop(flow, node, await);
    case N_SWITCH_BODY:
        return follow_switch(flow, node, await);
    case N_CALL:
        return follow_call(flow, node, await);
    case N_ASSIGN:
        return follow(flow, child(node, R_LEFT), follow(flow, child(node, R_RIGHT), await));
    case N_TRY:
        return follow_try(flow, node, await);
    case N_RETURN:
        await = follow_children(flow, node, await);
        flow->returns_unguarded |= await && !flow->helper_depth;
        return NULL;
    case N_THROW:
        await = follow_children(flow, node, await);
        flow->cancellable = await && flow->awaited_depth ? await : flow->cancellable;
        return NULL;
    default:
        break;
    }
    if (await && (is_inherited_from_unity(flow->judge, node) ||
                  (is_own_unity_object(flow->judge, receiver_of(node)) &&
                   reaches_the_engine(flow, node, await)))) {
        return note_use(flow, await, node);
    }
    return follow_children(flow, node, await);
}

Resumptions follow_awaits(Judge *judge) {
    Resumptions found = {0};
    const Flow start = {.judge = judge, .found = &found, .steps_left = STEPS_FOR_A_FUNCTION};
    EACH_IN_CLASS(call, judge, calls) {
        const Node *function = serves(judge, *call, POLLS) ? function_around(*call) : NULL;
        if (function && !(function->modifiers & M_ASYNC) && !in_static_member(function) &&
            !is_hidden_by_subclass(judge, function)) {
            Flow flow = start;
            follow_polled(&flow, *call);
        }
    }
    EACH_IN_CLASS(function, judge, functions) {
        if (((*function)->modifiers & M_ASYNC) && !in_static_member(*function) &&
            !is_hidden_by_subclass(judge, *function)) {
            Flow flow = start;
            follow(&flow, last_child(*function), NULL);
        }
    }
    return found;
}
