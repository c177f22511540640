// The start of a lease.
#include "element/build.h"
#include "element/instance_scope.h"
#include "element/lease.h"
#include "element/present.h"
#include "element/queue.h"
#include "element/recover.h"
#include "element/room.h"
#include "element/schedule.h"
#include "element/tracking.h"
#include "element/waits.h"

typedef struct lease_request {
    weir_source *source; // or NULL for a pool's
    weir_child_pool from;
    void *argument;
    weir_element *out;
    const char *call;
} lease_request;

static wr_owner *find_owner(const weir_source *source, const wr_child_pool *pool,
                            const void *argument) {
    WR_EACH_LINK(link, &source->owners) {
        if (wr_owner_at(link)->argument == argument && wr_owner_at(link)->lease.pool == pool) {
            return wr_owner_at(link);
        }
    }
    return NULL;
}

// The unique is active or pending.
static weir_status take_over(wr_element *unique, wr_child_pool *pool, const lease_request *asked) {
    weir_source *source = unique->source;
    weir_runtime *runtime = source->runtime;
    // Until its first lease, its builder is still making room for it.
    if (unique->state == WR_ACTIVE && wr_list_empty(&source->owners)) {
        return wr_reportf(&runtime->context, WEIR_ERR_BUSY, asked->call,
                          "\"%s\" is unique, and is being built", source->desc.name);
    }
    wr_owner *owner = find_owner(source, pool, asked->argument);
    wr_reserved_lease reserved;
    if (owner) {
        *asked->out = (weir_element){runtime, owner->lease.id};
        if (&owner->link == source->owners.prev) {
            return WEIR_OK;
        }
        wr_list_remove(&owner->link);
        wr_list_push_back(&source->owners, &owner->link);
    } else if (wr_lease_reserve(source, &reserved)) {
        wr_list_detach(&unique->link);
        wr_change_state(unique, WR_ACTIVE, WR_IN_USE);
        *asked->out =
            (weir_element){runtime, wr_lease_begin(unique, reserved, pool, asked->argument)->id};
    } else {
        return wr_out_of_memory(runtime, asked->call);
    }
    wr_enter_element(unique);
    wr_element *former_owner = unique->waiter;
    unique->waiter = NULL;
    wr_hand_over(unique);
    if (former_owner) {
        wr_end_wait(former_owner);
    }
    wr_leave_element(unique);
    return WEIR_OK;
}

static weir_status lease_idle(wr_element *element, wr_child_pool *pool,
                              const lease_request *asked) {
    weir_runtime *runtime = wr_runtime_of(element);
    wr_reserved_lease reserved;
    if (!wr_lease_reserve(element->source, &reserved)) {
        return wr_out_of_memory(runtime, asked->call);
    }
    wr_queue_remove(element, WR_ACTIVE);
    if (element->pool != pool) {
        wr_attach(element, pool);
    }
    const wr_lease *lease = wr_lease_begin(element, reserved, pool, asked->argument);
    *asked->out = (weir_element){runtime, lease->id};
    wr_enter_element(element);
    wr_present(lease, asked->argument, false);
    wr_leave_element(element);
    return WEIR_OK;
}

// Given `may_settle`, it may do only that, and return WEIR_INCOMPLETE.
static weir_status try_request(const lease_request *asked, bool may_settle) {
    wr_child_pool *pool = NULL;
    weir_status status =
        asked->source ? WEIR_OK : wr_child_pool_find(asked->from, &pool, asked->call);
    if (!pool && !asked->source) {
        return status;
    }
    weir_source *source = pool ? pool->queue.source : asked->source;
    if (source->runtime->closing) {
        return wr_reportf(&source->runtime->context, WEIR_ERR_DEAD, asked->call,
                          "the runtime is being destroyed");
    }
    wr_element *element = pool ? wr_queue_next(&pool->queue) : NULL;
    element = element ? element : wr_queue_next(&source->queue);
    element = element ? element : source->unique;
    status = pool ? wr_check_ancestry(pool, element, asked->call) : WEIR_OK;
    if (status != WEIR_OK) {
        return status;
    }
    if (element && !wr_is_idle(element)) {
        return take_over(element, pool, asked);
    }
    if (wr_is_at_cap(source)) {
        return WEIR_ERR_CAP;
    }
    if (element) {
        return lease_idle(element, pool, asked);
    }
    return may_settle && wr_settle_for_room(source)
               ? WEIR_INCOMPLETE
               : wr_build_and_lease(source, asked->from, asked->argument, asked->out, asked->call);
}

static weir_status serve_request(weir_runtime *runtime, const lease_request *asked) {
    if (runtime->desc.wake && !runtime->sweeping) {
        wr_advance_time(runtime); // the last tick may be long past
    }
    size_t retries = 0;
    weir_status status = try_request(asked, true);
    while (status == WEIR_INCOMPLETE ||
           (status == WEIR_ERR_NO_MEMORY && wr_should_try_again(runtime, &retries, asked->call))) {
        status = try_request(asked, false);
    }
    return status;
}

WR_NOINLINE static weir_status request_slowly(weir_source *source, weir_child_pool from,
                                              void *argument, weir_element *out,
                                              const void *caller) {
    weir_runtime *runtime = source ? source->runtime : from.runtime;
    if (out) {
        *out = (weir_element){0};
    }
    if (!runtime || !out) {
        return WEIR_ERR_NULL;
    }
    const lease_request asked = {source, from, argument, out,
                                 source ? "weir_source_request" : "weir_child_pool_request"};
    WR_RETURN_GUARDED_AS(asked.call, caller, runtime, serve_request(runtime, &asked), (void)0);
}

// The element that a request would get from this queue, if lending it needs no more than
// lend_plainly does. Otherwise NULL.
WEIR_INLINE wr_element *plain_hit_in(const wr_queue *queue, const weir_source *source) {
    const weir_runtime *runtime = source->runtime;
    if (WEIR_UNLIKELY(runtime->needs_slow_path || !queue->count || queue->kept_count ||
                      !runtime->leases.room || wr_is_at_cap(source))) {
        return NULL;
    }
    return wr_element_at(queue->evictable.prev);
}

// `pool` is NULL for an element of the source's own queue.
WEIR_INLINE void lend_plainly(wr_element *element, weir_source *source, wr_child_pool *pool,
                              void *argument, weir_element *out) {
    weir_runtime *runtime = source->runtime;
    wr_queue_unlink(pool ? &pool->queue : &source->queue, element, runtime);
    wr_list_init(&element->link);
    wr_change_plain_state(element, source, runtime, pool ? WR_OWNER_QUEUED : WR_QUEUED, WR_ACTIVE);
    if (WEIR_UNLIKELY(element->extra_bytes)) {
        wr_follow_plain_change(element);
    }
    wr_ids_reserve(&runtime->leases);
    weir_element handle = {runtime, wr_lease_open(&element->lease, source, runtime, pool, true)};
    *out = handle;
    wr_enter_element(element);
    wr_show(element, &source->desc, handle, argument, false);
    wr_leave_element(element);
}

weir_status weir_source_request(weir_source *source, void *argument, weir_element *element) {
    wr_element *hit = WEIR_LIKELY(source && element) ? plain_hit_in(&source->queue, source) : NULL;
    if (WEIR_UNLIKELY(!hit)) {
        return request_slowly(source, (weir_child_pool){0}, argument, element, WR_CALLER);
    }
    lend_plainly(hit, source, NULL, argument, element);
    return WEIR_OK;
}

weir_status weir_child_pool_request(weir_child_pool pool, void *argument, weir_element *element) {
    wr_child_pool *found = pool.runtime && element && !pool.runtime->needs_slow_path
                               ? wr_child_pool_resolve(pool)
                               : NULL;
    bool is_open = found && (!found->owner || found->owner->state != WR_DYING);
    wr_element *hit = is_open ? plain_hit_in(&found->queue, found->queue.source) : NULL;
    if (!hit) {
        return request_slowly(NULL, pool, argument, element, WR_CALLER);
    }
    lend_plainly(hit, found->queue.source, found, argument, element);
    return WEIR_OK;
}
