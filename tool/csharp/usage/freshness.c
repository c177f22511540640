// Whether an expression can only give an object that was made for it.
#include "csharp/analysis/known_objects.h"
#include "csharp/usage/frequency.h"

enum {
    MAX_FRESH_DEPTH = 4,
    MAX_FRESH_VALUES = 4,
};

static bool is_fresh_within(Judge *judge, const Node *expression, int depth);

static bool are_all_fresh(Judge *judge, Nodes values, int depth) {
    bool all = values.count && values.count <= MAX_FRESH_VALUES && depth < MAX_FRESH_DEPTH;
    for (size_t i = 0; all && i < values.count; i++) {
        all = is_fresh_within(judge, values.items[i], depth + 1);
    }
    return all;
}

static bool is_fresh_within(Judge *judge, const Node *expression, int depth) {
    expression = unwrap(expression);
    while (is(expression, N_AWAIT) ||
           (one_of(name_of(expression), SAME_OBJECT) && receiver_of(expression))) {
        expression = unwrap(is(expression, N_AWAIT) ? expression + 1 : receiver_of(expression));
    }
    if (is(expression, N_NEW) ||
        (is(expression, N_CALL) &&
         one_of(name_of(expression), "Instantiate InstantiateAsync AddComponent"))) {
        return true;
    }
    if (is(expression, N_CALL)) {
        Callees callees = callees_of(judge, expression);
        return callees.count == 1 &&
               are_all_fresh(judge_of(judge->program, callees.items[0].class),
                             returns_of(judge->arena, callees.items[0].function), depth);
    }
    Binding binding = expression ? bind(judge, expression) : (Binding){0};
    Nodes values = is_bound(binding) ? values_of(judge, binding, false) : (Nodes){0};
    if (binding.member) {
        // A member is fresh just after it is given a fresh value.
        const Node *value = values.count == 1 ? values.items[0] : NULL;
        return value && value < expression &&
               contains(parent_of(parent_of(parent_of(value))), expression) &&
               is(parent_of(value), N_ASSIGN) && are_all_fresh(judge, values, depth);
    }
    return binding.local && !is_parameter(binding.local) &&
           !is(parent_of(binding.local), N_FOREACH) && are_all_fresh(judge, values, depth);
}

bool is_fresh(Judge *judge, const Node *expression) {
    return is_fresh_within(judge, expression, 0);
}
