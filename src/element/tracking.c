#include "element/tracking.h"

#include "debug/holdings.h"

#include <inttypes.h>

// A lease's key is its id, which never gets this high.
#define UNRECOVERED_KEY(number) ((number) | UINT64_C(1) << 62)
#define CHILD_POOL_KEY(pool) ((pool).bits | UINT64_C(1) << 63)

// Disposing a scope can end a lease too, and only the lifetimes see that call.
static wr_stack_id ending_stack(const weir_runtime *runtime) {
    const wr_tracker *tracker = wr_tracker_of(wr_lifetimes_context(runtime->desc.lifetimes));
    wr_stack_id stack = wr_call_stack(tracker ? tracker : wr_tracker_of(&runtime->context));
    return stack ? stack : wr_stack_capture(NULL);
}

static bool is_held(const wr_lease *lease, wr_stack_id *taken) {
    return lease && wr_holdings_of(wr_tracker_of(&wr_runtime_of(lease->element)->context),
                                   lease->id, taken, 1);
}

// A child that may stay with an idle owner is part of that owner, and nobody has to recover it.
static bool is_part_of_owner(const wr_lease *lease) {
    wr_stack_id taken = 0;
    const wr_child_pool *pool = lease->pool;
    return pool && pool->owner &&
           (pool->stay_attached || !is_held(wr_top_lease(pool->owner), &taken));
}

void wr_track_lease(const wr_lease *lease) {
    wr_tracker *tracker = wr_tracker_of(&wr_runtime_of(lease->element)->context);
    if (!is_part_of_owner(lease)) {
        wr_holding_begin(tracker, lease->id, "element", lease->element->bytes,
                         wr_call_stack(tracker));
    }
}

void wr_track_lease_end(const wr_lease *lease) {
    wr_tracker *tracker = wr_tracker_of(&wr_runtime_of(lease->element)->context);
    wr_stack_id ended = ending_stack(wr_runtime_of(lease->element));
    wr_stack_id taken = 0;
    if (is_held(lease, &taken)) {
        wr_holding_end(tracker, lease->id, ended);
    } else {
        wr_ending_note(tracker, (wr_ending){.key = lease->id, .ended = ended});
    }
}

void wr_track_child_pool_end(weir_child_pool pool) {
    wr_ending_note(wr_tracker_of(&pool.runtime->context),
                   (wr_ending){.key = CHILD_POOL_KEY(pool), .ended = ending_stack(pool.runtime)});
}

weir_status wr_report_stale_element(weir_element element, const char *call) {
    return wr_report_ended(&element.node->context, WEIR_ERR_STALE, call, element.id, "requested at",
                           "its lease ended at");
}

weir_status wr_report_stale_child_pool(weir_child_pool pool, const char *call) {
    return wr_report_ended(&pool.runtime->context, WEIR_ERR_STALE, call, CHILD_POOL_KEY(pool), NULL,
                           "destroyed at");
}

void wr_note_unrecovered(const wr_lease *lease) {
    const wr_context *context = &wr_runtime_of(lease->element)->context;
    wr_stack_id taken = 0;
    if (wr_is_debugging(context) && is_held(lease, &taken)) {
        wr_holding_begin(wr_tracker_of(context),
                         UNRECOVERED_KEY(++wr_runtime_of(lease->element)->unrecovered), "element",
                         lease->element->bytes, taken);
    }
}

void wr_report_unrecovered(weir_runtime *runtime, const char *call) {
    if (runtime->unrecovered) {
        wr_reportf(&runtime->context, WEIR_ERR_LEAK, call, "elements never recovered: %" PRIuPTR,
                   (uintptr_t)runtime->unrecovered);
    }
    for (; runtime->unrecovered; runtime->unrecovered--) {
        wr_holding_end(wr_tracker_of(&runtime->context), UNRECOVERED_KEY(runtime->unrecovered), 0);
    }
}
