#include "element/budget.h"

#include "element/room.h"
#include "element/schedule.h"
#include "element/settle.h"
#include "element/sizing.h"
#include "element/source_asset.h"
#include "element/sweep.h"
#include "element/tracking.h"

void wr_budget_changed(weir_runtime *runtime) {
    wr_budgeting *budget = &runtime->budget;
    budget->is_over_marks = false;
    wr_fading_set_half_life(&budget->fading, budget->limits.now.half_life_ns);
    if (budget->limits.any && wr_idle_in(&runtime->tally)) {
        wr_wake_now(runtime);
    }
}

static weir_status set_budget(weir_runtime *runtime, const weir_budget *budget, const char *call) {
    if (!runtime) {
        return WEIR_ERR_NULL;
    }
    const char *fault = wr_budget_fault(budget);
    if (fault) {
        return wr_report_because(&runtime->context, WEIR_ERR_INVALID, call, NULL, fault);
    }
    wr_limits *limits = &runtime->budget.limits;
    wr_limits before = *limits;
    wr_limits_set(limits, budget);
    if (before.plan_protects || before.counts_own_memory != limits->counts_own_memory ||
        wr_most_idle_bytes(&before) != wr_most_idle_bytes(limits)) {
        wr_ranking_note_all_changed(&runtime->budget.ranking);
    }
    wr_budget_changed(runtime);
    return WEIR_OK;
}

weir_status weir_runtime_set_budget(weir_runtime *runtime, const weir_budget *budget) {
    WR_RETURN_GUARDED(runtime, set_budget(runtime, budget, __func__));
}

// Children that outlive their owners must settle before they can go too.
static weir_status answer_low_memory(weir_runtime *runtime, wr_deadline *deadline) {
    wr_eviction_run everything = {.victims = {WEIR_EVICT_OLDEST, WR_PROTECTED_UNTIL_LOW_MEMORY, 0},
                                  .reason = WR_BY_LOW_MEMORY};
    weir_status status = wr_evict(runtime, &everything, deadline, NULL);
    if (status == WEIR_OK && !wr_list_empty(&runtime->ready)) {
        status = wr_settle_ready(runtime, &runtime->ready, deadline);
        status = status == WEIR_OK ? wr_evict(runtime, &everything, deadline, NULL) : status;
    }
    if (status != WEIR_OK || !wr_drop_awaited_assets(runtime, 0, deadline) ||
        !wr_joined_trim_all(&runtime->budget.joined, false, deadline) ||
        !wr_free_spares(runtime, !deadline->limit.time_ns, deadline)) {
        return WEIR_INCOMPLETE;
    }
    runtime->budget.memory_is_low = false;
    runtime->budget.owed_bytes = 0;
    return WEIR_OK;
}

static weir_status enforce_marks(weir_runtime *runtime, wr_deadline *deadline) {
    wr_budgeting *budget = &runtime->budget;
    const weir_budget *limits = &budget->limits.now;
    wr_eviction_run run = {.victims = {limits->eviction, WR_UNPROTECTED, limits->min_idle_ns},
                           .extent = WR_ALL_IDLE_BYTES,
                           .keep_bytes = limits->max_idle_bytes,
                           .keep_instances = SIZE_MAX,
                           .reason = WR_BY_BUDGET};
    weir_status status = wr_exceeds(runtime, run.extent, run.keep_bytes, SIZE_MAX)
                             ? wr_evict_to_marks(runtime, &run, deadline)
                             : WEIR_OK;
    run.extent = wr_extent_of_marks(runtime);
    run.keep_bytes = limits->low_bytes;
    run.keep_instances = limits->low_instances;
    // Once set, this stays so until the low marks are reached, however many ticks that takes.
    budget->is_over_marks |=
        wr_exceeds(runtime, run.extent, limits->max_bytes, limits->max_instances);
    if (status == WEIR_OK && budget->is_over_marks) {
        status = wr_evict_to_marks(runtime, &run, deadline);
        budget->is_over_marks &=
            wr_exceeds(runtime, run.extent, limits->low_bytes, limits->low_instances);
    }
    return status;
}

weir_status wr_budget_enforce(weir_runtime *runtime, wr_deadline *deadline) {
    const weir_budget *limits = &runtime->budget.limits.now;
    weir_status status =
        runtime->budget.memory_is_low ? answer_low_memory(runtime, deadline) : WEIR_OK;
    if (status == WEIR_OK && runtime->budget.owed_bytes) {
        status = wr_free_owed_bytes(runtime, deadline);
    }
    if (status == WEIR_OK && limits->idle_timeout_ns) {
        wr_eviction_run timed_out = {
            .victims = {WEIR_EVICT_OLDEST, WR_UNPROTECTED, limits->idle_timeout_ns},
            .reason = WR_BY_TIMEOUT};
        status = wr_evict(runtime, &timed_out, deadline, NULL);
    }
    if (status == WEIR_OK) {
        status = enforce_marks(runtime, deadline);
    }
    if (status == WEIR_OK && wr_exceeds(runtime, WR_ALL_BYTES, limits->ceiling_bytes, SIZE_MAX)) {
        status = wr_free_down_to(runtime, limits->ceiling_bytes, WR_BY_CEILING, deadline);
    }
    return wr_report_unsized(runtime, deadline) ? status : WEIR_INCOMPLETE;
}

static weir_status trim_runtime(weir_runtime *runtime, const weir_trim *trim,
                                weir_trim_result *result, const char *call) {
    if (!runtime || !wr_begin_sweep(runtime, call)) {
        return runtime ? WEIR_ERR_BUSY : WEIR_ERR_NULL;
    }
    weir_trim given = trim ? *trim : (weir_trim){0};
    wr_eviction_run run = {.victims = {runtime->budget.limits.now.eviction,
                                       WR_PROTECTED_FROM_BUDGET, given.min_idle_ns},
                           .extent = WR_HOSTS_IDLE_BYTES,
                           .keep_bytes = given.keep_bytes,
                           .keep_instances = given.keep_instances,
                           .reason = WR_BY_TRIM,
                           .is_dry = given.dry_run};
    if (given.dry_run) {
        given.limit.time_ns -= given.limit.time_ns / 2; // the rest is for putting all back
    }
    wr_deadline deadline = wr_deadline_start(&runtime->context, given.limit);
    weir_status status = wr_evict(runtime, &run, &deadline, result);
    wr_end_sweep(runtime);
    return status;
}

weir_status weir_runtime_trim(weir_runtime *runtime, const weir_trim *trim,
                              weir_trim_result *result) {
    if (result) {
        *result = (weir_trim_result){0};
    }
    WR_RETURN_GUARDED(runtime, trim_runtime(runtime, trim, result, __func__));
}

static weir_status set_joined(weir_runtime *runtime, wr_pool_or_heap member, bool joins,
                              const char *call) {
    if (!runtime || (!member.pool && !member.heap)) {
        return WEIR_ERR_NULL;
    }
    if (!joins) {
        wr_joined_remove(&runtime->budget.joined, member);
    } else if (!wr_joined_add(&runtime->budget.joined, member)) {
        return wr_report(&runtime->context, WEIR_ERR_NO_MEMORY, call, NULL);
    }
    return WEIR_OK;
}

weir_status weir_runtime_join_pool(weir_runtime *runtime, weir_pool *pool) {
    WR_RETURN_GUARDED(runtime,
                      set_joined(runtime, (wr_pool_or_heap){.pool = pool}, true, __func__));
}

weir_status weir_runtime_join_heap(weir_runtime *runtime, weir_heap *heap) {
    WR_RETURN_GUARDED(runtime,
                      set_joined(runtime, (wr_pool_or_heap){.heap = heap}, true, __func__));
}

weir_status weir_runtime_leave_pool(weir_runtime *runtime, weir_pool *pool) {
    WR_RETURN_GUARDED(runtime,
                      set_joined(runtime, (wr_pool_or_heap){.pool = pool}, false, __func__));
}

weir_status weir_runtime_leave_heap(weir_runtime *runtime, weir_heap *heap) {
    WR_RETURN_GUARDED(runtime,
                      set_joined(runtime, (wr_pool_or_heap){.heap = heap}, false, __func__));
}
