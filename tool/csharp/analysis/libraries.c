#include "csharp/analysis/libraries.h"

bool is_library_part(const TypePart *part) {
    return one_of(part->scope, LIBRARY_NAMESPACES);
}

static bool is_received_by(const Judge *judge, const Node *node, const char *types) {
    const Node *receiver = receiver_of(node);
    if (!types || (one_of(name_of(receiver), types) && !is_bound(bind(judge, receiver)))) {
        return true;
    }
    return receiver && one_of(type_of(judge, receiver).name, types);
}

// The project's own member of that name is not the library's.
static bool is_declared_by_project(const Judge *judge, const Node *node) {
    const Member *member = member_of(judge, is(node, N_CALL) ? node + 1 : node);
    return member && !is_library_part(member->part) && !member->part->script->third_party;
}

bool serves(const Judge *judge, const Node *node, unsigned purposes) {
    const char *name = receiver_of(node) ? name_of(node) : NULL;
    for (size_t i = 0; name && i < COUNT_OF(library_table); i++) {
        if ((library_table[i].purposes & purposes) && one_of(name, library_table[i].members) &&
            is_received_by(judge, node, library_table[i].types)) {
            return !is_declared_by_project(judge, node);
        }
    }
    return false;
}

bool may_serve(const char *name, unsigned purposes) {
    for (size_t i = 0; name && i < COUNT_OF(library_table); i++) {
        if ((library_table[i].purposes & purposes) && one_of(name, library_table[i].members)) {
            return true;
        }
    }
    return false;
}

const char *names_for(unsigned purpose) {
    size_t row = 0;
    while (!(library_table[row].purposes & purpose)) {
        row++;
    }
    return library_table[row].members;
}

Nodes calls_that_may_serve(const Judge *judge, unsigned purposes) {
    Table *known = &facts_of(judge)->calls_by_purpose;
    const char *key = arena_printf(judge->arena, "%u", purposes);
    Nodes *calls = table_get(known, key);
    if (!calls) {
        calls = NEW(judge->arena, Nodes);
        table_add(judge->arena, known, key, calls);
        EACH_IN_CLASS(call, judge, calls) {
            if (may_serve(name_of(*call), purposes)) {
                PUSH(judge->arena, calls, *call);
            }
        }
    }
    return *calls;
}
