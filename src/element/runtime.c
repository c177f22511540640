// Creates and destroys runtimes.
#include "element/checks.h"
#include "element/destroy.h"
#include "element/instance_scope.h"
#include "element/queue.h"
#include "element/source.h"
#include "element/source_asset.h"
#include "element/tracking.h"

enum {
    DEFAULT_BYTES_PER_NODE = 1024
};

// Starts or stops using the lifetimes and the assets, which cannot be destroyed meanwhile.
static void set_attached(weir_runtime *runtime, bool attached) {
    weir_lifetimes *lifetimes = runtime->desc.lifetimes;
    weir_assets *assets = runtime->desc.assets;
    wr_context *const contexts[WR_METERED_CONTEXTS] = {&runtime->context,
                                                       wr_lifetimes_context(lifetimes),
                                                       assets ? wr_assets_context(assets) : NULL};
    (attached ? wr_gauge_attach : wr_gauge_detach)(&runtime->gauge, contexts);
    (attached ? wr_lifetimes_add_provider
              : wr_lifetimes_remove_provider)(lifetimes, &runtime->scopes.provider);
    if (assets && attached) {
        wr_assets_open_account(assets);
    } else if (assets) {
        wr_assets_close_account(assets, &runtime->budget.assets);
    }
}

// It has no element or child pool, and its scope has been disposed.
static void free_runtime(weir_runtime *runtime) {
    wr_context *context = &runtime->context;
    WR_EACH_VALUE(weir_source, source, &runtime->by_name) {
        wr_source_free(source);
    }
    wr_map_free(&runtime->by_name, context);
    wr_ranking_free(&runtime->budget.ranking, context);
    wr_joined_free(&runtime->budget.joined);
    wr_free_spare_records(runtime);
    wr_ids_shrink(&runtime->leases, context, false);
    wr_ids_shrink(&runtime->elements, context, false);
    wr_ids_shrink(&runtime->child_pools, context, false);
    wr_tracker_close(context);
    wr_free(context, runtime, sizeof *runtime);
}

static void init_runtime(weir_runtime *runtime) {
    weir_runtime_desc *desc = &runtime->desc;
    desc->bytes_per_node = desc->bytes_per_node ? desc->bytes_per_node : DEFAULT_BYTES_PER_NODE;
    wr_list_init(&runtime->ready);
    wr_list_init(&runtime->sources);
    wr_list_init(&runtime->overfull_sources);
    wr_list_init(&runtime->awaiting_sources);
    wr_list_init(&runtime->checking.unsized_sources);
    wr_ids_init(&runtime->leases, offsetof(wr_lease, id));
    wr_ids_init(&runtime->elements, offsetof(wr_element, id));
    wr_ids_init(&runtime->child_pools, offsetof(wr_child_pool, id));
    runtime->spare_elements.size = sizeof(wr_element);
    runtime->spare_child_pools.size = sizeof(wr_child_pool);
    runtime->spare_owners.size = sizeof(wr_owner);
    runtime->spare_ledgers.size = sizeof(wr_element_ledger);
    wr_ranking_init(&runtime->budget.ranking, wr_summarise_queue);
    wr_joined_init(&runtime->budget.joined, &runtime->context);
    runtime->now_ns = wr_now_ns(&runtime->context);
    runtime->tick_due_ns = UINT64_MAX;
    runtime->budget.fading = (wr_fading){.weight = 1, .base = 1, .base_ns = runtime->now_ns};
    runtime->gauge = (wr_gauge){
        .clock = &runtime->context, .heap_in_use = desc->heap_in_use, .heap_user = desc->heap_user};
    runtime->ledger.gauge = &runtime->gauge;
    weir_runtime_set_budget(runtime, NULL);
    weir_runtime_set_checks(runtime, NULL);
}

static weir_status create_runtime_scopes(weir_runtime *runtime) {
    weir_status status = WEIR_OK;
    if (!runtime->desc.lifetimes) {
        runtime->owns_lifetimes = true;
        weir_lifetimes_desc desc = {.name = runtime->context.name, .env = runtime->context.env};
        status = weir_lifetimes_create(&desc, &runtime->desc.lifetimes);
    }
    runtime->ledger.lifetimes = runtime->desc.lifetimes;
    return status == WEIR_OK ? wr_instance_scopes_create(runtime, wr_destruction_watcher())
                             : status;
}

weir_status weir_runtime_create(const weir_runtime_desc *desc, weir_runtime **runtime) {
    if (!runtime) {
        return WEIR_ERR_NULL;
    }
    *runtime = NULL;
    const weir_runtime_desc given = desc ? *desc : (weir_runtime_desc){0};
    wr_context context;
    weir_status status =
        wr_context_init(&context, &given.env, given.name ? given.name : "runtime", __func__);
    if (status != WEIR_OK) {
        return status;
    }
    if (given.assets && wr_assets_are_closing(given.assets)) {
        return wr_reportf(&context, WEIR_ERR_DEAD, __func__, "its assets are being destroyed");
    }
    weir_runtime *made = wr_allocate(&context, sizeof *made, _Alignof(weir_runtime));
    if (!made) {
        return wr_report(&context, WEIR_ERR_NO_MEMORY, __func__, NULL);
    }
    *made = (weir_runtime){.desc = given, .context = context};
    init_runtime(made);
    status = create_runtime_scopes(made);
    if (status != WEIR_OK) {
        weir_scope_dispose(made->scopes.parent);
        weir_lifetimes_destroy(made->owns_lifetimes ? made->desc.lifetimes : NULL);
        free_runtime(made);
        return status;
    }
    wr_tracker_open(&made->context, NULL);
    if (wr_tracker_of(&made->context)) {
        wr_tracker_set_outer(made->context.tracker, wr_lifetimes_context(made->desc.lifetimes));
    }
    wr_choose_path(made);
    set_attached(made, true);
    *runtime = made;
    return WEIR_OK;
}

// Owners go before their children, so that their cleanups still find those. Returns whether any
// went.
static bool destroy_unattached(weir_runtime *runtime, bool uniques) {
    bool any = false;
    size_t cursor = 0;
    for (wr_element *element; (element = wr_ids_next(&runtime->elements, &cursor));) {
        if (element->state != WR_DYING && !element->pool &&
            element->source->desc.unique == uniques) {
            for (const wr_lease *lease = NULL; (lease = wr_next_lease(element, lease));) {
                wr_note_unrecovered(lease);
            }
            wr_element_destroy(element, WR_BY_SHUTDOWN);
            any = true;
        }
    }
    return any;
}

// No table is resized meanwhile: nothing is built, and nothing evicts.
static void destroy_elements(weir_runtime *runtime) {
    size_t cursor = 0;
    for (wr_child_pool *pool; (pool = wr_ids_next(&runtime->child_pools, &cursor));) {
        if (!pool->owner) {
            WR_EACH_LINK(link, &pool->leases) {
                wr_note_unrecovered(WR_CONTAINER(link, wr_lease, in_pool));
            }
            wr_child_pool_close(pool);
        }
    }
    while (destroy_unattached(runtime, false) || destroy_unattached(runtime, true)) {
    }
    wr_deadline deadline = wr_deadline_start(&runtime->context, WEIR_NO_LIMIT);
    wr_drop_awaited_assets(runtime, 0, &deadline);
}

static bool is_in_a_callback(const weir_runtime *runtime) {
    size_t cursor = 0;
    for (const wr_element *element; (element = wr_ids_next(&runtime->elements, &cursor));) {
        if (element->calls) {
            return true;
        }
    }
    return runtime->callers || runtime->sweeping || runtime->interrupted || runtime->ledger.frame ||
           runtime->context.reporting;
}

// Once the runtime's own scope is dead, any element that is left is waiting for one.
static bool has_hold(const weir_runtime *runtime) {
    return weir_scope_is_alive(runtime->scopes.parent)
               ? wr_scope_tree_is_retained(runtime->scopes.parent_node)
               : wr_ids_count(&runtime->elements) > 0;
}

// False if the lifetimes are the runtime's own, and cannot be destroyed yet.
static bool leave_lifetimes(weir_runtime *runtime) {
    set_attached(runtime, false);
    if (!runtime->owns_lifetimes) {
        weir_scope_close(runtime->scopes.parent);
    } else if (weir_lifetimes_destroy(runtime->desc.lifetimes) != WEIR_OK) {
        set_attached(runtime, true);
        return false;
    }
    return true;
}

static weir_status refuse_for_holds(weir_runtime *runtime, const char *cause, const char *call) {
    return wr_report_with_holds(&runtime->context, WEIR_ERR_BUSY, call, cause,
                                runtime->desc.lifetimes,
                                runtime->owns_lifetimes ? NULL : runtime->scopes.parent_node);
}

static weir_status destroy_runtime(weir_runtime *runtime, const char *call) {
    if (is_in_a_callback(runtime)) {
        return wr_reportf(&runtime->context, WEIR_ERR_BUSY, call, "called from a callback");
    }
    if (runtime->owns_lifetimes && wr_lifetimes_provider_count(runtime->desc.lifetimes) > 1) {
        return wr_reportf(&runtime->context, WEIR_ERR_BUSY, call,
                          "another runtime uses its lifetimes; destroy that first");
    }
    if (has_hold(runtime) ||
        (runtime->owns_lifetimes && wr_lifetimes_obstacle(runtime->desc.lifetimes))) {
        return refuse_for_holds(runtime, "a scope has a hold, or one of its callbacks is running",
                                call);
    }
    runtime->sweeping = true;
    if (runtime->checking.desc.automatic) {
        wr_run_last_checks(runtime);
    }
    runtime->closing = true;
    wr_choose_path(runtime);
    destroy_elements(runtime);
    wr_report_unrecovered(runtime, call);
    if (wr_ids_count(&runtime->elements) || !leave_lifetimes(runtime)) {
        runtime->sweeping = false;
        return refuse_for_holds(
            runtime, "a callback took a hold meanwhile; call again once it is dropped", call);
    }
    WR_NOTIFY(runtime, closed, runtime);
    free_runtime(runtime);
    return WEIR_OK;
}

weir_status weir_runtime_destroy(weir_runtime *runtime) {
    if (!runtime) {
        return WEIR_OK;
    }
    WR_RETURN_GUARDED(runtime, destroy_runtime(runtime, __func__));
}

weir_lifetimes *weir_runtime_lifetimes(const weir_runtime *runtime) {
    return runtime ? runtime->desc.lifetimes : NULL;
}
