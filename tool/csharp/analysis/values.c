// Follows a value backwards through the whole project.
#include "csharp/analysis/callers.h"
#include "csharp/analysis/library_table.h"

enum {
    MAX_STEPS = 600,
    MAX_DEPTH = 40,
};

// They give their receiver, a part of it, or another view of the same object.
#define SAME_OBJECT_MEMBERS "gameObject transform Result Task Value Values asset name path"
#define SAME_OBJECT_CALLS                                                                          \
    "GetComponent ToString First* Last* Single* Find ElementAt Peek Pop Dequeue TryGetValue "      \
    "Where OrderBy* ToList ToArray GetValueOrDefault LoadAssetAsync " HANDLE_RESULTS

// They give what their first argument names.
#define LOADING_CALLS                                                                              \
    "Load LoadAsync LoadAssetAsync LoadAsset GetSceneByName GetSceneByPath GetSceneByBuildIndex"

typedef struct Tracer {
    Arena *arena;
    Values values;
    Table seen;
    int steps;
} Tracer;

// How the search has come to an expression.
typedef struct Trail {
    Spot given_at;
    bool is_direct; // through nothing but locals and parameters
    int depth;
} Trail;

static void trace(Tracer *tracer, Judge *judge, const Node *node, Trail trail);

const char *text_of_literal(Arena *arena, const Node *node) {
    if (is(node, N_CALL) && same(name_of(node), "nameof")) {
        return name_of(argument_of(node, 0));
    }
    size_t start = is(node, N_OTHER) && *node->source == '@';
    return is(node, N_OTHER) && node->length >= start + 2 && node->source[start] == '"'
               ? arena_text(arena, node->source + start + 1, node->length - start - 2)
               : NULL;
}

static void add_value(Tracer *tracer, Spot at, const Member *field, Trail trail) {
    PUSH(tracer->arena, &tracer->values, (Value){at, field, trail.given_at});
}

static void trace_each(Tracer *tracer, Judge *judge, Nodes nodes, Trail trail) {
    EACH(node, &nodes) {
        trace(tracer, judge, *node, trail);
    }
}

static void trace_argument(Tracer *tracer, Judge *judge, const Node *parameter, Spot caller,
                           Trail trail) {
    const Node *first = parent_of(nth_parameter(function_around(parameter), 0));
    const Node *receiver = receiver_of(caller.node);
    bool is_extension = first && starts_with(first->source, "this ") && receiver &&
                        !same(name_of(receiver), judge->class->name);
    size_t place = place_of_parameter(parameter);
    const Node *given = is_extension && !place
                            ? receiver
                            : argument_named(caller.node, place - is_extension, name_of(parameter));
    const Node *fallback = last_child(parent_of(parameter));
    trail.given_at = trail.is_direct ? caller : trail.given_at;
    if (given) {
        trace(tracer, caller.judge, given, trail);
    } else if (fallback != parameter) {
        trace(tracer, judge, fallback, trail);
    } else {
        add_value(tracer, (Spot){judge, parameter}, NULL, trail);
    }
}

static void trace_parameter(Tracer *tracer, Judge *judge, const Node *parameter, Trail trail) {
    const Node *function = function_around(parameter);
    if (judge->caller && judge->callee.function == function) {
        trace_argument(tracer, judge, parameter, (Spot){judge->caller, judge->site}, trail);
        return;
    }
    const Spots *callers = is(function, N_METHOD) ? calls_to(judge->program, function) : NULL;
    if (!callers || !callers->count) {
        add_value(tracer, (Spot){judge, parameter}, NULL, trail);
        return;
    }
    for (size_t i = 0; i < callers->count && tracer->steps <= MAX_STEPS; i++) {
        trace_argument(tracer, judge, parameter, callers->items[i], trail);
    }
}

static void trace_member(Tracer *tracer, Spot use, const Member *member, Trail trail) {
    Program *program = use.judge->program;
    Class *class = class_of(program, member->part);
    Judge *owner = derives_from(use.judge->class, class) ? use.judge : judge_of(program, class);
    Nodes values = values_of(owner, binding_of(member), true);
    bool is_computed =
        !is(member->declaration, N_FIELD) && returns_of(tracer->arena, member->declaration).count;
    bool is_constant = member->declaration->modifiers & (M_READONLY | M_STATIC);
    trail.is_direct = false;
    if (!is_computed && !(is_constant && values.count)) {
        add_value(tracer, use, member, trail);
    }
    trace_each(tracer, owner, values, trail);
}

static void trace_call(Tracer *tracer, Judge *judge, const Node *call, Trail trail) {
    const char *name = name_of(call);
    Callees callees = callees_of(judge, call);
    EACH(callee, &callees) {
        Judge *inner = is_running(judge, callee->function) ? NULL : enter(judge, call, *callee);
        Nodes results = returns_of(tracer->arena, callee->function);
        trail.is_direct = false;
        if (inner && results.count) {
            trace_each(tracer, inner, results, trail);
        } else {
            add_value(tracer, (Spot){judge, call}, NULL, trail);
        }
    }
    if (callees.count) {
        return;
    }
    if (one_of(name, LOADING_CALLS) && argument_of(call, 0)) {
        trace(tracer, judge, argument_of(call, 0), trail);
    } else if (one_of(name, SAME_OBJECT_CALLS) && receiver_of(call)) {
        trace(tracer, judge, receiver_of(call), trail);
    } else {
        add_value(tracer, (Spot){judge, call}, NULL, trail);
    }
}

static void trace_name(Tracer *tracer, Judge *judge, const Node *node, Trail trail) {
    Binding binding = bind(judge, node);
    const Member *member = member_of(judge, node);
    if (binding.local) {
        Nodes values = values_of(judge, binding, true);
        trace_each(tracer, judge, values, trail);
        if (is_parameter(binding.local)) {
            trace_parameter(tracer, judge, binding.local, trail);
        } else if (!values.count) {
            add_value(tracer, (Spot){judge, node}, NULL, trail);
        }
    } else if (member && !is_method(member)) {
        trace_member(tracer, (Spot){judge, node}, member, trail);
    } else if (receiver_of(node) && one_of(name_of(node), SAME_OBJECT_MEMBERS " buildIndex")) {
        trace(tracer, judge, receiver_of(node), trail);
    } else {
        add_value(tracer, (Spot){judge, node}, NULL, trail);
    }
}

// The items of "new T[] { a, b }" and "new List<T> { a, b }", or the arms of a switch expression.
static bool trace_items(Tracer *tracer, Judge *judge, const Node *node, Trail trail) {
    const Node *items = is(node, N_INITIALIZER) ? node : child_of_kind(node, N_INITIALIZER);
    const Node *second = is(node, N_OTHER) ? nth_child(node, 1) : NULL;
    const char *gap = second ? node[1].source + node[1].length : NULL;
    bool is_switch =
        gap && gap < second->source && find_text(gap, (size_t)(second->source - gap), "switch");
    EACH_CHILD(item, is_switch ? node : items) {
        if (!is_switch || item != node + 1) {
            trace(tracer, judge, is_switch || is(item, N_ASSIGN) ? last_child(item) : item, trail);
        }
    }
    return items || is_switch;
}

static void trace(Tracer *tracer, Judge *judge, const Node *node, Trail trail) {
    node = unwrap(node);
    if (!node || is(node, N_NULL)) {
        return;
    }
    if (++tracer->steps > MAX_STEPS || ++trail.depth > MAX_DEPTH) {
        tracer->values.are_all = false;
        return;
    }
    const void *context = judge->caller ? judge->site : trail.given_at.node;
    if (!table_add_once(tracer->arena, &tracer->seen,
                        addresses_key(tracer->arena, node, context))) {
        return;
    }
    if (is(node, N_AWAIT) || is(node, N_ELEMENT)) {
        trace(tracer, judge, nth_child(node, 0), trail);
    } else if (is(node, N_ASSIGN)) {
        trace(tracer, judge, child(node, R_RIGHT), trail);
    } else if (is(node, N_CHOICE) || (is(node, N_BINARY) && same(node->text, "??"))) {
        trace(tracer, judge, child(node, is(node, N_CHOICE) ? R_CONSEQUENCE : R_LEFT), trail);
        trace(tracer, judge, last_child(node), trail);
    } else if (is(node, N_CALL) && !text_of_literal(tracer->arena, node)) {
        trace_call(tracer, judge, node, trail);
    } else if (is(node, N_IDENTIFIER) || is(node, N_MEMBER) || is(node, N_CONDITIONAL_ACCESS)) {
        trace_name(tracer, judge, node, trail);
    } else if (!trace_items(tracer, judge, node, trail)) {
        add_value(tracer, (Spot){judge, node}, NULL, trail);
    }
}

Values trace_value(Judge *judge, const Node *expression) {
    Tracer tracer = {.arena = judge->arena, .values.are_all = true};
    trace(&tracer, judge, expression, (Trail){{judge, expression}, true, 0});
    return tracer.values;
}
