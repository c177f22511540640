// Follows an object into the methods that it is given to, and out to callers and callbacks.
#include "csharp/usage/tracker.h"

// The callers of the first function make the object, as far as a rule is concerned.
static void hand_over(Tracker *tracker, Tracked value, Spot receiver) {
    if (value.is_kept) {
        track(tracker, moved(value, receiver.judge, receiver.node));
    } else {
        PUSH(tracker->arena, &tracker->trail.handed, receiver);
        tracker->trail.hands_wrapped |= value.is_wrapped;
    }
}

void track_return(Tracker *tracker, Tracked value) {
    const Node *code = code_around(value.node);
    if (value.judge->caller && code == value.judge->callee.function) {
        track(tracker, moved(value, value.judge->caller, value.judge->site));
    } else if (is(code, N_LAMBDA) || !member_around(code)) {
        bool is_mapped = one_of(name_of(call_given(code)), "Select ConvertAll");
        tracker->trail.is_lost |= !is_mapped;
        track_to(tracker, value, is_mapped ? call_given(code) : NULL);
    } else if (is_untracked(tracker, code, value)) {
        tracker->trail.is_returned |= !value.is_kept;
        Spots callers = callers_in_project(value.judge, code);
        EACH(caller, &callers) {
            if (is(caller->node, N_CALL) || !is_function(code)) {
                hand_over(tracker, value, *caller);
            }
        }
    }
}

// The parameter of a lambda, or of a method that is named without being called. No node if unknown.
Spot parameter_of_delegate(Judge *judge, const Node *delegate, size_t place) {
    Callees callees = is(delegate, N_LAMBDA) || !name_of(delegate)
                          ? (Callees){0}
                          : methods_named(judge, receiver_of(delegate), name_of(delegate));
    return callees.count ? (Spot){judge_of(judge->program, callees.items[0].class),
                                  nth_parameter(callees.items[0].function, place)}
                         : (Spot){judge, nth_parameter(delegate, place)};
}

// The value is an argument of a delegate that its function was given. If it came into that function
// by a call, it reaches the delegate of that call alone.
static void track_callback(Tracker *tracker, Tracked value, const Node *parameter, size_t place) {
    const Node *function = function_around(parameter);
    if (!is_untracked(tracker, parameter, value) || tracker->depth >= MAX_TRAIL_DEPTH) {
        return;
    }
    bool came_in = value.judge->caller && value.judge->callee.function == function;
    Spots callers = {0};
    if (came_in) {
        PUSH(tracker->arena, &callers, (Spot){value.judge->caller, value.judge->site});
    } else {
        callers = callers_in_project(value.judge, function);
        tracker->trail.is_returned |= !value.is_kept;
    }
    EACH(caller, &callers) {
        const Node *delegate = argument_at_call(caller->node, parameter);
        Spot receiver = parameter_of_delegate(caller->judge, delegate, place);
        const Node *passed = delegate ? bind(caller->judge, delegate).local : NULL;
        if (passed && is_parameter(passed) && is(function_around(passed), N_METHOD)) {
            tracker->depth++;
            track_callback(tracker, moved(value, caller->judge, NULL), passed, place);
            tracker->depth--;
        } else if (came_in) {
            tracker->trail.is_lost |= !receiver.node && name_of(delegate);
            track(tracker, moved(value, receiver.judge, receiver.node));
        } else if (receiver.node) {
            hand_over(tracker, value, receiver);
        }
    }
}

static size_t place_of_argument(const Node *argument) {
    size_t place = 0;
    EACH_CHILD(each, parent_of(argument)) {
        place += each < argument;
    }
    return place;
}

void track_into_callees(Tracker *tracker, Tracked value, const Node *call, Callees callees,
                        const Node *argument) {
    EACH(callee, &callees) {
        Judge *judge = enter(value.judge, call, *callee);
        size_t place = argument ? place_of_argument(argument) + callee->is_extension : 0;
        const Node *parameter = nth_parameter(callee->function, place);
        for (size_t i = 0; name_of(argument) && nth_parameter(callee->function, i); i++) {
            if (same(name_of(nth_parameter(callee->function, i)), name_of(argument))) {
                parameter = nth_parameter(callee->function, i);
            }
        }
        // An overload that takes text or a number is not the one that is called.
        if ((argument || callee->is_extension) &&
            !one_of(name_of(child(parent_of(parameter), R_TYPE)), PLAIN_TYPES)) {
            // A function is followed once, so the delegate of a second call goes unread.
            const Node *list = child(callee->function, R_PARAMETERS);
            bool is_unread = mentions(list, DELEGATE_TYPES) && !is_untracked(tracker, list, value);
            tracker->trail.is_lost |= !judge || !parameter || is_unread;
            track_local(tracker, moved(value, judge, NULL), judge ? parameter : NULL);
        }
    }
}

static bool only_uses(const Judge *judge, const Node *call) {
    Type type = type_of(judge, is(call, N_NEW) ? call : receiver_of(call));
    return type.is_engine || one_of(type.name, NATIVE_USERS) ||
           one_of(name_of(call), OBJECT_STATICS " SetTexture SetBuffer Remove Contains*") ||
           effect_of(judge, call) == EFFECT_NONE;
}

void track_argument(Tracker *tracker, Tracked value, const Node *argument) {
    Judge *judge = value.judge;
    const Node *call = call_given(value.node);
    if (!call || is(call, N_ELEMENT)) {
        track_to(tracker, value, call ? NULL : parent_of(argument)); // a tuple
        return;
    }
    Callees callees = callees_of(judge, call);
    const Node *callback =
        is(call, N_CALL)
            ? bind(judge, same(name_of(call), "Invoke") && receiver_of(call) ? receiver_of(call)
                                                                             : call + 1)
                  .local
            : NULL;
    if (one_of(name_of(call), DESTROYERS) && (!callees.count || !receiver_of(call))) {
        // To destroy a component leaves its GameObject.
        if (!one_of(name_of(value.node), "GetComponent*")) {
            track_end(tracker, value, call);
        }
    } else if (callees.count) {
        track_into_callees(tracker, value, call, callees, argument);
    } else if (callback && is_parameter(callback) && is(function_around(callback), N_METHOD)) {
        track_callback(tracker, value, callback, place_of_argument(argument));
    } else if (wraps_texture(call)) {
        value.is_wrapped = true;
        track_to(tracker, value, call);
    } else if (one_of(name_of(call), ADDERS) && receiver_of(call)) {
        track_store(tracker, value, receiver_of(call), true);
    } else if (effect_of(judge, call) == EFFECT_WRAPS || same(name_of(call), "FromResult")) {
        track_to(tracker, value, call);
    } else {
        tracker->trail.is_lost |= !only_uses(judge, call);
    }
}
