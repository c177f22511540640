// Everything that a component does as it goes: from OnDestroy, from the end of each use, and from
// what it gives to its scope or its token.
#include "csharp/analysis/known.h"

enum {
    MAX_CLEANUP_DEPTH = 5,
    NODES_IN_OTHER_CLASSES = 50000,
};

typedef struct Gathering {
    Table *cleanups;
    Table entered; // the component's own methods
    size_t nodes_left;
    bool at_each_leave;
} Gathering;

static const char *key_within(Arena *arena, const Class *class) {
    return arena_printf(arena, "in %s", class->name);
}

static void gather(Gathering *gathering, Judge *judge, const Node *function);

static void gather_callees(Gathering *gathering, Judge *judge, const Node *site, Callees callees) {
    EACH(callee, &callees) {
        const Node *function = callee->function;
        bool is_own = !callee->receiver && !object_of(judge)->caller;
        bool has_run =
            is_own && !nth_parameter(function, 0) &&
            !table_add_once(judge->arena, &gathering->entered, address_key(judge->arena, function));
        size_t cost = is_own && !nth_parameter(function, 0) ? 0 : function->size;
        if (!has_run && judge->depth < MAX_CLEANUP_DEPTH && !is_running(judge, function) &&
            cost <= gathering->nodes_left) {
            gathering->nodes_left -= cost;
            gather(gathering, enter(judge, site, *callee), function);
        }
    }
}

static void gather(Gathering *gathering, Judge *judge, const Node *function) {
    Arena *arena = judge->arena;
    EACH_WITHIN(each, function) {
        if (!is(each, N_ASSIGN) && !is(each, N_CALL) && !is(each, N_UNARY) &&
            !(is(each, N_WRAPPER) && is(parent_of(each), N_STATEMENT))) {
            continue;
        }
        Cleanup *cleanup = NEW(arena, Cleanup);
        *cleanup = (Cleanup){judge, each, gathering->at_each_leave};
        const Node *subject = is(each, N_CALL) ? receiver_of(each) : unwrap(nth_child(each, 0));
        table_add(arena, gathering->cleanups, place_name(subject), cleanup);
        if (place_emptied_by(each)) {
            table_add(arena, gathering->cleanups, key_within(arena, judge->class), cleanup);
        }
        if (is(each, N_CALL) && name_of(each)) {
            gather_callees(gathering, judge, each, callees_of(judge, each));
        }
    }
}

static void gather_delegate(Gathering *gathering, Judge *judge, const Node *given) {
    if (is(given, N_LAMBDA)) {
        gather(gathering, judge, given);
    } else if (name_of(given)) {
        gather_callees(gathering, judge, given,
                       methods_named(judge, receiver_of(given), name_of(given)));
    }
}

static void gather_registered(Gathering *gathering, Judge *judge, const Node *call) {
    const char *name = name_of(call);
    const Node *receiver = receiver_of(call);
    const Node *first = argument_of(call, 0);
    if (!one_of(name, "Subscribe AddCleanup Own Register " OWNER_TIE) || !receiver || !first) {
        return;
    }
    bool on_scope = is_scope(judge, receiver) && origin_of(judge, receiver) < ORIGIN_SHARED;
    if (on_scope && same(name, "Subscribe")) {
        gather_delegate(gathering, judge, argument_named(call, 1, "remove"));
    } else if ((on_scope && same(name, "AddCleanup")) ||
               (same(name, "Register") && is_lifetime_token(judge, receiver))) {
        gather_delegate(gathering, judge, first);
    } else if (on_scope || (same(name, OWNER_TIE) && is_component_itself(judge, first))) {
        gather_callees(gathering, judge, call,
                       methods_named(judge, on_scope ? first : receiver, "Dispose"));
    }
}

static void gather_methods(Gathering *gathering, Judge *judge, const char *names) {
    EACH_IN_CLASS(method, judge, functions) {
        if (is(*method, N_METHOD) && one_of(name_of(*method), names) &&
            !nth_parameter(*method, 0) && !is_hidden_by_subclass(judge, *method)) {
            gather(gathering, judge, *method);
        }
    }
}

static const Table *all_cleanups(const Judge *asking) {
    ClassFacts *facts = facts_of(asking);
    if (!facts->has_cleanups) {
        facts->has_cleanups = true;
        Judge *judge = judge_of(asking->program, asking->class);
        Gathering gathering = {.cleanups = &facts->cleanups,
                               .nodes_left = NODES_IN_OTHER_CLASSES,
                               .at_each_leave = true};
        if (may_be_component(judge->class)) {
            gather_methods(&gathering, judge, leaving_methods(judge->class));
            gathering.at_each_leave = false;
            gather_methods(&gathering, judge, "OnDestroy");
        }
        gathering.at_each_leave = true; // each is registered as often as what it undoes
        EACH_IN_CLASS(call, judge, calls) {
            gather_registered(&gathering, judge, *call);
        }
    }
    return &facts->cleanups;
}

const Pointers *cleanups_of(const Judge *judge, const char *name) {
    return table_all(all_cleanups(judge), name);
}

const Pointers *cleanups_within(const Judge *judge, const Class *class) {
    return cleanups_of(judge, key_within(judge->arena, class));
}

bool runs_as_it_goes(const Judge *judge, const Node *node) {
    const Node *undo = is(node, N_ASSIGN) || is(node, N_CALL) ? node : parent_of(parent_of(node));
    const Pointers *cleanups = cleanups_of(
        judge, place_name(is(undo, N_CALL) ? receiver_of(undo) : unwrap(nth_child(undo, 0))));
    EACH(cleanup, cleanups) {
        if (((const Cleanup *)*cleanup)->node == undo) {
            return true;
        }
    }
    return false;
}

Pointers endings_of(const Judge *judge, const Node *variable, const char *methods) {
    Pointers endings = {0};
    const Member *member = bind(judge, variable).member;
    const Pointers *cleanups = cleanups_of(judge, member ? member->name : NULL);
    EACH(each, cleanups) {
        const Cleanup *cleanup = *each;
        if (is(cleanup->node, N_CALL) && one_of(name_of(cleanup->node), methods) &&
            bind(cleanup->judge, receiver_of(cleanup->node)).member == member) {
            PUSH(judge->arena, &endings, *each);
        }
    }
    return endings;
}

bool is_ended_with(const Judge *judge, const Node *variable, const char *methods) {
    return endings_of(judge, variable, methods).count > 0;
}

const Node *place_emptied_by(const Node *node) {
    if (is(node, N_ASSIGN)) {
        return same(node->text, "-=") || (same(node->text, "=") && is(child(node, R_RIGHT), N_NULL))
                   ? unwrap(child(node, R_LEFT))
                   : NULL;
    }
    return is(node, N_CALL) && one_of(name_of(node), REMOVERS) ? receiver_of(node) : NULL;
}
