// Which awaits and loops end once the component has gone, and which can go on for ever.
#include "csharp/analysis/known.h"
#include "csharp/analysis/waits.h"

bool exits(const Node *statement) {
    statement = is(statement, N_BLOCK) ? last_child(statement) : statement;
    return is(statement, N_RETURN) || is(statement, N_THROW) || is(statement, N_JUMP);
}

const Node *open_loop_around(const Node *node) {
    while (node && !is_function(node) && !(is(node, N_LOOP) && !counts_to_its_end(node))) {
        node = parent_of(node);
    }
    return is(node, N_LOOP) ? node : NULL;
}

bool throws_if_gone(const Judge *judge, const Node *call) {
    return same(name_of(call), "ThrowIfDisposed")
               ? is_scope(judge, receiver_of(call))
               : same(name_of(call), "ThrowIfCancellationRequested") &&
                     is_lifetime_token(judge, receiver_of(call));
}

bool ends_with_component(const Judge *judge, const Node *await) {
    const Node *awaited = unwrap(await + 1);
    Nodes values =
        bind(judge, awaited).local ? values_of(judge, bind(judge, awaited), false) : (Nodes){0};
    awaited = values.count == 1 ? values.items[0] : awaited;
    if (one_of(name_of(awaited), EVENT_WAITS) && is(awaited, N_CALL) && !argument_of(awaited, 0) &&
        receiver_of(awaited) && !callees_of(judge, awaited).count) {
        const Node *root = root_of(awaited);
        return is(root, N_THIS) || is(root, N_CALL) ||
               type_of(judge, receiver_of(awaited)).is_engine;
    }
    // Given the component, UniTask waits in a coroutine of its.
    return (is_given_lifetime_token(judge, awaited) &&
            !same(name_of(awaited), CANCELLATION_SUPPRESSOR)) ||
           (one_of(name_of(awaited), COROUTINE_WAITS) &&
            same(name_of(receiver_of(awaited)), LIBRARY_TASK) &&
            is(argument_of(awaited, 0), N_THIS));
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
