// The tick: settling, then policies that have become stricter, the budget, and the checks.
#include "element/budget.h"
#include "element/checks.h"
#include "element/destroy.h"
#include "element/queue.h"
#include "element/room.h"
#include "element/schedule.h"
#include "element/settle.h"
#include "element/source_asset.h"
#include "element/tracking.h"

static weir_status shrink_overfull(weir_runtime *runtime, wr_deadline *deadline) {
    for (size_t done = 0; !wr_list_empty(&runtime->overfull_sources); done++) {
        weir_source *source = WR_CONTAINER(runtime->overfull_sources.next, weir_source, overfull);
        bool fits = source->queue.count <= source->keeps || wr_list_empty(&source->queue.evictable);
        if (fits ? !wr_deadline_allows_chore(deadline, done) : !wr_deadline_step(deadline)) {
            return WEIR_INCOMPLETE;
        }
        if (fits) {
            wr_list_detach(&source->overfull);
        } else {
            wr_element_destroy(wr_element_at(source->queue.evictable.next), WR_BY_POLICY);
        }
    }
    return WEIR_OK;
}

static bool may_have_upkeep(const weir_runtime *runtime) {
    return wr_budget_may_have_work(&runtime->budget) || runtime->checking.desc.automatic ||
           !wr_list_empty(&runtime->overfull_sources) || !wr_list_empty(&runtime->awaiting_sources);
}

// `status` is how settling went.
WR_NOINLINE static weir_status do_upkeep(weir_runtime *runtime, weir_status status,
                                         wr_deadline *deadline) {
    if (status == WEIR_OK) {
        status = shrink_overfull(runtime, deadline);
    }
    if (status == WEIR_OK && wr_budget_may_have_work(&runtime->budget)) {
        status = wr_budget_enforce(runtime, deadline);
    }
    if (!wr_list_empty(&runtime->awaiting_sources) &&
        !wr_drop_awaited_assets(runtime, WR_AWAITED_ASSET_NS, deadline)) {
        status = WEIR_INCOMPLETE;
    }
    return runtime->checking.desc.automatic && !wr_run_due_checks(runtime, deadline)
               ? WEIR_INCOMPLETE
               : status;
}

WEIR_INLINE weir_status tick_runtime(weir_runtime *runtime, weir_limit limit, bool is_slow_path) {
    if (!wr_begin_sweep(runtime, "weir_runtime_tick")) {
        return WEIR_ERR_BUSY;
    }
    runtime->tick_due_ns = UINT64_MAX;
    wr_deadline deadline = {
        .context = &runtime->context, .limit = limit, .start_ns = runtime->now_ns};
    weir_status status = wr_list_empty(&runtime->ready)
                             ? WEIR_OK
                             : wr_settle_ready(runtime, &runtime->ready, &deadline);
    if (may_have_upkeep(runtime)) {
        status = do_upkeep(runtime, status, &deadline);
    }
    WR_NOTIFY(runtime, ticked, runtime->now_ns);
    status = wr_list_empty(&runtime->ready) ? status : WEIR_INCOMPLETE;
    if (is_slow_path && status != WEIR_OK) {
        wr_wake_now(runtime);
    }
    wr_end_sweep(runtime);
    return status;
}

WR_NOINLINE static weir_status tick_slowly(weir_runtime *runtime, weir_limit limit,
                                           const void *caller) {
    WR_RETURN_GUARDED_AS("weir_runtime_tick", caller, runtime,
                         runtime ? tick_runtime(runtime, limit, true) : WEIR_ERR_NULL, (void)0);
}

weir_status weir_runtime_tick(weir_runtime *runtime, weir_limit limit) {
    return WEIR_UNLIKELY(!runtime || runtime->needs_slow_path)
               ? tick_slowly(runtime, limit, WR_CALLER)
               : tick_runtime(runtime, limit, false);
}

static weir_status note_low_memory(weir_runtime *runtime) {
    if (!runtime) {
        return WEIR_ERR_NULL;
    }
    runtime->budget.memory_is_low = true;
    if (runtime->sweeping || runtime->builds || wr_is_in_mid_change(runtime)) {
        wr_wake_now(runtime);
        return WEIR_OK;
    }
    return weir_runtime_tick(runtime, WEIR_NO_LIMIT);
}

weir_status weir_runtime_low_memory(weir_runtime *runtime) {
    WR_RETURN_GUARDED(runtime, note_low_memory(runtime));
}
