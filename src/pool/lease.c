// Every get and release that the inline code passes on.
#include "pool/lease.h"

#include "pool/idle.h"
#include "pool/object.h"
#include "pool/tables.h"

weir_status wr_pool_check_open(weir_pool *pool, const char *call) {
    return pool->closing
               ? wr_reportf(&pool->context, WEIR_ERR_BUSY, call, "the pool is being destroyed")
               : WEIR_OK;
}

void wr_lease_note_peak(weir_pool *pool) {
    pool->peak = wr_max(pool->peak, wr_live_count(pool));
    wr_idle_set_limits(pool);
}

inline void wr_lease_run_get_hooks(weir_pool *pool, void *object) {
    if (pool->type.on_get) {
        pool->type.on_get(object, pool->type.user);
    }
    if (pool->on_get) {
        pool->on_get(object, pool->user);
    }
    weir_impl_header_of(object)->tag -= WEIR_IMPL_IN_HOOK;
}

static inline void *begin_lease(weir_pool *pool, void *object) {
    weir_impl_header_of(object)->tag = weir_impl_live_tag(pool, object) + WEIR_IMPL_IN_HOOK;
    wr_lease_run_get_hooks(pool, object);
    return object;
}

static weir_status lend(weir_pool *pool, void **object, const char *call) {
    *object = NULL;
    weir_status status = pool ? wr_pool_check_open(pool, call) : WEIR_ERR_NULL;
    if (status != WEIR_OK) {
        return status;
    }
    if (wr_idle_count(pool)) {
        *object = wr_idle_take(pool);
    } else {
        status = wr_object_build(pool, object, call);
        if (status != WEIR_OK) {
            return status;
        }
        pool->misses++;
    }
    wr_lease_note_peak(pool);
    begin_lease(pool, *object);
    return WEIR_OK;
}

WR_NOINLINE static void *lend_or_null(weir_pool *pool) {
    void *object = NULL;
    (void)lend(pool, &object, "weir_pool_get");
    return object;
}

void *weir_impl_pool_get(weir_pool *pool) {
    if (WEIR_LIKELY(pool && pool->fast.top > pool->floor)) {
        return begin_lease(pool, *--pool->fast.top);
    }
    return lend_or_null(pool);
}

weir_status weir_pool_try_get(weir_pool *pool, void **object) {
    if (!object) {
        return pool ? wr_report(&pool->context, WEIR_ERR_NULL, __func__, NULL) : WEIR_ERR_NULL;
    }
    if (pool && pool->fast.top > pool->floor) {
        *object = weir_pool_get(pool);
        return WEIR_OK;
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

WR_NOINLINE static weir_status keep_or_destroy(weir_pool *pool, void *object) {
    if (wr_idle_count(pool) < pool->keeps &&
        weir_impl_header_of(object)->generation != UINT32_MAX) {
        wr_idle_push(pool, object);
    } else {
        wr_object_destroy(pool, object);
    }
    return WEIR_OK;
}

inline weir_status wr_lease_end(weir_pool *pool, void *object) {
    weir_impl_header *header = weir_impl_header_of(object);
    if (pool->on_release) {
        header->tag += WEIR_IMPL_IN_HOOK;
        if (WEIR_UNLIKELY(!pool->on_release(object, pool->user))) {
            header->tag -= WEIR_IMPL_IN_HOOK;
            return WEIR_ERR_REFUSED;
        }
    }
    if (pool->type.on_release) {
        header->tag = WR_TRANSIT;
        pool->type.on_release(object, pool->type.user);
    }
    if (WEIR_UNLIKELY(pool->fast.top >= pool->ceiling || header->generation == UINT32_MAX)) {
        return keep_or_destroy(pool, object);
    }
    weir_impl_store_idle(pool->fast.top++, object);
    return WEIR_OK;
}

WR_NOINLINE static weir_status check_and_release(weir_pool *pool, void *object) {
    if (!pool) {
        return WEIR_ERR_NULL;
    }
    weir_status status = wr_lease_check(pool, object);
    return status == WEIR_OK ? wr_lease_end(pool, object)
                             : wr_report(&pool->context, status, "weir_pool_release", object);
}

weir_status weir_impl_pool_release(weir_pool *pool, void *object) {
    if (WEIR_LIKELY(pool) && weir_impl_guarded(&pool->fast, object) &&
        WEIR_LIKELY((weir_impl_peek_tag(object) & ~(uint32_t)WEIR_IMPL_NAMED) ==
                    weir_impl_live_tag(pool, object))) {
        return wr_lease_end(pool, object);
    }
    return check_and_release(pool, object);
}

weir_status weir_impl_pool_release_handle(weir_pool *pool, weir_handle handle) {
    if (!pool) {
        return WEIR_ERR_NULL;
    }
    void *object = weir_pool_resolve(pool, handle);
    if (!object || wr_is_in_hook(object)) {
        return wr_report(&pool->context, object ? WEIR_ERR_BUSY : WEIR_ERR_STALE,
                         "weir_pool_release_handle", object);
    }
    return wr_lease_end(pool, object);
}

weir_handle weir_impl_pool_handle_of(weir_pool *pool, const void *object) {
    if (!pool) {
        return (weir_handle){0};
    }
    weir_status status = wr_lease_check(pool, object);
    if (status != WEIR_OK && status != WEIR_ERR_BUSY) {
        wr_report(&pool->context, status, "weir_pool_handle_of", object);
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
