// Follows an object through expressions, variables and members.
#include "csharp/usage/tracker.h"

void track_to(Tracker *tracker, Tracked value, const Node *node) {
    track(tracker, moved(value, value.judge, node));
}

bool is_untracked(Tracker *tracker, const void *what, Tracked value) {
    const void *state = value.is_wrapped ? tracker : NULL;
    tracker->trail.is_lost |= ++tracker->steps > MAX_TRAIL_STEPS;
    return tracker->steps <= MAX_TRAIL_STEPS &&
           table_add_once(&tracker->scratch, &tracker->seen,
                          addresses_key(&tracker->scratch, what, state));
}

void track_end(Tracker *tracker, Tracked value, const Node *at) {
    if (!value.is_wrapped) {
        PUSH(tracker->arena, &tracker->trail.ends, (Spot){value.judge, at});
        tracker->trail.ends_at_once |= !value.is_kept;
    }
}

void track_local(Tracker *tracker, Tracked value, const Node *local) {
    if (!local || !is_untracked(tracker, local, value)) {
        return;
    }
    const Node *variables = parent_of(parent_of(local));
    const char *statement = is(variables, N_VARIABLES) ? parent_of(variables)->source : "";
    if (starts_with(statement, "using") || starts_with(statement, "await using")) {
        track_end(tracker, value, variables);
    }
    Nodes uses = uses_of(value.judge, (Binding){.local = local});
    EACH(use, &uses) {
        track_to(tracker, value, *use);
    }
}

static void track_all(Tracker *tracker, Tracked value, const Spots *spots) {
    for (size_t i = 0; i < spots->count && tracker->steps <= MAX_TRAIL_STEPS; i++) {
        track(tracker, moved(value, spots->items[i].judge, spots->items[i].node));
    }
}

// Whether a setter passed the value on.
static bool track_setter(Tracker *tracker, Tracked value, const Member *property) {
    Judge *judge = judge_of_part(value.judge->program, property->part);
    Pointers uses = is(property->declaration, N_PROPERTY)
                        ? named_within(judge, property->declaration, "value")
                        : (Pointers){0};
    EACH(use, &uses) {
        track(tracker, moved(value, judge, *use));
    }
    return uses.count;
}

static void track_member(Tracker *tracker, Tracked value, const Member *member) {
    value.is_kept = true;
    if (is_untracked(tracker, member, value)) {
        const Uses *uses = uses_in_project(value.judge, member);
        tracker->trail.is_lost |= !uses->are_all;
        if (has_attribute(member->declaration, "DeallocateOnJobCompletion")) {
            track_end(tracker, value, value.node);
            tracker->trail.ends_at_once = true;
        }
        track_all(tracker, value, &uses->sure);
        track_all(tracker, value, &uses->possible);
    }
}

// Such as material, materials and sharedMaterial, or texture and mainTexture.
static bool is_same_slot(const char *a, const char *b) {
    static const char *const families[] = {"*aterial *aterials", "*esh", "texture mainTexture",
                                           "*prite"};
    bool found = same(a, b);
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        found |= one_of(a, families[i]) && one_of(b, families[i]);
    }
    return found;
}

// Any local or lookup in the class may give the same object. Another member does not.
static void track_slot(Tracker *tracker, Tracked value, const Node *slot) {
    static const char *const aliases[] = {NULL,   "material",   "materials", "sharedMaterial",
                                          "mesh", "sharedMesh", "texture",   "mainTexture"};
    Judge *judge = value.judge;
    const Member *object = receiver_of(slot) ? member_of(judge, receiver_of(slot)) : NULL;
    value.is_kept = true;
    for (size_t i = 0; i < COUNT_OF(aliases); i++) {
        const char *name = i ? aliases[i] : name_of(slot);
        EACH(part, &judge->class->parts) {
            const Pointers *names =
                uses_in(judge->arena, *part, is_same_slot(name, name_of(slot)) ? name : NULL);
            for (size_t j = 0; j < names->count && tracker->steps++ < MAX_TRAIL_STEPS; j++) {
                const Node *access = expression_named_by(names->items[j]);
                const Node *receiver = receiver_of(access);
                const Member *other = receiver ? member_of(judge, receiver) : NULL;
                if (receiver && (!object || !other || object == other) &&
                    !member_of(judge, access)) {
                    track_to(tracker, value, access);
                }
            }
        }
    }
    const Spots *elsewhere = object ? &uses_in_project(judge, object)->sure : &(Spots){0};
    EACH(use, elsewhere) {
        const Node *access = parent_of(use->node);
        if (receiver_of(access) == use->node && is_same_slot(name_of(access), name_of(slot))) {
            track(tracker, moved(value, use->judge, access));
        }
    }
    tracker->trail.is_lost |= tracker->steps >= MAX_TRAIL_STEPS;
}

// The variable that an "out" argument names or declares, or that a pattern declares.
static const Node *variable_at(const Node *node) {
    return is(node, N_INLINE_DECLARATION) ? child(node, R_NAME) : node;
}

// Whether an access gives what its receiver holds. That of a generic class is such a member, since
// the class's many instances would otherwise be taken for one.
static bool is_contents(const Judge *judge, const Node *access) {
    const Member *member = member_of(judge, access);
    return member ? !is_method(member) && !is_static(member) && !is(receiver_of(access), N_THIS) &&
                        is(member->type, N_IDENTIFIER) &&
                        mentions(child_of_kind(member->part->node, N_TYPE_PARAMETERS),
                                 name_of(member->type))
                  : one_of(name_of(access), CONTENTS);
}

// Whether other code sees what is put in a local, or in the collection that it stands for.
static bool is_shared(const Node *local, bool is_element) {
    const Node *value = unwrap(declared_value(local));
    const Node *declaration = parent_of(local);
    if (is_element) {
        return is_parameter(local) || (name_of(value) && !is(value, N_NEW));
    }
    return is(declaration, N_PARAMETER) &&
           (starts_with(declaration->source, "out ") || starts_with(declaration->source, "ref "));
}

void track_store(Tracker *tracker, Tracked value, const Node *place, bool is_element) {
    for (place = unwrap(variable_at(place)); is(place, N_ELEMENT); is_element = true) {
        place = unwrap(place + 1);
    }
    if (!name_of(place) || is(place, N_CALL)) {
        tracker->trail.is_lost = true;
        return;
    }
    Judge *judge = value.judge;
    const Node *local = bind(judge, place).local;
    if (local) {
        tracker->trail.is_lost |= is_shared(local, is_element);
        track_local(tracker, value, local);
        return;
    }
    const Member *member = member_named_at(judge, place);
    member = member && is_engine_part(member->part) ? NULL : member;
    if (is_contents(judge, place) && receiver_of(place)) {
        track_store(tracker, value, receiver_of(place), is_element);
        return;
    }
    if (!member && !one_of(name_of(place), NATIVE_SLOTS)) {
        tracker->trail.is_lost |=
            !same(name_of(place), "_") && !type_of(judge, receiver_of(place)).is_engine;
        return;
    }
    if (!(member && track_setter(tracker, value, member)) && !value.is_kept) {
        PUSH(tracker->arena, &tracker->trail.keeps,
             (Keep){{judge, value.node}, place, member, is_element});
    }
    if (member) {
        track_member(tracker, value, member);
    } else {
        track_slot(tracker, value, place);
    }
}

// A collection gives its contents as a result, through an "out" argument, or to a delegate.
static void track_contents(Tracker *tracker, Tracked value, const Node *use) {
    const Node *last = is(use, N_CALL) ? last_child(arguments_of(use)) : NULL;
    if (last && starts_with(last->source, "out ")) {
        track_store(tracker, value, last_child(last), false);
    } else if (last && same(name_of(use), "ForEach")) {
        Spot parameter = parameter_of_delegate(value.judge, last_child(last), 0);
        track_local(tracker, moved(value, parameter.judge, NULL), parameter.node);
        if (one_of(name_of(last_child(last)), DESTROYERS)) {
            track_end(tracker, value, use);
        }
    } else if (!same(name_of(use), "Remove")) {
        track_to(tracker, value, use);
    }
}

static void track_access(Tracker *tracker, Tracked value, const Node *access) {
    const char *name = name_of(access);
    const Node *use = access->role == R_FUNCTION ? parent_of(access) : access;
    if (value.is_wrapped && same(name, "texture")) {
        value.is_wrapped = false;
        track_to(tracker, value, use);
        return;
    }
    PUSH(tracker->arena, &tracker->trail.accesses, (Spot){value.judge, use});
    if (is(use, N_CALL) && one_of(name, DISPOSERS)) {
        track_end(tracker, value, use);
    } else if (!name || one_of(name, SAME_OBJECT " " NATIVE_VIEWS)) {
        track_to(tracker, value, use);
    } else if (is_contents(value.judge, access)) {
        track_contents(tracker, value, use);
    } else if (is(use, N_CALL) && may_serve(name, TIES_TO_OWNER) &&
               !callees_of(value.judge, use).count) {
        tracker->trail.is_lost = true;
    } else if (is(use, N_CALL) && table_get(&value.judge->program->files_by_extension, name)) {
        track_into_callees(tracker, value, use, callees_of(value.judge, use), NULL);
    }
}

// Whether a node declares a local, or has a call fill one in.
static bool names_a_variable(const Node *node) {
    const Node *parent = parent_of(node);
    return is(node, N_IMPLICIT_PARAMETER) || (is(parent, N_FOREACH) && node->role == R_LEFT) ||
           (node->role == R_NAME &&
            (is(parent, N_PARAMETER) || is(parent, N_INLINE_DECLARATION))) ||
           (is(parent, N_ARGUMENT) && starts_with(parent->source, "out "));
}

static void track_from(Tracker *tracker, Tracked value, const Node *parent) {
    const Node *node = value.node;
    bool is_first = node == parent + 1;
    if (names_a_variable(node)) {
        track_local(tracker, value, bind(value.judge, node).local);
    } else if (is(parent, N_ASSIGN) && node->role == R_RIGHT) {
        track_store(tracker, value, child(parent, R_LEFT), false);
        track_to(tracker, value,
                 is(parent_of(parent), N_INITIALIZER) || is(parent_of(parent), N_LAMBDA) ? NULL
                                                                                         : parent);
    } else if (destination_of(node) && node->role != R_NAME && !is(node, N_ARROW)) {
        track_store(tracker, value, destination_of(node), false);
    } else if (is(parent, N_RETURN) || is(parent, N_ARROW) || is(parent, N_LAMBDA)) {
        track_return(tracker, value);
    } else if (is(parent, N_ARGUMENT)) {
        track_argument(tracker, value, parent);
    } else if ((is(parent, N_MEMBER) || is(parent, N_CONDITIONAL_ACCESS)) && is_first) {
        track_access(tracker, value, parent);
    } else if (is(parent, N_FOREACH) && node->role == R_RIGHT) {
        tracker->trail.is_lost |= !is(child(parent, R_LEFT), N_IDENTIFIER);
        track_local(tracker, value, name_of(child(parent, R_LEFT)) ? child(parent, R_LEFT) : NULL);
    } else if (is(parent, N_IS) && is(last_child(parent), N_INLINE_DECLARATION)) {
        track_local(tracker, value, variable_at(last_child(parent)));
    } else if (is(parent, N_YIELD)) {
        tracker->trail.is_lost = true;
    } else if (is(parent, N_OTHER) && starts_with(parent->source, "using")) {
        track_end(tracker, value, parent);
    } else if (is(parent, N_INITIALIZER)) {
        track_to(tracker, value, is(parent_of(parent), N_DECLARATOR) ? parent : parent_of(parent));
    } else if (is(parent, N_WRAPPER) || is(parent, N_CAST) || is(parent, N_AWAIT) ||
               is(parent, N_OTHER) || (is(parent, N_ELEMENT) && is_first) ||
               (is(parent, N_CHOICE) && node->role != R_CONDITION) ||
               (is(parent, N_BINARY) && same(parent->text, "??"))) {
        track_to(tracker, value, parent);
    }
}

void track(Tracker *tracker, Tracked value) {
    const Node *parent = parent_of(value.node);
    if (!parent || (value.node->role == R_LEFT && is(parent, N_ASSIGN)) ||
        !is_untracked(tracker, (const char *)value.node + 1, value)) {
        return;
    }
    tracker->trail.is_lost |= tracker->depth == MAX_TRAIL_DEPTH;
    if (tracker->depth < MAX_TRAIL_DEPTH) {
        tracker->depth++;
        track_from(tracker, value, parent);
        tracker->depth--;
    }
}

Trail trail_of(Spot value, bool is_wrapped) {
    Tracker tracker = {.arena = value.judge->arena};
    track(&tracker, (Tracked){value.judge, value.node, is_wrapped, false});
    arena_free(&tracker.scratch);
    return tracker.trail;
}

Trail trail_of_slot(Spot access) {
    Tracker tracker = {.arena = access.judge->arena};
    Tracked value = {access.judge, access.node, false, false};
    track_slot(&tracker, value, access.node);
    if (is(access.node, N_CALL) && argument_of(access.node, 0)) {
        track_store(&tracker, value, argument_of(access.node, 0), true);
    }
    arena_free(&tracker.scratch);
    return tracker.trail;
}

bool destroys_itself(const Judge *judge, const Node *call) {
    const Node *object = argument_of(call, 0);
    if (is(call, N_CALL) && same(name_of(call), NETWORK_DESTROYER) &&
        same(name_of(receiver_of(call)), NETWORK_OBJECT)) {
        return !receiver_of(receiver_of(call));
    }
    return is(call, N_CALL) && one_of(name_of(call), DESTROYERS) && object && !is(object, N_THIS) &&
           is_component_itself(judge, object);
}

bool deactivates_itself(const Judge *judge, const Node *call) {
    return same(name_of(call), "SetActive") && is_literal(argument_of(call, 0), "false") &&
           receiver_of(call) && is_component_itself(judge, receiver_of(call));
}

const Node *exit_before(Spot value, Spot end) {
    const Node *code = code_around(value.node);
    const Node *variable = destination_of(value.node);
    bool is_local = variable && bind(value.judge, variable).local;
    if (!is_local || code_around(end.node) != code || end.node < value.node ||
        end.node - value.node > MAX_TRAIL_STEPS) {
        return NULL;
    }
    for (const Node *outer = end.node; outer != code; outer = parent_of(outer)) {
        if (is(parent_of(outer), N_TRY) && starts_with(outer->source, "finally")) {
            return NULL;
        }
    }
    // A test of the object itself may show that there is none to free.
    for (const Node *each = value.node; each < end.node;
         each += is_function(each) ? each->size : 1) {
        const Node *branch = is(each, N_IF) ? child(each, R_CONSEQUENCE) : NULL;
        const Node *last = is(branch, N_BLOCK) ? last_child(branch) : branch;
        if (is(last, N_RETURN) && !contains(each, end.node) && !mentions(each, name_of(variable))) {
            return last;
        }
    }
    return NULL;
}
