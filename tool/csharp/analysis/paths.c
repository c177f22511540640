// Tells whether two expressions lead to the same object.
#include "csharp/analysis/known.h"

#define ANY_OBJECT "?"

enum {
    MAX_ALIAS_DEPTH = 12,
    MAX_RESULT_DEPTH = 4,
    MAX_RESULTS = 8,
};

typedef struct Way {
    int depth;
    bool is_exact;     // two paths may come out alike only if they lead to one object
    const Judge *self; // the object that paths start at, if that is not the component
} Way;

static Way deeper(Way way) {
    way.depth++;
    return way;
}

static bool may_give_another(Judge *judge, const Node *expression, int depth);

static bool any_may_give_another(Judge *judge, Nodes values, int depth) {
    for (size_t i = 0; judge && i < values.count && i < MAX_RESULTS; i++) {
        if (may_give_another(judge, values.items[i], depth + 1)) {
            return true;
        }
    }
    return !judge;
}

// Whether an expression may give a different object each time that it is evaluated.
static bool may_give_another(Judge *judge, const Node *expression, int depth) {
    expression = unwrap(expression);
    if (is(expression, N_NEW) || depth > MAX_RESULT_DEPTH) {
        return is(expression, N_NEW);
    }
    if (is(expression, N_CHOICE) || is(expression, N_BINARY)) {
        return may_give_another(judge, last_child(expression), depth + 1) ||
               may_give_another(judge, nth_child(expression, is(expression, N_CHOICE)), depth + 1);
    }
    if (is(expression, N_CALL)) {
        Callees callees = callees_of(judge, expression);
        EACH(callee, &callees) {
            if (any_may_give_another(enter(judge, expression, *callee),
                                     returns_of(judge->arena, callee->function), depth)) {
                return true;
            }
        }
        return !callees.count && !one_of(name_of(expression), LOOKUPS);
    }
    Binding binding = bind(judge, expression);
    if (binding.local) {
        return depth && any_may_give_another(judge, values_of(judge, binding, false), depth);
    }
    const Member *member = member_of(judge, expression);
    Class *class = binding.member ? judge->class
                   : member       ? type_of(judge, receiver_of(expression)).class
                                  : NULL;
    return member && class && is(member->declaration, N_PROPERTY) &&
           any_may_give_another(judge_of(judge->program, class),
                                returns_of(judge->arena, member->declaration), depth);
}

static const char *spell_path(Judge *judge, const Node *expression, Way way);

static const char *spell_member(Judge *judge, const Member *member, Way way) {
    const Judge *object = object_of(judge);
    if (is_static(member)) {
        return arena_printf(judge->arena, "%s.%s", judge->class->name, member->name);
    }
    if (!object->caller || object == way.self) {
        return member->name;
    }
    const Node *receiver =
        object->callee.receiver ? object->callee.receiver : destination_of(object->site);
    if (way.is_exact && is(receiver ? receiver : object->site, N_NEW)) {
        return arena_printf(judge->arena, "%p.%s",
                            (const void *)(receiver ? receiver : object->site), member->name);
    }
    return arena_printf(judge->arena, "%s.%s", spell_path(object->caller, receiver, deeper(way)),
                        member->name);
}

// The member that a local or a setter's value is kept in, here or by another method; or NULL.
static const char *find_keeper(Judge *judge, const Node *name, Way way, bool may_be_passed) {
    const Node *local = bind(judge, name).local;
    Pointers uses = named_within(judge, member_around(name), name_of(name));
    EACH(use, &uses) {
        if (bind(judge, *use).local != local) {
            continue;
        }
        const Node *call = call_given(*use);
        const Node *target =
            one_of(name_of(call), ADDERS) ? receiver_of(call) : destination_of(*use);
        const Member *member = bind(judge, is(target, N_ELEMENT) ? target + 1 : target).member;
        if (member) {
            return arena_printf(judge->arena, "%s%s", spell_member(judge, member, way),
                                call || is(target, N_ELEMENT) ? "[]" : "");
        }
        Callees callees =
            may_be_passed && is(call, N_CALL) ? callees_of(judge, call) : (Callees){0};
        EACH(callee, &callees) {
            Judge *inner = callee->receiver ? NULL : enter(judge, call, *callee);
            const Node *parameter = NULL;
            for (size_t i = 0; inner && (parameter = nth_parameter(callee->function, i)); i++) {
                const char *keeper = argument_for(inner, parameter) == *use
                                         ? find_keeper(inner, parameter, way, false)
                                         : NULL;
                if (keeper) {
                    return keeper;
                }
            }
        }
    }
    return NULL;
}

// A variable of unknown origin is known by where it is kept, or else by its declaration and call.
static const char *spell_keeper(Judge *judge, const Node *name, Way way) {
    const char *keeper = find_keeper(judge, name, way, true);
    return keeper
               ? keeper
               : arena_printf(judge->arena, "%p %p", (const void *)name, (const void *)judge->site);
}

// The collection whose elements a local is given by TryGetValue or ForEach; or NULL.
static const Node *collection_behind(const Node *local, Nodes values) {
    const Node *call = is_parameter(local) ? call_given(function_around(local))
                       : values.count      ? values.items[0]
                                           : NULL;
    return local && one_of(name_of(call), "TryGetValue ForEach") ? receiver_of(call) : NULL;
}

// A variable with one source stands for that source, unless it is made on the spot.
static const char *spell_variable(Judge *judge, Binding binding, Way way) {
    if (argument_for(judge, binding.local)) {
        return spell_path(judge->caller, argument_for(judge, binding.local), deeper(way));
    }
    Nodes values = values_of(judge, binding, false);
    const Node *collection = way.is_exact ? collection_behind(binding.local, values) : NULL;
    if (collection) {
        return arena_printf(judge->arena, "%s[]", spell_path(judge, collection, deeper(way)));
    }
    const Node *only = values.count == 1 ? values.items[0] : NULL;
    bool is_out = is(only, N_CALL) && is(parent_of(binding.local), N_INLINE_DECLARATION);
    if (way.is_exact && is_out && same(name_of(only), "TryGetComponent") && binding.type) {
        const Node *object = receiver_of(only);
        return arena_printf(
            judge->arena, "%s<%s>", object ? spell_path(judge, object, deeper(way)) : "",
            spell(judge->arena,
                  last_type_argument(only + 1) ? last_type_argument(only + 1) : binding.type));
    }
    const char *alias = only && !is(only, N_NEW) && !is_out && !is_static(binding.member)
                            ? spell_path(judge, only, deeper(way))
                            : ANY_OBJECT;
    if (binding.local && way.is_exact && starts_with(alias, ANY_OBJECT)) {
        return spell_keeper(judge, binding.local, way);
    }
    if (binding.local) {
        return is(parent_of(binding.local), N_FOREACH) ? arena_printf(judge->arena, "%s[]", alias)
                                                       : alias;
    }
    return starts_with(alias, ANY_OBJECT) ? spell_member(judge, binding.member, way) : alias;
}

// A namespace in front of a type makes no difference.
static bool is_qualified_type(Judge *judge, const Node *access) {
    const Node *root = root_of(access);
    if (!is(access, N_MEMBER) || !is(root, N_IDENTIFIER) || is_bound(bind(judge, root))) {
        return false;
    }
    const char *qualifier = spell(judge->arena, receiver_of(access));
    EACH(used, &part_around(judge, access)->script->usings) {
        if (same(*used, qualifier)) {
            return true;
        }
    }
    return origin_of(judge, access) == ORIGIN_STATIC;
}

static const char *spell_path(Judge *judge, const Node *expression, Way way) {
    expression = unwrap(expression);
    Binding binding = bind(judge, expression);
    const char *name = name_of(expression);
    if (way.is_exact && one_of(name, "Values ToList ToArray") && receiver_of(expression)) {
        return spell_path(judge, receiver_of(expression), deeper(way));
    }
    if (way.is_exact && is_inherited(judge, expression, "value")) {
        return spell_keeper(judge, expression, way);
    }
    if (way.depth > MAX_ALIAS_DEPTH || (way.is_exact && may_give_another(judge, expression, 0))) {
        return ANY_OBJECT;
    }
    if (is_bound(binding) && !is_method(binding.member)) {
        return spell_variable(judge, binding, way);
    }
    if (is(expression, N_ELEMENT)) {
        const Node *index = argument_named(expression, 0, "key");
        bool is_one = way.is_exact && index && !bind(judge, root_of(index)).local;
        return arena_printf(judge->arena, "%s[%s]", spell_path(judge, expression + 1, deeper(way)),
                            is_one ? spell(judge->arena, index) : "");
    }
    const Node *receiver = receiver_of(expression);
    if (!name || is(expression, N_NEW) || (!receiver && same(name, "value")) ||
        (is(expression, N_CALL) && same(name, "Instantiate"))) {
        return ANY_OBJECT;
    }
    if (!way.is_exact && is(expression, N_IDENTIFIER)) {
        const Node *aliased = table_get(&part_around(judge, expression)->script->aliases, name);
        name = name_of(aliased) ? name_of(aliased) : name;
    }
    const char *tail = is(expression, N_CALL)
                           ? arena_printf(judge->arena, "%s(%s)", name,
                                          spell(judge->arena, argument_of(expression, 0)))
                           : name;
    if (way.is_exact && is(expression, N_CALL)) {
        tail = arena_printf(judge->arena, "%s<%s>%s", name,
                            spell(judge->arena, last_type_argument(expression + 1)),
                            spell(judge->arena, arguments_of(expression)));
    }
    return receiver && !is(receiver, N_THIS) && !is(receiver, N_BASE) &&
                   !is_qualified_type(judge, expression)
               ? arena_printf(judge->arena, "%s.%s", spell_path(judge, receiver, deeper(way)), tail)
               : tail;
}

const char *path_of(Judge *judge, const Node *expression) {
    return spell_path(judge, expression, (Way){0});
}

bool may_be_same_path(const char *a, const char *b) {
    return starts_with(a, ANY_OBJECT) || starts_with(b, ANY_OBJECT) || same(a, b);
}

bool leads_to(Judge *judge, const Node *given, Judge *wanting, const Node *wanted,
              const Judge *self) {
    if (!given && !wanted) {
        return true; // both are the object itself
    }
    const char *a = spell_path(judge, given, (Way){.is_exact = true});
    const char *b = spell_path(wanting, wanted, (Way){.is_exact = true, .self = self});
    if (starts_with(a, ANY_OBJECT)) {
        return false;
    }
    for (; *a && *a == *b; a++, b++) {
        if (starts_with(a, "[]")) {
            b += strcspn(b, "]") - 1;
        }
    }
    return *a == *b;
}

const char *place_name(const Node *place) {
    while (is(place, N_ELEMENT)) {
        place = unwrap(nth_child(place, 0));
    }
    return name_of(place) ? name_of(place) : "";
}
