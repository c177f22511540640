// Pairs a subscription with whatever is written to end it. Where it cannot tell, it pairs them.
#include "csharp/analysis/escapes.h"
#include "csharp/analysis/subscriptions.h"

enum {
    MAX_CANDIDATES = 256,
    MAX_UNDO_DEPTH = 3,
};

bool have_same_publisher(Judge *judge, const Node *a, const Node *b) {
    return same(spell(judge->arena, a), spell(judge->arena, b)) ||
           (a && b && may_be_same_path(path_of(judge, a), path_of(judge, b)));
}

static void add_direct_removals(const Ledger *ledger, const Subscription *subscription,
                                const char *handler, Removals *removals) {
    Judge *judge = ledger->judge;
    const Pointers *all =
        table_all(&ledger->removals, pair_key(judge, subscription->event, handler));
    removals->is_handed_on |= all->count > MAX_CANDIDATES;
    for (size_t i = 0; i < all->count && !removals->is_handed_on; i++) {
        const Node *removal = all->items[i];
        if (!have_same_publisher(judge, subscription->event, place_emptied_by(removal))) {
            continue;
        }
        if (same(handler, "")) {
            removals->futile = removal;
        } else {
            PUSH(judge->arena, &removals->nodes, removal);
        }
    }
}

// Whether a call leads to a removal in the class that keeps the handler.
static bool takes_out_of(Judge *judge, const Node *call, const Class *keeper, int depth) {
    Callees callees = depth < MAX_UNDO_DEPTH ? callees_of(judge, call) : (Callees){0};
    EACH(callee, &callees) {
        Judge *inner = enter(judge, call, *callee);
        EACH_WITHIN(each, inner ? callee->function : NULL) {
            const Node *emptied = place_emptied_by(each);
            const Member *member = emptied ? member_of(inner, emptied) : NULL;
            if (((emptied || same(each->text, "-")) &&
                 (derives_from(inner->class, keeper) ||
                  (member && member->part->whole == keeper))) ||
                (is(each, N_CALL) && (depth < 1 || is_named_as_an_undo(name_of(each))) &&
                 takes_out_of(inner, each, keeper, depth + 1))) {
                return true;
            }
        }
    }
    return false;
}

static bool does_nothing(const Judge *judge, const Node *call) {
    Callees callees = callees_of(judge, call);
    bool is_idle = callees.are_all;
    EACH(callee, &callees) {
        is_idle &= !child_count(child(callee->function, R_BODY));
    }
    return is_idle;
}

// As Listen(handler, false) and SetCallbacks(null) do.
static bool switches_off(const Node *call) {
    const Node *arguments = arguments_of(call);
    EACH_CHILD(argument, arguments) {
        if (is_literal(last_child(argument), "false") || is(last_child(argument), N_NULL)) {
            return true;
        }
    }
    return false;
}

// `step` is the subscription, or a call of a helper's that leads on from it.
static bool undoes(Spot step, const Node *call, const Storage *storage) {
    Judge *judge = step.judge;
    const char *name = name_of(call);
    if (call == step.node || contains(call, step.node) || !name ||
        (is(step.node, N_CALL) && !have_same_keys(step, (Spot){judge, call}))) {
        return false;
    }
    if (same(name, name_of(step.node))) {
        return switches_off(call) && !switches_off(step.node);
    }
    if (is_named_as_an_undo(name) ||
        (name_of(step.node) && is_opposite(name, name_of(step.node)))) {
        return !does_nothing(judge, call);
    }
    return storage->keeper.member &&
           takes_out_of(judge, call, storage->keeper.member->part->whole, 0);
}

// As Settings.Volume and Settings.Zoom are.
static bool are_other_members(const Judge *judge, const Node *a, const Node *b) {
    const Member *first = member_of(judge, a);
    const Member *second = member_of(judge, b);
    return first && second && first != second && first->part == second->part &&
           first->part->whole != judge->class && !is_method(first) && !is_method(second) &&
           !is(first->value, N_ARROW) && first->value && !is(second->value, N_ARROW) &&
           second->value;
}

static void add_undoing_calls(const Ledger *ledger, const Subscription *subscription,
                              const Pointers *calls, Removals *removals) {
    Judge *judge = ledger->judge;
    const Node *event = subscription->event;
    removals->is_handed_on |= event && calls->count > MAX_CANDIDATES;
    for (size_t i = 0; i < MIN(calls->count, MAX_CANDIDATES); i++) {
        const Node *call = calls->items[i];
        const Node *receiver = receiver_of(call);
        // An event's own removals have been paired already. A helper may remove from anything.
        bool is_apart =
            subscription->manner == BY_EVENT
                ? one_of(name_of(call), "RemoveListener RemoveAllListeners")
                : receiver && event && !have_same_publisher(judge, event, receiver) &&
                      (!callees_of(judge, call).count || are_other_members(judge, event, receiver));
        if (is_apart || !undoes((Spot){judge, subscription->node}, call, &subscription->storage)) {
            continue;
        }
        bool is_lambda = same(handler_key(judge, subscription->handler), "");
        if (is_lambda && calls == table_all(&ledger->calls_by_handler, "") &&
            !one_of(name_of(call), "RemoveAll RemoveWhere")) {
            removals->futile = is_named_as_an_undo(name_of(call)) && receiver && event &&
                                       have_same_publisher(judge, event, receiver)
                                   ? call
                                   : removals->futile;
        } else {
            PUSH(judge->arena, &removals->nodes, call);
        }
    }
}

// A helper of the object's own that subscribes for it may also remember to unsubscribe.
static bool is_undone_by_helper(Spot step, const Storage *storage) {
    Judge *judge = step.judge;
    if (origin_of_self(judge) != ORIGIN_OWN || (judge->callee.function->modifiers & M_STATIC)) {
        return false;
    }
    const Node *event = is(step.node, N_CALL) ? receiver_of(step.node) : child(step.node, R_LEFT);
    EACH_IN_CLASS(call, judge, calls) {
        if (same(place_name(receiver_of(*call)), place_name(event)) &&
            undoes(step, *call, storage) && is_ever_run(judge, *call, NULL)) {
            return true;
        }
    }
    EACH_IN_CLASS(node, judge, assignments) {
        if (place_emptied_by(*node) &&
            same(place_name(place_emptied_by(*node)), place_name(event)) &&
            is_ever_run(judge, *node, NULL)) {
            return true;
        }
    }
    return false;
}

static bool is_seen_to_on_the_way(const Judge *subscriber, const Storage *storage) {
    for (Spot step = storage->store; step.node && step.judge != subscriber;
         step = (Spot){step.judge->caller, step.judge->site}) {
        Disposal disposal = is(step.node, N_CALL) && step.node != storage->store.node
                                ? disposal_of(step.judge, step.node)
                                : (Disposal){0};
        if (disposal.is_handed_on || disposal.endings.count ||
            (step.judge->callee.function && is_undone_by_helper(step, storage))) {
            return true;
        }
    }
    return false;
}

void add_endings(Arena *arena, Removals *removals, const Disposal *disposal) {
    for (size_t i = 0; !disposal->is_handed_on && i < disposal->endings.count; i++) {
        PUSH(arena, &removals->nodes, disposal->endings.items[i]);
    }
}

Removals removals_of(const Ledger *ledger, const Subscription *subscription) {
    Judge *judge = ledger->judge;
    const char *handler = handler_key(judge, subscription->handler);
    Removals removals = {0};
    if (is(subscription->node, N_CALL)) {
        Disposal disposal = disposal_of(judge, subscription->node);
        // A UnityEvent's AddListener gives nothing. One whose result is used gives a handle.
        const Node *node = subscription->node;
        bool is_used =
            call_given(node) || destination_of(node) || call_made_on(node) || disposal.is_returned;
        bool may_give =
            !is(parent_of(node), N_LAMBDA) &&
            (is_used || subscription->manner != BY_EVENT || subscription->storage.store.node);
        removals = (Removals){.variable = disposal.variable,
                              .is_handed_on =
                                  (may_give && (disposal.is_handed_on || disposal.is_returned)) ||
                                  is_given_lifetime_token(judge, subscription->node) ||
                                  is_seen_to_on_the_way(judge, &subscription->storage)};
        add_endings(judge->arena, &removals, &disposal);
    }
    add_direct_removals(ledger, subscription, NULL, &removals);
    add_direct_removals(ledger, subscription, handler, &removals);
    add_undoing_calls(ledger, subscription, table_all(&ledger->calls_by_handler, handler),
                      &removals);
    if (is(subscription->node, N_CALL)) {
        add_undoing_calls(ledger, subscription,
                          table_all(&ledger->calls_by_receiver, place_name(subscription->event)),
                          &removals);
    }
    return removals;
}
