#include "csharp/usage/carried_state.h"

#include "csharp/analysis/callers.h"
#include "csharp/analysis/stale_fields.h"
#include "csharp/usage/engine_state.h"
#include "csharp/usage/frequency.h"

#include <ctype.h>

enum {
    MAX_SETUP_DEPTH = 3,
    MAX_SETUP_CALLERS = 12,
    MAX_EVENT_USES = 1000,
};

// A pool may tell its objects that a use starts by sending them a message.
static bool is_sent_as_a_message(const Judge *judge, const Node *method) {
    static const char *const senders[] = {"SendMessage", "BroadcastMessage"};
    for (size_t i = 0; is(method, N_METHOD) && !nth_parameter(method, 0) && i < COUNT_OF(senders);
         i++) {
        const Spots *calls = spots_named(judge->program, senders[i]);
        for (size_t j = 0; j < calls->count && j < MAX_CHANGES; j++) {
            const Node *name = argument_of(parent_of(calls->items[j].node), 0);
            if (name && same(text_of_literal(judge->arena, name), name_of(method))) {
                return true;
            }
        }
    }
    return false;
}

static bool is_within_setup(Spot spot, const Class *class, int depth) {
    const Node *member = member_around(spot.node);
    const Node *code = code_around(spot.node);
    if (one_of(name_of(member), REUSE_MESSAGES) || prepares(member, class) ||
        is_sent_as_a_message(spot.judge, member)) {
        return true;
    }
    // A coroutine goes on into the use.
    Spots callers = code && depth < MAX_SETUP_DEPTH && !is_coroutine(code)
                        ? callers_in_project(spot.judge, code)
                        : (Spots){0};
    for (size_t i = 0; i < callers.count && i < MAX_SETUP_CALLERS; i++) {
        if (is_within_setup(callers.items[i], class, depth + 1)) {
            return true;
        }
    }
    return false;
}

bool is_in_setup(Spot spot, const Class *class) {
    return is_within_setup(spot, class, 0);
}

// A pool may call Start again itself, and Reset is the Editor's only if nothing else calls it.
bool runs_only_at_birth(Spot spot) {
    const Node *code = code_around(spot.node);
    if (!runs_only_from(spot, "new Awake Start")) {
        return one_of(name_of(code), EDITOR_MESSAGES) &&
               !callers_in_project(spot.judge, code).count;
    }
    const Spots callers =
        one_of(name_of(code), "Awake Start") ? callers_in_project(spot.judge, code) : (Spots){0};
    EACH(caller, &callers) {
        if (!one_of(name_of(member_around(caller->node)), "Awake Start")) {
            return false;
        }
    }
    return true;
}

bool runs_at_each_use(Spot spot) {
    return frequency_of_code(spot, IN_THE_GAME).rate != RATE_NEVER && !runs_only_at_birth(spot) &&
           !runs_only_from(spot, "OnDestroy OnApplicationQuit");
}

const char *constant_of(const Judge *judge, const Node *value) {
    value = unwrap(value);
    bool is_simple = is(value, N_OTHER) && value->size == 1;
    bool is_enumerator = is(value, N_MEMBER) && is(value + 1, N_IDENTIFIER) &&
                         !is_bound(bind(judge, value + 1)) && !member_of(judge, value) &&
                         !one_of(name_of(value + 1), CLOCKS " transform gameObject");
    if (is_simple && isdigit((unsigned char)*value->source)) {
        return arena_printf(judge->arena, "%g", strtod(value->source, NULL));
    }
    return is_simple || is_enumerator ? spell(judge->arena, value) : NULL;
}

// "if (!ready) { ready = true; body = GetComponent<Body>(); }" is meant to last, and so is a flag
// that keeps a warning from being logged twice.
static bool marks_a_lasting_setup(const Node *change) {
    const Node *block = parent_of(parent_of(change));
    EACH_CHILD(statement, block) {
        const Node *assignment = is(statement, N_STATEMENT) ? statement + 1 : NULL;
        const Node *value = is(assignment, N_ASSIGN) ? unwrap(last_child(assignment)) : NULL;
        if (is(value, N_NEW) || one_of(name_of(value), "GetComponent* Find* Instantiate") ||
            one_of(name_of(assignment), "LogWarning LogError")) {
            return true;
        }
    }
    return false;
}

typedef struct History {
    const Class *class;
    const char *first_value; // if it is a constant
    Spot step;               // a change that builds on the old value
    Spot latch;              // one that gives it a constant
    Spot stamp;              // one at its birth that gives it the time
    Strings constants;
    bool is_restored;
    bool is_tested;
    bool is_compared; // with anything, the clock included
} History;

static bool reads_the_time(const Node *expression) {
    return mentions(expression, "Time") &&
           mentions(expression, "time unscaledTime timeSinceLevelLoad");
}

static void note_assignment(History *history, Spot use, const Node *assignment) {
    const char *constant = constant_of(use.judge, child(assignment, R_RIGHT));
    if (runs_only_at_birth(use)) {
        history->first_value = constant;
        history->stamp = reads_the_time(child(assignment, R_RIGHT)) ? use : (Spot){0};
    } else if (!constant || is_in_setup(use, history->class) || marks_a_lasting_setup(assignment)) {
        history->is_restored = true;
    } else if (runs_at_each_use(use)) {
        history->latch = history->latch.node ? history->latch : use;
        PUSH(use.judge->arena, &history->constants, constant);
    }
}

static bool scales(const Node *write) {
    return is(write, N_ASSIGN) && (same(write->text, "*=") || same(write->text, "/="));
}

// A stamp that is only compared with an earlier copy of itself is meant to go on counting.
static bool affects_behaviour(const Judge *judge, const Node *use) {
    const Node *parent = parent_of(use);
    bool is_stamp = is(parent, N_BINARY) && one_of(parent->text, "== !=") &&
                    is(use == parent + 1 ? last_child(parent) : parent + 1, N_IDENTIFIER) &&
                    bind(judge, use == parent + 1 ? last_child(parent) : parent + 1).local;
    // Whatever reads a value that is scaled again and again, or that indexes, gets another result.
    const Node *write = write_at(use);
    return (is_tested(use) && !is_stamp && !same(parent->text, "%") && !mentions(parent, "Time")) ||
           (scales(write) && !is_literal(child(write, R_RIGHT), "-1")) ||
           is(call_given(use), N_ELEMENT);
}

// A value that wraps round, a timer that is wound up again, and a scaling that has a counterpart
// all come back by themselves.
static bool comes_round(const History *history, const Node *write) {
    const Node *earlier = history->step.node ? write_at(history->step.node) : NULL;
    if (!is(write, N_ASSIGN)) {
        return false;
    }
    return same(write->text, "%=") || same(unwrap(last_child(write))->text, "%") ||
           (is(earlier, N_ASSIGN) &&
            ((scales(write) && scales(earlier)) ||
             (!same(write->text, earlier->text) &&
              mentions(write, FRAME_TIMES) != mentions(earlier, FRAME_TIMES) &&
              member_around(write) == member_around(earlier))));
}

static void note_use(History *history, Spot use, bool is_collection) {
    const Node *call = use.node->role != R_FUNCTION && receiver_of(parent_of(use.node)) == use.node
                           ? parent_of(parent_of(use.node))
                           : NULL;
    Change change = change_at(use.node);
    const Node *write = write_at(use.node);
    bool is_emptied = is_collection && one_of(name_of(call), REMOVERS);
    if (is(parent_of(parent_of(use.node)), N_INITIALIZER) || is(write, N_ARGUMENT) || is_emptied) {
        history->is_restored = true;
    } else if (change == REPLACED && is(write, N_ASSIGN)) {
        note_assignment(history, use, write);
    } else if (change == ALTERED && (write || (is_collection && is(call, N_CALL)))) {
        history->is_restored |= comes_round(history, write) || is_in_setup(use, history->class) ||
                                (is_collection && is_fresh(use.judge, argument_of(call, 0))) ||
                                (is(write, N_ASSIGN) && is(unwrap(last_child(write)), N_CALL) &&
                                 !same(name_of(receiver_of(last_child(write))), "Mathf"));
        history->step = history->step.node || !runs_at_each_use(use) ? history->step : use;
    }
    history->is_tested |= affects_behaviour(use.judge, use.node);
    history->is_compared |= is_tested(use.node);
}

// That of a private field whose enum its own script declares; or NULL.
static const char *first_enumerator_of(const Judge *judge, const Member *field) {
    bool is_saved = (field->declaration->modifiers & M_PUBLIC) ||
                    has_attribute(field->declaration, "SerializeField");
    const Node *script = is_saved ? NULL : short_code(field->part->script->syntax.root);
    EACH_WITHIN(each, script) {
        const Node *first = is(each, N_OTHER) && same(name_of(each), name_of(field->type))
                                ? nth_child(child(each, R_BODY), 0)
                                : NULL;
        if (name_of(first) && !child(first, R_VALUE)) {
            return arena_printf(judge->arena, "%s.%s", name_of(each), name_of(first));
        }
    }
    return NULL;
}

static Spot lasting_change_of(Judge *judge, const Member *field) {
    const char *type = name_of(field->type);
    bool is_collection = one_of(type, "List HashSet");
    History history = {.class = judge->class,
                       .first_value = field->value         ? constant_of(judge, field->value)
                                      : same(type, "bool") ? "false"
                                      : same(type, "int")  ? "0"
                                                           : first_enumerator_of(judge, field)};
    const Uses *uses = uses_in_project(judge, field);
    EACH(use, &uses->sure) {
        note_use(&history, *use, is_collection);
    }
    EACH(use, &uses->possible) {
        history.is_restored |= change_at(use->node) != UNCHANGED;
    }
    // A value that the Inspector gave may be any of the constants.
    history.is_restored |= !uses->are_all || (history.latch.node && !history.first_value &&
                                              !one_of(type, "int float"));
    // A counter that is given a constant starts again, unless that only stops it at zero.
    EACH(constant, &history.constants) {
        history.is_restored |=
            same(*constant, history.first_value) ||
            (same(*constant, "0") ? !history.first_value : history.step.node != NULL);
    }
    if (history.stamp.node && history.is_compared && !history.is_restored && !history.step.node) {
        return history.stamp;
    }
    bool is_number = one_of(type, "int float double uint long short byte");
    return history.is_restored || !history.is_tested ? (Spot){0}
           : history.latch.node                      ? history.latch
           : is_number || is_collection              ? history.step
                                                     : (Spot){0};
}

void add_carried(Arena *arena, CarriedState *state, const char *name, Spot change) {
    EACH(each, state) {
        change.node = same(each->name, name) ? NULL : change.node;
    }
    if (change.node && state->count < MAX_CHANGES) {
        PUSH(arena, state, (Carried){name, change});
    }
}

bool collects_handlers(Spot event) {
    const Member *member = member_of(event.judge, event.node);
    const Node *write = write_at(event.node);
    if (write && (!member || !(is(member->declaration, N_EVENT_FIELD) ||
                               one_of(name_of(member->type), DELEGATE_TYPES)))) {
        return false;
    }
    const Spots *spots = spots_named(event.judge->program, name_of(event.node));
    for (size_t i = 0; i < spots->count && i < MAX_EVENT_USES; i++) {
        Spot use = spots->items[i];
        const Node *change = write_at(use.node);
        bool is_related =
            member ? member_of(use.judge, use.node) == member || !member_of(use.judge, use.node)
                   : use.judge->class == event.judge->class || pool_holding(use.judge->class);
        if (is_related &&
            ((change && !same(change->text, "+=")) ||
             one_of(name_of(parent_of(use.node)), "RemoveListener RemoveAllListeners"))) {
            return false;
        }
    }
    return spots->count <= MAX_EVENT_USES;
}

CarriedState state_carried_by(Judge *judge) {
    CarriedState state = {0};
    Pointers fields = state_fields_of(judge);
    EACH(each, &fields) {
        const Member *field = *each;
        add_carried(judge->arena, &state, field->name, lasting_change_of(judge, field));
    }
    add_engine_state(judge, &state);
    return state;
}
