#include "pool/object.h"

#include "core/poison.h"
#include "debug/watch.h"
#include "pool/growth.h"
#include "pool/slab.h"
#include "pool/slot.h"
#include "pool/tracking.h"

// Slots get their headers one by one, so that reserved memory stays untouched until it is used.
static void *carve_slot(weir_pool *pool) {
    wr_span *slab = pool->uncarved;
    uint32_t slot = slab->as.slab.carved++;
    if (slab->as.slab.carved == slab->as.slab.capacity) {
        wr_spans_remove(&pool->uncarved, slab);
    }
    uint64_t *marks = &wr_slab_marks(slab)[slot / 64];
    *marks = slot % 64 ? *marks | (uint64_t)1 << slot % 64 : 1;
    void *object = wr_slab_object(pool, slab, slot);
    weir_impl_header_of(object)->generation = slab->as.slab.generation;
    if (pool->poisoning) {
        wr_poison(object, pool->stride - sizeof(weir_impl_header));
        wr_unpoison_raw(object, pool->hooks.type.size);
    } else if (pool->in_buffer && !pool->is_inline_shut) {
        // Beyond this, the buffer may hold the live tags of an earlier pool at the same address.
        pool->fast.reach = weir_impl_offset_of(&pool->fast, object) + 1;
    }
    if (pool->in_buffer && wr_is_debugging(&pool->context)) { // where an overrun will show
        wr_slot_set_tag(pool, (char *)object + pool->stride, WR_TRANSIT_TAG);
    }
    return object;
}

// Takes a slot that holds no object, with its mark set. Reporting a damaged one may change
// anything.
static weir_status take_slot(weir_pool *pool, void **slot, const char *call) {
    if (WEIR_UNLIKELY(wr_pool_tracker(pool))) {
        wr_pool_prepare_slot(pool);
    }
    while (pool->vacant && wr_stack_of(pool, wr_stack_next(pool, WR_VACANT)) != WR_VACANT) {
        wr_slot_refuse(pool, WEIR_ERR_DAMAGED, call, wr_stack_next(pool, WR_VACANT));
    }
    if (pool->objects + pool->delayed >= pool->max_objects) {
        return WEIR_ERR_CAP;
    }
    weir_status status = pool->vacant || pool->uncarved ? WEIR_OK : wr_pool_grow(pool, 1, call);
    if (status == WEIR_OK) {
        *slot = pool->vacant ? wr_stack_take(pool, WR_VACANT) : carve_slot(pool);
    }
    return status;
}

static void vacate_slot(weir_pool *pool, void *object) {
    if (WEIR_UNLIKELY(wr_pool_tracker(pool)) && wr_pool_vacate_tracked(pool, object)) {
        return;
    }
    if (WEIR_LIKELY(weir_impl_header_of(object)->generation != UINT32_MAX)) {
        wr_stack_push(pool, WR_VACANT, object);
        return;
    }
    wr_slot_set_tag(pool, object, WR_RETIRED_TAG);
    wr_slot_mark(pool, object, false);
    pool->unusable++;
    pool->last_leases -= pool->last_leases > 0;
    wr_pool_set_limits(pool);
    if (pool->poisoning) {
        wr_poison(object, pool->hooks.type.size);
    }
}

weir_status wr_object_build(weir_pool *pool, void **object, const char *call) {
    void *fresh = NULL;
    weir_status status = take_slot(pool, &fresh, call);
    if (status != WEIR_OK) {
        return status;
    }
    wr_slot_set_tag(pool, fresh, WR_TRANSIT_TAG);
    if (++pool->objects > pool->keeps) { // before the hooks, whose own calls must see the count
        pool->fast.plain_reach = 0;
        pool->fast.plain_frames = NULL;
    }
    if (!pool->hooks.type.construct) {
        memset(fresh, 0, pool->hooks.type.size);
    }
    pool->in_transit++;
    bool built = wr_hooks_run_build(&pool->hooks, fresh);
    pool->in_transit--;
    if (!built) {
        wr_object_forget(pool, fresh);
        return WEIR_ERR_CONSTRUCT;
    }
    *object = fresh;
    return WEIR_OK;
}

static void destroy_newest(weir_pool *pool, size_t count, const char *call) {
    pool->built_ahead -= count;
    for (; count && wr_idle_count(pool); count--) {
        wr_object_destroy_idle(pool, *wr_stack_entry(pool, WR_IDLE, wr_idle_count(pool) - 1), call);
    }
}

weir_status wr_objects_build_idle(weir_pool *pool, size_t idle, weir_limit limit,
                                  const char *call) {
    wr_deadline deadline = wr_deadline_start(&pool->context, limit);
    size_t wanted = wr_sub_or_zero(idle, wr_idle_count(pool));
    if (wanted > pool->max_objects - pool->objects) {
        return WEIR_ERR_CAP;
    }
    weir_status status = wr_pool_reserve(pool, pool->objects + wanted, call);
    for (size_t built = 0; built < wanted && status == WEIR_OK; built++) {
        if (!wr_deadline_step(&deadline)) {
            return WEIR_INCOMPLETE;
        }
        void *object = NULL;
        status = wr_object_build(pool, &object, call);
        if (status == WEIR_OK) {
            pool->built_ahead++;
            wr_stack_push(pool, WR_IDLE, object);
            wr_pool_set_limits(pool);
        } else {
            destroy_newest(pool, built, call);
        }
    }
    return status;
}

void wr_object_destroy(weir_pool *pool, void *object) {
    wr_slot_set_tag(pool, object, WR_TRANSIT_TAG);
    pool->objects--;
    pool->in_transit++;
    wr_hooks_run_destroy(&pool->hooks, object);
    pool->in_transit--;
    vacate_slot(pool, object);
}

void wr_object_forget(weir_pool *pool, void *object) {
    pool->objects--;
    vacate_slot(pool, object);
}

void wr_object_destroy_idle(weir_pool *pool, void *object, const char *call) {
    if (wr_stack_of(pool, object) == WR_IDLE) {
        wr_stack_remove(pool, WR_IDLE, object);
        wr_tracker *tracker = wr_pool_tracker(pool);
        if (WEIR_UNLIKELY(tracker)) {
            wr_slot_set_tag(pool, object, WR_TRANSIT_TAG);
            wr_watch_end(tracker, object, call, wr_call_stack(tracker));
        }
        wr_object_destroy(pool, object);
    } else {
        wr_slot_refuse(pool, WEIR_ERR_DAMAGED, call, object);
    }
}
