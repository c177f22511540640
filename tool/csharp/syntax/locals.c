// Links each name to the local or parameter that it may stand for, which no other script bears on.
#include "csharp/syntax/syntax.h"

bool declares_local(const Node *node) {
    if (!is(node, N_IDENTIFIER)) {
        return is(node, N_IMPLICIT_PARAMETER);
    }
    const Node *parent = parent_of(node);
    if (is(parent, N_DECLARATOR) && node->role == R_NAME) {
        const Node *statement = parent_of(parent_of(parent));
        return !is(statement, N_FIELD) && !is(statement, N_EVENT_FIELD);
    }
    return (is(parent, N_FOREACH) && node->role == R_LEFT) ||
           (node->role == R_NAME && (is(parent, N_PARAMETER) || is(parent, N_INLINE_DECLARATION) ||
                                     is(parent, N_LOCAL_FUNCTION)));
}

const Node *scope_of_local(const Node *local) {
    const Node *scope = parent_of(local);
    scope = is(scope, N_LOCAL_FUNCTION) ? parent_of(scope) : scope;
    while (scope && !is_scope_of_locals(scope)) {
        scope = parent_of(scope);
    }
    return scope;
}

// It leaves the names that a later local has taken.
static void link_local(const Node *local, const Pointers *names) {
    const Node *scope = scope_of_local(local);
    bool is_hidden = contains(scope_of_local(local_named_by(local)), scope);
    Pointers in_sight = nodes_within(names, is_hidden ? NULL : scope);
    EACH(each, &in_sight) {
        Node *name = *each;
        if (!name->is_local) {
            name->is_local = true;
            name->to_local = (int32_t)(local - name);
        }
    }
}

static void link_in_member(Arena *arena, const Node *member) {
    Nodes locals = {0};
    Table declared = {0};
    EACH_WITHIN(each, member) {
        if (declares_local(each)) {
            PUSH(arena, &locals, each);
            table_add_once(arena, &declared, each->text);
        }
    }
    Table names = {0};
    EACH_WITHIN(each, locals.count ? member : NULL) {
        if ((is(each, N_IDENTIFIER) || is(each, N_IMPLICIT_PARAMETER) || is(each, N_GENERIC)) &&
            table_get(&declared, name_of(each))) {
            table_add(arena, &names, name_of(each), each);
        }
    }
    for (size_t i = locals.count; i--;) {
        link_local(locals.items[i], table_all(&names, locals.items[i]->text));
    }
}

void link_locals(Node *root) {
    Arena scratch = {0};
    for (const Node *node = root; contains(root, node); node += node->to_member ? node->size : 1) {
        link_in_member(&scratch, member_around(node));
    }
    arena_free(&scratch);
}
