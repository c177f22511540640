// Raises and lowers what a pool holds: reserve, prewarm, trim and clear.
#include "pool/growth.h"
#include "pool/idle.h"
#include "pool/lease.h"
#include "pool/object.h"
#include "pool/tables.h"

weir_status weir_pool_reserve(weir_pool *pool, size_t capacity) {
    weir_status status = pool ? wr_pool_check_open(pool, __func__) : WEIR_ERR_NULL;
    if (status != WEIR_OK) {
        return status;
    }
    status = wr_pool_reserve(pool, capacity, __func__);
    return status == WEIR_ERR_CAP ? wr_report(&pool->context, status, __func__, NULL) : status;
}

weir_status weir_pool_prewarm(weir_pool *pool, size_t idle, weir_limit limit) {
    weir_status status = pool ? wr_pool_check_open(pool, __func__) : WEIR_ERR_NULL;
    if (status != WEIR_OK) {
        return status;
    }
    if (idle > pool->keeps) {
        return wr_report(&pool->context, WEIR_ERR_POLICY, __func__, NULL);
    }
    status = wr_objects_build_idle(pool, idle, limit, __func__);
    return status == WEIR_ERR_CAP ? wr_report(&pool->context, status, __func__, NULL) : status;
}

static bool has_live_object(const weir_pool *pool, const wr_slab *slab) {
    for (size_t slot = 0; slot < slab->carved; slot++) {
        if (wr_state_of(wr_slab_object(pool, slab, slot)) & WEIR_IMPL_LIVE) {
            return true;
        }
    }
    return false;
}

// The next idle object of the sweep's slab, if that slab can be emptied. Otherwise NULL, and the
// sweep moves on. Late slabs are the large ones, so they go first.
static void *sweep_for_victim(weir_pool *pool) {
    const weir_impl_run *run = &pool->fast.runs[pool->sweep_runs_left - 1];
    const wr_slab *slab = run->first ? wr_slab_from_first((uintptr_t)run->first) : NULL;
    if (slab && (pool->sweep_slot || !has_live_object(pool, slab))) {
        while (pool->sweep_slot < slab->carved) {
            void *object = wr_slab_object(pool, slab, pool->sweep_slot++);
            if (wr_state_of(object) == WR_IDLE) {
                return object;
            }
        }
    }
    pool->sweep_runs_left--;
    pool->sweep_slot = 0;
    return NULL;
}

static void free_if_empty(weir_pool *pool, wr_slab *slab) {
    if (!slab->used && !pool->in_buffer) {
        wr_pool_free_slab(pool, slab);
    }
}

static weir_status destroy_surplus(weir_pool *pool, size_t keep, wr_deadline *deadline) {
    if (!pool->sweeping) {
        pool->sweep_runs_left = keep && !pool->in_buffer ? pool->fast.run_count : 0;
        pool->sweep_slot = 0;
        pool->sweeping = true;
    }
    // Hooks may release more, or even build more. The quota makes sure that this ends.
    for (size_t quota = pool->objects; quota && wr_idle_count(pool) > keep; quota--) {
        if (!wr_deadline_step(deadline)) {
            return WEIR_INCOMPLETE;
        }
        void *victim = NULL;
        while (pool->sweep_runs_left && !(victim = sweep_for_victim(pool))) {
            if (!wr_deadline_has_time(deadline)) {
                return WEIR_INCOMPLETE;
            }
        }
        victim = victim ? victim : wr_idle_next(pool);
        wr_idle_remove(pool, victim);
        wr_object_destroy(pool, victim);
        free_if_empty(pool, wr_slab_of(pool, victim));
    }
    pool->sweeping = false;
    return WEIR_OK;
}

static weir_status free_empty_slabs(weir_pool *pool, wr_deadline *deadline) {
    for (size_t i = pool->slab_count; i-- > 0;) {
        if (!pool->sorted[i]->used && !wr_deadline_has_time(deadline)) {
            return WEIR_INCOMPLETE;
        }
        free_if_empty(pool, pool->sorted[i]);
    }
    wr_tables_shrink(pool);
    return WEIR_OK;
}

static weir_status trim(weir_pool *pool, size_t keep, weir_limit limit, const char *call) {
    if (!pool) {
        return WEIR_ERR_NULL;
    }
    if (pool->trimming || pool->closing) {
        return wr_reportf(&pool->context, WEIR_ERR_BUSY, call,
                          "the pool is already being trimmed or destroyed");
    }
    pool->trimming = true;
    wr_deadline deadline = wr_deadline_start(&pool->context, limit);
    weir_status status = destroy_surplus(pool, keep, &deadline);
    if (status == WEIR_OK && !pool->in_buffer) {
        status = free_empty_slabs(pool, &deadline);
    }
    pool->trimming = false;
    return status;
}

weir_status weir_pool_trim(weir_pool *pool, size_t keep, weir_limit limit) {
    return trim(pool, keep, limit, __func__);
}

weir_status weir_pool_clear(weir_pool *pool) {
    return trim(pool, 0, WEIR_NO_LIMIT, __func__);
}
