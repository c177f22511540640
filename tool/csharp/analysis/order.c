// Which of two things that a class does comes first, and whether both can happen.
#include "csharp/analysis/escapes.h"

enum {
    MAX_CALLER_DEPTH = 3,
    MAX_CALLERS = 16,
};

static const Node *next_name(const Node *outer, const Node *from) {
    while (contains(outer, from) && !is(from, N_IDENTIFIER)) {
        from++;
    }
    return contains(outer, from) ? from : NULL;
}

bool have_same_names(const Node *a, const Node *b) {
    const Node *x = next_name(a, a);
    const Node *y = next_name(b, b);
    while (x && y && same(x->text, y->text)) {
        x = next_name(a, x + 1);
        y = next_name(b, y + 1);
    }
    return a && b && !x && !y;
}

Nodes callers_of(const Judge *judge, const Node *node) {
    const Node *function = function_around(node);
    return is(function, N_LAMBDA) ? (Nodes){0}
                                  : uses_of(judge, bind(judge, child(function, R_NAME)));
}

static bool is_repeat_of(Arena *arena, const Node *node, const Node *undo) {
    return node->kind == undo->kind && (!is(node, N_ASSIGN) || same(node->text, undo->text)) &&
           have_same_names(node, undo) &&
           same(spell(arena, argument_of(node, 0)), spell(arena, argument_of(undo, 0)));
}

bool is_undone_between(Arena *arena, const Node *from, const Node *to, const Node *undo) {
    for (const Node *each = from; each && undo && each < to;
         each +=
         is_function(each) && !contains(each, to) && !same(name_of(call_given(each)), "ForEach")
             ? each->size
             : 1) {
        if (is_repeat_of(arena, each, undo) ||
            (is(each, N_CALL) && same(name_of(each), name_of(member_around(undo))))) {
            return true;
        }
    }
    return false;
}

// The methods that may have run by the time that one of the engine's first messages ends.
static const char *methods_up_to(const Node *method) {
    const char *name = name_of(method);
    return same(name, "Awake")      ? "Awake"
           : same(name, "OnEnable") ? "Awake OnEnable"
           : same(name, "Start")    ? "Awake OnEnable Start"
                                    : NULL;
}

// Whether a node is in an override of `method`, after the call of that.
static bool calls_its_base_before(const Node *node, const Node *method) {
    const Node *override = member_around(node);
    for (const Node *each = override; each && each < node; each++) {
        if (is(each, N_CALL) && is(receiver_of(each), N_BASE) &&
            same(name_of(each), name_of(method))) {
            return same(name_of(override), name_of(method));
        }
    }
    return false;
}

static bool comes_before_within(const Judge *judge, const Node *a, const Node *b, int depth) {
    const Node *function = function_around(a) ? function_around(a) : member_around(a);
    if (contains(function, b)) {
        return a < b;
    }
    if (calls_its_base_before(b, function)) {
        return true;
    }
    Pointers calls = named_within(judge, function, name_of(member_around(b)));
    if (calls.count) {
        return a < (const Node *)calls.items[0];
    }
    if (is(function, N_METHOD) &&
        (!child(function, R_RETURNS) || has_attribute(function, INJECTION))) {
        return true; // it is part of making the object
    }
    if (methods_up_to(function)) {
        return !is_called_from(judge, b, methods_up_to(function));
    }
    Nodes callers = callers_of(judge, a);
    bool all = callers.count && callers.count <= MAX_CALLERS && depth < MAX_CALLER_DEPTH &&
               !(function->modifiers & M_PUBLIC);
    for (size_t i = 0; all && i < callers.count; i++) {
        all = callers.items[i]->role == R_FUNCTION &&
              comes_before_within(judge, callers.items[i], b, depth + 1);
    }
    return all;
}

bool comes_before(const Judge *judge, const Node *a, const Node *b) {
    return comes_before_within(judge, a, b, 0);
}

bool are_alternatives(const Node *a, const Node *b) {
    while (parent_of(a) && !contains(parent_of(a), b)) {
        a = parent_of(a);
    }
    const Node *fork = parent_of(a);
    return is(fork, N_SWITCH_BODY) ||
           ((is(fork, N_IF) || is(fork, N_CHOICE)) && a->role != R_CONDITION &&
            !contains(child(fork, R_CONDITION), b));
}

bool remembers_that_it_ran(const Judge *judge, const Node *function) {
    EACH_WITHIN(each, function) {
        const Member *flag = is(each, N_ASSIGN) && same(each->text, "=")
                                 ? bind(judge, child(each, R_LEFT)).member
                                 : NULL;
        Pointers uses = named_within(judge, function, flag ? flag->name : NULL);
        const Node *first = uses.count ? uses.items[0] : NULL;
        while (first && first != function && first->role != R_CONDITION) {
            first = parent_of(first);
        }
        if (is(parent_of(first), N_IF)) {
            return true;
        }
    }
    return false;
}

Spot outermost_in(const Judge *judge, Spot spot) {
    while (spot.judge->caller && spot.judge != judge) {
        spot = (Spot){spot.judge->caller, spot.judge->site};
    }
    return spot;
}

const Node *loop_around(const Node *node) {
    while (node && !is(node, N_LOOP) && !is(node, N_FOREACH) && !is_function(node)) {
        node = parent_of(node);
    }
    return is_function(node) && !same(name_of(call_given(node)), "ForEach") ? NULL : node;
}
