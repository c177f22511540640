#include "element/sweep.h"

#include "asset/inspect.h"
#include "element/destroy.h"
#include "element/queue.h"
#include "element/schedule.h"

enum {
    MAX_ROUNDS = 64,
    MOST_LOOKED_AHEAD = 64,
};

static bool free_spare_records(weir_runtime *runtime, const wr_deadline *deadline) {
    wr_free_spare_records(runtime);
    return wr_lifetimes_trim(runtime->desc.lifetimes, false, deadline);
}

bool wr_free_spares(weir_runtime *runtime, bool shrinks_tables, const wr_deadline *deadline) {
    wr_context *context = &runtime->context;
    weir_assets *assets = runtime->desc.assets;
    if (assets &&
        wr_assets_trim(assets, shrinks_tables, wr_deadline_time_left(deadline)) != WEIR_OK) {
        return false;
    }
    wr_free_spare_records(runtime);
    wr_ids_shrink(&runtime->leases, context, shrinks_tables);
    wr_ids_shrink(&runtime->elements, context, shrinks_tables);
    wr_ids_shrink(&runtime->child_pools, context, shrinks_tables);
    if (shrinks_tables) {
        wr_ranking_shrink(&runtime->budget.ranking, context);
    }
    return wr_lifetimes_trim(runtime->desc.lifetimes, shrinks_tables, deadline);
}

static void evict_element(wr_element *victim, const wr_eviction_run *run,
                          const wr_deadline *deadline) {
    weir_runtime *runtime = wr_runtime_of(victim);
    wr_source_counters *counters = &victim->source->counters;
    if (runtime->now_ns - counters->last_eviction_ns >
        runtime->budget.limits.now.thrash_window_ns) {
        counters->unanswered_evictions = 0;
    }
    counters->unanswered_evictions++;
    counters->last_eviction_ns = runtime->now_ns;
    counters->evictions++;
    runtime->stats.evictions++;
    wr_element_destroy(victim, run->reason);

    // What it leaves spare would otherwise go on counting against the target.
    if (run->extent == WR_ALL_BYTES) {
        (void)wr_free_spares(runtime, false, deadline);
    } else if (run->extent == WR_HELD_BYTES) {
        (void)free_spare_records(runtime, deadline);
    }
}

// Going by value alone, small elements may go just before a large one whose room would have been
// enough. So if the next few victims meet a target of bytes, the last of them goes first. Returns
// NULL if they do not.
static wr_element *last_victim_needed(weir_runtime *runtime, const wr_eviction_run *run,
                                      wr_element *victim, const wr_deadline *deadline) {
    size_t excess = wr_sub_or_zero(wr_bytes_within(runtime, run->extent), run->keep_bytes);
    if (victim->bytes >= excess) {
        return victim;
    }
    size_t target = wr_sub_or_zero(wr_bytes_within(runtime, WR_ALL_IDLE_BYTES), excess);
    wr_element *undo = NULL;
    for (size_t count = 1; victim; count++) {
        wr_pretend_evicted(victim, &undo);
        if (wr_bytes_within(runtime, WR_ALL_IDLE_BYTES) <= target) {
            break;
        }
        wr_ranked *next = NULL;
        if (count < MOST_LOOKED_AHEAD) {
            (void)wr_ranking_next(&runtime->budget.ranking, &run->victims, runtime->now_ns,
                                  deadline, &next);
        }
        victim = next ? wr_victim_in(next) : NULL;
    }
    wr_stop_pretending(undo);
    return victim;
}

// `plain_victims` counts down those that are known to be needed.
static wr_element *choose_victim(weir_runtime *runtime, const wr_eviction_run *run,
                                 wr_element *least, size_t *plain_victims,
                                 const wr_deadline *deadline) {
    if (run->reason != WR_BY_BUDGET || run->victims.order != WEIR_EVICT_BY_VALUE ||
        wr_instances_within(runtime, run->extent) > run->keep_instances) {
        return least;
    }
    wr_element *last = *plain_victims ? NULL : last_victim_needed(runtime, run, least, deadline);
    if (!last) {
        *plain_victims = *plain_victims ? *plain_victims - 1 : MOST_LOOKED_AHEAD / 2;
    }
    return last ? last : least;
}

static void explain_shortfall(weir_runtime *runtime, weir_trim_result *result) {
    const size_t *elements = runtime->budget.ranking.elements;
    result->too_young = elements[WR_UNPROTECTED] + elements[WR_PROTECTED_FROM_BUDGET];
    result->kept = runtime->tally.kept;
    result->low_memory_only = elements[WR_PROTECTED_UNTIL_LOW_MEMORY];
}

// The counts are read afresh for each victim, so whatever its callbacks did is allowed for. Those
// may queue more for ever, so only so many rounds of newcomers are followed.
weir_status wr_evict(weir_runtime *runtime, const wr_eviction_run *run, wr_deadline *deadline,
                     weir_trim_result *result) {
    weir_status status = WEIR_OK;
    wr_element *undo = NULL;
    size_t rounds = 0;
    size_t plain_victims = 0;
    uint64_t newest_of_round = runtime->last_order;
    while (wr_exceeds(runtime, run->extent, run->keep_bytes, run->keep_instances)) {
        wr_ranked *next = NULL;
        bool in_time = wr_ranking_next(&runtime->budget.ranking, &run->victims, runtime->now_ns,
                                       deadline, &next);
        if (in_time && !next) {
            if (result) {
                explain_shortfall(runtime, result);
            }
            break;
        }
        if (next && next->as_placed.order > newest_of_round) {
            newest_of_round = runtime->last_order;
            rounds++;
        }
        if (!next || rounds > MAX_ROUNDS || !wr_deadline_step(deadline)) {
            status = WEIR_INCOMPLETE;
            break;
        }
        wr_element *victim =
            choose_victim(runtime, run, wr_victim_in(next), &plain_victims, deadline);
        size_t instances = wr_idle_in(&runtime->tally);
        size_t bytes = wr_bytes_within(runtime, WR_HOSTS_IDLE_BYTES);
        if (run->is_dry) {
            wr_pretend_evicted(victim, &undo);
        } else {
            evict_element(victim, run, deadline);
        }
        if (result) {
            result->instances += wr_sub_or_zero(instances, wr_idle_in(&runtime->tally));
            result->bytes += wr_sub_or_zero(bytes, wr_bytes_within(runtime, WR_HOSTS_IDLE_BYTES));
        }
    }
    wr_stop_pretending(undo);
    return status;
}

weir_status wr_evict_to_marks(weir_runtime *runtime, const wr_eviction_run *run,
                              wr_deadline *deadline) {
    wr_joined *joined = &runtime->budget.joined;
    size_t excess = wr_sub_or_zero(wr_bytes_within(runtime, run->extent), run->keep_bytes);
    bool in_time =
        !excess || (run->extent == WR_HELD_BYTES ? free_spare_records(runtime, deadline) &&
                                                       wr_joined_trim_all(joined, true, deadline)
                                                 : wr_joined_trim_idle(joined, excess, deadline));
    return in_time ? wr_evict(runtime, run, deadline, NULL) : WEIR_INCOMPLETE;
}

weir_status wr_free_down_to(weir_runtime *runtime, size_t keep_bytes, wr_end_reason reason,
                            wr_deadline *deadline) {
    const weir_budget *limits = &runtime->budget.limits.now;
    bool shrinks_tables = reason != WR_BY_RECLAIM && !deadline->limit.time_ns;
    if (!wr_free_spares(runtime, shrinks_tables, deadline) ||
        (wr_exceeds(runtime, WR_ALL_BYTES, keep_bytes, SIZE_MAX) &&
         !wr_joined_trim_all(&runtime->budget.joined, false, deadline))) {
        return WEIR_INCOMPLETE;
    }
    wr_eviction_run run = {.victims = {limits->eviction, WR_UNPROTECTED, limits->min_idle_ns},
                           .extent = WR_ALL_BYTES,
                           .keep_bytes = keep_bytes,
                           .keep_instances = keep_bytes ? SIZE_MAX : 0,
                           .reason = reason};
    weir_status status = wr_evict(runtime, &run, deadline, NULL);
    run.victims = (wr_victim_query){limits->eviction, WR_PROTECTED_UNTIL_LOW_MEMORY, 0};
    return status == WEIR_OK ? wr_evict(runtime, &run, deadline, NULL) : status;
}
