#include "csharp/usage/mentions.h"

#include "csharp/analysis/callers.h"

// In place of a class's name. "using static" gives a name with no receiver.
#define ANY_CLASS "?"
#define ANY_STATIC "!"

enum {
    MAX_USES = 256,
    MAX_TYPES = 256, // in one file
};

Codebase *codebase_of(const Program *program) {
    BuildCache *cache = program->cache;
    if (!cache->codebase) {
        cache->codebase = NEW(program->arena, Codebase);
        cache->codebase->program = cache->first;
        EACH(file, &program->project->files) {
            cache->codebase->has_scenes |= file->kind == FILE_SCENE;
        }
    }
    return cache->codebase;
}

Judge *judge_of_part(Program *program, TypePart *part) {
    Class *class = class_of(program, part);
    Table *judges = &codebase_of(program)->judges;
    const char *key = address_key(program->arena, class);
    if (!table_get(judges, key)) {
        table_add(program->arena, judges, key, judge_of(class->program, class));
    }
    return table_get(judges, key);
}

Judge *seen_from(Judge *reporting, const Judge *other) {
    if (derives_from(reporting->class, other->class)) {
        return reporting;
    }
    Judge *judge = judge_of(other->program, other->class);
    judge->caller = reporting;
    return judge;
}

bool is_kind_of(const Class *class, const Class *base) {
    EACH(part, &class->parts) {
        if (same((*part)->full_name, class_key(base))) {
            return true;
        }
    }
    return false;
}

const char *line_of(Spot spot) {
    const char *path = path_at(spot);
    return arena_printf(spot.judge->arena, "%s:%u",
                        strrchr(path, '/') ? strrchr(path, '/') + 1 : path,
                        (unsigned)spot.node->line);
}

Declarations parts_with_words(Codebase *codebase, const char *words, bool third_party) {
    Program *program = codebase->program;
    Pointers all = files_with_any_word(program, words);
    Pointers files = {0};
    EACH(file, &all) {
        if (third_party || !((const UnityFile *)*file)->third_party) {
            PUSH(program->arena, &files, *file);
        }
    }
    program_load(program, &files);
    Declarations found = {0};
    EACH(file, &files) {
        const Script *script = script_of(program, *file);
        EACH(part, &script->types) {
            Declared declared = {judge_of_part(program, *part), *part};
            PUSH(program->arena, &found, declared);
        }
    }
    return found;
}

static const Node *creation_initialised_at(const Node *name) {
    const Node *list = parent_of(parent_of(name));
    return name->role == R_LEFT && is(list, N_INITIALIZER) && is(parent_of(list), N_NEW)
               ? parent_of(list)
               : NULL;
}

// The name of a type is no use of it, except in a creation.
static const Node *use_at(const Node *whole) {
    if (!whole || whole->role == R_TYPE) {
        return is(parent_of(whole), N_NEW) ? parent_of(whole) : NULL;
    }
    return receiver_of(whole) || is_free_name(is(whole, N_GENERIC) ? whole + 1 : whole) ||
                   creation_initialised_at(whole)
               ? whole
               : NULL;
}

const Node *expression_named_by(const Node *identifier) {
    return use_at(access_ending_in(identifier));
}

const Member *member_named_at(const Judge *judge, const Node *expression) {
    const Node *creation = is(expression, N_NEW) ? expression : creation_initialised_at(expression);
    const Class *class = creation ? type_of(judge, creation).class : NULL;
    return !creation ? member_of(judge, expression)
           : class   ? find_member(class, name_of(expression))
                     : NULL;
}

static const char *owner_key(Arena *arena, const char *owner, const char *name, bool third_party) {
    return arena_printf(arena, "%s.%s %d", owner, name, third_party);
}

// The innermost type around a nested one that declares a name; or NULL.
static const char *outer_owner_at(Spot spot) {
    const TypePart *inner = part_around(spot.judge, spot.node);
    const TypePart *found = NULL;
    const Node *outer = parent_of(parent_of(inner->node));
    for (size_t i = 0; is(outer, N_CLASS) && i < inner->script->types.count && i < MAX_TYPES; i++) {
        const TypePart *part = inner->script->types.items[i];
        if (contains(part->node, inner->node) && (!found || contains(found->node, part->node)) &&
            table_get(&part->members, name_of(spot.node))) {
            found = part;
        }
    }
    return found ? found->name : NULL;
}

// NULL if it is none of the project's.
static const char *owner_at(Spot spot) {
    const Node *receiver = receiver_of(spot.node);
    // An attribute runs nothing, and its constants often lie in huge generated scripts.
    if (receiver && contains(child_of_kind(member_around(spot.node), N_ATTRIBUTES), spot.node)) {
        return NULL;
    }
    if (is(receiver, N_BASE)) {
        Callees callees = methods_named(spot.judge, receiver, name_of(spot.node));
        return callees.count ? part_around(spot.judge, callees.items[0].function)->name : NULL;
    }
    const Member *member = member_named_at(spot.judge, spot.node);
    if (member) {
        return member->part->name;
    }
    if (is(spot.node, N_NEW) || bind(spot.judge, spot.node).local) {
        return NULL;
    }
    const Node *call = spot.node->role == R_FUNCTION ? parent_of(spot.node) : NULL;
    if (call && table_get(&spot.judge->program->files_by_extension, name_of(call))) {
        Callees callees = callees_of(spot.judge, call);
        return callees.count ? callees.items[0].class->name : NULL;
    }
    if (!receiver && !creation_initialised_at(spot.node)) {
        const char *outer = outer_owner_at(spot);
        return outer ? outer : ANY_STATIC;
    }
    Type type = type_of(spot.judge, receiver);
    return type.name || type.is_engine ? NULL : ANY_CLASS;
}

static const Spots *index_name(Codebase *codebase, const char *name, bool third_party) {
    Arena *arena = codebase->program->arena;
    Spots *spots = table_get(&codebase->names[third_party], name);
    if (spots) {
        return spots;
    }
    spots = NEW(arena, Spots);
    table_add(arena, &codebase->names[third_party], name, spots);
    const Spots *sites = sites_named(codebase->program, name);
    EACH(site, sites) {
        TypePart *part = part_around(site->judge, site->node);
        Spot spot = {judge_of_part(codebase->program, part), use_at(site->node)};
        if (spot.node && (third_party || !part->script->third_party)) {
            PUSH(arena, spots, spot);
        }
    }
    EACH(spot, spots) {
        const char *owner = owner_at(*spot);
        if (owner) {
            table_add(arena, &codebase->by_owner, owner_key(arena, owner, name, third_party), spot);
        }
    }
    return spots;
}

const Spots *spots_named(const Program *program, const char *name) {
    return index_name(codebase_of(program), name, false);
}

// The index has the first build of each class. That of the member's own class may be another.
static void add_uses(const Judge *own, const Member *member, const char *owner, Uses *uses) {
    Codebase *codebase = codebase_of(own->program);
    Spots *spots = one_of(owner, ANY_CLASS " " ANY_STATIC) ? &uses->possible : &uses->sure;
    const Pointers *found =
        table_all(&codebase->by_owner,
                  owner_key(own->arena, owner, member->name, member->part->script->third_party));
    uses->are_all &= found->count <= MAX_USES;
    for (size_t i = 0; i < found->count && i < MAX_USES; i++) {
        const Spot *spot = found->items[i];
        if (!own->program->build || !same(class_key(spot->judge->class), class_key(own->class))) {
            PUSH(own->arena, spots, *spot);
        }
    }
}

static bool is_only_for_its_class(const Class *class, const Member *member) {
    const Script *script = member->part->script;
    return !(member->declaration->modifiers & (M_PUBLIC | M_PROTECTED)) &&
           is(member->part->node, N_CLASS) &&
           !child_of_kind(member->declaration, N_EXPLICIT_INTERFACE) &&
           !same(member->name, class->name) && class->own_parts == 1 && script->types.count == 1;
}

static void add_own_uses(Judge *own, const Member *member, Uses *uses) {
    for (size_t i = 0; i < own->class->own_parts; i++) {
        const Pointers *names = uses_in(own->arena, own->class->parts.items[i], member->name);
        uses->are_all &= names->count <= MAX_USES;
        for (size_t j = 0; j < names->count && j < MAX_USES; j++) {
            Spot spot = {own, expression_named_by(names->items[j])};
            const char *owner = spot.node ? owner_at(spot) : NULL;
            if (same(owner, member->part->name) || same(owner, ANY_CLASS)) {
                PUSH(own->arena, same(owner, ANY_CLASS) ? &uses->possible : &uses->sure, spot);
            }
        }
    }
}

const Uses *uses_in_project(const Judge *judge, const Member *member) {
    Arena *arena = judge->arena;
    Codebase *codebase = codebase_of(judge->program);
    const char *key = address_key(arena, member);
    Uses *uses = table_get(&codebase->uses, key);
    if (uses) {
        return uses;
    }
    uses = NEW(arena, Uses);
    uses->are_all = true;
    table_add(arena, &codebase->uses, key, uses);
    Judge *own = judge_of_part(judge->program, member->part);
    if (is_only_for_its_class(own->class, member)) {
        add_own_uses(own, member, uses);
        return uses;
    }
    index_name(codebase, member->name, member->part->script->third_party);
    Strings owners = {0};
    PUSH(arena, &owners, is_static(member) ? ANY_STATIC : ANY_CLASS);
    PUSH(arena, &owners, member->part->name);
    EACH(part, &own->class->parts) {
        const Node *bases = child_of_kind((*part)->node, N_BASE_LIST);
        EACH_CHILD(base, bases) {
            if (name_of(base) && !is(member->declaration, N_FIELD)) {
                PUSH(arena, &owners, name_of(base));
            }
        }
    }
    strings_sort_unique(&owners);
    EACH(owner, &owners) {
        add_uses(own, member, *owner, uses);
    }
    if (own->program->build) {
        add_own_uses(own, member, uses);
    }
    return uses;
}

const Node *argument_at_call(const Node *call, const Node *parameter) {
    const Node *function = function_around(parameter);
    const Node *first = nth_parameter(function, 0);
    // An extension can also be called as the static method that it is.
    bool is_extension = starts_with(parent_of(first)->source, "this ") && receiver_of(call) &&
                        !same(name_of(receiver_of(call)), name_of(parent_of(parent_of(function))));
    return is_extension && parameter == first
               ? receiver_of(call)
               : argument_named(call, place_of_parameter(parameter) - is_extension,
                                name_of(parameter));
}

const Node *code_around(const Node *node) {
    do {
        node = parent_of(node);
    } while (node && !is_function(node) && !is(node, N_ACCESSOR) && !is(node, N_PROPERTY) &&
             !is(node, N_FIELD) && !is(node, N_EVENT_FIELD));
    return node;
}

// Of overloads, a call runs those that take as many arguments.
static bool may_run(Spot call, const Node *function) {
    Callees callees = callees_of(call.judge, call.node);
    bool found =
        !callees.count && (receiver_of(call.node) || takes_arguments(function, call.node, false));
    EACH(callee, &callees) {
        found |= child_count(child(callee->function, R_PARAMETERS)) ==
                 child_count(child(function, R_PARAMETERS));
    }
    return found;
}

bool are_unrelated(const Class *a, const Class *b) {
    return a && b && !is(a->parts.items[0]->node, N_INTERFACE) &&
           !is(b->parts.items[0]->node, N_INTERFACE) && !is_kind_of(a, b) && !is_kind_of(b, a);
}

// A call of a virtual method runs an override only on an object of that class, and one through
// "base" runs only what the caller's class inherits.
static bool may_reach_override(Spot call, const Class *class) {
    const Node *receiver = receiver_of(call.node);
    const Class *caller = call.judge->class;
    if (is(receiver, N_BASE)) {
        return is_kind_of(caller, class) && !is_kind_of(class, caller);
    }
    return !are_unrelated(receiver ? type_of(call.judge, receiver).class : caller, class);
}

static void add_callers(const Spots *uses, Spot callee, bool is_overloaded, Spots *found) {
    const Node *function = callee.node;
    bool is_override = is(function, N_METHOD) && (function->modifiers & M_OVERRIDE);
    bool is_setter = is(function, N_ACCESSOR) && mentions(function, "value");
    EACH(use, uses) {
        Spot spot = {use->judge, use->node->role == R_FUNCTION ? parent_of(use->node) : use->node};
        bool is_call = is(spot.node, N_CALL) || is(spot.node, N_NEW);
        bool fits = !is_function(function) ? is_setter == (write_at(spot.node) != NULL)
                    : is_call              ? !is_overloaded || may_run(spot, function)
                                           : true;
        if (fits && (!is_override || may_reach_override(spot, callee.judge->class))) {
            PUSH(spot.judge->arena, found, spot);
        }
    }
}

Spots callers_in_project(Judge *judge, const Node *function) {
    Spots found = {0};
    if (is(function, N_LOCAL_FUNCTION)) {
        Nodes uses = uses_of(judge, (Binding){.local = child(function, R_NAME)});
        EACH(use, &uses) {
            PUSH(judge->arena, &found,
                 (Spot){judge, (*use)->role == R_FUNCTION ? parent_of(*use) : *use});
        }
        return found;
    }
    const Pointers *members =
        table_all(&part_around(judge, function)->members, name_of(member_around(function)));
    if (members->count && !is(function, N_LAMBDA)) {
        const Uses *uses = uses_in_project(judge, members->items[0]);
        Spot callee = {judge_of_part(judge->program, part_around(judge, function)), function};
        add_callers(&uses->sure, callee, members->count > 1, &found);
        if (!found.count) {
            add_callers(&uses->possible, callee, members->count > 1, &found);
        }
    }
    return found;
}

void file_for_judging(Table *table, Spot spot, Spot fallback, const void *item) {
    const Judge *judge = spot.judge->class->traits & TRAIT_COMPONENT ? spot.judge : fallback.judge;
    table_add(judge->arena, table, class_key(judge->class), item);
}

Pointers filed_for(const Judge *judge, const Table *table) {
    Pointers items = {0};
    const char *last = NULL;
    EACH(part, &judge->class->parts) {
        const Pointers *filed =
            table_all(table, same(last, (*part)->full_name) ? NULL : (*part)->full_name);
        EACH(item, filed) {
            PUSH(judge->arena, &items, *item);
        }
        last = (*part)->full_name;
    }
    return items;
}
