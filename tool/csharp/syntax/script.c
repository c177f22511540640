#include "csharp/syntax/script.h"

#include "csharp/syntax/readings.h"

static bool is_type(const Node *node) {
    return is(node, N_CLASS) || is(node, N_INTERFACE);
}

const Node *initial_value(const Node *declarator) {
    return child_count(declarator) > 1 ? last_child(declarator) : NULL;
}

static void add_member(Arena *arena, TypePart *part, Member member) {
    if (member.name) {
        member.part = part;
        table_add(arena, &part->members, member.name, arena_copy(arena, &member, sizeof member));
    }
}

static void add_members(Arena *arena, TypePart *part) {
    const Node *body = child(part->node, R_BODY);
    EACH_CHILD(each, body) {
        const Node *variables = child_of_kind(each, N_VARIABLES);
        EACH_CHILD(declarator, variables) {
            if (is(declarator, N_DECLARATOR)) {
                add_member(arena, part,
                           (Member){name_of(declarator), each, child(variables, R_TYPE),
                                    initial_value(declarator), NULL});
            }
        }
        if (is(each, N_PROPERTY) || is(each, N_METHOD)) {
            add_member(arena, part,
                       (Member){name_of(each), each,
                                child(each, is(each, N_METHOD) ? R_RETURNS : R_TYPE),
                                child(each, R_VALUE), NULL});
        }
    }
}

// The next node of a part, stepping over nested types.
static const Node *next_in_part(const TypePart *part, const Node *node) {
    for (node++; contains(part->node, node) && is_type(node);) {
        node += node->size;
    }
    return contains(part->node, node) ? node : NULL;
}

static void index_nodes(Arena *arena, TypePart *part) {
    Nodes *lists[N_KIND_COUNT] = {
        [N_CALL] = &part->calls,       [N_ASSIGN] = &part->assignments,
        [N_NEW] = &part->creations,    [N_AWAIT] = &part->awaits,
        [N_METHOD] = &part->functions, [N_LOCAL_FUNCTION] = &part->functions,
        [N_LAMBDA] = &part->functions};
    for (const Node *node = part->node; (node = next_in_part(part, node));) {
        Nodes *list = lists[node->kind];
        if (list) {
            PUSH(arena, list, node);
        } else if (declares_local(node)) {
            table_add(arena, &part->locals, node->text, node);
        }
    }
}

// Every part has an identifier, its own name.
const Pointers *uses_in(Arena *arena, TypePart *part, const char *name) {
    const Node *first = part->facts->uses.count ? NULL : next_in_part(part, part->node);
    for (const Node *node = first; node; node = next_in_part(part, node)) {
        if (is(node, N_IDENTIFIER)) {
            table_add(arena, &part->facts->uses, node->text, node);
        }
    }
    return table_all(&part->facts->uses, name);
}

static void add_part(Arena *arena, Script *script, TypePart *part) {
    part->script = script;
    PUSH(arena, &script->types, part);
    table_add(arena, &script->types_by_name, part->name, part);
    add_members(arena, part);
}

static const char *within(Arena *arena, const char *scope, const char *name) {
    return scope[0] ? arena_printf(arena, "%s.%s", scope, name) : name;
}

static const char *name_or_empty(Arena *arena, const Node *name) {
    const char *dotted = dotted_name(arena, name);
    return dotted ? dotted : "";
}

// `list` is a file, or the body of a namespace or type, or the wreck of one after a syntax error.
static void add_types(Arena *arena, Script *script, const Node *list, const char *scope) {
    EACH_CHILD(each, list) {
        const Node *name = child(each, R_NAME);
        if (is(each, N_USING) && name_of(name) && name != last_child(each)) {
            table_add(arena, &script->aliases, name_of(name), last_child(each));
        } else if (is(each, N_USING)) {
            PUSH(arena, &script->usings, name_or_empty(arena, last_child(each)));
        } else if (is(each, N_FILE_NAMESPACE)) {
            scope = name_or_empty(arena, name);
        } else if (is(each, N_NAMESPACE)) {
            add_types(arena, script, child(each, R_BODY),
                      within(arena, scope, name_or_empty(arena, name)));
        } else if (is_type(each) && name_of(name)) {
            TypePart *part = NEW(arena, TypePart);
            *part = (TypePart){.name = name_of(name),
                               .scope = scope,
                               .full_name = within(arena, scope, name_of(name)),
                               .arity = child_count(child_of_kind(each, N_TYPE_PARAMETERS)),
                               .node = each,
                               .facts = NEW(arena, PartFacts)};
            add_part(arena, script, part);
            index_nodes(arena, part);
            add_types(arena, script, child(each, R_BODY), part->full_name);
        } else if (is(each, N_OTHER) && script->syntax.fault.cause) {
            add_types(arena, script, each, scope);
        }
    }
}

static void copy_types(Arena *arena, Script *script, const Script *indexed) {
    script->usings = indexed->usings;
    script->aliases = indexed->aliases;
    EACH(each, &indexed->types) {
        TypePart *part = arena_copy(arena, *each, sizeof *part);
        part->members = (Table){0};
        part->whole = NULL;
        add_part(arena, script, part);
    }
}

void index_script(Arena *arena, Script *script, Reading *reading) {
    script->text = reading->text;
    script->syntax = reading->syntax;
    if (script->readings->fault.cause) {
        script->syntax.fault = script->readings->fault;
        script->syntax.is_invalid = script->readings->is_invalid;
    }
    if (reading->indexed) {
        copy_types(arena, script, reading->indexed);
    } else {
        add_types(arena, script, script->syntax.root, "");
        reading->indexed = script;
    }
}

bool varies_by_build(const Script *script, const Node *node) {
    size_t start = (size_t)(node->source - script->text);
    EACH(branch, &script->readings->source.branches) {
        if (branch->start < start + node->length && start < branch->end) {
            return true;
        }
    }
    return false;
}
