// Where a value comes from, and so whether it outlives the component.
#include "csharp/analysis/known.h"
#include "csharp/analysis/wiring.h"

#include <ctype.h>

#define ENGINE_STATICS                                                                             \
    "UnityEngine Unity System Application SceneManager InputSystem InputUser NetworkManager "      \
    "Camera Canvas Font LocalizationSettings RenderPipelineManager AudioSettings "                 \
    "SpriteAtlasManager"

enum {
    STEPS_FOR_A_QUESTION = 300,
    MAX_OPEN_VARIABLES = 24,
};

typedef struct Question {
    size_t steps_left;
    const void *open[MAX_OPEN_VARIABLES]; // the variables that are being traced
    size_t open_count;
} Question;

static Origin trace(Question *question, Judge *judge, const Node *expression);

static Origin longer(Origin a, Origin b) {
    return MAX(a, b);
}

// What is reached through a type is an object, no longer the type.
static Origin trace_object(Question *question, Judge *judge, const Node *expression) {
    Origin origin = trace(question, judge, expression);
    return origin == ORIGIN_STATIC ? ORIGIN_SHARED : origin;
}

static Origin trace_all(Question *question, Judge *judge, Nodes values) {
    Origin origin = ORIGIN_OWN;
    for (size_t i = 0; i < values.count && origin < ORIGIN_SHARED; i++) {
        origin = longer(origin, trace_object(question, judge, values.items[i]));
        if (!question->steps_left) {
            return longer(origin, ORIGIN_UNKNOWN);
        }
    }
    return origin;
}

static Origin trace_self(Question *question, Judge *judge) {
    Judge *object = object_of(judge);
    return object->callee.receiver ? trace_object(question, object->caller, object->callee.receiver)
                                   : ORIGIN_OWN;
}

// Whether a variable's object is moved under the component's, with SetParent or "parent =".
static bool is_reparented(Question *question, Judge *judge, Binding variable) {
    Nodes uses = uses_of(judge, variable);
    EACH(use, &uses) {
        const Node *access = parent_of(*use);
        while (is(access, N_MEMBER) && one_of(name_of(access), "transform gameObject")) {
            access = parent_of(access);
        }
        const Node *change = parent_of(access);
        const Node *parent = same(name_of(access), "SetParent") ? argument_of(change, 0)
                             : same(name_of(access), "parent") && access->role == R_LEFT
                                 ? child(change, R_RIGHT)
                                 : NULL;
        if (parent && !is(parent, N_NULL) && trace(question, judge, parent) == ORIGIN_OWN) {
            return true;
        }
    }
    return false;
}

// A parameter that is told who its owner is may be a child.
static bool is_told_its_owner(const Judge *judge, Binding parameter) {
    Nodes uses = uses_of(judge, parameter);
    EACH(use, &uses) {
        const Node *access = parent_of(*use);
        const Node *outer = parent_of(access);
        if (is(outer, N_ASSIGN) && access->role == R_LEFT && same(outer->text, "=") &&
            is(child(outer, R_RIGHT), N_THIS)) {
            return true;
        }
    }
    return false;
}

static Origin trace_parameter(Question *question, Judge *judge, Binding parameter) {
    const Node *function = function_around(parameter.local);
    for (const Judge *frame = judge; frame->caller; frame = frame->caller) {
        if (argument_for(frame, parameter.local)) {
            return trace_object(question, frame->caller, argument_for(frame, parameter.local));
        }
    }
    if (is(function, N_LAMBDA)) {
        const Node *receiver = receiver_of(call_given(function));
        Origin origin = receiver ? trace(question, judge, receiver) : ORIGIN_GIVEN;
        return MIN(origin, ORIGIN_GIVEN);
    }
    if (!function || has_attribute(function, INJECTION)) {
        return function ? ORIGIN_SHARED : ORIGIN_GIVEN;
    }
    Nodes callers = uses_of(judge, bind(judge, child(function, R_NAME)));
    Origin origin = !callers.count || (function->modifiers & (M_PUBLIC | M_OVERRIDE)) ? ORIGIN_GIVEN
                                                                                      : ORIGIN_OWN;
    for (size_t i = 0; i < callers.count && question->steps_left; i++) {
        const Node *caller = callers.items[i];
        const Node *argument =
            caller->role == R_FUNCTION
                ? argument_named(parent_of(caller), place_of_parameter(parameter.local),
                                 name_of(parameter.local))
                : NULL;
        origin = longer(origin, argument ? trace_object(question, judge, argument) : ORIGIN_GIVEN);
    }
    origin = question->steps_left ? origin : longer(origin, ORIGIN_UNKNOWN);
    return origin != ORIGIN_OWN && is_told_its_owner(judge, parameter) ? ORIGIN_UNKNOWN : origin;
}

static bool is_singleton(const Class *class) {
    return is_static(find_member(class, "Instance")) || is_static(find_member(class, "instance"));
}

// A member that its class never sets is set by the Inspector, or else by other code.
static Origin trace_unset_member(const Judge *judge, const Member *member) {
    const Node *declaration = member->declaration;
    Type type = type_written(judge, member->part, member->type);
    type = one_of(type.name, COLLECTION_TYPES) ? element_type(judge, type) : type;
    unsigned traits = type.class ? type.class->traits : builtin_traits(type.name);
    if ((traits & TRAIT_ASSET) || (type.class && is_singleton(type.class))) {
        return ORIGIN_SHARED;
    }
    bool is_unity_object = type.is_engine || (traits & (TRAIT_COMPONENT | TRAIT_UNKNOWN_BASE));
    bool is_saved =
        has_attribute(declaration, "SerializeField SerializeReference") ||
        (is(declaration, N_FIELD) && (declaration->modifiers & M_PUBLIC) &&
         !has_attribute(declaration, "NonSerialized HideInInspector") &&
         (is_unity_object || one_of(type.name, DELEGATE_TYPES) ||
          (type.class && has_attribute(type.class->parts.items[0]->node, "Serializable"))));
    return is_saved ? wired_origin(judge, member) : ORIGIN_UNKNOWN;
}

static Origin trace_member(Question *question, Judge *judge, const Member *member) {
    if ((is_static(member) && !is_method(member)) ||
        has_attribute(member->declaration, INJECTIONS)) {
        return ORIGIN_SHARED;
    }
    // What is given to the Add of an asset or a component says nothing of where that comes from.
    const Class *class = type_written(judge, member->part, member->type).class;
    bool is_unity_object = class && (class->traits & (TRAIT_ASSET | TRAIT_COMPONENT));
    Nodes values = values_of(judge, binding_of(member), !is_unity_object);
    Origin origin =
        values.count ? trace_all(question, judge, values) : trace_unset_member(judge, member);
    // The Inspector overwrites an initial value, and code often only fills in what it left empty.
    bool may_be_wired = values.count && origin == ORIGIN_OWN && is(member->declaration, N_FIELD) &&
                        ((member->declaration->modifiers & M_PUBLIC) ||
                         has_attribute(member->declaration, "SerializeField"));
    return longer(trace_self(question, judge), may_be_wired ? wired_origin(judge, member) : origin);
}

// A variable that is given itself learns nothing from that.
static Origin trace_variable(Question *question, Judge *judge, Binding binding) {
    const void *variable = binding.local ? (const void *)binding.local : binding.member;
    for (size_t i = 0; i < question->open_count; i++) {
        if (question->open[i] == variable) {
            return ORIGIN_OWN;
        }
    }
    if (question->open_count == MAX_OPEN_VARIABLES) {
        return ORIGIN_UNKNOWN;
    }
    question->open[question->open_count++] = variable;
    Origin origin = binding.member ? trace_member(question, judge, binding.member)
                                   : trace_all(question, judge, values_of(judge, binding, true));
    if (is_parameter(binding.local)) {
        origin = longer(origin, trace_parameter(question, judge, binding));
    }
    if (origin != ORIGIN_OWN && binding.local && is_reparented(question, judge, binding)) {
        origin = ORIGIN_OWN;
    }
    question->open_count--;
    return origin;
}

static Origin trace_name(Question *question, Judge *judge, const Node *name) {
    Binding binding = bind(judge, name);
    const char *text = name_of(name);
    bool is_engines = binding.member && is_engine_part(binding.member->part);
    if (is_bound(binding) && !is_engines) {
        return trace_variable(question, judge, binding);
    }
    if (same(text, "value") && !receiver_of(name)) {
        return ORIGIN_GIVEN;
    }
    if (!text || is_engines || one_of(text, "gameObject transform") || is_scope(judge, name)) {
        return trace_self(question, judge);
    }
    if (!receiver_of(name) &&
        (one_of(text, ENGINE_STATICS) || table_get(&judge->program->files_by_type, text))) {
        return ORIGIN_STATIC;
    }
    // With a base that cannot be read, a capital may start an inherited property as well as a type.
    bool may_be_type = isupper((unsigned char)text[0]) && !receiver_of(name);
    if (judge->class->traits & TRAIT_UNKNOWN_BASE) {
        return may_be_type ? ORIGIN_GIVEN : ORIGIN_UNKNOWN;
    }
    return may_be_type ? ORIGIN_STATIC : trace_self(question, judge);
}

// A new GameObject goes with the component only if it is put under it.
static Origin trace_instance(Question *question, Judge *judge, const Node *call) {
    const Node *parent = argument_named(call, argument_of(call, 3) ? 3 : 1, "parent");
    bool has_parent = parent && !is(parent, N_NULL) && type_of(judge, parent).is_engine &&
                      !same(name_of(parent), "position");
    return has_parent && trace(question, judge, parent) == ORIGIN_OWN ? ORIGIN_OWN : ORIGIN_UNKNOWN;
}

static Origin trace_unseen_call(Question *question, Judge *judge, const Node *call) {
    const char *name = name_of(call);
    const Node *receiver = receiver_of(call);
    if (one_of(name, "FindObject* FindAnyObject* FindFirstObject* FindGameObject* FindWithTag")) {
        return ORIGIN_SHARED;
    }
    if (one_of(name, "Instantiate InstantiateAsync")) {
        return trace_instance(question, judge, call);
    }
    if (one_of(name, "*InParent")) {
        return ORIGIN_GIVEN;
    }
    if (same(name, "Request") && destroys_its_children(judge, receiver)) {
        return ORIGIN_OWN;
    }
    Type type = type_of(judge, receiver);
    Origin origin =
        receiver ? trace_object(question, judge, receiver) : trace_self(question, judge);
    if (origin == ORIGIN_OWN) {
        bool gives_a_part = type.is_engine || one_of(type.name, COLLECTION_TYPES " " SCOPE_TYPE) ||
                            one_of(name, "GetComponent* TryGetComponent AddComponent");
        return gives_a_part ? ORIGIN_OWN : ORIGIN_UNKNOWN;
    }
    // Any other method of a lasting object may make its result for the caller.
    return one_of(name, "Get* TryGet* Find* Resolve* Load First* Where Select ToList ToArray")
               ? origin
               : ORIGIN_UNKNOWN;
}

// What another class was handed is no sign that it came from outside the component.
static Origin as_seen_from_outside(Origin origin) {
    return origin == ORIGIN_GIVEN ? ORIGIN_UNKNOWN : origin;
}

static Origin trace_call(Question *question, Judge *judge, const Node *call) {
    Callees callees = callees_of(judge, call);
    Origin origin = callees.are_all ? ORIGIN_OWN : trace_unseen_call(question, judge, call);
    EACH(callee, &callees) {
        if (is_running(judge, callee->function)) {
            continue;
        }
        Judge *inner = enter(judge, call, *callee);
        Origin result = inner
                            ? trace_all(question, inner, returns_of(judge->arena, callee->function))
                            : ORIGIN_UNKNOWN;
        Origin receiver = callee->receiver ? trace(question, judge, callee->receiver) : ORIGIN_OWN;
        // Another object may keep what it makes, and an out argument is not the result.
        bool is_result = !same(name_of(child(callee->function, R_RETURNS)), "bool") &&
                         !same(name_of(child(callee->function, R_RETURNS)), "void");
        origin = longer(origin, !is_result               ? trace_unseen_call(question, judge, call)
                                : receiver != ORIGIN_OWN ? longer(result, ORIGIN_UNKNOWN)
                                : callee->receiver       ? as_seen_from_outside(result)
                                                         : result);
    }
    return origin;
}

static Origin trace_access(Question *question, Judge *judge, const Node *access) {
    const Node *receiver = receiver_of(access);
    const char *name = name_of(access);
    if (name && (is(receiver, N_THIS) || is(receiver, N_BASE) || bind(judge, access).member)) {
        return trace_name(question, judge, access);
    }
    // A variable that is named as its type stands for the type before a static member.
    if (serves(judge, access, IS_SHARED) ||
        (same(name_of(bind(judge, receiver).type), name_of(receiver)) &&
         is_static(member_of(judge, access)))) {
        return ORIGIN_SHARED;
    }
    Origin origin = trace(question, judge, receiver);
    if (origin == ORIGIN_STATIC) {
        return one_of(name, ENGINE_STATICS " SceneManagement") ||
                       (table_get(&judge->program->files_by_type, name) &&
                        !member_of(judge, access))
                   ? ORIGIN_STATIC
                   : ORIGIN_SHARED;
    }
    if (origin != ORIGIN_OWN) {
        bool is_of_a_type = is(receiver, N_IDENTIFIER) && !is_bound(bind(judge, receiver));
        return is_of_a_type && one_of(name, SINGLETON_NAMES) ? ORIGIN_SHARED : origin;
    }
    Type type = type_of(judge, receiver);
    const Member *member = type.class ? find_member(type.class, name) : NULL;
    if (member && !is_engine_part(member->part)) {
        Judge *inner = enter(judge, access, (Callee){.class = type.class, .receiver = receiver});
        return inner ? as_seen_from_outside(trace_variable(question, inner, binding_of(member)))
                     : ORIGIN_UNKNOWN;
    }
    return one_of(name, "parent root") ? ORIGIN_GIVEN
           : one_of(name, "canvas rootCanvas worldCamera") || is_opaque(judge, receiver)
               ? ORIGIN_UNKNOWN
               : ORIGIN_OWN;
}

static Origin trace(Question *question, Judge *judge, const Node *expression) {
    expression = unwrap(expression);
    if (!expression || !question->steps_left) {
        return ORIGIN_UNKNOWN;
    }
    question->steps_left--;
    switch (expression->kind) {
    case N_THIS:
    case N_BASE:
        return trace_self(question, judge);
    case N_IDENTIFIER:
    case N_GENERIC:
        return trace_name(question, judge, expression);
    case N_MEMBER:
    case N_CONDITIONAL_ACCESS:
        return trace_access(question, judge, expression);
    case N_CALL:
        return trace_call(question, judge, expression);
    case N_NEW:
        return same(name_of(expression), "GameObject") ? ORIGIN_UNKNOWN : ORIGIN_OWN;
    case N_NULL:
    case N_LAMBDA:
        return ORIGIN_OWN;
    case N_ELEMENT:
    case N_AWAIT:
        return trace_object(question, judge, nth_child(expression, 0));
    case N_ASSIGN:
        return trace(question, judge, child(expression, R_RIGHT));
    case N_CHOICE:
    case N_BINARY: {
        Origin first = trace(question, judge, nth_child(expression, is(expression, N_CHOICE)));
        return longer(first, trace(question, judge, last_child(expression)));
    }
    default: {
        // An array, a tuple or a switch is as lasting as what is in it.
        Nodes parts = {0};
        EACH_CHILD(part, expression) {
            if (part->role != R_TYPE) {
                PUSH(judge->arena, &parts, part);
            }
        }
        return trace_all(question, judge, parts);
    }
    }
}

// A collection that the component makes is its own, whatever is put in it.
static bool is_made_here(const Judge *judge, Binding variable) {
    Nodes values = values_of(judge, variable, false);
    bool all_new = values.count && !is_static(variable.member) && !is_parameter(variable.local) &&
                   !is(parent_of(variable.local), N_FOREACH);
    for (size_t i = 0; all_new && i < values.count; i++) {
        const Node *value = values.items[i];
        all_new = (is(value, N_NEW) && !same(name_of(value), "GameObject")) ||
                  (is(value, N_OTHER) && starts_with(value->source, "new"));
    }
    return all_new;
}

Origin origin_of_self(Judge *judge) {
    return trace_self(&(Question){.steps_left = STEPS_FOR_A_QUESTION}, judge);
}

Origin origin_of(Judge *judge, const Node *expression) {
    Binding binding = bind(judge, expression);
    if (is_bound(binding) && is_made_here(judge, binding)) {
        return binding.member ? origin_of_self(judge) : ORIGIN_OWN;
    }
    return trace(&(Question){.steps_left = STEPS_FOR_A_QUESTION}, judge, expression);
}
