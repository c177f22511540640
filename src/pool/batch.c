// Gets and releases of many objects at once.
#include "pool/iterate.h"
#include "pool/lease.h"
#include "pool/object.h"
#include "pool/tracking.h"

// Sets aside any damaged objects among the next `count`.
static void check_next_idle(weir_pool *pool, size_t count, const char *call) {
    for (size_t i = 0; i < wr_min(count, wr_idle_count(pool)); i++) {
        size_t index = pool->oldest_first ? i : wr_idle_count(pool) - 1 - i;
        void *object = *wr_stack_entry(pool, WR_IDLE, index);
        if (wr_stack_of(pool, object) != WR_IDLE) {
            wr_slot_refuse(pool, WEIR_ERR_DAMAGED, call, object);
            i = SIZE_MAX; // another has taken its place
        }
    }
}

static weir_status lend_batch(weir_pool *pool, void **objects, size_t count, const char *call) {
    if (wr_pool_tracker(pool)) {
        wr_pool_prepare_gets(pool, count, call);
    }
    check_next_idle(pool, count, call);
    size_t missing = wr_sub_or_zero(count, wr_idle_count(pool));
    weir_status status = wr_pool_check_open(pool, call);
    if (status == WEIR_OK && missing) {
        status = wr_objects_build_idle(pool, count, WEIR_NO_LIMIT, call);
        check_next_idle(pool, count, call);
    }
    if (status != WEIR_OK) {
        return status;
    }
    if (wr_idle_count(pool) < count) {
        return wr_reportf(&pool->context, WEIR_ERR_BUSY, call,
                          "a creation hook took or damaged objects that were built for the batch");
    }
    pool->misses += missing;
    pool->built_ahead -= missing;
    // All are taken before any hook runs, so that no hook can make the batch fail halfway.
    for (size_t i = 0; i < count; i++) {
        objects[i] = wr_stack_take(pool, WR_IDLE);
        wr_slot_set_tag(pool, objects[i], WEIR_IMPL_IN_HOOK);
    }
    wr_lease_note_peak(pool);
    for (size_t i = 0; i < count; i++) {
        wr_lease_finish_get(pool, objects[i], call);
    }
    return WEIR_OK;
}

WR_NOINLINE static weir_status get_batch_slowly(weir_pool *pool, void **objects, size_t count,
                                                const char *call, const void *caller) {
    WR_RETURN_GUARDED_AS(call, caller, pool, lend_batch(pool, objects, count, call), (void)0);
}

weir_status weir_pool_get_batch(weir_pool *pool, void **objects, size_t count) {
    if (WEIR_UNLIKELY(!pool || (!objects && count))) {
        return pool ? wr_report(&pool->context, WEIR_ERR_NULL, __func__, NULL) : WEIR_ERR_NULL;
    }
    void **top = pool->fast.top;
    if (WEIR_UNLIKELY(top < pool->fast.plain_floor ||
                      (size_t)(top - pool->fast.plain_floor) < count)) {
        return get_batch_slowly(pool, objects, count, __func__, WR_CALLER);
    }
    const uint32_t key = weir_impl_key(&pool->fast);
    WR_UNROLL
    for (size_t i = 0; i < count; i++) {
        void *object = *--top;
        if (WEIR_UNLIKELY(weir_impl_header_of(object)->tag != weir_impl_idle_tag(top))) {
            while (++top < pool->fast.top) {
                weir_impl_store_idle(top, *top);
            }
            return get_batch_slowly(pool, objects, count, __func__, WR_CALLER);
        }
        weir_impl_header_of(object)->tag = weir_impl_live_tag(key, object);
        objects[i] = object;
    }
    pool->fast.top = top;
    return WEIR_OK;
}

// Each object is marked once it has passed, which exposes a repeat, and keeps hooks from releasing
// it ahead of its turn.
static weir_status end_leases(weir_pool *pool, void *const *objects, size_t count,
                              const char *call) {
    for (size_t i = 0; wr_pool_tracker(pool) && i < count; i++) {
        wr_pool_check_bounds(pool, objects[i], call);
    }
    for (size_t i = 0; i < count; i++) {
        weir_status status = wr_lease_check(pool, objects[i]);
        if (status != WEIR_OK) {
            for (size_t undo = 0; undo < i; undo++) {
                weir_impl_header_of(objects[undo])->tag -= WEIR_IMPL_IN_HOOK;
                status = objects[undo] == objects[i] ? WEIR_ERR_NOT_LIVE : status;
            }
            return wr_slot_refuse(pool, status, call, objects[i]);
        }
        weir_impl_header_of(objects[i])->tag += WEIR_IMPL_IN_HOOK;
    }
    bool refused = false;
    for (size_t i = 0; i < count; i++) {
        weir_impl_header_of(objects[i])->tag -= WEIR_IMPL_IN_HOOK;
        refused |= weir_impl_end_lease(pool, objects[i], pool->fast.on_release) != WEIR_OK;
    }
    return refused ? WEIR_ERR_REFUSED : WEIR_OK;
}

WR_NOINLINE static weir_status release_batch_slowly(weir_pool *pool, void *const *objects,
                                                    size_t count, const char *call,
                                                    const void *caller) {
    WR_RETURN_GUARDED_AS(call, caller, pool, end_leases(pool, objects, count, call), (void)0);
}

// Pushes above the top of the stack, and returns how many objects passed the inline checks.
static size_t push_while_plain(weir_pool *pool, void *const *objects, size_t count) {
    const weir_impl_pool *fast = &pool->fast;
    const size_t reach = fast->reach; // copies, which the stores below cannot alias
    void **top = fast->top;
    WR_UNROLL
    for (size_t i = 0; i < count; i++) {
        void *object = objects[i];
        if (WEIR_LIKELY(weir_impl_offset_of(fast, object) < reach)
                ? !weir_impl_has_live_tag(weir_impl_key(fast), object)
                : !weir_impl_is_plainly_live(fast, object)) {
            return i;
        }
        weir_impl_store_idle(top + i, object);
    }
    return count;
}

weir_status weir_pool_release_batch(weir_pool *pool, void *const *objects, size_t count) {
    if (WEIR_UNLIKELY(!pool || (!objects && count))) {
        return pool ? wr_report(&pool->context, WEIR_ERR_NULL, __func__, NULL) : WEIR_ERR_NULL;
    }
    void **top = pool->fast.top;
    if (WEIR_LIKELY(!pool->fast.on_release && top <= pool->fast.ceiling &&
                    (size_t)(pool->fast.ceiling - top) >= count)) {
        size_t pushed = push_while_plain(pool, objects, count);
        if (WEIR_LIKELY(pushed == count)) {
            pool->fast.top = top + count;
            return WEIR_OK;
        }
        for (size_t i = 0; i < pushed; i++) {
            wr_slot_set_tag(pool, objects[i], 0);
        }
    }
    return release_batch_slowly(pool, objects, count, __func__, WR_CALLER);
}

static weir_status end_every_lease(weir_pool *pool, const char *call) {
    bool refused = false;
    for (void *object = NULL; (object = wr_pool_next_in_use(pool, object));) {
        if (WEIR_UNLIKELY(wr_pool_tracker(pool))) {
            wr_pool_check_bounds(pool, object, call);
        }
        wr_slot_state state = wr_state_of(pool, object);
        if (state == WR_LIVE) {
            refused |= weir_impl_end_lease(pool, object, pool->fast.on_release) != WEIR_OK;
        } else if (state == WR_DAMAGED) {
            wr_slot_refuse(pool, WEIR_ERR_DAMAGED, call, object);
        }
    }
    return refused ? WEIR_ERR_REFUSED : WEIR_OK;
}

weir_status weir_pool_release_all(weir_pool *pool) {
    WR_RETURN_GUARDED(pool, pool ? end_every_lease(pool, __func__) : WEIR_ERR_NULL);
}
