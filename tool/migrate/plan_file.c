// What goes into the plan of a libweir program.
#include "migrate/plan_text.h"

#include "base/table.h"
#include "base/text.h"
#include "base/units.h"

// Beside fixed policies, a budget is only a guard. It may evict any source, so every one must be
// known to survive that.
static bool may_guard(Migration *migration, const AdviceFile *advice) {
    const Advised *unsafe = first_unsafe(advice);
    if (unsafe) {
        NOTE(migration,
             "The budget is left out: it could evict %s, which is not known to be safe to destroy.",
             unsafe->name);
    }
    return !unsafe;
}

// Naming sources adds them to those that an earlier plan let its budget evict.
static bool may_evict(const AdviceFile *advice, const Advised *entry, const PlanValues *earlier,
                      const Table *earlier_sources) {
    const FileRow *row = table_get(earlier_sources, entry->name);
    bool did = row ? lets_budget_evict(row) : earlier->budget && !earlier->sources.count;
    if (entry->pinned || entry->blocked) {
        return false;
    }
    return advice->strategy == STRATEGY_POLICIES ||
           (advice->by_name ? entry->named || did : entry->safe_to_destroy);
}

// Returns whether the budget has anything to evict.
static bool add_sources(Migration *migration, const AdviceFile *advice, const PlanValues *earlier,
                        PlanValues *values) {
    Arena *arena = migration->arena;
    Table earlier_sources = {0};
    EACH(row, &earlier->sources) {
        table_add(arena, &earlier_sources, row->key, row);
    }
    bool evicts = advice->strategy == STRATEGY_POLICIES;
    EACH(entry, &advice->entries) {
        Forecast forecast = entry->forecast;
        forecast.spared |= !may_evict(advice, entry, earlier, &earlier_sources);
        values->budget +=
            forecast.spared ? MIN((int64_t)forecast.room_if_spared, INT64_MAX - values->budget) : 0;
        PUSH(arena, &values->sources, source_row(arena, entry->name, &forecast));
        evicts |= !forecast.spared && (advice->by_name ? entry->named : entry->left_to_budget);
    }
    return evicts;
}

static void note_sources(Migration *migration, const AdviceFile *advice, const FileRows *sources) {
    Strings spared = {0};
    for (size_t i = 0; i < sources->count; i++) {
        const Advised *entry = &advice->entries.items[i];
        if (entry->left_to_budget && !lets_budget_evict(&sources->items[i])) {
            PUSH(migration->arena, &spared, entry->name);
        } else if (entry->left_to_budget && entry->named && !entry->safe_to_destroy) {
            NOTE(migration, "%s is not known to be safe, and may be evicted because you named it.",
                 entry->name);
        }
    }
    if (spared.count) {
        NOTE(migration, "The budget will not evict what %s: %s.",
             advice->by_name ? "you have not named" : "is not known to be safe to destroy",
             join(migration->arena, spared.items, spared.count, ", "));
    }
}

// Only the budget, its half-life and its sources count in the result.
static PlanValues with_budget(Migration *migration, const AdviceFile *advice,
                              const PlanValues *earlier) {
    PlanValues none = {0};
    PlanValues values = {.budget = (int64_t)runtime_budget(advice->budget),
                         .half_life_s = advice->half_life_s};
    if (!values.budget ||
        (advice->strategy == STRATEGY_POLICIES && !may_guard(migration, advice))) {
        return advice->by_name ? *earlier : none;
    }
    if (advice->has_forecasts && !add_sources(migration, advice, earlier, &values)) {
        NOTE(migration, "The budget is left out: %s.",
             advice->by_name
                 ? "you named nothing that it would evict"
                 : "nothing that it would evict is known to be safe to destroy. Record a "
                   "rehearsal, or name sources with --only");
        return advice->by_name ? *earlier : none;
    }
    NOTE(migration, "The runtime will hold idle elements to %s.",
         size_text(migration->arena, (double)values.budget));
    note_sources(migration, advice, &values.sources);
    return values;
}

void change_plan_file(Migration *migration, const AdviceFile *advice, const char *path) {
    Arena *arena = migration->arena;
    const char *before = text_to_change(migration, path);
    PlanFile plan;
    Fault fault = read_plan_text(arena, before, &plan);
    if (fault.cause) {
        REFUSE(migration, "%s", describe_fault(arena, path, fault));
        return;
    }
    RowGroups policies = {.earlier = plan.values.policies};
    RowGroups pools = {.earlier = plan.values.pools};
    EACH(entry, &advice->entries) {
        FileRows *group = group_for(&policies, entry);
        if (group) {
            PUSH(arena, group, policy_row(arena, entry->name, keeps_of(entry)));
        }
    }
    EACH(pool, &advice->pools) {
        if (pool->selected) {
            PUSH(arena, &pools.selected, pool_row(arena, pool->name, pool->prewarm, pool->keep));
        }
    }
    int64_t earlier = plan.values.budget;
    plan.values = with_budget(migration, advice, &plan.values);
    if (earlier && plan.values.budget != earlier) {
        NOTE(migration, "This %s the budget of %s.", plan.values.budget ? "replaces" : "drops",
             size_text(arena, (double)earlier));
    }
    plan.values.policies = merge_rows(migration, advice, &policies);
    plan.values.pools = merge_rows(migration, advice, &pools);
    change_text(migration, path, before, plan_text(arena, &plan));
}
