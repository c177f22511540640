#include "element/room.h"

#include "asset/inspect.h"
#include "element/destroy.h"
#include "element/queue.h"
#include "element/schedule.h"
#include "element/settle.h"
#include "element/source_asset.h"
#include "element/sweep.h"
#include "element/tracking.h"

#include <inttypes.h>

static bool fits_under_ceiling(const weir_runtime *runtime, size_t bytes) {
    size_t ceiling = runtime->budget.limits.now.ceiling_bytes;
    return bytes <= ceiling && !wr_exceeds(runtime, WR_ALL_BYTES, ceiling - bytes, SIZE_MAX);
}

// What building one element adds, as last measured.
static size_t bytes_to_build(const weir_source *source) {
    const weir_runtime *runtime = source->runtime;
    size_t own = sizeof(wr_element) + source->sizes.last_extra + wr_ids_growth(&runtime->elements) +
                 wr_ids_growth(&runtime->leases);
    return source->sizes.last + wr_source_asset_bytes_to_load(source) +
           wr_if_own_counts(runtime, own);
}

// The same with the children that it builds, which cannot make room for themselves until it is
// done.
static size_t bytes_to_build_family(const weir_source *source) {
    return bytes_to_build(source) + source->sizes.children;
}

// At least as much as evicting and trimming everything would free.
static size_t most_freeable_bytes(const weir_runtime *runtime) {
    const wr_tally *tally = &runtime->tally;
    const weir_assets *assets = runtime->desc.assets;
    return tally->idle_bytes - tally->kept_bytes + wr_joined_bytes(&runtime->budget.joined) +
           wr_assets_bytes(assets, WR_ASSET_IDLE) + wr_assets_bytes(assets, WR_ASSET_UNUSED) +
           wr_if_own_counts(runtime, wr_idle_own_bytes_in(tally));
}

// The ceiling and an allocator cannot wait, so they evict inside another sweep too.
static void free_at_once(weir_runtime *runtime, size_t keep_bytes, wr_end_reason reason) {
    bool is_nested = runtime->sweeping;
    wr_deadline deadline = wr_deadline_start(&runtime->context, WEIR_NO_LIMIT);
    runtime->sweeping = true;
    wr_advance_time(runtime);
    wr_free_down_to(runtime, keep_bytes, reason, &deadline);
    if (!is_nested) {
        wr_end_sweep(runtime);
    }
}

// Evicts nothing if that could not be enough.
static bool make_fit(weir_runtime *runtime, size_t bytes) {
    if (fits_under_ceiling(runtime, bytes)) {
        return true;
    }
    wr_deadline deadline = wr_deadline_start(&runtime->context, WEIR_NO_LIMIT);
    (void)wr_free_spares(runtime, true, &deadline);
    size_t ceiling = runtime->budget.limits.now.ceiling_bytes;
    size_t least =
        wr_sub_or_zero(wr_bytes_within(runtime, WR_ALL_BYTES), most_freeable_bytes(runtime));
    if (bytes <= wr_sub_or_zero(ceiling, least) && least <= ceiling) {
        free_at_once(runtime, ceiling - bytes, WR_BY_CEILING);
    }
    return fits_under_ceiling(runtime, bytes);
}

static bool settle_at_once(weir_runtime *runtime) {
    if (runtime->sweeping || wr_list_empty(&runtime->ready) || !wr_begin_sweep(runtime, __func__)) {
        return false;
    }
    wr_deadline deadline = wr_deadline_start(&runtime->context, WEIR_NO_LIMIT);
    wr_settle_ready(runtime, &runtime->ready, &deadline);
    wr_end_sweep(runtime);
    return true;
}

bool wr_settle_for_room(weir_source *source) {
    weir_runtime *runtime = source->runtime;
    return wr_has_ceiling(runtime) &&
           !fits_under_ceiling(runtime, runtime->builds ? bytes_to_build(source)
                                                        : bytes_to_build_family(source)) &&
           settle_at_once(runtime);
}

static weir_status refuse_at_ceiling(weir_source *source, size_t bytes, size_t others,
                                     const char *call) {
    weir_runtime *runtime = source->runtime;
    source->counters.refusals++;
    runtime->stats.refusals++;
    return wr_reportf(&runtime->context, WEIR_ERR_CEILING, call,
                      "\"%s\" needs %" PRIuPTR " bytes, but %" PRIuPTR " of the ceiling's %" PRIuPTR
                      " are taken",
                      source->desc.name, (uintptr_t)bytes, (uintptr_t)others,
                      (uintptr_t)runtime->budget.limits.now.ceiling_bytes);
}

// Evicts until one more fits under the high marks. Ticks then go on to the low ones.
static void make_room_under_marks(weir_source *source) {
    weir_runtime *runtime = source->runtime;
    const weir_budget *limits = &runtime->budget.limits.now;
    size_t bytes = limits->max_bytes == SIZE_MAX ? 0 : bytes_to_build_family(source);
    wr_eviction_run run = {.victims = {limits->eviction, WR_UNPROTECTED, limits->min_idle_ns},
                           .extent = WR_HELD_BYTES,
                           .keep_bytes = wr_sub_or_zero(limits->max_bytes, bytes),
                           .keep_instances = limits->max_instances - 1,
                           .reason = WR_BY_BUDGET};
    if (wr_exceeds(runtime, run.extent, run.keep_bytes, run.keep_instances) &&
        wr_begin_sweep(runtime, __func__)) {
        wr_deadline deadline = wr_deadline_start(&runtime->context, WEIR_NO_LIMIT);
        wr_evict_to_marks(runtime, &run, &deadline);
        runtime->budget.is_over_marks = true;
        wr_end_sweep(runtime);
    }
}

weir_status wr_make_room(weir_source *source, const char *call) {
    weir_runtime *runtime = source->runtime;
    if (runtime->budget.limits.now.count_active && !runtime->sweeping && !runtime->builds) {
        make_room_under_marks(source);
    }
    if (!wr_has_ceiling(runtime) ||
        (!runtime->builds && make_fit(runtime, bytes_to_build_family(source)) &&
         fits_under_ceiling(runtime, bytes_to_build(source)))) {
        return WEIR_OK;
    }
    // Freeing an empty table raises what the build needs, so it may take a second round.
    for (int tries = 0; tries < 2; tries++) {
        if (make_fit(runtime, bytes_to_build(source)) &&
            fits_under_ceiling(runtime, bytes_to_build(source))) {
            return WEIR_OK;
        }
    }
    return refuse_at_ceiling(source, bytes_to_build(source), wr_bytes_within(runtime, WR_ALL_BYTES),
                             call);
}

weir_status wr_confirm_room_under_ceiling(wr_element *element, const char *call) {
    weir_runtime *runtime = wr_runtime_of(element);
    uint32_t version = element->version;
    if (make_fit(runtime, 0) || (settle_at_once(runtime) && make_fit(runtime, 0)) ||
        element->version != version || !wr_may_destroy(element)) {
        return WEIR_OK;
    }
    size_t bytes = element->bytes + wr_if_own_counts(runtime, wr_own_bytes_of(element));
    size_t others = wr_sub_or_zero(wr_bytes_within(runtime, WR_ALL_BYTES), bytes);
    wr_element_destroy(element, WR_BY_CEILING);
    return refuse_at_ceiling(element->source, bytes, others, call);
}

// Returns how many it freed. That is never 0 if an element went, even one with no size.
static size_t free_for_allocator(weir_runtime *runtime, size_t bytes) {
    size_t before = wr_bytes_within(runtime, WR_ALL_BYTES);
    size_t own_before = wr_runtime_own_bytes(runtime);
    size_t keep_bytes = wr_sub_or_zero(before, wr_max(bytes, 1));
    free_at_once(runtime, keep_bytes, WR_BY_RECLAIM);
    if (wr_bytes_within(runtime, WR_ALL_BYTES) >= before && settle_at_once(runtime)) {
        free_at_once(runtime, keep_bytes, WR_BY_RECLAIM);
    }
    return wr_max(wr_sub_or_zero(before, wr_bytes_within(runtime, WR_ALL_BYTES)),
                  wr_sub_or_zero(own_before, wr_runtime_own_bytes(runtime)));
}

bool wr_is_in_mid_change(const weir_runtime *runtime) {
    return runtime->interrupted || runtime->context.allocating ||
           wr_lifetimes_context(runtime->desc.lifetimes)->allocating ||
           (runtime->desc.assets && wr_assets_context(runtime->desc.assets)->allocating);
}

static size_t reclaim_bytes(weir_runtime *runtime, size_t bytes) {
    if (!runtime || runtime->closing) {
        return 0;
    }
    if (wr_is_in_mid_change(runtime)) {
        runtime->budget.owed_bytes = wr_max(runtime->budget.owed_bytes, wr_max(bytes, 1));
        wr_wake_now(runtime);
        return 0;
    }
    return free_for_allocator(runtime, bytes);
}

size_t weir_runtime_reclaim(weir_runtime *runtime, size_t bytes) {
    size_t freed = 0;
    WR_GUARDED(runtime, freed = reclaim_bytes(runtime, bytes));
    return freed;
}

weir_status wr_out_of_memory(weir_runtime *runtime, const char *call) {
    return runtime->budget.owed_bytes
               ? WEIR_ERR_NO_MEMORY
               : wr_report(&runtime->context, WEIR_ERR_NO_MEMORY, call, NULL);
}

bool wr_should_try_again(weir_runtime *runtime, size_t *retries, const char *call) {
    size_t bytes = runtime->budget.owed_bytes;
    runtime->budget.owed_bytes = 0;
    // What the last try left spare is no gain.
    if (bytes && (*retries)++) {
        wr_deadline deadline = wr_deadline_start(&runtime->context, WEIR_NO_LIMIT);
        (void)wr_free_spares(runtime, false, &deadline);
    }
    if (bytes && !free_for_allocator(runtime, bytes)) {
        wr_report(&runtime->context, WEIR_ERR_NO_MEMORY, call, NULL);
        return false;
    }
    return bytes > 0;
}

weir_status wr_free_owed_bytes(weir_runtime *runtime, wr_deadline *deadline) {
    size_t keep_bytes =
        wr_sub_or_zero(wr_bytes_within(runtime, WR_ALL_BYTES), runtime->budget.owed_bytes);
    runtime->budget.owed_bytes = 0;
    weir_status status = wr_free_down_to(runtime, keep_bytes, WR_BY_RECLAIM, deadline);
    if (status != WEIR_OK) {
        runtime->budget.owed_bytes =
            wr_sub_or_zero(wr_bytes_within(runtime, WR_ALL_BYTES), keep_bytes);
    }
    return status;
}
