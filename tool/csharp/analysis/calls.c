// Finds the code that a call runs, and matches its arguments to parameters.
#include "csharp/analysis/known.h"

enum {
    MAX_CALL_DEPTH = 8,
    MAX_SUBCLASS_FILES = 24,
};

// What a call asks for. With no `call`, any arguments fit.
typedef struct Wanted {
    const Node *call;
    const char *name;
    const Node *receiver;
} Wanted;

const Node *arguments_of(const Node *call) {
    if (child(call, R_ARGUMENTS)) {
        return child(call, R_ARGUMENTS);
    }
    if (is(call, N_NEW)) {
        return child(call, R_TYPE) ? NULL : nth_child(call, 0);
    }
    return is(call, N_ELEMENT) || is(call, N_CONSTRUCTOR_CALL) ? last_child(call) : NULL;
}

const Node *call_given(const Node *expression) {
    const Node *argument = parent_of(expression);
    while (is(argument, N_WRAPPER) || is(argument, N_CAST)) {
        argument = parent_of(argument);
    }
    const Node *call = is(argument, N_ARGUMENT) ? parent_of(parent_of(argument)) : NULL;
    return call && arguments_of(call) == parent_of(argument) ? call : NULL;
}

const Node *argument_named(const Node *call, size_t index, const char *name) {
    const Node *list = arguments_of(call);
    EACH_CHILD(argument, list) {
        if (same(name_of(argument), name)) {
            return unwrap(last_child(argument));
        }
    }
    const Node *placed = nth_child(list, index);
    return name_of(placed) ? NULL : unwrap(last_child(placed));
}

const Node *nth_parameter(const Node *function, size_t index) {
    const Node *list = child(function, R_PARAMETERS);
    if (is(list, N_IMPLICIT_PARAMETER)) {
        return index ? NULL : list;
    }
    const Node *parameter = nth_child(list, index);
    return is(parameter, N_PARAMETER) ? child(parameter, R_NAME) : NULL;
}

size_t place_of_parameter(const Node *parameter) {
    const Node *declaration = parent_of(parameter);
    size_t place = 0;
    EACH_CHILD(each, is(declaration, N_PARAMETER) ? parent_of(declaration) : NULL) {
        place += each < declaration;
    }
    return place;
}

const Node *argument_for(const Judge *judge, const Node *parameter) {
    const Callee *callee = &judge->callee;
    if (!is_parameter(parameter) || !callee->function ||
        function_around(parameter) != callee->function) {
        return NULL;
    }
    size_t place = place_of_parameter(parameter);
    return callee->is_extension && !place
               ? callee->receiver
               : argument_named(judge->site, place - callee->is_extension, name_of(parameter));
}

bool takes_arguments(const Node *function, const Node *call, bool is_extension) {
    const Node *list = child(function, R_PARAMETERS);
    size_t given = child_count(arguments_of(call)) + is_extension;
    size_t required = 0;
    bool takes_any_number = false;
    EACH_CHILD(parameter, list) {
        required += is(parameter, N_PARAMETER) && last_child(parameter)->role == R_NAME;
        takes_any_number |= !is(parameter, N_PARAMETER);
    }
    return !call || (given >= required && (given <= child_count(list) || takes_any_number));
}

static bool has_body(const Node *function) {
    return child(function, R_BODY) != NULL;
}

static bool can_be_overridden(const Node *method) {
    const char *end = child(method, R_NAME)->source;
    return (method->modifiers & (M_ABSTRACT | M_OVERRIDE)) ||
           is(parent_of(parent_of(method)), N_INTERFACE) ||
           find_text(method->source, (size_t)(end - method->source), "virtual");
}

static void add_callee(const Judge *judge, Callees *callees, const TypePart *part, Callee callee) {
    // Each build of the component is judged, but only one of any other class.
    callees->are_all &=
        !part->script->syntax.fault.cause && (callee.class == judge->class || !callee.function ||
                                              !varies_by_build(part->script, callee.function));
    PUSH(judge->arena, callees, callee);
}

// Adds those that `class` has in its parts from `first` up to `end`. An override hides its base's.
// Returns whether any of them can be overridden.
static bool add_methods(const Judge *judge, Callees *callees, Class *class, size_t first,
                        size_t end, Wanted wanted) {
    bool is_open = false;
    bool is_overridden = false;
    TableKey key = table_key(wanted.name);
    for (size_t i = first; i < end && !is_overridden; i++) {
        const TypePart *part = class->parts.items[i];
        const Pointers *named = table_find(&part->members, key);
        if (named->count && is_engine_part(part)) {
            continue;
        }
        EACH(each, named) {
            const Node *method = ((const Member *)*each)->declaration;
            if (is(method, N_METHOD) && takes_arguments(method, wanted.call, false)) {
                is_open |= can_be_overridden(method);
                is_overridden |=
                    wanted.call && (method->modifiers & M_OVERRIDE) && named->count == 1;
                callees->are_all &= has_body(method) || can_be_overridden(method);
                if (has_body(method)) {
                    add_callee(judge, callees, part,
                               (Callee){class, method, wanted.receiver, .is_extension = false});
                }
            }
        }
    }
    return is_open;
}

static bool names_as_base(const TypePart *part, const char *name) {
    EACH_CHILD(base, child_of_kind(part->node, N_BASE_LIST)) {
        if (same(name_of(base), name)) {
            return true;
        }
    }
    return false;
}

static bool add_subclasses(const Judge *judge, const Class *base, Pointers *found, size_t *room) {
    const Pointers *files = table_all(&judge->program->files_by_base, base->name);
    bool are_all = files->count <= *room;
    if (!are_all) {
        return false;
    }
    *room -= files->count;
    program_load(judge->program, files);
    EACH(file, files) {
        const Script *script = script_of(judge->program, *file);
        are_all &= !script->syntax.fault.cause;
        EACH(part, &script->types) {
            Class *class =
                names_as_base(*part, base->name) ? class_of(judge->program, *part) : NULL;
            if (class && class != base) {
                PUSH(judge->arena, found, class);
                are_all &= add_subclasses(judge, class, found, room);
            }
        }
    }
    return are_all;
}

bool find_subclasses(const Judge *judge, const Class *base, Pointers *found) {
    size_t room = MAX_SUBCLASS_FILES;
    return add_subclasses(judge, base, found, &room);
}

static void add_overrides(const Judge *judge, Callees *callees, const Class *base, Wanted wanted) {
    Pointers subclasses = {0};
    callees->are_all &= find_subclasses(judge, base, &subclasses);
    bool is_interface = is(base->parts.items[0]->node, N_INTERFACE);
    EACH(each, &subclasses) {
        Class *class = *each;
        add_methods(judge, callees, class, 0, is_interface ? class->parts.count : class->own_parts,
                    wanted);
    }
}

static bool extends(const Judge *judge, const Member *method, Type receiver) {
    const Node *first = nth_child(child(method->declaration, R_PARAMETERS), 0);
    if (!first || !starts_with(first->source, "this ")) {
        return false;
    }
    Type extended = type_written(judge, method->part, child(first, R_TYPE));
    bool is_other_kind =
        receiver.name && extended.name &&
        one_of(receiver.name, COLLECTION_TYPES) != one_of(extended.name, COLLECTION_TYPES) &&
        !one_of(extended.name, "object Object");
    // What is invoked, and is neither the project's object nor the engine's, is a delegate.
    bool is_delegate = same(method->name, "Invoke") && !receiver.class && !receiver.is_engine;
    return !is_other_kind && !(is_delegate && extended.is_engine) &&
           (!extended.class || is(extended.class->parts.items[0]->node, N_INTERFACE) ||
            (receiver.class ? derives_from(receiver.class, extended.class) : !receiver.name));
}

static void add_extensions(const Judge *judge, Callees *callees, Type receiver, Wanted wanted) {
    const Pointers *files = table_all(&judge->program->files_by_extension, wanted.name);
    program_load(judge->program, files);
    EACH(file, files) {
        const Script *script = script_of(judge->program, *file);
        EACH(part, &script->types) {
            EACH(each, table_all(&(*part)->members, wanted.name)) {
                const Member *method = *each;
                if (extends(judge, method, receiver) &&
                    takes_arguments(method->declaration, wanted.call, true)) {
                    add_callee(judge, callees, *part,
                               (Callee){class_of(judge->program, *part), method->declaration,
                                        wanted.receiver, .is_extension = true});
                }
            }
        }
    }
}

// The first of the parts that belong to the bases of the class that a node is written in.
static size_t first_base_part(const Judge *judge, const Node *node) {
    const Class *own = part_around(judge, node)->whole;
    size_t first = judge->class->parts.count;
    while (first && judge->class->parts.items[first - 1]->whole != own) {
        first--;
    }
    return first;
}

static Callees find_methods(const Judge *judge, Wanted wanted) {
    Callees callees = {.are_all = true};
    const Node *receiver = wanted.receiver;
    bool is_own = !receiver || is(receiver, N_THIS) || is(receiver, N_BASE);
    Type type = is_own ? (Type){.class = judge->class} : type_of(judge, receiver);
    Wanted method = {wanted.call, wanted.name, is_own ? NULL : receiver};

    // The component's own class is known exactly. Any other object may be of a subclass.
    if (type.class &&
        add_methods(judge, &callees, type.class,
                    is(receiver, N_BASE) ? first_base_part(judge, receiver) : 0,
                    type.class->parts.count, method) &&
        !is(receiver, N_BASE) && (!is_own || (judge->caller && judge->class->is_abstract))) {
        add_overrides(judge, &callees, type.class, method);
    }
    if (!callees.count && receiver && wanted.call &&
        table_get(&judge->program->files_by_extension, wanted.name) &&
        (!type.name || effect_of(judge, wanted.call) == EFFECT_UNKNOWN)) {
        add_extensions(judge, &callees, type, wanted);
        callees.are_all &= type.name || type.class || type.is_engine ||
                           effect_of(judge, wanted.call) == EFFECT_UNKNOWN;
    }
    callees.are_all &= callees.count > 0;
    return callees;
}

static Callees find_constructors(const Judge *judge, const Node *call) {
    Callees callees = {.are_all = true};
    Class *class = is(call, N_NEW) ? type_of(judge, call).class : judge->class;
    const Class *maker = is(call, N_NEW) ? class : part_around(judge, call)->whole;
    if (child_of_kind(call, N_BASE)) {
        size_t first = first_base_part(judge, call);
        maker = first < class->parts.count ? class->parts.items[first]->whole : NULL;
    }
    if (maker) {
        add_methods(judge, &callees, class, 0, class->parts.count,
                    (Wanted){call, maker->name, NULL});
    }
    if (maker && !callees.count && !child_count(arguments_of(call))) {
        add_callee(judge, &callees, class->parts.items[0], (Callee){.class = class});
    }
    callees.are_all &= callees.count > 0;
    return callees;
}

static Callees find_callees(const Judge *judge, const Node *call) {
    if (!is(call, N_CALL)) {
        return find_constructors(judge, call);
    }
    const Node *local = bind(judge, call + 1).local;
    Callees callees = {.are_all = is(parent_of(local), N_LOCAL_FUNCTION)};
    if (callees.are_all) {
        PUSH(judge->arena, &callees, (Callee){.class = judge->class, .function = parent_of(local)});
    }
    return local || !name_of(call)
               ? callees
               : find_methods(judge, (Wanted){call, name_of(call), receiver_of(call)});
}

// A judge's caller bears on the answer only in an abstract class.
Callees callees_of(const Judge *judge, const Node *call) {
    Memo *memo = &facts_of(judge)->callees[judge->caller && judge->class->is_abstract];
    void *const *known = memo_find(memo, judge->program, call);
    if (known) {
        return *(const Callees *)*known;
    }
    Callees callees = find_callees(judge, call);
    memo_add(judge->arena, memo, judge->program, call,
             arena_copy(judge->arena, &callees, sizeof callees));
    return callees;
}

Callees methods_named(const Judge *judge, const Node *receiver, const char *name) {
    return find_methods(judge, (Wanted){NULL, name, receiver});
}

Judge *enter(Judge *caller, const Node *site, Callee callee) {
    if (caller->depth == MAX_CALL_DEPTH) {
        return NULL;
    }
    Judge *judge = judge_of(caller->program, callee.class);
    judge->caller = caller;
    judge->site = site;
    judge->callee = callee;
    judge->depth = caller->depth + 1;
    return judge;
}

bool is_running(const Judge *judge, const Node *function) {
    while (judge && judge->callee.function != function) {
        judge = judge->caller;
    }
    return function && judge;
}

Judge *object_of(Judge *judge) {
    while (judge->caller && !judge->callee.receiver && !is(judge->site, N_NEW) &&
           !judge->callee.is_product) {
        judge = judge->caller;
    }
    return judge;
}
