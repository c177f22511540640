// Whether one object makes the same subscription again and again, with no removal between.
#include "csharp/analysis/escapes.h"
#include "csharp/analysis/subscriptions.h"
#include "unity/layout.h"

enum {
    MAX_CALLER_DEPTH = 3,
    MAX_CALLERS = 8,
    MAX_FILES = 16,
    MAX_DESTRUCTIONS = 32,
    MAX_FUNCTION_NODES = 5000,
};

// Whether a node runs each time that its function does.
static bool is_unconditional(const Judge *judge, const Node *node) {
    const Node *function = function_around(node);
    const Node *holder = parent_of(parent_of(end_of_chain(node)));
    if (!function || function->size > MAX_FUNCTION_NODES ||
        (holder != child(function, R_BODY) && holder != function)) {
        return false;
    }
    for (const Node *each = function; each < node; each++) {
        if (is(each, N_RETURN)) {
            return false;
        }
    }
    return !remembers_that_it_ran(judge, function);
}

static bool switches_off(const Node *call) {
    return same(name_of(call), "SetActive") && !is_literal(argument_of(call, 0), "true");
}

// Where an object of the class is switched off, which shows that it is meant to be enabled again.
static Spot find_switching(Judge *judge) {
    EACH_IN_CLASS(call, judge, calls) {
        if (switches_off(*call) && is_component_itself(judge, receiver_of(*call))) {
            return (Spot){judge, *call};
        }
    }
    const Pointers *files = files_with_word(judge->program, judge->class->name);
    for (size_t i = 0; i < files->count && i < MAX_FILES; i++) {
        UnityFile *file = files->items[i];
        const Script *script = file->script ? script_of(judge->program, file) : &(Script){0};
        EACH(part, &script->types) {
            Judge *other = judge_of(judge->program, class_of(judge->program, *part));
            EACH(call, &(*part)->calls) {
                const Node *object = switches_off(*call) ? receiver_of(*call) : NULL;
                if (same(name_of(object), "gameObject") &&
                    type_of(other, receiver_of(object)).class == judge->class) {
                    return (Spot){other, *call};
                }
            }
        }
    }
    return (Spot){0};
}

bool is_steady(const Judge *judge, const Node *expression) {
    for (const Node *link = expression; link; link = receiver_of(link)) {
        if (is(link, N_ELEMENT) || (is(link, N_CALL) && !one_of(name_of(link), LOOKUPS) &&
                                    !may_serve(name_of(link), ~0U))) {
            return false;
        }
    }
    Binding root = bind(judge, root_of(expression));
    Nodes values = values_of(judge, root, false);
    EACH(value, &values) {
        const Node *member = member_around(*value);
        if (!is(member, N_FIELD) && !one_of(name_of(member), "Awake Start") &&
            !(is(member, N_PROPERTY) && !bind(judge, root_of(*value)).member)) {
            return false;
        }
    }
    return !root.local;
}

static Spot find_rerun(Judge *judge, const Node *node, int depth);

// A call from another class counts if it can run again itself, or has a twin somewhere else.
static Spot find_rerun_from_outside(Judge *judge, const Member *method, int depth) {
    Usages usages = usages_elsewhere(judge, method);
    for (size_t i = 0; i < usages.count && i < MAX_CALLERS; i++) {
        Spot use = usages.items[i];
        const Node *object = receiver_of(use.node);
        if (use.node->role != R_FUNCTION || !object || is(object, N_BASE) ||
            !type_of(use.judge, object).class || !is_steady(use.judge, object)) {
            continue;
        }
        if (find_rerun(use.judge, parent_of(use.node), depth + 1).node) {
            return use;
        }
        for (size_t j = 0; j < i; j++) {
            Spot other = usages.items[j];
            if (have_same_names(receiver_of(other.node), object) &&
                member_around(other.node) != member_around(use.node) &&
                !one_of(name_of(member_around(use.node)), "Awake Start") &&
                !one_of(name_of(member_around(other.node)), "Awake Start")) {
                return use;
            }
        }
    }
    return (Spot){0};
}

static bool is_a_click_handler(const Node *handler) {
    const Node *call = call_given(handler);
    return same(name_of(call), "AddListener") &&
           one_of(name_of(receiver_of(call)), "onClick onValueChanged");
}

// What shows that a node runs more than once for one object, or none.
static Spot find_rerun(Judge *judge, const Node *node, int depth) {
    const Node *function = function_around(node);
    const char *name = name_of(function);
    if (depth > MAX_CALLER_DEPTH || !is_unconditional(judge, node)) {
        return (Spot){0};
    }
    if (same(name, "OnEnable")) {
        ClassFacts *facts = facts_of(judge);
        facts->switching = facts->has_switching
                               ? facts->switching
                               : find_switching(judge_of(judge->program, judge->class));
        facts->has_switching = true;
        return facts->switching;
    }
    if (one_of(name, "Update FixedUpdate LateUpdate") || is_a_click_handler(function)) {
        return (Spot){judge, function};
    }
    const Member *method =
        is(function, N_METHOD) ? bind(judge, child(function, R_NAME)).member : NULL;
    Nodes uses = method ? uses_of(judge, binding_of(method)) : (Nodes){0};
    for (size_t i = 0; i < uses.count && i < MAX_CALLERS; i++) {
        const Node *use = uses.items[i];
        if (use->role == R_FUNCTION ? find_rerun(judge, parent_of(use), depth + 1).node != NULL
                                    : is_a_click_handler(use)) {
            return (Spot){judge, use};
        }
    }
    return method && (function->modifiers & M_PUBLIC) && !one_of(name, UNITY_MESSAGES)
               ? find_rerun_from_outside(judge, method, depth)
               : (Spot){0};
}

Spot rerun_of(Judge *judge, const Node *node) {
    return find_rerun(judge, node, 0);
}

Repetition repetition_of(Judge *judge, const Subscription *subscription, const Removals *removals) {
    const Node *node = subscription->node;
    const char *function = name_of(function_around(node));
    const Node *tie = call_made_on(node);
    bool ends_only_with_it =
        same(name_of(tie), OWNER_TIE) && is_component_itself(judge, argument_of(tie, 0));
    if (judge->caller || subscription->manner == BY_METHOD ||
        (removals->is_handed_on && !ends_only_with_it) || one_of(function, "Awake Start") ||
        !is_steady(judge, subscription->event)) {
        return (Repetition){0};
    }
    EACH(removal, &removals->nodes) {
        if (!same(name_of(member_around(*removal)), "OnDestroy")) {
            return (Repetition){0};
        }
    }
    bool is_at_each_enabling = same(function, "OnEnable");
    bool is_used_once = !is_at_each_enabling && self_destruction_in(judge, NULL);
    if (is_used_once || !is_unconditional(judge, node) ||
        (subscription->manner == BY_LIBRARY && !source_of_stream(judge, subscription->event))) {
        return (Repetition){0};
    }
    Spot rerun = rerun_of(judge, node);
    return (Repetition){is_at_each_enabling && (rerun.node || !ends_only_with_it), rerun};
}

const Node *self_destruction_in(const Judge *judge, const Node *method) {
    for (size_t i = 0; i < judge->class->parts.count; i++) {
        Pointers names =
            named_within(judge, method ? method : judge->class->parts.items[i]->node, "Destroy");
        for (size_t j = 0; j < names.count && j < MAX_DESTRUCTIONS; j++) {
            const Node *call = parent_of(expression_ending_in(names.items[j]));
            if (is(call, N_CALL) && !same(name_of(member_around(call)), "Awake") &&
                is_component_itself(judge, argument_of(call, 0))) {
                return call;
            }
        }
    }
    return NULL;
}
