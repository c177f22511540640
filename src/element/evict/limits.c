#include "element/evict/limits.h"

#define DEFAULT_HALF_LIFE_NS (WR_SECOND_NS * 20 * 60)
#define DEFAULT_THRASH_WINDOW_NS (10 * WR_SECOND_NS)

const char *wr_budget_fault(const weir_budget *budget) {
    if (budget &&
        (budget->low_bytes > budget->max_bytes || budget->low_instances > budget->max_instances)) {
        return "a low mark is above its high mark";
    }
    return budget && (unsigned)budget->eviction > WEIR_EVICT_OLDEST ? "the eviction is unknown"
                                                                    : NULL;
}

static size_t limit_or(size_t limit, size_t otherwise) {
    return limit ? limit : otherwise;
}

static bool evicts_by_itself(const weir_budget *budget) {
    return budget->max_bytes || budget->max_idle_bytes || budget->max_instances ||
           budget->idle_timeout_ns;
}

static void resolve_limits(wr_limits *limits, weir_budget budget) {
    limits->any = evicts_by_itself(&budget) || budget.ceiling_bytes;
    limits->on_bytes = budget.max_bytes || budget.max_idle_bytes || budget.ceiling_bytes;
    limits->counts_own_memory = limits->on_bytes && !budget.exclude_own_memory;
    budget.max_bytes = limit_or(budget.max_bytes, SIZE_MAX);
    budget.max_instances = limit_or(budget.max_instances, SIZE_MAX);
    budget.low_bytes = limit_or(budget.low_bytes, budget.max_bytes);
    budget.low_instances = limit_or(budget.low_instances, budget.max_instances);
    budget.max_idle_bytes = limit_or(budget.max_idle_bytes, SIZE_MAX);
    budget.ceiling_bytes = limit_or(budget.ceiling_bytes, SIZE_MAX);
    budget.half_life_ns = budget.half_life_ns ? budget.half_life_ns : DEFAULT_HALF_LIFE_NS;
    budget.thrash_window_ns =
        budget.thrash_window_ns ? budget.thrash_window_ns : DEFAULT_THRASH_WINDOW_NS;
    limits->now = budget;
}

void wr_limits_set(wr_limits *limits, const weir_budget *budget) {
    limits->given = budget ? *budget : (weir_budget){0};
    limits->plan_protects = false;
    limits->planned_bytes = 0;
    resolve_limits(limits, limits->given);
}

// A plan with a forecast has a budget whether or not anyone asked for one. So it may only lower the
// host's, and protects nothing from that.
void wr_limits_apply_plan(wr_limits *limits, size_t budget_bytes, const weir_forecast *forecast) {
    weir_budget budget = limits->given;
    size_t *mark = budget.count_active ? &budget.max_idle_bytes : &budget.max_bytes;
    if (budget_bytes) {
        limits->planned_bytes = forecast && *mark ? wr_min(*mark, budget_bytes) : budget_bytes;
        limits->plan_protects = forecast && !evicts_by_itself(&budget);
    }
    if (limits->planned_bytes && !budget.count_active) {
        budget.low_bytes = forecast ? wr_min(budget.low_bytes, limits->planned_bytes) : 0;
    }
    *mark = limit_or(limits->planned_bytes, *mark);
    if (forecast && !budget.half_life_ns) {
        budget.half_life_ns = forecast->half_life_ns;
    }
    resolve_limits(limits, budget);
}
