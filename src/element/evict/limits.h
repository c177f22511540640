// A budget with its defaults filled in, and what a plan has added to it.
#ifndef WR_EVICT_LIMITS_H
#define WR_EVICT_LIMITS_H

#include "core/base.h"

#include <weir/budget.h>
#include <weir/plan.h>

typedef struct wr_limits {
    weir_budget given; // by the host
    weir_budget now;   // in which SIZE_MAX stands for no limit
    size_t planned_bytes;
    bool any; // a mark, a time-out or a ceiling is set
    bool on_bytes;
    bool counts_own_memory;
    bool plan_protects; // the budget is a plan's alone, and evicts only what that allows
} wr_limits;

// The most that the marks could ever let stay idle.
static inline size_t wr_most_idle_bytes(const wr_limits *limits) {
    return wr_min(limits->now.max_bytes, limits->now.max_idle_bytes);
}

// Why a budget, which may be NULL, cannot be set; or NULL.
const char *wr_budget_fault(const weir_budget *budget);

// Drops what a plan had added.
void wr_limits_set(wr_limits *limits, const weir_budget *budget);

// `forecast` may be NULL. With a `budget_bytes` of 0, an earlier plan's budget stands.
void wr_limits_apply_plan(wr_limits *limits, size_t budget_bytes, const weir_forecast *forecast);

#endif
