#include "lifetime/tracking.h"

enum {
    MOST_CITED_HOLDS = 8
};

void wr_track_hold(weir_hold hold) {
    wr_tracker *tracker = wr_tracker_of(&hold.node->lifetimes->context);
    wr_holding_begin(tracker, hold.serial, "scope hold", 0, wr_call_stack(tracker));
}

void wr_track_hold_end(weir_hold hold) {
    wr_tracker *tracker = wr_tracker_of(&hold.node->lifetimes->context);
    wr_holding_end(tracker, hold.serial, wr_call_stack(tracker));
}

weir_status wr_report_stale_hold(weir_hold hold, const char *call) {
    return wr_report_ended(&hold.node->lifetimes->context, WEIR_ERR_STALE, call, hold.serial,
                           "taken at", "dropped at");
}

void wr_track_deaths(const wr_scope *killed) {
    wr_tracker *tracker = wr_tracker_of(&killed->lifetimes->context);
    for (; killed; killed = killed->next) {
        wr_ending_note(tracker,
                       (wr_ending){.key = killed->identity, .ended = wr_call_stack(tracker)});
    }
}

static bool is_in_tree(const wr_scope *scope, const wr_scope *top) {
    while (scope && scope != top) {
        scope = scope->parent;
    }
    return scope == top;
}

static bool is_cited(const wr_cited_stack *stacks, size_t count, wr_stack_id id) {
    for (size_t i = 0; i < count; i++) {
        if (stacks[i].id == id) {
            return true;
        }
    }
    return false;
}

weir_status wr_report_with_holds(wr_context *context, weir_status status, const char *call,
                                 const char *cause, const weir_lifetimes *lifetimes,
                                 const wr_scope *top) {
    wr_tracker *tracker = wr_tracker_of(&lifetimes->context);
    wr_cited_stack stacks[MOST_CITED_HOLDS] = {0};
    size_t count = 0;
    WR_EACH_LINK(link, &lifetimes->held) {
        const wr_entry *entry = WR_CONTAINER(link, wr_entry, link);
        wr_stack_id taken = 0;
        if (tracker && count < MOST_CITED_HOLDS && is_in_tree(entry->scope, top) &&
            wr_holdings_of(tracker, entry->serial, &taken, 1) && !is_cited(stacks, count, taken)) {
            stacks[count++] = (wr_cited_stack){"a hold was taken at", taken};
        }
    }
    return wr_report_citing(context, status, call, NULL, cause, stacks, count);
}
