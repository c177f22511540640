// Hands a plan's policies, rates and budget to a runtime.
#include "element/budget.h"
#include "element/schedule.h"
#include "element/source.h"
#include "element/tracking.h"

#define MOST_REQUESTS_PER_MINUTE 1e12F

const weir_forecast *weir_plan_forecast(const weir_plan *plan) {
    const weir_pool_plan *last =
        plan && plan->pools && plan->pool_count ? &plan->pools[plan->pool_count - 1] : NULL;
    return last && last->keep == UINT32_MAX && last->pool && !last->pool[0]
               ? WR_CONTAINER(last->pool, weir_forecast, name)
               : NULL;
}

// Adds each source too, so that nothing can fail once the first change is made.
static weir_status check_forecast(weir_runtime *runtime, const weir_forecast *forecast,
                                  const char *call) {
    for (size_t i = 0; i < forecast->source_count; i++) {
        const weir_source_plan *each = &forecast->sources[i];
        if (!each->source || !each->source[0]) {
            return wr_reportf(&runtime->context, WEIR_ERR_INVALID, call, "a source needs a name");
        }
        for (size_t level = 0; level < WEIR_DEMAND_LEVELS; level++) {
            float rate = each->requests_per_minute[level];
            if (!(rate >= 0 && rate <= MOST_REQUESTS_PER_MINUTE)) {
                return wr_reportf(&runtime->context, WEIR_ERR_INVALID, call,
                                  "\"%s\": a rate is not between 0 and 1e12", each->source);
            }
        }
        if (!wr_source_find_or_add(runtime, each->source)) {
            return wr_report(&runtime->context, WEIR_ERR_NO_MEMORY, call, NULL);
        }
    }
    return WEIR_OK;
}

static void seed_source(weir_source *source, const weir_source_plan *plan) {
    wr_demand_seed(&source->demand, &source->runtime->budget.fading, plan->requests_per_minute);
    source->costs.planned_ns = plan->rebuild_ns;
    source->sizes.last = source->sizes.basis == WR_SIZE_UNKNOWN ? plan->bytes : source->sizes.last;
    source->planning.is_listed = true;
    source->planning.low_memory_only = plan->low_memory_only;
}

static weir_status apply_plan(weir_runtime *runtime, const weir_plan *plan, const char *call) {
    const weir_forecast *forecast = weir_plan_forecast(plan);
    if (!runtime || !plan || (forecast && forecast->source_count && !forecast->sources)) {
        return WEIR_ERR_NULL;
    }
    weir_status status = forecast ? check_forecast(runtime, forecast, call) : WEIR_OK;
    if (status == WEIR_OK) {
        status = weir_runtime_set_policies(runtime, plan->policies, plan->policy_count);
    }
    if (status != WEIR_OK || !(plan->budget_bytes || forecast)) {
        return status;
    }
    wr_limits_apply_plan(&runtime->budget.limits, plan->budget_bytes, forecast);
    wr_budget_changed(runtime);
    wr_advance_time(runtime);
    for (size_t i = 0; forecast && i < forecast->source_count; i++) {
        seed_source(wr_source_find_or_add(runtime, forecast->sources[i].source),
                    &forecast->sources[i]);
    }
    wr_ranking_note_all_changed(&runtime->budget.ranking);
    return WEIR_OK;
}

weir_status weir_runtime_apply_plan(weir_runtime *runtime, const weir_plan *plan) {
    WR_RETURN_GUARDED(runtime, apply_plan(runtime, plan, __func__));
}
