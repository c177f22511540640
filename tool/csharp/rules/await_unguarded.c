// await-unguarded: follows each async function from an await to the first use of a Unity object,
// unless a token or a guard comes between.
#include "csharp/analysis/known.h"
#include "csharp/analysis/subscriptions.h"
#include "csharp/analysis/waits.h"
#include "csharp/lifetime/lifetime.h"
#include "csharp/rules/reporting.h"
#include "csharp/usage/mentions.h"

#define OWN_UNITY_MEMBERS                                                                          \
    "gameObject transform enabled GetComponent* TryGetComponent StartCoroutine StopCoroutine "     \
    "StopAllCoroutines"

enum {
    MAX_HELPER_DEPTH = 3,
    STEPS_FOR_A_FUNCTION = 200000,
};

typedef struct Flow {
    Judge *judge;
    int helper_depth;
    size_t steps_left;
    size_t reports;
    const Node *cancellable; // the last await that a token ends by throwing
    bool is_polling;         // it is in a condition that is called each frame
    bool only_asks;          // whether there is a use, which it does not report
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

static bool exits(const Node *statement) {
    statement = is(statement, N_BLOCK) ? last_child(statement) : statement;
    return is(statement, N_RETURN) || is(statement, N_THROW) || is(statement, N_JUMP);
}

static void note_guard(const Flow *flow, const Node *guard) {
    if (!flow->only_asks) {
        note_signal(flow->judge, SIGNAL_GUARD, guard);
    }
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

static const Node *open_loop_around(const Node *node) {
    while (node && !is_function(node) && !(is(node, N_LOOP) && !counts_to_its_end(node))) {
        node = parent_of(node);
    }
    return is(node, N_LOOP) ? node : NULL;
}

// It may be one that the component cancels at other times, and so most often in time.
static bool is_given_a_token(const Judge *judge, const Node *call) {
    const Node *arguments = arguments_of(call);
    EACH_CHILD(argument, arguments) {
        const Node *value = unwrap(last_child(argument));
        if (is_bound(bind(judge, root_of(value))) &&
            same(type_of(judge, value).name, "CancellationToken")) {
            return true;
        }
    }
    return false;
}

// The project's code may check for itself, and throw, in ways that are not followed. So only a wait
// that is written in the component's own method is sure.
static bool is_delegated(Judge *judge, const Node *task, int depth) {
    Callees callees = is(task, N_CALL) ? callees_of(judge, task) : (Callees){0};
    bool found = callees.count && (callees.count > 1 || depth || receiver_of(task));
    const Node *helper = callees.count && !found ? callees.items[0].function : NULL;
    EACH_WITHIN(each, helper) {
        found =
            found || (is(each, N_AWAIT) && is_delegated(judge, awaited_by(judge, each), depth + 1));
    }
    return found;
}

// The longer the wait, the likelier it is that the component goes during it. A scene seldom goes
// while one of its objects waits for a frame, a load or an answer.
static Severity weigh(const Flow *flow, const Node *await) {
    Judge *judge = flow->judge;
    const Node *loop = open_loop_around(await);
    if (is_literal(unwrap(child(loop, R_CONDITION)), "true")) {
        return SEVERITY_ERROR;
    }
    const Node *task = is(await, N_AWAIT) ? awaited_by(judge, await) : await;
    if (flow->is_polling) {
        return is_given_a_token(judge, task) || is_in_a_try(await) ? SEVERITY_NOTE
                                                                   : SEVERITY_WARNING;
    }
    // What is not an await is a stream that never ends.
    Wait wait = is(await, N_AWAIT) ? wait_for(judge, await) : WAIT_LONG;
    if (wait < WAIT_UNKNOWN || is_delegated(judge, task, 0)) {
        return SEVERITY_NOTE;
    }
    if (wait == WAIT_LONG) {
        return SEVERITY_WARNING;
    }
    Lifetime lifetime = lifetime_of(judge->program, judge->class);
    bool goes_with_its_scene = !lifetime.is_spawned && (lifetime.fate == FATE_REPEATED ||
                                                        codebase_of(judge->program)->has_scenes);
    return goes_with_its_scene ? SEVERITY_NOTE : SEVERITY_WARNING;
}

static const Node *report_use(Flow *flow, const Node *await, const Node *use) {
    Judge *judge = flow->judge;
    flow->reports++;
    if (flow->only_asks) {
        return NULL;
    }
    const char *guard =
        judge->has_lifetime_api
            ? "pass Lifetime.Token, or return unless Lifetime.IsAlive"
            : "pass a token that is cancelled on destruction, or return if this == null";
    const char *where = flow->helper_depth
                            ? arena_printf(judge->arena, ", in %s", name_of(member_around(use)))
                            : "";
    Defect defect = {.rule = RULE_AWAIT_UNGUARDED,
                     .worst = weigh(flow, await),
                     .at = await,
                     .subject = spell(judge->arena, await)};
    defect.message =
        flow->is_polling
            ? arena_printf(judge->arena,
                           "This goes on calling its condition after the component is destroyed, "
                           "and that uses %s%s. Give it a token that is cancelled on destruction.",
                           spell(judge->arena, use), where)
            : arena_printf(judge->arena,
                           "The component may be destroyed during this await, and %s is used after "
                           "it%s. To fix it, %s.",
                           spell(judge->arena, use), where, guard);
    if (use->line != await->line || flow->helper_depth) {
        add_related(judge, &defect.related, use, "This throws if the component has gone.");
    }
    report_defect(judge, defect);
    return NULL;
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

static bool throws_if_gone(const Judge *judge, const Node *call) {
    return same(name_of(call), "ThrowIfDisposed")
               ? is_scope(judge, receiver_of(call))
               : same(name_of(call), "ThrowIfCancellationRequested") &&
                     is_lifetime_token(judge, receiver_of(call));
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
        size_t reports = flow->reports;
        flow->helper_depth++;
        const Node *after = follow(flow, child(helper->declaration, R_BODY), await);
        flow->helper_depth--;
        bool throws = !after && !(helper->declaration->modifiers & M_ASYNC) &&
                      !can_return_early(helper->declaration);
        await = flow->reports == reports && !throws ? await : NULL;
    }
    return await;
}

// Whether what is awaited never resumes once the component has gone.
static bool ends_with_component(const Judge *judge, const Node *await) {
    const Node *awaited = unwrap(await + 1);
    Nodes values =
        bind(judge, awaited).local ? values_of(judge, bind(judge, awaited), false) : (Nodes){0};
    awaited = values.count == 1 ? values.items[0] : awaited;
    // Given the component, UniTask waits in a coroutine of its.
    return (is_given_lifetime_token(judge, awaited) &&
            !same(name_of(awaited), CANCELLATION_SUPPRESSOR)) ||
           (one_of(name_of(awaited), COROUTINE_WAITS) &&
            same(name_of(receiver_of(awaited)), LIBRARY_TASK) &&
            is(argument_of(awaited, 0), N_THIS));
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
                  .only_asks = true,
                  .awaited_depth = flow->awaited_depth + 1};
    const Node *pending = follow(&inner, last_child(method), await);
    flow->steps_left = inner.steps_left;
    return !pending && !inner.returns_unguarded && !inner.reports && inner.steps_left;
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
                  .steps_left = flow->steps_left,
                  .only_asks = true};
    EACH_WITHIN(each, code) {
        const Node *parent = parent_of(each);
        if (each->role == R_BODY ? parent == code || is(parent, N_ACCESSOR)
                                 : is(each, N_ARROW) && parent == code) {
            follow(&inner, each, await);
        }
    }
    flow->steps_left = inner.steps_left;
    return inner.reports > 0;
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
        return report_use(flow, await, node);
    }
    return follow_children(flow, node, await);
}

bool counts_to_its_end(const Node *loop) {
    return loop->source[0] == 'f' && is(unwrap(child(loop, R_CONDITION)), N_BINARY) &&
           child_count(loop) >= 3;
}

bool ends_when_gone(Judge *judge, const Node *loop) {
    EACH_WITHIN(each, loop) {
        const Node *condition = child(each, R_CONDITION);
        if ((each == loop && shows_alive(judge, condition, true)) ||
            (is(each, N_IF) && exits(child(each, R_CONSEQUENCE)) &&
             shows_alive(judge, condition, false)) ||
            (is(each, N_CALL) && throws_if_gone(judge, each)) ||
            (is(each, N_AWAIT) && ends_with_component(judge, each))) {
            return true;
        }
    }
    return false;
}

// A stream need never end, a task that other code completes need never complete, and a method that
// calls itself after an await is a loop.
static bool waits_without_bound(Judge *judge, const Node *function, const Node *node) {
    if (is(node, N_FOREACH) && starts_with(node->source, "await")) {
        return !is_given_lifetime_token(judge, child(node, R_RIGHT)) &&
               !ends_when_gone(judge, node);
    }
    if (is(node, N_AWAIT)) {
        const Node *awaited = unwrap(node + 1);
        return is(awaited, N_MEMBER) && same(name_of(awaited), "Task") &&
               one_of(type_of(judge, receiver_of(awaited)).name, "*CompletionSource") &&
               origin_of(judge, receiver_of(awaited)) >= ORIGIN_SHARED;
    }
    bool is_unconditional = is(node, N_CALL) && is(parent_of(node), N_STATEMENT) &&
                            parent_of(parent_of(node)) == child(function, R_BODY);
    return is_unconditional && !receiver_of(node) && same(name_of(node), name_of(function)) &&
           child_count(arguments_of(node)) == child_count(child(function, R_PARAMETERS)) &&
           !ends_when_gone(judge, function);
}

const Node *endless_await(Judge *judge, const Node *function) {
    const Node *checked = NULL;
    EACH_WITHIN(each, function && (function->modifiers & M_ASYNC) ? function : NULL) {
        if (waits_without_bound(judge, function, each)) {
            return each;
        }
        const Node *loop = is(each, N_AWAIT) ? open_loop_around(each) : NULL;
        if (loop && loop != checked) {
            if (!ends_when_gone(judge, loop)) {
                return each;
            }
            checked = loop;
        }
    }
    return NULL;
}

void judge_awaits(Judge *judge) {
    EACH_IN_CLASS(await, judge, awaits) {
        note_signal(judge, SIGNAL_AWAIT, *await);
    }
    EACH_IN_CLASS(call, judge, calls) {
        const Node *function = serves(judge, *call, POLLS) ? function_around(*call) : NULL;
        if (function && !(function->modifiers & M_ASYNC) && !in_static_member(function) &&
            !is_hidden_by_subclass(judge, function)) {
            follow_polled(&(Flow){.judge = judge, .steps_left = STEPS_FOR_A_FUNCTION}, *call);
        }
    }
    EACH_IN_CLASS(function, judge, functions) {
        if (((*function)->modifiers & M_ASYNC) && !in_static_member(*function) &&
            !is_hidden_by_subclass(judge, *function)) {
            Flow flow = {.judge = judge, .steps_left = STEPS_FOR_A_FUNCTION};
            follow(&flow, last_child(*function), NULL);
        }
    }
}
