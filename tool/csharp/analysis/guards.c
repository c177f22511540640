// The tokens and conditions that show that a component is still alive.
#include "csharp/analysis/known.h"

enum {
    MAX_GUARD_DEPTH = 5,
    MAX_SOURCES = 32,
};

static bool is_token_within(const Judge *judge, const Node *expression, int depth);

static bool is_local_for_own_part(const Judge *judge, Binding local) {
    Nodes values = values_of(judge, local, false);
    const Node *call =
        values.count == 1 && is(values.items[0], N_CALL) && !receiver_of(values.items[0])
            ? values.items[0]
            : NULL;
    return (values.count == 1 && is_inherited(judge, values.items[0], "transform gameObject")) ||
           one_of(name_of(call), "GetComponent GetComponentInChildren") ||
           (same(name_of(call), "Instantiate") &&
            is_inherited(judge, argument_of(call, 1), "transform"));
}

bool is_own_unity_object(Judge *judge, const Node *expression) {
    expression = is(expression, N_ELEMENT) ? unwrap(nth_child(expression, 0)) : expression;
    Binding binding = bind(judge, expression);
    const Member *member = binding.member;
    if (!member || is_static(member) || is_method(member)) {
        return binding.local && is_local_for_own_part(judge, binding);
    }
    Type type = type_of(judge, expression);
    type = same(type.name, "Array") ? element_type(judge, type) : type;
    if (type.class ? !(type.class->traits & TRAIT_COMPONENT)
                   : !type.is_engine || one_of(type.name, "UnityEvent ButtonClickedEvent")) {
        return false;
    }
    if (mentions(child_of_kind(member->declaration, N_ATTRIBUTES),
                 "GetComponent GetComponentInChildren")) {
        return true; // a library fills it in from the component's own hierarchy
    }
    // What the Inspector wires it to in a scene goes with that scene, as it does.
    Origin origin = origin_of(judge, expression);
    return origin <= ORIGIN_UNKNOWN ||
           (origin == ORIGIN_GIVEN && !values_of(judge, binding, true).count);
}

// A source of tokens counts if it is cancelled as the component goes, or is linked to one that is.
static bool is_source_within(const Judge *judge, const Node *source, int depth) {
    if (is_scope(judge, source) || is_ended_with(judge, source, "Cancel")) {
        return true;
    }
    if (depth > MAX_GUARD_DEPTH) {
        return false;
    }
    if (is(source, N_CALL) && same(name_of(source), "CreateLinkedTokenSource")) {
        EACH_CHILD(argument, arguments_of(source)) {
            if (is_token_within(judge, last_child(argument), depth + 1)) {
                return true;
            }
        }
        return false;
    }
    if (is(source, N_ASSIGN)) {
        return is_source_within(judge, child(source, R_LEFT), depth + 1);
    }
    Binding binding = bind(judge, source);
    Nodes uses = binding.local ? uses_of(judge, binding) : (Nodes){0};
    EACH(use, &uses) {
        if (is_ended_with(judge, destination_of(*use), "Cancel")) {
            return true;
        }
    }
    Nodes values = values_of(judge, binding, false);
    bool all = values.count && values.count <= MAX_SOURCES;
    for (size_t i = 0; all && i < values.count; i++) {
        all = is_source_within(judge, values.items[i], depth + 1);
    }
    return all ||
           (is_parameter(binding.local) && same(name_of(binding.type), "CancellationTokenSource"));
}

// Another class that passes a token answers for it. The calls in this class can be checked.
static bool is_token_parameter(const Judge *judge, Binding parameter, int depth) {
    const Node *function = function_around(parameter.local);
    if (is(function, N_LAMBDA) && !parameter.type) {
        return is_given_lifetime_token(judge, call_given(function));
    }
    bool all = same(name_of(parameter.type), "CancellationToken");
    Nodes callers = all ? uses_of(judge, bind(judge, child(function, R_NAME))) : (Nodes){0};
    for (size_t i = 0; all && i < callers.count && i < MAX_SOURCES; i++) {
        const Node *call =
            callers.items[i]->role == R_FUNCTION ? parent_of(callers.items[i]) : NULL;
        Callees callees =
            call && !contains(function, call) ? callees_of(judge, call) : (Callees){0};
        EACH(callee, &callees) {
            all &= callee->function != function ||
                   is_token_within(judge,
                                   argument_named(call, place_of_parameter(parameter.local),
                                                  name_of(parameter.local)),
                                   depth + 1);
        }
    }
    return all;
}

static bool is_token_within(const Judge *judge, const Node *expression, int depth) {
    expression = unwrap(expression);
    const char *name = name_of(expression);
    const Node *receiver = receiver_of(expression);
    Binding binding = bind(judge, is(expression, N_CALL) ? expression + 1 : expression);
    if (depth > MAX_GUARD_DEPTH || !name) {
        return false;
    }
    if (!is_bound(binding)) {
        if (one_of(name, "destroyCancellationToken " DESTROY_TOKEN_GETTER)) {
            return !receiver || is_component_itself(judge, receiver) ||
                   origin_of(judge_of(judge->program, judge->class), receiver) == ORIGIN_OWN;
        }
        return same(name, "Token") && receiver && is_source_within(judge, receiver, depth + 1);
    }
    if (is_parameter(binding.local)) {
        return is_token_parameter(judge, binding, depth);
    }
    bool may_be_token = !name_of(binding.type) || same(name_of(binding.type), "CancellationToken");
    Nodes values = may_be_token ? values_of(judge, binding, false) : (Nodes){0};
    bool all = values.count && values.count <= MAX_SOURCES;
    for (size_t i = 0; all && i < values.count; i++) {
        all = is_token_within(judge, values.items[i], depth + 1);
    }
    return all;
}

bool is_lifetime_token(const Judge *judge, const Node *expression) {
    return is_token_within(judge, expression, 0);
}

// A method of the project that never looks at its token cannot be stopped by it.
static bool heeds(const Judge *judge, const Node *call, const Node *token) {
    Callees callees = callees_of(judge, call);
    EACH(callee, &callees) {
        Judge inner = {judge->arena, judge->program, callee->class, .site = call,
                       .callee = *callee};
        const Node *parameter = NULL;
        for (size_t i = 0; (parameter = nth_parameter(callee->function, i)); i++) {
            if (argument_for(&inner, parameter) == token &&
                !uses_of(&inner, (Binding){.local = parameter}).count) {
                return false;
            }
        }
    }
    return true;
}

bool is_given_lifetime_token(const Judge *judge, const Node *call) {
    for (call = unwrap(call); call; call = receiver_of(call)) {
        bool joins_tasks = one_of(name_of(call), "WhenAll WhenAny");
        const Node *arguments = is(call, N_CALL) ? arguments_of(call) : NULL;
        EACH_CHILD(argument, arguments) {
            const Node *value = unwrap(last_child(argument));
            if (joins_tasks ? is_given_lifetime_token(judge, value)
                            : !is(value, N_LAMBDA) && is_lifetime_token(judge, value) &&
                                  heeds(judge, call, value)) {
                return true;
            }
        }
    }
    return false;
}

// Whether the component changes a member as it goes; if `literal` is given, to that.
static bool is_changed_at_the_end(const Judge *judge, const Node *variable, const char *literal) {
    const Member *member = bind(judge, variable).member;
    const Pointers *cleanups = cleanups_of(judge, member ? member->name : NULL);
    EACH(each, cleanups) {
        const Cleanup *cleanup = *each;
        const Node *node = cleanup->node;
        bool changes = is(node, N_ASSIGN) || (!is(node, N_CALL) && !starts_with(node->source, "!"));
        if (changes && bind(cleanup->judge, nth_child(node, 0)).member == member &&
            (!literal || is_literal(child(node, R_RIGHT), literal))) {
            return true;
        }
    }
    return false;
}

static bool shows_within(Judge *judge, const Node *condition, bool value, int depth);

// Whether an expression is the component or one of its objects, or a helper's parameter for one.
static bool goes_with_component(Judge *judge, const Node *expression) {
    Binding binding = bind(judge, expression);
    const Node *given =
        judge->caller && is_parameter(binding.local) ? argument_for(judge, binding.local) : NULL;
    return given && judge->caller
               ? !same(name_of(binding.type), "object") &&
                     goes_with_component(judge->caller, unwrap(given))
               : is(expression, N_THIS) || is_own_unity_object(judge, expression);
}

static bool comparison_shows(Judge *judge, const Node *left, const Node *right, bool are_equal,
                             int depth) {
    // Unity's own == takes a destroyed object for null.
    if (is(right, N_NULL)) {
        const Node *cast = is(parent_of(left), N_CAST) ? child(parent_of(left), R_TYPE)
                                                       : child(parent_of(left), R_RIGHT);
        bool is_unitys = !same(name_of(cast), "object");
        return !are_equal && ((is_unitys && goes_with_component(judge, left)) ||
                              is_changed_at_the_end(judge, left, "null"));
    }
    if (is_literal(right, "true") || is_literal(right, "false")) {
        return shows_within(judge, left, are_equal == is_literal(right, "true"), depth);
    }
    // A count of uses that moves on at the end no longer equals a copy from before.
    return are_equal && bind(judge, right).local && is_changed_at_the_end(judge, left, NULL);
}

static bool binary_shows(Judge *judge, const Node *condition, bool value, int depth) {
    const Node *left = unwrap(child(condition, R_LEFT));
    const Node *right = unwrap(child(condition, R_RIGHT));
    if (one_of(condition->text, "== !=")) {
        bool are_equal = value == same(condition->text, "==");
        return comparison_shows(judge, left, right, are_equal, depth) ||
               comparison_shows(judge, right, left, are_equal, depth);
    }
    if (!one_of(condition->text, "&& || & |")) {
        return false;
    }
    bool both_have_it = value == (condition->text[0] == '&');
    return shows_within(judge, left, value, depth)
               ? both_have_it || shows_within(judge, right, value, depth)
               : both_have_it && shows_within(judge, right, value, depth);
}

// A method or a property shows it if whatever it returns does.
static bool result_shows(Judge *judge, const Node *code, bool value, int depth) {
    Nodes results = returns_of(judge->arena, code);
    bool all = results.count && results.count <= MAX_SOURCES && depth < MAX_GUARD_DEPTH;
    for (size_t i = 0; all && i < results.count; i++) {
        all = is_literal(results.items[i], value ? "false" : "true") ||
              shows_within(judge, results.items[i], value, depth + 1);
    }
    return all;
}

static bool shows_within(Judge *judge, const Node *condition, bool value, int depth) {
    condition = unwrap(condition);
    const Node *receiver = receiver_of(condition);
    const char *name = name_of(condition);
    if (is(condition, N_UNARY)) {
        return condition->source[0] == '!' && shows_within(judge, condition + 1, !value, depth);
    }
    if (is(condition, N_BINARY)) {
        return binary_shows(judge, condition, value, depth);
    }
    if (is(condition, N_AWAIT)) {
        return !value && same(name_of(condition + 1), CANCELLATION_SUPPRESSOR) &&
               is_given_lifetime_token(judge, condition + 1);
    }
    // The component's own reference is never really null, so such a test is never true.
    if (same(name, "ReferenceEquals") && is(argument_of(condition, 1), N_NULL)) {
        return value && judge->caller && goes_with_component(judge, argument_of(condition, 0));
    }
    Callees helpers = is(condition, N_CALL) ? callees_of(judge, condition) : (Callees){0};
    if (helpers.count && helpers.items[0].function &&
        (helpers.items[0].function->modifiers & M_STATIC)) {
        Judge *helper = enter(judge, condition, helpers.items[0]);
        return helper && result_shows(helper, helpers.items[0].function, value, depth);
    }
    if (goes_with_component(judge, condition) ||
        is_inherited(judge, condition, "isActiveAndEnabled IsSpawned")) {
        return value;
    }
    if (is(condition, N_CALL) && is_inherited(judge, condition + 1, "IsDestroyed") &&
        !(judge->class->traits & TRAIT_UNKNOWN_BASE)) {
        return !value; // UIBehaviour's
    }
    const Member *member = bind(judge, is(condition, N_CALL) ? condition + 1 : condition).member;
    if (member) {
        return is_changed_at_the_end(judge, condition, value ? "false" : "true") ||
               result_shows(judge, member->declaration, value, depth);
    }
    if (same(name, "IsCancellationRequested") && receiver) {
        return !value &&
               (is_lifetime_token(judge, receiver) || is_source_within(judge, receiver, 0));
    }
    return same(name, value ? "IsAlive" : "IsDisposed") && is_scope(judge, receiver);
}

bool shows_alive(Judge *judge, const Node *condition, bool value) {
    return shows_within(judge, condition, value, 0);
}
