#include "pool/object.h"

#include "pool/growth.h"
#include "pool/idle.h"
#include "pool/tables.h"

weir_status wr_object_build(weir_pool *pool, void **object, const char *call) {
    if (pool->objects >= pool->max_objects) {
        return WEIR_ERR_CAP;
    }
    if (wr_list_empty(&pool->open_slabs)) {
        weir_status status = wr_pool_grow(pool, 1, call);
        if (status != WEIR_OK) {
            return status;
        }
    }
    void *fresh = wr_slot_take(pool);
    pool->objects++; // before the hooks, whose own gets must respect the cap
    if (!pool->type.construct) {
        memset(fresh, 0, pool->type.size);
    } else if (!pool->type.construct(fresh, pool->type.user)) {
        wr_object_forget(pool, wr_slab_of(pool, fresh), fresh);
        return WEIR_ERR_CONSTRUCT;
    }
    pool->created++;
    if (pool->on_create) {
        pool->on_create(fresh, pool->user);
    }
    *object = fresh;
    return WEIR_OK;
}

static void destroy_newest(weir_pool *pool, size_t count) {
    pool->created -= count;
    for (; count && wr_idle_count(pool); count--) {
        void *object = *wr_idle_entry(pool, wr_idle_count(pool) - 1);
        wr_idle_remove(pool, object);
        wr_object_destroy(pool, object);
    }
}

weir_status wr_objects_build_idle(weir_pool *pool, size_t idle, weir_limit limit,
                                  const char *call) {
    wr_deadline deadline = wr_deadline_start(&pool->context, limit);
    size_t wanted = idle - wr_min(idle, wr_idle_count(pool));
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
            wr_idle_push(pool, object);
            wr_idle_set_limits(pool);
        } else {
            destroy_newest(pool, built);
        }
    }
    return status;
}

void wr_object_destroy(weir_pool *pool, void *object) {
    weir_impl_header_of(object)->tag = WR_TRANSIT;
    pool->objects--;
    wr_idle_set_limits(pool);
    if (pool->on_clear) {
        pool->on_clear(object, pool->user);
    }
    if (pool->type.dispose) {
        pool->type.dispose(object, pool->type.user);
    }
    wr_slot_vacate(pool, wr_slab_of(pool, object), object);
}

void wr_object_forget(weir_pool *pool, wr_slab *slab, void *object) {
    pool->objects--;
    wr_idle_set_limits(pool);
    wr_slot_vacate(pool, slab, object);
}
