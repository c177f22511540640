#include "element/build.h"

#include "asset/inspect.h"
#include "element/destroy.h"
#include "element/instance_scope.h"
#include "element/lease.h"
#include "element/present.h"
#include "element/queue.h"
#include "element/room.h"
#include "element/schedule.h"
#include "element/sizing.h"
#include "element/source_asset.h"

// A build in progress.
typedef struct build_job {
    weir_source *source;
    weir_child_pool from;
    void *argument;
    const char *call;
    bool wants_lease;
    wr_reserved_lease lease;
    wr_element *element;
    size_t expected_bytes; // the size last measured
    size_t built_before;
} build_job;

// Checked last, since the callbacks before it may have changed anything.
static weir_status check_can_build(const build_job *job) {
    const weir_source *source = job->source;
    weir_runtime *runtime = source->runtime;
    const wr_child_pool *pool = wr_child_pool_resolve(job->from);
    bool pool_is_open = pool && (!pool->owner || pool->owner->state != WR_DYING);
    if (runtime->closing || !weir_scope_is_alive(runtime->scopes.parent) ||
        (job->from.bits && !pool_is_open)) {
        return wr_reportf(&runtime->context, WEIR_ERR_DEAD, job->call,
                          "\"%s\": its owner or the runtime is being destroyed", source->desc.name);
    }
    if (source->unique) {
        return wr_reportf(&runtime->context, WEIR_ERR_BUSY, job->call,
                          "\"%s\" is unique, and a callback has just built it", source->desc.name);
    }
    return wr_is_at_cap(source) ? WEIR_ERR_CAP : WEIR_OK;
}

// Makes an element with no object yet, and reserves its lease. False when out of memory.
static bool add_element(build_job *job, weir_asset_ref asset) {
    weir_source *source = job->source;
    weir_runtime *runtime = source->runtime;
    wr_element *element = wr_ids_make_room(&runtime->elements, &runtime->context)
                              ? wr_spares_take(&runtime->spare_elements, &runtime->context)
                              : NULL;
    if (!element || (job->wants_lease && !wr_lease_reserve(source, &job->lease))) {
        wr_spares_give(&runtime->spare_elements, &runtime->context, element);
        return false;
    }
    *element = (wr_element){.source = source,
                            .asset = asset,
                            .number = ++runtime->last_element_number,
                            .extra_bytes = asset.bits ? (uint32_t)wr_asset_reference_bytes() : 0,
                            .lease.element = element};
    wr_ids_reserve(&runtime->elements);
    element->id =
        wr_ids_insert(&runtime->elements, element, wr_lifetimes_last_id(runtime->desc.lifetimes));
    wr_list_init(&element->link);
    wr_list_init(&element->pools);
    wr_tally_element(element, 1);
    wr_attach(element, wr_child_pool_resolve(job->from));
    source->unique = source->desc.unique ? element : NULL;
    job->element = element;
    return true;
}

static weir_status start_element(build_job *job) {
    weir_source *source = job->source;
    weir_runtime *runtime = source->runtime;
    weir_status status =
        wr_source_asset_bytes_to_load(source) ? wr_make_room(source, job->call) : WEIR_OK;
    weir_asset_ref asset = {0};
    // A load that began during shutdown would be left holding the source's name.
    if (status == WEIR_OK && source->desc.asset_key && !runtime->closing) {
        status = wr_source_asset_acquire(source, &asset);
    }
    if (status != WEIR_OK) {
        return status;
    }
    status = runtime->budget.limits.any ? wr_make_room(source, job->call) : WEIR_OK;
    status = status == WEIR_OK ? check_can_build(job) : status;
    if (status == WEIR_OK && !add_element(job, asset)) {
        wr_out_of_memory(runtime, job->call);
        status = WEIR_ERR_NO_MEMORY;
    }
    if (asset.bits && status == WEIR_OK) {
        weir_assets_set_kind(runtime->desc.assets, asset,
                             source->desc.unique ? WEIR_ASSET_PINNED : WEIR_ASSET_ACTIVE);
    } else if (asset.bits) {
        wr_source_asset_release(source, asset);
    }
    return status;
}

static void count_if_just_evicted(weir_source *source) {
    weir_runtime *runtime = source->runtime;
    wr_source_counters *counters = &source->counters;
    if (counters->unanswered_evictions &&
        wr_now_ns(&runtime->context) - counters->last_eviction_ns <=
            runtime->budget.limits.now.thrash_window_ns) {
        counters->unanswered_evictions--;
        counters->rebuilds_after_eviction++;
        runtime->stats.rebuilds_after_eviction++;
    }
}

// Returns whether the host made an object.
static bool instantiate(const build_job *job) {
    wr_element *element = job->element;
    weir_source *source = job->source;
    weir_runtime *runtime = source->runtime;
    weir_build build = {
        .instance = {runtime, element->id},
        .scope = wr_scope_with_id(runtime->desc.lifetimes, element->id),
        .asset = element->asset.bits ? weir_assets_get(runtime->desc.assets, element->asset) : NULL,
        .argument = job->argument};
    runtime->builds++;
    runtime->budget.promised_bytes += job->expected_bytes;
    wr_measurement measurement = wr_begin_work(source);
    void *object = source->desc.instantiate(&build, source->desc.user);
    wr_spent spent = wr_end_work(source, &measurement);
    runtime->budget.promised_bytes -= job->expected_bytes;
    runtime->builds--;
    if (!object) {
        return false;
    }
    element->object = element->reason == WR_BY_DISCARD ? NULL : object;
    element->parented = job->argument != NULL;
    wr_add_growth(element, &spent);
    wr_timing_add(&source->costs.instantiate, spent.ns);
    wr_element_measure(element);
    element->object_stage = WR_NEVER_SHOWN;
    WR_NOTIFY(runtime, created, element, spent.ns, spent.whole_ns);
    return true;
}

// On WEIR_OK the element is active with no lease, and entered.
static weir_status build_element(build_job *job) {
    weir_source *source = job->source;
    weir_runtime *runtime = source->runtime;
    weir_status status = start_element(job);
    if (status != WEIR_OK) {
        return status;
    }
    wr_element *element = job->element;
    job->expected_bytes = source->sizes.last;
    job->built_before = runtime->budget.built_bytes;
    count_if_just_evicted(source);
    wr_enter_element(element);
    if (runtime->ledger.on) {
        wr_watch_for_leaks(element);
    }
    wr_ledger_frame frame;
    wr_enter_account(element, &frame);
    bool has_object = instantiate(job);
    wr_leave_account(runtime, &frame);
    wr_ledger_note_size(&runtime->ledger, element->ledger, false);
    if (!has_object) {
        status = wr_reportf(&runtime->context, WEIR_ERR_HOST, job->call,
                            "\"%s\": instantiate failed", source->desc.name);
    } else if (element->state != WR_DYING) {
        status = wr_confirm_room(element, job->call);
    }
    status = status == WEIR_OK && element->state == WR_DYING ? WEIR_ERR_DEAD : status;
    if (status != WEIR_OK) {
        if (job->wants_lease) {
            wr_lease_cancel(runtime, job->lease);
        }
        wr_element_destroy(element, WR_BY_FAILURE);
        wr_leave_element(element);
    }
    return status;
}

// Notes what the build and its children came to, for the next one.
static void note_family_size(const build_job *job) {
    const wr_element *element = job->element;
    weir_runtime *runtime = job->source->runtime;
    wr_sizes *sizes = &job->source->sizes;
    sizes->children = runtime->budget.built_bytes - job->built_before;
    sizes->last_extra = element->extra_bytes;
    runtime->budget.built_bytes +=
        element->bytes +
        (runtime->budget.limits.now.exclude_own_memory ? 0 : wr_own_bytes_of(element));
}

static weir_status lease_built_element(const build_job *job, weir_element *out) {
    wr_element *element = job->element;
    weir_source *source = job->source;
    weir_runtime *runtime = source->runtime;
    source->counters.misses++;
    const wr_lease *lease = wr_lease_begin(element, job->lease, element->pool, job->argument);
    *out = (weir_element){runtime, lease->id};

    size_t still_expected = wr_sub_or_zero(job->expected_bytes, element->bytes);
    runtime->budget.promised_bytes += still_expected;
    wr_present(lease, job->argument, true);
    runtime->budget.promised_bytes -= still_expected;
    note_family_size(job);
    if (!source->desc.measure) {
        wr_note_if_unsized(source);
    }
    weir_status status = wr_lease_resolve(*out) ? wr_confirm_room(element, job->call) : WEIR_OK;
    if (status != WEIR_OK) {
        *out = (weir_element){0};
    }
    wr_leave_element(element);
    return status;
}

weir_status wr_build_and_lease(weir_source *source, weir_child_pool from, void *argument,
                               weir_element *out, const char *call) {
    weir_runtime *runtime = source->runtime;
    build_job job = {source, from, argument, call, .wants_lease = true};
    runtime->callers++;
    weir_status status = build_element(&job);
    if (status == WEIR_OK) {
        status = lease_built_element(&job, out);
    }
    runtime->callers--;
    wr_wake_if_needed(runtime);
    return status;
}

weir_status wr_build_and_queue(weir_source *source, const char *call) {
    weir_runtime *runtime = source->runtime;
    build_job job = {.source = source, .call = call};
    runtime->callers++;
    weir_status status = build_element(&job);
    if (status == WEIR_OK) {
        note_family_size(&job);
        wr_note_if_unsized(source);
        wr_advance_time(runtime);
        wr_queue_add(&source->queue, job.element, wr_may_destroy(job.element));
        wr_leave_element(job.element);
    }
    runtime->callers--;
    wr_wake_if_needed(runtime);
    return status;
}
