#include "element/destroy.h"

#include "element/instance_scope.h"
#include "element/lease.h"
#include "element/present.h"
#include "element/queue.h"
#include "element/recover.h"
#include "element/sizing.h"
#include "element/tracking.h"
#include "element/waits.h"

// Runs no callback.
static void make_unreachable(wr_element *element, wr_end_reason reason) {
    weir_source *source = element->source;
    if (element->state == WR_DYING) {
        return;
    }
    for (wr_lease *lease; (lease = wr_top_lease(element));) {
        WR_NOTIFY(source->runtime, recovered, element, lease->id);
        wr_lease_end(lease);
        source->counters.last_use_ns = source->runtime->now_ns;
    }
    if (wr_is_idle(element)) {
        wr_queue_remove(element, WR_DYING);
    } else {
        wr_list_detach(&element->link);
        wr_change_state(element, WR_DYING, WR_IN_USE);
    }
    element->reason = (uint8_t)reason;
    element->since_ns = source->runtime->now_ns;
    element->as.cleanup_ns = 0;
    if (source->unique == element) {
        source->unique = NULL;
    }
    wr_keep_owner_waiting(element);
}

void wr_element_destroy(wr_element *element, wr_end_reason reason) {
    if (element->ending == WR_NOT_ENDING) {
        weir_runtime *runtime = wr_runtime_of(element);
        make_unreachable(element, reason);
        wr_ledger_frame frame;
        wr_enter_account(element, &frame);
        wr_instance_scope_dispose(element);
        wr_leave_account(runtime, &frame);
    }
}

// A member that outlives its pool is taken out of the owner's object now, and settles by itself.
static void detach_survivor(wr_element *element, weir_child_mode mode) {
    wr_enter_element(element);
    element->outlived = mode == WEIR_RETURN_TO_GLOBAL_POOL && element->state == WR_PENDING;
    element->waits++;
    if (wr_is_idle(element)) {
        wr_queue_remove(element, WR_PENDING);
    }
    wr_attach(element, NULL);
    wr_let_owner_go(element);
    wr_ledger_frame frame;
    wr_enter_account(element, &frame);
    wr_unparent(element);
    wr_leave_account(wr_runtime_of(element), &frame);
    if (mode == WEIR_DESTROY_WITH_OWNER) {
        wr_warn_kept(element);
    }
    wr_end_wait(element);
    wr_leave_element(element);
}

static void empty_child_pool(wr_child_pool *pool) {
    for (wr_lease *lease; (lease = wr_oldest_lease(pool, UINT64_MAX));) {
        if (lease->element->pool == pool && wr_goes_with_owner(lease->element)) {
            wr_element_destroy(lease->element, WR_BY_OWNER);
        } else {
            wr_recover(lease);
        }
    }
    while (!wr_list_empty(&pool->members)) {
        wr_element *member = WR_CONTAINER(pool->members.prev, wr_element, member);
        if (member->state == WR_DYING) {
            wr_attach(member, NULL);
        } else if (wr_goes_with_owner(member)) {
            wr_element_destroy(member, WR_BY_OWNER);
        } else {
            detach_survivor(member, pool->mode);
        }
    }
}

void wr_child_pool_close(wr_child_pool *pool) {
    weir_runtime *runtime = pool->queue.source->runtime;
    wr_element *owner = pool->owner;
    if (WEIR_UNLIKELY(wr_tracker_of(&runtime->context))) {
        wr_track_child_pool_end((weir_child_pool){runtime, pool->id});
    }
    pool->closing = true;
    wr_list_remove(&pool->link);
    runtime->callers++;
    if (owner) {
        owner->waits++;
        wr_count_extra_bytes(owner, sizeof *pool, SIZE_MAX);
    }
    empty_child_pool(pool);
    pool->queue.source->checks.ownerless_pools -= !owner;
    wr_queue_retire(&pool->queue);
    wr_ids_remove(&runtime->child_pools, pool->id);
    wr_spares_give(&runtime->spare_child_pools, &runtime->context, pool);
    if (owner) {
        wr_end_wait(owner);
    }
    runtime->callers--;
}

static void instance_scope_died(void *element) {
    make_unreachable(element, WR_BY_DISPOSAL);
}

static void instance_scope_ended(void *user) {
    wr_element *element = user;
    element->waits++;
    while (!wr_list_empty(&element->pools)) {
        wr_child_pool_close(WR_CONTAINER(element->pools.prev, wr_child_pool, link));
    }
    wr_end_wait(element);
}

const wr_scope_watcher *wr_destruction_watcher(void) {
    static const wr_scope_watcher watcher = {instance_scope_died, instance_scope_ended};
    return &watcher;
}

// A build that is in progress looks at the reason, and drops the object that it is given.
static weir_status discard_instance(weir_instance instance) {
    wr_element *element = wr_instance_resolve(instance);
    if (element) {
        element->object = NULL;
        element->reason = element->object_stage == WR_UNBUILT ? WR_BY_DISCARD : element->reason;
        wr_element_destroy(element, WR_BY_DISCARD);
    }
    return instance.runtime ? WEIR_OK : WEIR_ERR_NULL;
}

weir_status weir_instance_discard(weir_instance instance) {
    WR_RETURN_GUARDED(instance.runtime, discard_instance(instance));
}
