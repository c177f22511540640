// Sorts the conditions that a statement runs under.
#include "csharp/analysis/known_objects.h"
#include "csharp/analysis/running.h"
#include "csharp/usage/frequency.h"

#include <ctype.h>

// They ask a cache that is not one of the usual collections.
#define OTHER_SEARCHES "TryGet*"

enum {
    MAX_EARLIER_STATEMENTS = 100,
    MAX_CONDITION_DEPTH = 16,
    MAX_LOOP_NODES = 4000,
    MAX_VARIABLE_USES = 64,
    FEW_ROUNDS = 5,
};

typedef struct Reader {
    Judge *judge;
    const Node *node; // whose gates they are
    const Node *code;
    Gates gates;
} Reader;

// What a comparison with null is about. `*if_empty` is its value then.
static const Node *tested_for_empty(const Node *test, bool *if_empty) {
    const Node *left = unwrap(nth_child(test, 0));
    const Node *right = last_child(test);
    if (is(test, N_IS)) {
        *if_empty = starts_with(right->source, "null");
        return *if_empty || starts_with(right->source, "not null") ? left : NULL;
    }
    if (!is(test, N_BINARY) || !one_of(test->text, "== !=")) {
        return NULL;
    }
    *if_empty = same(test->text, "==");
    return is(right, N_NULL) ? left : is(left, N_NULL) ? unwrap(right) : NULL;
}

static bool fills(const Node *use) {
    const Node *parent = parent_of(use);
    return write_at(use) || (is(parent, N_ELEMENT) && use == parent + 1 && write_at(parent)) ||
           (receiver_of(parent) == use && one_of(name_of(parent), ADDERS));
}

static bool is_filled_here(const Reader *reader, const Node *variable) {
    Pointers names = named_within(reader->judge, reader->code, name_of(variable));
    for (size_t i = 0; i < names.count && i < MAX_VARIABLE_USES; i++) {
        if (fills(expression_ending_in(names.items[i]))) {
            return true;
        }
    }
    return false;
}

static bool is_ever_lowered(const Reader *reader, const Member *flag) {
    Nodes values = values_of(reader->judge, binding_of(flag), false);
    bool found = values.count > MAX_VARIABLE_USES;
    for (size_t i = 0; !found && i < values.count; i++) {
        found = values.items[i] != flag->value && !starts_with(values.items[i]->source, "true");
    }
    return found;
}

// As in "if (!ready) Prepare();", where Prepare raises the flag under no condition.
static bool is_raised_by_the_call(const Reader *reader, const Member *flag) {
    const Member *method =
        is(reader->node, N_CALL) ? bind(reader->judge, reader->node + 1).member : NULL;
    const Node *body =
        method && is_method(method) ? short_code(child(method->declaration, R_BODY)) : NULL;
    EACH_CHILD(statement, body) {
        if (is(statement, N_STATEMENT) && is(statement + 1, N_ASSIGN) &&
            bind(reader->judge, child(statement + 1, R_LEFT)).member == flag) {
            return true;
        }
    }
    return false;
}

// A member that is null may be filled by a method that this code calls. One that is emptied again
// lets the code through more than once.
static bool is_filled_for_good(const Reader *reader, const Member *member) {
    const Spots *uses = &uses_in_project(reader->judge, member)->sure;
    bool is_filled = false;
    for (size_t i = 0; i < uses->count && i < MAX_VARIABLE_USES; i++) {
        const Node *use = uses->items[i].node;
        const Node *method = member_around(use);
        if (is(child(write_at(use), R_RIGHT), N_NULL) &&
            !runs_only_from(uses->items[i], "new OnDisable Dispose Awake " DEATH_MESSAGES)) {
            return false;
        }
        is_filled |=
            fills(use) && (contains(reader->code, use) ||
                           named_within(reader->judge, reader->code, name_of(method)).count);
    }
    return is_filled;
}

// Whether code, or a method that it calls, names a member.
static bool reads_member(const Reader *reader, const Node *code, const Member *member) {
    Callees callees = is(code, N_CALL) ? callees_of(reader->judge, code) : (Callees){0};
    return mentions(code, member->name) ||
           (callees.count == 1 && mentions(short_code(callees.items[0].function), member->name));
}

// As in "store.TryGetIcon(key, out icon)" and then "store.Keep(key, icon)".
static bool stores_under_key(const Node *use, const Node *lookup) {
    const Node *call = call_made_on(use);
    const char *key = name_of(argument_of(lookup, 0));
    return key && one_of(name_of(lookup), OTHER_SEARCHES) && argument_of(call, 1) &&
           !one_of(name_of(call), "Try* Get* Remove*") &&
           same(name_of(argument_of(call, 0)), key) &&
           same(name_of(receiver_of(lookup)), name_of(use));
}

// The member that a node fills and that a lookup reads; or NULL.
static const Member *cache_filled_at(const Reader *reader, const Node *node, const Node *lookup) {
    const Member *member = is(node, N_IDENTIFIER) && (fills(node) || stores_under_key(node, lookup))
                               ? bind(reader->judge, node).member
                               : NULL;
    return member && reads_member(reader, lookup, member) ? member : NULL;
}

// The member that a lookup reads, if the code after it or a helper of that fills it; or NULL.
static const Member *cache_read_by(const Reader *reader, const Node *lookup) {
    const Node *code = lookup && !mentions(lookup, TAKERS) ? short_code(reader->code) : NULL;
    const Member *cache = NULL;
    EACH_WITHIN(each, code) {
        if (cache || each <= lookup) {
            continue;
        }
        cache = cache_filled_at(reader, each, lookup);
        const Member *helper = is(each, N_CALL) ? bind(reader->judge, each + 1).member : NULL;
        const Node *body = helper && is_method(helper) ? short_code(helper->declaration) : NULL;
        EACH_WITHIN(inner, body) {
            cache = cache ? cache : cache_filled_at(reader, inner, lookup);
        }
    }
    return cache;
}

// Whether the code goes on to fill a cache that a lookup reads.
static bool note_cache(Reader *reader, const Node *lookup) {
    const Member *cache = cache_read_by(reader, lookup);
    if (cache) {
        reader->gates.only_first_time = reader->gates.fills_a_cache = true;
        reader->gates.is_static |= is_static(cache);
    }
    return cache;
}

// The search, or the call of a helper with one, whose failure gives a test this value; or NULL.
static const Node *failed_search_in(const Reader *reader, const Node *test, bool value) {
    for (test = unwrap(test); test && !is(test, N_CALL);) {
        bool is_negation = is(test, N_UNARY) && *test->source == '!';
        bool is_either = is(test, N_BINARY) && same(test->text, value ? "||" : "&&");
        test = is_negation || is_either ? unwrap(test + 1) : NULL;
        value ^= is_negation;
    }
    const Member *helper = test && !value ? bind(reader->judge, test + 1).member : NULL;
    bool searches = helper ? mentions(short_code(helper->declaration), SEARCHES)
                           : one_of(name_of(test), SEARCHES " " OTHER_SEARCHES);
    return searches && !value ? test : NULL;
}

static bool note_gap(Reader *reader, const Node *variable) {
    variable = is(variable, N_ELEMENT) ? unwrap(variable + 1) : variable;
    Binding binding = bind(reader->judge, variable);
    const Member *member = name_of(variable) ? member_of(reader->judge, variable) : NULL;
    if (is(parent_of(binding.local), N_DECLARATOR) &&
        note_cache(reader, unwrap(declared_value(binding.local)))) {
        return true;
    }
    bool is_flag = member && same(name_of(member->type), "bool");
    bool is_gap =
        is_flag ? binding.member &&
                      (is_filled_here(reader, variable) || is_raised_by_the_call(reader, member)) &&
                      !is_ever_lowered(reader, member)
        : binding.local ? !is_parameter(binding.local) && is_filled_here(reader, variable)
        : member        ? is_filled_for_good(reader, member)
                        : is_filled_here(reader, variable);
    reader->gates.only_first_time |= is_gap;
    if (is_gap && member && !is(member->type, N_GENERIC) && !is(member->type, N_WRAPPED_TYPE)) {
        reader->gates.gap = member;
    }
    reader->gates.is_static |= is_gap && is_static(member);
    return is_gap;
}

// A timer is a variable that is given the time, or a frame's share of it.
static bool reads_a_timer(const Reader *reader, const Node *test) {
    EACH_WITHIN(each, test) {
        const Member *member = is(each, N_IDENTIFIER) ? bind(reader->judge, each).member : NULL;
        Nodes uses = member && one_of(name_of(member->type), "float double")
                         ? uses_of(reader->judge, binding_of(member))
                         : (Nodes){0};
        for (size_t i = 0; i < uses.count && i < MAX_VARIABLE_USES; i++) {
            if (mentions(write_at(uses.items[i]), FRAME_TIMES)) {
                return true;
            }
        }
    }
    return false;
}

// What a test of the form "it is missing, or it does not fit" is about; or NULL.
static const Node *tested_for_misfit(const Node *test, bool value) {
    const char *either = value ? "||" : "&&";
    const Node *first = test;
    while (is(first, N_BINARY) && same(first->text, either)) {
        first = unwrap(child(first, R_LEFT));
    }
    bool if_empty = is(first, N_UNARY);
    const Node *variable = is(first, N_UNARY)        ? unwrap(first + 1)
                           : is(first, N_IDENTIFIER) ? first
                                                     : tested_for_empty(first, &if_empty);
    return first != test && if_empty == value && name_of(variable) &&
                   mentions(last_child(test), name_of(variable))
               ? variable
               : NULL;
}

// Unity's objects can be tested as if they were flags.
static bool is_unity_object(const Judge *judge, const Node *test) {
    Type type = is(test, N_IDENTIFIER) ? type_of(judge, test) : (Type){0};
    return type.class || (type.is_engine && type.node);
}

// That of a literal. -1 for anything else.
static long number_at(const Node *node) {
    return is(node, N_OTHER) && node->size == 1 && isdigit((unsigned char)*node->source)
               ? strtol(node->source, NULL, 10)
               : -1;
}

// As in "if (shown != wanted) { shown = wanted; ... }".
static bool catches_up(const Reader *reader, const Node *test, bool value) {
    bool differs =
        value && is(test, N_BINARY) && same(test->text, "!=") && test->role == R_CONDITION;
    const Node *branch = differs ? child(parent_of(test), R_CONSEQUENCE) : NULL;
    EACH_CHILD(statement, short_code(branch)) {
        const Node *assignment = is(statement, N_STATEMENT) ? statement + 1 : NULL;
        const Node *left = is(assignment, N_ASSIGN) ? child(assignment, R_LEFT) : NULL;
        if (left && bind(reader->judge, left).member && mentions(test, name_of(left)) &&
            name_of(last_child(assignment)) && mentions(test, name_of(last_child(assignment)))) {
            return true;
        }
    }
    return false;
}

static void read_simple_test(Reader *reader, const Node *test, bool value) {
    bool if_empty = false;
    const Node *variable = tested_for_empty(test, &if_empty);
    if (note_cache(reader, failed_search_in(reader, test, value))) {
        return;
    }
    if (variable) {
        bool is_doubt = if_empty == value && !note_gap(reader, variable);
        reader->gates.doubts += is_doubt;
        // A component makes another only once the last has gone.
        reader->gates.is_seldom |= is_doubt && is_component(reader->judge->class) &&
                                   bind(reader->judge, variable).member &&
                                   is_filled_here(reader, variable);
    } else if (catches_up(reader, test, value)) {
        reader->gates.is_seldom = true;
    } else if (tested_for_misfit(test, value) ||
               (is(test, N_BINARY) && mentions(test, "Screen") && mentions(test, "width height") &&
                find_text(test->source, test->length, value ? "!=" : "=="))) {
        // An object's size may change in play, where its shader does not.
        const Node *kept = mentions(test, "shader") ? tested_for_misfit(test, value) : NULL;
        reader->gates.is_seldom |= !kept || !note_gap(reader, kept);
    } else if (mentions(test, PRESSES) && (mentions(test, TRIGGERS) ||
                                           find_text(test->source, test->length, TRIGGER_BUTTON))) {
        reader->gates.doubts += TRIGGER_DOUBTS;
    } else if (mentions(test, PRESSES)) {
        reader->gates.on_press |= value;
    } else if (is(test, N_THIS) || one_of(name_of(test), LIVENESS) ||
               (value && is_unity_object(reader->judge, test))) {
        return;
    } else if (mentions(test, CLOCKS) || reads_a_timer(reader, test)) {
        reader->gates.is_timed = true;
        reader->gates.is_seldom |=
            is(test, N_BINARY) && one_of(test->text, value ? "> >=" : "< <=") &&
            is(test + 1, N_IDENTIFIER) && number_at(last_child(test)) > LONGEST_PERIOD;
    } else if (one_of(name_of(test), SEARCHES " IsCreated")) {
        reader->gates.doubts += value || !note_gap(reader, receiver_of(test));
    } else {
        reader->gates.doubts += value || is(test, N_CALL) || !note_gap(reader, test);
    }
}

// The node runs only if the condition has this value.
static void read_test(Reader *reader, const Node *test, bool value, int depth) {
    test = unwrap(test);
    if (!test || depth > MAX_CONDITION_DEPTH) {
        reader->gates.doubts++;
    } else if (is(test, N_UNARY) && *test->source == '!') {
        read_test(reader, nth_child(test, 0), !value, depth + 1);
    } else if (is(test, N_BINARY) && same(test->text, value ? "&&" : "||")) {
        read_test(reader, child(test, R_LEFT), value, depth + 1);
        read_test(reader, child(test, R_RIGHT), value, depth + 1);
    } else {
        read_simple_test(reader, test, value);
    }
}

static bool leaves(const Node *statement) {
    const Node *last = is(statement, N_BLOCK) ? last_child(statement) : statement;
    return is(last, N_RETURN) || is(last, N_JUMP) || is(last, N_THROW) ||
           (is(last, N_YIELD) && last->size == 1);
}

static bool evicts(const Reader *reader, const Member *cache) {
    Nodes uses = cache ? uses_of(reader->judge, binding_of(cache)) : (Nodes){0};
    bool found = false;
    for (size_t i = 0; i < uses.count && i < MAX_VARIABLE_USES; i++) {
        found |= same(name_of(parent_of(uses.items[i])), "Remove");
    }
    return found;
}

static bool has_a_return(const Node *statement) {
    EACH_WITHIN(each, short_code(statement)) {
        if (is(each, N_RETURN)) {
            return true;
        }
    }
    return false;
}

static void read_earlier_exits(Reader *reader, const Node *statement) {
    const Node *each = parent_of(statement) + 1;
    for (int i = 0; each < statement && i < MAX_EARLIER_STATEMENTS; i++, each += each->size) {
        if (is(each, N_IF) && leaves(child(each, R_CONSEQUENCE))) {
            read_test(reader, child(each, R_CONDITION), false, 0);
        } else if (is(each, N_IF) && has_a_return(child(each, R_CONSEQUENCE))) {
            // A cache may check that what it has found is still good.
            const Node *search = failed_search_in(reader, child(each, R_CONDITION), false);
            note_cache(reader, evicts(reader, cache_read_by(reader, search)) ? NULL : search);
        }
    }
}

// A loop over a list that yields a frame for each item only spreads out one job.
static bool waits_between_rounds(const Node *loop) {
    bool is_counted = starts_with(loop->source, "for");
    for (const Node *each = loop; contains(loop, each) && each < loop + MAX_LOOP_NODES; each++) {
        if ((is(each, N_AWAIT) || (is(each, N_YIELD) && each->size > 1)) &&
            (!is_counted || mentions(each, DELAYS))) {
            return true;
        }
    }
    return false;
}

long longest_delay_in(const Node *code) {
    long longest = 0;
    EACH_WITHIN(each, short_code(code)) {
        if (is(each, N_NEW) && one_of(name_of(each), DELAYS)) {
            longest = MAX(longest, number_at(argument_of(each, 0)));
        }
    }
    return longest;
}

// Whether a loop that waits has a long delay, or only counts through a few rounds.
static bool is_slow(const Node *loop) {
    const Node *start = starts_with(loop->source, "for") ? child_of_kind(loop, N_VARIABLES) : NULL;
    long first = number_at(last_child(last_child(start)));
    long last = number_at(last_child(child(loop, R_CONDITION)));
    return (first >= 0 && last >= 0 && labs(last - first) <= FEW_ROUNDS) ||
           longest_delay_in(loop) > LONGEST_PERIOD;
}

static void read_step(Reader *reader, const Node *node) {
    const Node *parent = parent_of(node);
    Gates *gates = &reader->gates;
    if (node->role == R_CONSEQUENCE || node->role == R_ALTERNATIVE) {
        read_test(reader, child(parent, R_CONDITION), node->role == R_CONSEQUENCE, 0);
    } else if (node->role == R_RIGHT && one_of(parent->text, "?? ?\?=")) {
        note_gap(reader, unwrap(child(parent, R_LEFT)));
    } else if (is(parent, N_BLOCK)) {
        read_earlier_exits(reader, node);
    } else if (is(parent, N_SWITCH_BODY) || is(parent, N_CATCH)) {
        gates->doubts++;
    } else if ((is(parent, N_LOOP) || is(parent, N_FOREACH)) && node->role == R_BODY) {
        gates->in_loop = true;
        // A loop that goes on until it has filled a variable only tries again.
        const Node *test = starts_with(parent->source, "for") ? NULL : child(parent, R_CONDITION);
        if (test && !starts_with(test->source, "true")) {
            read_test(reader, test, true, 0);
        }
        gates->loop = waits_between_rounds(parent) ? parent : NULL;
        gates->is_seldom |= gates->loop && is_slow(parent);
    }
}

Gates gates_of(Spot spot) {
    Reader reader = {spot.judge, spot.node, code_around(spot.node), {0}};
    for (const Node *node = spot.node; node != reader.code && parent_of(node) && !reader.gates.loop;
         node = parent_of(node)) {
        read_step(&reader, node);
    }
    return reader.gates;
}

bool is_tested(const Node *node) {
    for (; node && !is(node, N_BLOCK) && !is_function(node); node = parent_of(node)) {
        if (node->role == R_CONDITION || (is(node, N_BINARY) && one_of(node->text, "< > <= >=")) ||
            (node->role == R_VALUE && child_of_kind(parent_of(node), N_SWITCH_BODY))) {
            return true;
        }
    }
    return false;
}
