// The code that the engine, a library or the Inspector starts, and the code that is no part of
// play.
#include "csharp/usage/entry_points.h"

#include "csharp/analysis/known_objects.h"
#include "unity/layout.h"

#include <ctype.h>

enum {
    MAX_ONLY_DEPTH = 3,
    MAX_ONLY_CALLERS = 6,
};

#define TOOL_WORDS "Debug Debugger Cheat Cheats"
#define TOOL_ATTRIBUTES "ContextMenu MenuItem Button ConsoleMethod ConsoleCommand"

static Frequency at_each_shot(Spot cause) {
    Frequency frequency = starting_at(cause, RATE_OFTEN, "at each shot");
    frequency.doubts = TRIGGER_DOUBTS;
    return frequency;
}

// Each operator on a stream may hold it back.
Frequency frequency_of_known_event(Spot handler, const Node *event) {
    if (one_of(name_of(event), ACTION_EVENTS) && mentions(event, TRIGGER_ACTIONS)) {
        return at_each_shot(handler);
    }
    Frequency frequency = starting_at(handler, RATE_OFTEN, "in each frame");
    for (; event && !one_of(name_of(event), "First* Take"); event = receiver_of(event)) {
        if (one_of(name_of(event), FRAME_EVENTS)) {
            return member_of(handler.judge, is(event, N_CALL) ? event + 1 : event) ? (Frequency){0}
                                                                                   : frequency;
        }
        frequency.doubts += 2;
    }
    return (Frequency){0};
}

Frequency frequency_of_callback(Spot delegate, const Node *call) {
    if (is(call, N_NEW) && pool_library_of(delegate.judge, call)) {
        Frequency filling = starting_at(delegate, RATE_AT_START, "as its pool fills");
        filling.refill = REFILL_FOR_EACH_KEY;
        return delegate.node == argument_named(call, 0, "createFunc")
                   ? filling
                   : starting_at(delegate, RATE_ON_EVENTS, "at each use");
    }
    if (!same(name_of(call), "InvokeRepeating")) {
        return (Frequency){0};
    }
    const Node *period = argument_of(call, 2);
    bool is_slow = period && strtol(period->source, NULL, 10) > LONGEST_PERIOD;
    return starting_at(delegate, is_slow ? RATE_ON_EVENTS : RATE_OFTEN, "on a timer");
}

static bool is_constructor(const Node *code) {
    return is(code, N_METHOD) && !child(code, R_RETURNS) && name_of(code);
}

// What the engine or a framework calls. The rate is RATE_NEVER for anything else.
static Frequency frequency_of_message(Spot method) {
    const char *name = name_of(method.node);
    unsigned modifiers = method.node->modifiers;
    if ((is_constructor(method.node) && (modifiers & M_STATIC)) ||
        has_attribute(method.node, "RuntimeInitializeOnLoadMethod")) {
        return starting_at(method, RATE_AT_START, "as the game starts");
    }
    bool is_component = may_be_component(method.judge->class);
    if (is_component && one_of(name, TRIGGER_MESSAGES) &&
        mentions(child(method.node, R_PARAMETERS), "InputValue CallbackContext")) {
        return at_each_shot(method);
    }
    const Node *bases =
        one_of(name, TICKS " " CONTAINER_STARTS)
            ? child_of_kind(part_around(method.judge, method.node)->node, N_BASE_LIST)
            : NULL;
    if ((is_component && one_of(name, FRAME_MESSAGES)) ||
        (one_of(name, TICKS) && mentions(bases, TICKABLES)) ||
        ((modifiers & M_OVERRIDE) && one_of(name, FRAME_OVERRIDES))) {
        return starting_at(method, RATE_OFTEN, "in each frame");
    }
    if (is_component && one_of(name, CONTACT_MESSAGES)) {
        Frequency frequency = starting_at(method, RATE_OFTEN, "at each contact");
        frequency.doubts = 1;
        return frequency;
    }
    if (((modifiers & M_OVERRIDE) && one_of(name, CONTAINER_INSTALLERS " " BIRTH_MESSAGES)) ||
        (one_of(name, CONTAINER_STARTS) && mentions(bases, CONTAINER_STARTABLES))) {
        return for_each_instance(method);
    }
    return !is_component                  ? (Frequency){0}
           : one_of(name, EVENT_MESSAGES) ? starting_at(method, RATE_ON_EVENTS, "at each event")
           : one_of(name, "OnEnable OnDisable")
               ? starting_at(method, RATE_UNKNOWN, "each time that it is enabled")
           : one_of(name, BIRTH_MESSAGES " " DEATH_MESSAGES) ||
                   has_attribute(method.node, INJECTION)
               ? for_each_instance(method)
               : (Frequency){0};
}

Frequency frequency_from_engine(Spot code) {
    const Node *value = child(code.node, R_VALUE);
    if (is(code.node, N_FIELD) || is(code.node, N_EVENT_FIELD) || (value && !is(value, N_ARROW))) {
        return starting_at(code, code.node->modifiers & M_STATIC ? RATE_AT_START : RATE_ONCE,
                           "for each instance");
    }
    return is(code.node, N_METHOD) ? frequency_of_message(code) : (Frequency){0};
}

bool is_called_by_inspector(Spot code) {
    return is(code.node, N_METHOD) && (code.node->modifiers & M_PUBLIC) &&
           (may_be_component(code.judge->class) || (code.judge->class->traits & TRAIT_ASSET)) &&
           name_of(code.node) && is_wired_method(code.judge->program->project, name_of(code.node));
}

// Without scenes, the scripts are a library, whose public members anything may call. Otherwise the
// engine can call a component through an interface, and a framework can call an override.
static bool may_be_called_unseen(Spot code) {
    const Node *member = member_around(code.node);
    const Class *class = code.judge->class;
    if (is(code.node, N_LOCAL_FUNCTION) || one_of(name_of(member), EDITOR_MESSAGES) ||
        has_attribute(member, TOOL_ATTRIBUTES " Obsolete")) {
        return false;
    }
    if (!codebase_of(code.judge->program)->has_scenes) {
        return member->modifiers & (M_PUBLIC | M_OVERRIDE | M_PROTECTED);
    }
    return is(member, N_METHOD) && !(member->modifiers & M_STATIC) &&
           (((class->traits & TRAIT_UNKNOWN_BASE) && (member->modifiers & M_OVERRIDE)) ||
            (may_be_component(class) && (member->modifiers & M_PUBLIC) &&
             child_count(child_of_kind(part_around(code.judge, member)->node, N_BASE_LIST)) > 1));
}

Frequency frequency_without_callers(Spot code) {
    if (!may_be_called_unseen(code)) {
        Frequency never = starting_at(code, RATE_NEVER, "never");
        never.is_aside = has_attribute(member_around(code.node), TOOL_ATTRIBUTES);
        return never;
    }
    if (is_constructor(code.node) ||
        (one_of(name_of(code.node), INITIALISERS) && !in_static_member(code.node))) {
        return for_each_instance(code);
    }
    Frequency frequency = starting_at(code, RATE_UNKNOWN, "at each call");
    frequency.is_presumed = true;
    return frequency;
}

bool has_word(const char *name, const char *words) {
    char word[32];
    while (name && *name) {
        size_t length = 1;
        while (isalpha((unsigned char)*name) && islower((unsigned char)name[length])) {
            length++;
        }
        *append_bytes(word, name, length < sizeof word ? length : 0) = '\0';
        if (one_of(word, words)) {
            return true;
        }
        name += length;
    }
    return false;
}

// Scripts that come with no scenes are judged as they stand, whatever they are called.
bool is_for_developers(Spot code) {
    const Node *member = member_around(code.node);
    const char *class = code.judge->class->name;
    const char *path = part_around(code.judge, code.node)->script->file->inner;
    return codebase_of(code.judge->program)->has_scenes &&
           (has_word(class, TOOL_WORDS) || has_word(name_of(member), TOOL_WORDS) ||
            has_word(path, TOOL_WORDS) ||
            (has_word(class, "Command Commands") && has_word(path, "Console")) ||
            (one_of(name_of(member), EDITOR_MESSAGES) && !same(name_of(member), "Reset")));
}

bool is_only_in_development(const Node *node) {
    for (const Node *member = member_around(node); member && node != member;
         node = parent_of(node)) {
        const Node *test =
            node->role == R_CONSEQUENCE ? unwrap(child(parent_of(node), R_CONDITION)) : NULL;
        while (is(test, N_BINARY) && same(test->text, "&&")) {
            test = unwrap(child(test, R_LEFT));
        }
        if (is(test, N_MEMBER) && one_of(name_of(test), "isDebugBuild isEditor")) {
            return true;
        }
    }
    return false;
}

static bool runs_only_within(Spot spot, const char *methods, int depth) {
    const Node *code = code_around(spot.node);
    if (is(code, N_FIELD) || is_constructor(code)) {
        return one_of("new", methods);
    }
    if (!code || (is(code, N_METHOD) && one_of(name_of(code), methods))) {
        return code;
    }
    Spots callers = callers_in_project(spot.judge, code);
    bool all = callers.count && callers.count <= MAX_ONLY_CALLERS && depth < MAX_ONLY_DEPTH;
    for (size_t i = 0; all && i < callers.count; i++) {
        Spot caller = callers.items[i];
        const Node *receiver = receiver_of(caller.node);
        all = (is(caller.node, N_CALL) || !is_function(code)) &&
              (!receiver || is(receiver, N_THIS) || is(receiver, N_BASE)) &&
              runs_only_within(caller, methods, depth + 1);
    }
    return all;
}

bool runs_only_from(Spot spot, const char *methods) {
    return runs_only_within(spot, methods, 0);
}
