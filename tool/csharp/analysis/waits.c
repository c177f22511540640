#include "csharp/analysis/waits.h"

#include "csharp/analysis/known.h"

enum {
    MAX_WAIT_DEPTH = 3,
    STEPS_FOR_A_WAIT = 60,
};

// An object seldom goes within the first of these, and a player seldom leaves within the second.
static const double BRIEF_SECONDS = 0.25;
static const double LONG_SECONDS = 2;

static const Node *without_adapters(const Judge *judge, const Node *task) {
    for (int aliases = 0; aliases < MAX_WAIT_DEPTH; aliases++) {
        task = unwrap(task);
        while (serves(judge, task, ADAPTS_A_TASK) && !same(name_of(receiver_of(task)), "Tasks")) {
            task = receiver_of(task);
        }
        Binding binding = bind(judge, task);
        Nodes values = binding.local ? values_of(judge, binding, true) : (Nodes){0};
        if (!values.count) {
            break;
        }
        task = values.items[values.count - 1];
    }
    return task;
}

const Node *awaited_by(const Judge *judge, const Node *await) {
    return without_adapters(judge, await + 1);
}

// Only a number that is written out can be shown to be short or long.
static Wait weigh_delay(const Node *call) {
    const Node *length = argument_of(call, 0);
    const char *unit = name_of(is(length, N_CALL) ? length : call);
    length = is(length, N_CALL) ? argument_of(length, 0) : length;
    if (!is(length, N_OTHER) || length->size > 1 || !strchr("0123456789.", length->source[0])) {
        return WAIT_DELAY;
    }
    double unit_seconds = one_of(unit, "Delay FromMilliseconds") ? 0.001
                          : same(unit, "FromMinutes")            ? 60
                                                                 : 1;
    double seconds = strtod(length->source, NULL) * unit_seconds;
    return seconds < BRIEF_SECONDS ? WAIT_BRIEF : seconds < LONG_SECONDS ? WAIT_DELAY : WAIT_LONG;
}

static Wait weigh_task(Judge *judge, const Node *task, size_t *steps_left);

static Wait weigh_function(Judge *judge, const Node *function, size_t *steps_left) {
    Wait longest = WAIT_BRIEF;
    EACH_WITHIN(each, function) {
        if (is(each, N_AWAIT) && function_around(each) == function) {
            Wait wait = weigh_task(judge, each + 1, steps_left);
            longest = MAX(longest, wait);
        }
    }
    Nodes results = function->modifiers & M_ASYNC ? (Nodes){0} : returns_of(judge->arena, function);
    EACH(result, &results) {
        Wait wait = weigh_task(judge, *result, steps_left);
        longest = MAX(longest, wait);
    }
    return longest;
}

static Wait weigh_task(Judge *judge, const Node *task, size_t *steps_left) {
    task = without_adapters(judge, task);
    if (!*steps_left || !task) {
        return WAIT_WORK;
    }
    --*steps_left;
    if (serves(judge, task, WAITS_A_MOMENT)) {
        return WAIT_BRIEF;
    }
    if (serves(judge, task, WAITS_FOR_TIME)) {
        return weigh_delay(task);
    }
    if (serves(judge, task, POLLS)) {
        // What is polled for is most often the end of a short job.
        return WAIT_WORK;
    }
    Callees callees = is(task, N_CALL) ? callees_of(judge, task) : (Callees){0};
    Wait longest = WAIT_BRIEF;
    EACH(callee, &callees) {
        Judge *inner = judge->depth < MAX_WAIT_DEPTH ? enter(judge, task, *callee) : NULL;
        Wait wait = inner ? weigh_function(inner, callee->function, steps_left) : WAIT_WORK;
        longest = MAX(longest, wait);
    }
    if (callees.count) {
        return longest == WAIT_BRIEF && callees.are_all ? WAIT_BRIEF : MAX(longest, WAIT_WORK);
    }
    if (one_of(name_of(task), "WhenAll WhenAny")) {
        const Node *arguments = arguments_of(task);
        EACH_CHILD(argument, arguments) {
            Wait wait = weigh_task(judge, last_child(argument), steps_left);
            longest = MAX(longest, wait);
        }
        return MAX(longest, WAIT_WORK);
    }
    bool is_local_work = is(task, N_NEW) ||
                         (is(task, N_CALL) && effect_of(judge, task) == EFFECT_RUNS) ||
                         (one_of(name_of(task), OPERATION_STARTERS) &&
                          !one_of(name_of(task), "SendWebRequest Download* Initialize*"));
    return is_local_work ? WAIT_WORK : WAIT_UNKNOWN;
}

bool is_unknown_task(const Judge *judge, const Node *call) {
    return !serves(judge, call, WAITS_A_MOMENT | WAITS_FOR_TIME | POLLS | ADAPTS_A_TASK) &&
           !one_of(name_of(call), OPERATION_STARTERS " WhenAll WhenAny FromResult") &&
           !same(name_of(receiver_of(call)), "File") && effect_of(judge, call) != EFFECT_RUNS &&
           !is_bound(bind(judge, call + 1));
}

Wait wait_for(Judge *judge, const Node *await) {
    size_t steps_left = STEPS_FOR_A_WAIT;
    return weigh_task(judge, await + 1, &steps_left);
}
