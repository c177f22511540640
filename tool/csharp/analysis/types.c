// The types of expressions, as far as declarations show them.
#include "csharp/analysis/known.h"

enum {
    MAX_TYPE_DEPTH = 12
};

static Type type_within(const Judge *judge, const Node *expression, int depth);

static bool is_type_parameter(const TypePart *part, const Node *written) {
    const char *name = name_of(written);
    return is(written, N_IDENTIFIER) &&
           (mentions(child_of_kind(part->node, N_TYPE_PARAMETERS), name) ||
            mentions(child_of_kind(member_around(written), N_TYPE_PARAMETERS), name));
}

static Type engine_type(const char *name) {
    return (Type){.name = name, .is_engine = true};
}

Type type_written(const Judge *judge, const TypePart *part, const Node *written) {
    while (is(written, N_WRAPPED_TYPE) && written->source[written->length - 1] == '?') {
        written = nth_child(written, 0);
    }
    if (is(written, N_WRAPPED_TYPE)) {
        return (Type){.name = "Array", .node = written, .part = part};
    }
    if (!name_of(written) || is_type_parameter(part, written)) {
        return (Type){0};
    }
    Class *class = find_class(judge->program, part, written);
    class = class && is_engine_part(class->parts.items[0]) ? NULL : class;
    return (Type){name_of(written), class, !class && is_engine_type(name_of(written)), written,
                  part};
}

const Node *last_type_argument(const Node *name) {
    name = is(name, N_MEMBER) ? last_child(name) : name;
    name = is(name, N_CONDITIONAL_ACCESS) ? last_child(last_child(name)) : name;
    return is(name, N_GENERIC) ? last_child(last_child(name)) : NULL;
}

Type element_type(const Judge *judge, Type type) {
    if (type.class || !one_of(type.name, COLLECTION_TYPES)) {
        return (Type){.is_engine = type.is_engine};
    }
    return type_written(judge, type.part,
                        is(type.node, N_WRAPPED_TYPE) ? nth_child(type.node, 0)
                        : is(type.node, N_CALL)       ? last_type_argument(type.node + 1)
                                                      : last_type_argument(type.node));
}

static Type type_of_variable(const Judge *judge, Binding binding, int depth) {
    if (binding.member) {
        return type_written(judge, binding.member->part, binding.type);
    }
    if (name_of(binding.type)) {
        return type_written(judge, part_around(judge, binding.local), binding.type);
    }
    const Node *declaration = parent_of(binding.local);
    const Node *call =
        call_given(is_parameter(binding.local) ? function_around(binding.local) : declaration);
    if (call) {
        // A lambda's parameter, or an out variable, of a collection's method.
        Type collection = type_within(judge, receiver_of(call), depth + 1);
        return same(name_of(call), "TryGetComponent")
                   ? type_written(judge, part_around(judge, call), last_type_argument(call + 1))
                   : element_type(judge, collection);
    }
    Type type = type_within(judge, declared_value(binding.local), depth + 1);
    return is(declaration, N_FOREACH) ? element_type(judge, type) : type;
}

static Type type_of_unseen_call(const Judge *judge, const Node *call, Type outer, int depth) {
    const char *name = name_of(call);
    const TypePart *here = part_around(judge, call);
    if (same(name, "Instantiate")) {
        return type_within(judge, argument_of(call, 0), depth + 1);
    }
    if (one_of(name, "GetComponents* FindObjects*")) {
        return (Type){.name = "Array", .node = call, .part = here};
    }
    if (same(outer.name, SCOPE_TYPE) && one_of(name, "Own CreatePool")) {
        return same(name, "Own") ? type_within(judge, argument_of(call, 0), depth + 1)
                                 : (Type){.name = POOL_TYPE};
    }
    if (one_of(outer.name, COLLECTION_TYPES)) {
        return one_of(name, "First* Last* Single* Find FindLast Peek Pop Dequeue ElementAt")
                   ? element_type(judge, outer)
               : one_of(name, "Where OrderBy* ThenBy* Skip Take ToList ToArray FindAll")
                   ? outer
                   : (Type){0};
    }
    if (same(name, DESTROY_TOKEN_GETTER)) {
        return (Type){.name = "CancellationToken"};
    }
    const Node *first = argument_of(call, 0);
    if (one_of(name, "AddComponent GetComponent") && first &&
        starts_with(first->source, "typeof")) {
        return type_written(judge, here, child(first, R_TYPE));
    }
    return last_type_argument(call + 1) &&
                   one_of(name, "GetComponent* AddComponent Request " OBJECT_FINDERS)
               ? type_written(judge, here, last_type_argument(call + 1))
           : outer.is_engine && one_of(name, "GetChild Find") ? engine_type("Transform")
                                                              : (Type){0};
}

// A member that no source declares, of the component or of any other object.
static Type type_of_unseen_member(const char *name, Type outer) {
    bool is_component = outer.is_engine || (outer.class && (outer.class->traits & TRAIT_COMPONENT));
    if (one_of(name, "gameObject transform")) {
        return engine_type(same(name, "transform") ? "Transform" : "GameObject");
    }
    if (one_of(name, "destroyCancellationToken exitCancellationToken") ||
        (same(name, "Token") && one_of(outer.name, SCOPE_TYPE " CancellationTokenSource"))) {
        return (Type){.name = "CancellationToken"};
    }
    if (same(name, "Lifetime") && (is_component || !outer.name || outer.class)) {
        return (Type){.name = SCOPE_TYPE};
    }
    return one_of(outer.name, "*Dictionary") && same(name, "Values")
               ? outer
               : (Type){.is_engine = is_component};
}

static Type type_of_access(const Judge *judge, const Node *access, int depth) {
    const Node *receiver = receiver_of(access);
    const char *name = name_of(access);
    Type outer = receiver ? type_within(judge, receiver, depth + 1) : (Type){.class = judge->class};
    const Member *member = outer.class ? find_member(outer.class, name) : NULL;
    if (member && !is_engine_part(member->part)) {
        if (!is_type_parameter(member->part, member->type)) {
            return type_written(judge, member->part, member->type);
        }
        // A generic singleton's Instance has the type of the class that it is reached through.
        return is(access, N_CALL)
                   ? type_written(judge, part_around(judge, access), last_type_argument(access + 1))
               : is_static(member) ? outer
                                   : (Type){0};
    }
    if (is(access, N_CALL)) {
        return type_of_unseen_call(judge, access, outer, depth);
    }
    Type unseen = type_of_unseen_member(name, outer);
    const Node *root = root_of(access);
    bool may_name_type = (is(root, N_IDENTIFIER) || is(root, N_GENERIC)) &&
                         !is_bound(bind(judge, root)) && !unseen.name;
    Type named = may_name_type ? type_written(judge, part_around(judge, access), access) : unseen;
    // The engine's members start with a small letter, and types with a capital or a keyword.
    bool is_member = unseen.is_engine && !named.class &&
                     (receiver || (name[0] >= 'a' && !one_of(name, "string object")));
    return is_member ? unseen : named;
}

static Type type_of_creation(const Judge *judge, const Node *creation, int depth) {
    const TypePart *here = part_around(judge, creation);
    if (child(creation, R_TYPE)) {
        return type_written(judge, here, child(creation, R_TYPE));
    }
    const Node *parent = parent_of(creation);
    const Node *function = function_around(creation);
    if (is(parent, N_RETURN) || is(parent, N_ARROW)) {
        const Node *owner = function ? function : member_around(creation);
        return type_written(judge, here, child(owner, is(owner, N_METHOD) ? R_RETURNS : R_TYPE));
    }
    const Node *taker = call_given(creation);
    return same(name_of(taker), "Own") ? type_written(judge, here, last_type_argument(taker + 1))
                                       : type_within(judge, destination_of(creation), depth + 1);
}

static Type type_within(const Judge *judge, const Node *expression, int depth) {
    if (!expression || depth > MAX_TYPE_DEPTH) {
        return (Type){0};
    }
    Binding binding = bind(judge, expression);
    if (binding.local || (binding.member && !is_engine_part(binding.member->part))) {
        return type_of_variable(judge, binding, depth);
    }
    // A receiver has lost its cast, which gives its type.
    const Node *cast = parent_of(expression);
    const Node *written = is(expression, N_CAST)                        ? child(expression, R_TYPE)
                          : is(expression, N_WRAPPER)                   ? child(expression, R_RIGHT)
                          : is(cast, N_CAST) && !is(expression, N_THIS) ? child(cast, R_TYPE)
                                                                        : NULL;
    if (written) {
        return type_written(judge, part_around(judge, expression), written);
    }
    switch (expression->kind) {
    case N_THIS:
    case N_BASE:
        return (Type){.name = judge->class->name, .class = judge->class};
    case N_NEW:
        return type_of_creation(judge, expression, depth);
    case N_WRAPPER:
    case N_ASSIGN:
        return type_within(judge, nth_child(expression, 0), depth + 1);
    case N_ELEMENT:
        return element_type(judge, type_within(judge, nth_child(expression, 0), depth + 1));
    case N_CHOICE:
        return type_within(judge, child(expression, R_CONSEQUENCE), depth + 1);
    case N_IDENTIFIER:
    case N_GENERIC:
    case N_MEMBER:
    case N_CONDITIONAL_ACCESS:
    case N_CALL:
        return name_of(expression) ? type_of_access(judge, expression, depth) : (Type){0};
    default:
        return (Type){0};
    }
}

Type type_of(const Judge *judge, const Node *expression) {
    return type_within(judge, expression, 0);
}

const Member *member_of(const Judge *judge, const Node *expression) {
    Binding binding = bind(judge, expression);
    const Class *class = is_bound(binding) ? NULL : type_of(judge, receiver_of(expression)).class;
    return class ? find_member(class, name_of(expression)) : binding.member;
}

bool declares(const Class *class, const char *text) {
    for (size_t i = 0; class && i < class->parts.count; i++) {
        const Node *body = child(class->parts.items[i]->node, R_BODY);
        EACH_CHILD(member, body) {
            size_t length = name_of(member) || member->size == 1
                                ? 0
                                : (size_t)(last_child(member)->source - member->source);
            if (find_text(member->source, length, text)) {
                return true;
            }
        }
    }
    return false;
}

bool derives_from(const Class *class, const Class *base) {
    EACH(part, &class->parts) {
        if ((*part)->whole == base) {
            return true;
        }
    }
    return false;
}

bool is_instance_slot(const Judge *judge, const Class *class, const Member *member) {
    if (!is_static(member) || is_method(member) || !name_of(member->type)) {
        return false;
    }
    const Class *type = type_written(judge, member->part, member->type).class;
    return type ? derives_from(class, type) && derives_from(class, member->part->whole)
                : is_type_parameter(member->part, member->type);
}

bool is_scope(const Judge *judge, const Node *expression) {
    return same(type_of(judge, expression).name, SCOPE_TYPE);
}
