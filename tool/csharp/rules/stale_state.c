// stale-state: a pooled component changes state during a use, and nothing restores it for the next.
#include "csharp/rules/reporting.h"
#include "csharp/usage/engine_state.h"
#include "csharp/usage/frequency.h"
#include "csharp/usage/pools.h"

static bool gives_back(const Judge *judge, const Node *code) {
    EACH_WITHIN(each, code) {
        if (is(each, N_CALL) && is_pool_business(judge->program, each)) {
            return true;
        }
    }
    return false;
}

static void judge_carried_state(Judge *judge, const Pool *pool) {
    Arena *arena = judge->arena;
    CarriedState state = state_carried_by(judge);
    if (!state.count) {
        return;
    }
    Strings names = {0};
    Spot first = state.items[0].change;
    Defect defect = {.rule = RULE_STALE_STATE,
                     .worst = SEVERITY_WARNING,
                     .harm = HARM_WHILE_ALIVE,
                     .at = first.node,
                     .subject = state.items[0].name};
    EACH(carried, &state) {
        PUSH(arena, &names, carried->name);
        // What changes as the object goes back is changed at every use.
        if (gives_back(judge, short_code(code_around(carried->change.node)))) {
            defect.worst = SEVERITY_ERROR;
        }
        if (carried != state.items) {
            add_related(carried->change.judge, &defect.related, carried->change.node,
                        arena_printf(arena, "This changes %s.", carried->name));
        }
    }
    add_related(pool->at.judge, &defect.related, pool->at.node, "This is the pool.");
    defect.message =
        arena_printf(arena,
                     "%s reuses each %s, and nothing restores %s, which the next use inherits. "
                     "Reset %s in OnEnable.",
                     pool->name, judge->class->name, join(arena, names.items, names.count, ", "),
                     names.count == 1 ? "it" : "them");
    report_defect(seen_from(judge, first.judge), defect);
}

// The event that an access of a taken object leads to, if a handler is added to it there.
static const Node *event_subscribed_at(const Node *access) {
    for (; receiver_of(parent_of(access)) == access; access = parent_of(access)) {
        if (same(name_of(parent_of(access)), "AddListener")) {
            return access;
        }
    }
    const Node *write = write_at(access);
    return write && same(write->text, "+=") ? access : NULL;
}

// A branch that does not hold the take is the one that makes a new object.
static bool is_set_up_once(Spot event, const Take *take) {
    return are_alternatives(event.node, take->spot.node) || event.node < take->spot.node;
}

// Each use adds a handler to an event of the object, beside those of all its earlier uses.
static void judge_take(Judge *judge, const Take *take) {
    Arena *arena = judge->arena;
    EACH(access, &take->trail.accesses) {
        Spot event = {access->judge, code_around(access->node) == code_around(take->spot.node)
                                         ? event_subscribed_at(access->node)
                                         : NULL};
        if (!event.node || !take->pool->gives.count || !collects_handlers(event) ||
            frequency_of(event, IN_THE_GAME).rate <= RATE_ONCE || is_set_up_once(event, take)) {
            continue;
        }
        const char *name = name_of(event.node);
        Defect defect = {.rule = RULE_STALE_STATE,
                         .worst = SEVERITY_ERROR,
                         .harm = HARM_WHILE_ALIVE,
                         .at = event.node,
                         .subject = name,
                         .message = arena_printf(
                             arena,
                             "This adds a handler to %s of an object from %s, which still has "
                             "those of its earlier uses. Remove it when the object goes back.",
                             name, take->pool->name)};
        add_related(take->spot.judge, &defect.related, take->spot.node, "It is taken here.");
        report_defect(seen_from(judge, event.judge), defect);
    }
}

static void judge_changes_at_take(Judge *judge, const Take *take) {
    bool is_reused = take->pool->gives.count || take->pool->is_scanned;
    CarriedState state = is_reused ? state_left_by(take) : (CarriedState){0};
    EACH(carried, &state) {
        Defect defect = {
            .rule = RULE_STALE_STATE,
            .worst = SEVERITY_WARNING,
            .harm = HARM_WHILE_ALIVE,
            .at = carried->change.node,
            .subject = carried->name,
            .message = arena_printf(judge->arena,
                                    "This changes the %s of an object from %s, and the next use "
                                    "starts with what it leaves. Set it afresh at every use.",
                                    carried->name, take->pool->name),
            .cause = arena_printf(judge->arena, "%s %s %s", class_key(take->spot.judge->class),
                                  take->pool->name, carried->name)};
        add_related(take->spot.judge, &defect.related, take->spot.node, "It is taken here.");
        report_defect(seen_from(judge, carried->change.judge), defect);
    }
}

void judge_stale_state(Judge *judge) {
    const Pool *pool = pool_holding(judge->class);
    if (pool && may_be_component(judge->class) && (pool->gives.count || pool->is_scanned)) {
        judge_carried_state(judge, pool);
    }
    Pointers takes = filed_for(judge, &pools_of(judge->program)->takes);
    EACH(take, &takes) {
        judge_take(judge, *take);
        judge_changes_at_take(judge, *take);
    }
}
