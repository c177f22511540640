// The calls on a child pool, but for its requests.
#include "element/destroy.h"
#include "element/lease.h"
#include "element/queue.h"
#include "element/recover.h"
#include "element/room.h"
#include "element/schedule.h"
#include "element/settle.h"
#include "element/tracking.h"

const char *weir_child_mode_name(weir_child_mode mode) {
    static const char *const names[] = {"DestroyWithOwner", "ReturnToGlobalPool", "UseChildPolicy"};
    return (unsigned)mode <= WEIR_USE_CHILD_POLICY ? names[mode] : NULL;
}

static weir_status check_desc(const weir_child_pool_desc *desc, const wr_element *owner,
                              const char *call) {
    wr_context *context = &desc->source->runtime->context;
    if (!weir_child_mode_name(desc->mode)) {
        return wr_reportf(context, WEIR_ERR_INVALID, call, "the mode is unknown");
    }
    if (desc->owner.runtime && desc->owner.runtime != desc->source->runtime) {
        return wr_reportf(context, WEIR_ERR_INVALID, call, "the owner is from another runtime");
    }
    if (desc->source->runtime->closing ||
        (desc->owner.runtime && (!owner || owner->state == WR_DYING))) {
        return wr_reportf(context, WEIR_ERR_DEAD, call, "the owner has been destroyed");
    }
    return WEIR_OK;
}

static weir_status create_child_pool(const weir_child_pool_desc *desc, weir_child_pool *pool,
                                     const char *call) {
    weir_runtime *runtime = desc->source->runtime;
    wr_context *context = &runtime->context;
    wr_element *owner = wr_instance_resolve(desc->owner);
    weir_status status = check_desc(desc, owner, call);
    if (status != WEIR_OK) {
        return status;
    }
    wr_child_pool *made = wr_ids_make_room(&runtime->child_pools, context)
                              ? wr_spares_take(&runtime->spare_child_pools, context)
                              : NULL;
    if (made) {
        *made = (wr_child_pool){.owner = owner,
                                .max_queued = desc->max_queued ? desc->max_queued : SIZE_MAX,
                                .mode = desc->mode,
                                .stay_attached = desc->stay_attached};
    }
    if (!made || !wr_queue_init(&made->queue, desc->source)) {
        wr_spares_give(&runtime->spare_child_pools, context, made);
        return wr_out_of_memory(runtime, call);
    }
    wr_ids_reserve(&runtime->child_pools);
    made->id = wr_ids_insert(&runtime->child_pools, made, &runtime->last_child_pool);
    wr_list_init(&made->link);
    wr_list_init(&made->leases);
    wr_list_init(&made->members);
    if (owner) {
        wr_list_push_back(&owner->pools, &made->link);
        wr_count_extra_bytes(owner, sizeof *made, 1);
    }
    desc->source->checks.ownerless_pools += !owner;
    *pool = (weir_child_pool){runtime, made->id};
    return WEIR_OK;
}

static weir_status create_child_pool_or_retry(const weir_child_pool_desc *desc,
                                              weir_child_pool *pool, const char *call) {
    weir_status status = WEIR_OK;
    size_t retries = 0;
    do {
        status = create_child_pool(desc, pool, call);
    } while (status == WEIR_ERR_NO_MEMORY &&
             wr_should_try_again(desc->source->runtime, &retries, call));
    return status;
}

weir_status weir_child_pool_create(const weir_child_pool_desc *desc, weir_child_pool *pool) {
    if (pool) {
        *pool = (weir_child_pool){0};
    }
    if (!pool || !desc || !desc->source) {
        return WEIR_ERR_NULL;
    }
    WR_RETURN_GUARDED(desc->source->runtime, create_child_pool_or_retry(desc, pool, __func__));
}

static weir_status recover_all_children(weir_child_pool pool, const char *call) {
    wr_child_pool *found = NULL;
    weir_status status = wr_child_pool_find(pool, &found, call);
    if (status == WEIR_OK) {
        wr_recover_leases(pool, pool.runtime->last_lease);
    }
    return status;
}

weir_status weir_child_pool_recover_all(weir_child_pool pool) {
    WR_RETURN_GUARDED(pool.runtime, recover_all_children(pool, __func__));
}

// Callbacks may destroy the pool, so its ready members move to a list of their own first.
static weir_status settle_children(weir_child_pool pool, const char *call) {
    wr_child_pool *found = NULL;
    weir_status status = wr_child_pool_find(pool, &found, call);
    if (status != WEIR_OK || !wr_begin_sweep(pool.runtime, call)) {
        return status != WEIR_OK ? status : WEIR_ERR_BUSY;
    }
    wr_link ready;
    wr_list_init(&ready);
    WR_EACH_LINK(link, &found->members) {
        wr_element *member = WR_CONTAINER(link, wr_element, member);
        if (member->state == WR_PENDING && !wr_list_empty(&member->link)) {
            wr_list_remove(&member->link);
            wr_list_push_back(&ready, &member->link);
        }
    }
    wr_deadline deadline = wr_deadline_start(&pool.runtime->context, WEIR_NO_LIMIT);
    wr_settle_ready(pool.runtime, &ready, &deadline);
    wr_end_sweep(pool.runtime);
    return WEIR_OK;
}

weir_status weir_child_pool_settle(weir_child_pool pool) {
    WR_RETURN_GUARDED(pool.runtime, settle_children(pool, __func__));
}

static weir_status destroy_child_pool(weir_child_pool pool, const char *call) {
    wr_child_pool *found = NULL;
    weir_status status = wr_child_pool_find(pool, &found, call);
    if (status == WEIR_OK) {
        wr_child_pool_close(found);
    }
    return status;
}

weir_status weir_child_pool_destroy(weir_child_pool pool) {
    WR_RETURN_GUARDED(pool.runtime, destroy_child_pool(pool, __func__));
}
