#include "pool/object.h"

#include "core/poison.h"
#include "pool/growth.h"
#include "pool/idle.h"
#include "pool/tables.h"

// Slots get their headers one by one, so that reserved memory stays untouched until it is used.
static uint32_t carve_slot(weir_pool *pool, wr_slab *slab) {
    uint32_t slot = slab->carved++;
    void *object = wr_slab_object(pool, slab, slot);
    weir_impl_run *run = &pool->fast.runs[(slab->first_id + slot) / WEIR_IMPL_RUN_SLOTS];
    run->count++;
    weir_impl_header_of(object)->generation = run->generation;
    wr_guard_admit(pool, slab, (uintptr_t)object);
    if (pool->poisoning) {
        wr_poison(object, pool->fast.stride - sizeof(weir_impl_header));
    }
    return slot;
}

// Takes a slot from the first open slab, in state WR_TRANSIT and with its mark set.
static void *take_slot(weir_pool *pool) {
    wr_slab *slab = WR_CONTAINER(pool->open_slabs.next, wr_slab, open);
    uint32_t slot = slab->vacant ? slab->vacant - 1 : carve_slot(pool, slab);
    void *object = wr_slab_object(pool, slab, slot);
    if (slab->vacant) {
        slab->vacant = weir_impl_header_of(object)->tag >> WR_STATE_BITS;
    }
    if (!wr_slab_has_room(slab)) {
        wr_list_remove(&slab->open);
    }
    slab->used++;
    wr_slab_set_mark(slab, slot);
    weir_impl_header_of(object)->tag = WR_TRANSIT;
    if (pool->poisoning) {
        wr_unpoison_raw(object, pool->type.size);
    }
    return object;
}

static inline void vacate_slot(weir_pool *pool, wr_slab *slab, void *object) {
    weir_impl_header *header = weir_impl_header_of(object);
    uint32_t slot = wr_slab_slot(pool, slab, object);
    slab->used--;
    wr_slab_clear_mark(slab, slot);
    if (header->generation > slab->max_generation) {
        slab->max_generation = header->generation;
    }
    if (header->generation == UINT32_MAX) {
        header->tag = WR_RETIRED;
        pool->retired++;
    } else {
        if (!wr_slab_has_room(slab)) {
            wr_list_push_front(&pool->open_slabs, &slab->open);
        }
        header->tag = slab->vacant << WR_STATE_BITS | WR_VACANT;
        slab->vacant = slot + 1;
    }
    if (pool->poisoning) {
        wr_poison(object, pool->type.size);
    }
}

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
    void *fresh = take_slot(pool);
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
    if (pool->on_clear) {
        pool->on_clear(object, pool->user);
    }
    if (pool->type.dispose) {
        pool->type.dispose(object, pool->type.user);
    }
    vacate_slot(pool, wr_slab_of(pool, object), object);
}

void wr_object_forget(weir_pool *pool, wr_slab *slab, void *object) {
    pool->objects--;
    vacate_slot(pool, slab, object);
}
