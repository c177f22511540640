// Every get and release by pointer that the inline code passes on.
#include "pool/lease.h"

#include "debug/delay.h"
#include "pool/object.h"
#include "pool/tracking.h"

const weir_impl_pool weir_impl_no_pool = {0};

weir_status wr_pool_check_open(weir_pool *pool, const char *call) {
    return pool->closing
               ? wr_reportf(&pool->context, WEIR_ERR_BUSY, call, "the pool is being destroyed")
               : WEIR_OK;
}

void wr_lease_note_peak(weir_pool *pool) {
    pool->peak = wr_max(pool->peak, wr_live_count(pool));
    wr_pool_set_limits(pool);
}

static void run_get_hooks(void *object, void *user) {
    const weir_pool *pool = user;
    wr_hooks_run_get(&pool->hooks, object);
}

static void start_transit(void *object, void *user) {
    weir_pool *pool = user;
    wr_slot_set_tag(pool, object, WR_TRANSIT_TAG);
    pool->in_transit++;
}

// Only for a pool whose type has a release hook.
static bool run_release_hooks(void *object, void *user) {
    weir_pool *pool = user;
    bool agreed = wr_hooks_run_release(&pool->hooks, object, start_transit, pool);
    pool->in_transit -= agreed;
    return agreed;
}

void wr_lease_bind_hooks(weir_pool *pool) {
    weir_impl_pool *fast = &pool->fast;
    const wr_hooks *hooks = &pool->hooks;
    fast->on_get = hooks->on_get ? hooks->on_get : hooks->type.on_get;
    fast->on_get_user = hooks->on_get ? hooks->user : hooks->type.user;
    if (hooks->on_get && hooks->type.on_get) {
        fast->on_get = run_get_hooks;
        fast->on_get_user = pool;
    }
    fast->on_release = hooks->type.on_release ? run_release_hooks : hooks->on_release;
    fast->on_release_user = hooks->type.on_release ? pool : hooks->user;
    pool->rebuilds_plainly = !wr_hooks_on_destroy(hooks) && !wr_hooks_on_build(hooks) &&
                             !fast->on_get && !pool->oldest_first && !pool->is_inline_shut;
}

void wr_lease_finish_get(weir_pool *pool, void *object, const char *call) {
    if (WEIR_UNLIKELY(wr_pool_tracker(pool))) {
        wr_pool_lend_tracked(pool, object, call);
    } else if (pool->fast.on_get) {
        weir_impl_run_on_get(&pool->fast, object);
    } else {
        weir_impl_header_of(object)->tag -= WEIR_IMPL_IN_HOOK;
    }
}

WR_NOINLINE static weir_status lend_slowly(weir_pool *pool, void **object, const char *call,
                                           const void *caller) {
    wr_call entered;
    if (!wr_call_enter(&pool->context, &entered, call, caller)) {
        return WEIR_ERR_WRONG_THREAD;
    }
    if (WEIR_UNLIKELY(entered.tracker)) {
        wr_pool_prepare_gets(pool, 1, call);
    }
    while (wr_idle_count(pool) && wr_stack_of(pool, wr_stack_next(pool, WR_IDLE)) != WR_IDLE) {
        wr_slot_refuse(pool, WEIR_ERR_DAMAGED, call, wr_stack_next(pool, WR_IDLE));
    }
    weir_status status = wr_pool_check_open(pool, call);
    if (status == WEIR_OK && wr_idle_count(pool)) {
        *object = wr_stack_take(pool, WR_IDLE);
    } else if (status == WEIR_OK) {
        status = wr_object_build(pool, object, call);
        pool->misses += status == WEIR_OK;
    }
    if (status == WEIR_OK) {
        wr_lease_note_peak(pool);
        wr_slot_set_tag(pool, *object, WEIR_IMPL_IN_HOOK);
        wr_lease_finish_get(pool, *object, call);
    }
    wr_call_leave(&entered);
    return status;
}

WR_NOINLINE static void *get_slowly(weir_pool *pool, const void *caller) {
    void *object = NULL;
    (void)lend_slowly(pool, &object, "weir_pool_get", caller);
    return object;
}

// The quick case is a burst that overflows KeepN, which builds in vacant slots below its peak.
void *weir_impl_pool_get(weir_pool *pool) {
    if (WEIR_UNLIKELY(wr_is_no_pool(pool))) {
        return NULL;
    }
    size_t vacant = pool->vacant;
    if (WEIR_UNLIKELY(vacant <= pool->rebuild_floor || wr_idle_count(pool))) {
        return get_slowly(pool, WR_CALLER);
    }
    void **entry = pool->entries + pool->tables.entries - vacant;
    char *object = *entry;
    if (WEIR_UNLIKELY(weir_impl_header_of(object)->tag !=
                      weir_impl_idle_tag(entry) + WR_VACANT_TAG)) {
        return get_slowly(pool, WR_CALLER);
    }
    pool->vacant = vacant - 1;
    pool->objects++;
    pool->misses++;
    wr_slot_set_tag(pool, object, 0);
    wr_object_zero_unpoisoned(object, pool->hooks.type.size);
    return object;
}

weir_status weir_pool_try_get(weir_pool *pool, void **object) {
    if (!object) {
        return pool ? wr_report(&pool->context, WEIR_ERR_NULL, __func__, NULL) : WEIR_ERR_NULL;
    }
    if (pool && weir_impl_may_pop(&pool->fast, pool->fast.floor)) {
        *object = weir_pool_get(pool);
        return WEIR_OK;
    }
    *object = NULL;
    return pool ? lend_slowly(pool, object, __func__, WR_CALLER) : WEIR_ERR_NULL;
}

WR_NOINLINE static void keep_slowly(weir_pool *pool, void *object) {
    if (WEIR_UNLIKELY(wr_pool_tracker(pool)) && wr_pool_keep_tracked(pool, object)) {
        return;
    }
    if (wr_idle_count(pool) < pool->keeps &&
        weir_impl_header_of(object)->generation != UINT32_MAX) {
        wr_stack_push(pool, WR_IDLE, object);
    } else {
        wr_object_destroy(pool, object);
    }
}

void weir_impl_pool_keep(weir_pool *pool, void *object) {
    if (WEIR_UNLIKELY(!pool->rebuilds_plainly || pool->last_leases)) {
        keep_slowly(pool, object);
        return;
    }
    void **entry = pool->entries + pool->tables.entries - ++pool->vacant;
    weir_impl_header_of(object)->tag = weir_impl_idle_tag(entry) + WR_VACANT_TAG;
    *entry = object;
    pool->objects--;
}

static inline weir_status release_by_pointer(weir_pool *pool, void *object) {
    bool has_handle =
        weir_impl_offset_of(&pool->fast, object) < pool->fast.reach &&
        weir_impl_has_live_tag(weir_impl_key(&pool->fast) + WEIR_IMPL_ADDRESS_HANDLE, object);
    weir_status status = has_handle ? WEIR_OK : wr_lease_check(pool, object);
    return status == WEIR_OK ? weir_impl_end_lease(pool, object, pool->fast.on_release)
                             : wr_slot_refuse(pool, status, "weir_pool_release", object);
}

WR_NOINLINE static weir_status release_tracked(weir_pool *pool, void *object, const void *caller) {
    static const char call[] = "weir_pool_release";
    wr_call entered;
    if (!wr_call_enter(&pool->context, &entered, call, caller)) {
        return WEIR_ERR_WRONG_THREAD;
    }
    wr_pool_check_bounds(pool, object, call);
    weir_status status = release_by_pointer(pool, object);
    wr_call_leave(&entered);
    return status;
}

weir_status weir_impl_pool_release(weir_pool *pool, void *object) {
    if (wr_is_no_pool(pool)) {
        return WEIR_ERR_NULL;
    }
    return WEIR_UNLIKELY(wr_pool_tracker(pool)) ? release_tracked(pool, object, WR_CALLER)
                                                : release_by_pointer(pool, object);
}

bool weir_pool_is_live(const weir_pool *pool, const void *object) {
    weir_status status = pool ? wr_lease_check(pool, object) : WEIR_ERR_NULL;
    return status == WEIR_OK || status == WEIR_ERR_BUSY;
}

static weir_status discard_object(weir_pool *pool, void *object, const char *call) {
    if (pool->delayed && wr_lease_check(pool, object) == WEIR_ERR_NOT_LIVE) {
        wr_delay_end_all(wr_pool_tracker(pool)); // it may be one of those
    }
    weir_status status = wr_lease_check(pool, object);
    if (status == WEIR_ERR_NOT_LIVE && wr_slot_find(pool, object) == WEIR_OK) {
        wr_slot_state state = wr_state_of(pool, object);
        if (state == WR_IDLE) {
            wr_stack_remove(pool, WR_IDLE, object);
        }
        status = state == WR_IDLE ? WEIR_OK : state == WR_TRANSIT ? WEIR_ERR_BUSY : status;
    }
    if (status != WEIR_OK) {
        return wr_slot_refuse(pool, status, call, object);
    }
    wr_object_forget(pool, object);
    return WEIR_OK;
}

weir_status weir_pool_discard(weir_pool *pool, void *object) {
    WR_RETURN_GUARDED(pool, pool ? discard_object(pool, object, __func__) : WEIR_ERR_NULL);
}
