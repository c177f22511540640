// Every get and release that the inline code passes on.
#include "pool/lease.h"

#include "pool/idle.h"
#include "pool/object.h"
#include "pool/tables.h"

const weir_impl_pool weir_impl_no_pool = {.guard = (char *)&wr_empty_guard};

static bool is_no_pool(const weir_pool *pool) {
    return weir_impl_fast(pool) == &weir_impl_no_pool;
}

weir_status wr_pool_check_open(weir_pool *pool, const char *call) {
    return pool->closing
               ? wr_reportf(&pool->context, WEIR_ERR_BUSY, call, "the pool is being destroyed")
               : WEIR_OK;
}

void wr_lease_note_peak(weir_pool *pool) {
    pool->peak = wr_max(pool->peak, wr_live_count(pool));
    wr_idle_set_limits(pool);
}

static void run_both_get_hooks(void *object, void *user) {
    const weir_pool *pool = user;
    pool->type.on_get(object, pool->type.user);
    pool->on_get(object, pool->user);
}

static bool run_both_release_hooks(void *object, void *user) {
    const weir_pool *pool = user;
    if (pool->on_release && !pool->on_release(object, pool->user)) {
        return false;
    }
    weir_impl_header_of(object)->tag = WR_TRANSIT;
    pool->type.on_release(object, pool->type.user);
    return true;
}

void wr_lease_bind_hooks(weir_pool *pool) {
    weir_impl_pool *fast = &pool->fast;
    fast->on_get = pool->on_get ? pool->on_get : pool->type.on_get;
    fast->on_get_user = pool->on_get ? pool->user : pool->type.user;
    if (pool->on_get && pool->type.on_get) {
        fast->on_get = run_both_get_hooks;
        fast->on_get_user = pool;
    }
    fast->on_release = pool->type.on_release ? run_both_release_hooks : pool->on_release;
    fast->on_release_user = pool->type.on_release ? pool : pool->user;
}

void wr_lease_finish_get(weir_pool *pool, void *object) {
    if (pool->fast.on_get) {
        weir_impl_run_on_get(&pool->fast, object);
    } else {
        weir_impl_header_of(object)->tag -= WEIR_IMPL_IN_HOOK;
    }
}

static inline weir_status lend(weir_pool *pool, void **object, const char *call) {
    *object = NULL;
    weir_status status = pool ? wr_pool_check_open(pool, call) : WEIR_ERR_NULL;
    if (status != WEIR_OK) {
        return status;
    }
    if (pool->fast.top > pool->fast.hooked.floor) {
        *object = *--pool->fast.top;
    } else if (wr_idle_count(pool)) {
        *object = wr_idle_take(pool);
        wr_lease_note_peak(pool);
    } else {
        status = wr_object_build(pool, object, call);
        if (status != WEIR_OK) {
            return status;
        }
        pool->misses++;
        if (pool->objects > pool->peak) {
            wr_lease_note_peak(pool);
        }
    }
    weir_impl_header_of(*object)->tag = weir_impl_live_tag(pool, *object) + WEIR_IMPL_IN_HOOK;
    wr_lease_finish_get(pool, *object);
    return WEIR_OK;
}

void *weir_impl_pool_get(weir_pool *pool) {
    void *object = NULL;
    (void)lend(is_no_pool(pool) ? NULL : pool, &object, "weir_pool_get");
    return object;
}

weir_status weir_pool_try_get(weir_pool *pool, void **object) {
    if (!object) {
        return pool ? wr_report(&pool->context, WEIR_ERR_NULL, __func__, NULL) : WEIR_ERR_NULL;
    }
    return lend(pool, object, __func__);
}

weir_status wr_lease_check(const weir_pool *pool, const void *pointer) {
    wr_slab *slab = NULL;
    weir_status status = wr_slab_find(pool, pointer, &slab);
    if (status != WEIR_OK) {
        return status;
    }
    if (!(wr_state_of(pointer) & WEIR_IMPL_LIVE)) {
        return WEIR_ERR_NOT_LIVE;
    }
    return wr_state_of(pointer) & WEIR_IMPL_IN_HOOK ? WEIR_ERR_BUSY : WEIR_OK;
}

void weir_impl_pool_keep(weir_pool *pool, void *object) {
    if (wr_idle_count(pool) < pool->keeps &&
        weir_impl_header_of(object)->generation != UINT32_MAX) {
        wr_idle_push(pool, object);
    } else {
        wr_object_destroy(pool, object);
    }
}

WR_NOINLINE static weir_status check_and_release(weir_pool *pool, void *object) {
    if (is_no_pool(pool)) {
        return WEIR_ERR_NULL;
    }
    weir_status status = wr_lease_check(pool, object);
    return status == WEIR_OK ? weir_impl_end_lease(pool, object)
                             : wr_report(&pool->context, status, "weir_pool_release", object);
}

weir_status weir_impl_pool_release(weir_pool *pool, void *object) {
    if (weir_impl_guarded(&pool->fast, object) &&
        WEIR_LIKELY((weir_impl_peek_tag(object) & ~(uint32_t)WEIR_IMPL_NAMED) ==
                    weir_impl_live_tag(pool, object))) {
        return weir_impl_end_lease(pool, object);
    }
    return check_and_release(pool, object);
}

weir_status weir_impl_pool_release_handle(weir_pool *pool, weir_handle handle) {
    if (is_no_pool(pool)) {
        return WEIR_ERR_NULL;
    }
    void *object = weir_pool_resolve(pool, handle);
    if (!object || wr_is_in_hook(object)) {
        return wr_report(&pool->context, object ? WEIR_ERR_BUSY : WEIR_ERR_STALE,
                         "weir_pool_release_handle", object);
    }
    return weir_impl_end_lease(pool, object);
}

weir_handle weir_pool_handle_of(weir_pool *pool, const void *object) {
    if (!pool) {
        return (weir_handle){0};
    }
    weir_status status = wr_lease_check(pool, object);
    if (status != WEIR_OK && status != WEIR_ERR_BUSY) {
        wr_report(&pool->context, status, __func__, object);
        return (weir_handle){0};
    }
    weir_impl_header *header = weir_impl_header_of(object);
    if (!(header->tag & WEIR_IMPL_NAMED)) {
        header->tag += WEIR_IMPL_NAMED;
        header->generation++;
    }
    return weir_impl_handle(&pool->fast, (uintptr_t)wr_slab_first(wr_slab_of(pool, object)), object,
                            header->generation);
}

bool weir_pool_is_live(const weir_pool *pool, const void *object) {
    weir_status status = pool ? wr_lease_check(pool, object) : WEIR_ERR_NULL;
    return status == WEIR_OK || status == WEIR_ERR_BUSY;
}

weir_status weir_pool_discard(weir_pool *pool, void *object) {
    if (!pool) {
        return WEIR_ERR_NULL;
    }
    wr_slab *slab = NULL;
    weir_status status = wr_slab_find(pool, object, &slab);
    if (status == WEIR_OK && wr_is_in_hook(object)) {
        status = WEIR_ERR_BUSY;
    } else if (status == WEIR_OK &&
               (wr_state_of(object) == WR_VACANT || wr_state_of(object) == WR_RETIRED)) {
        status = WEIR_ERR_NOT_LIVE;
    }
    if (status != WEIR_OK) {
        return wr_report(&pool->context, status, __func__, object);
    }
    if (wr_state_of(object) == WR_IDLE) {
        wr_idle_remove(pool, object);
    }
    wr_object_forget(pool, slab, object);
    return WEIR_OK;
}
