// Raises and lowers what a pool holds: reserve, prewarm, trim and clear.
#include "pool/growth.h"
#include "pool/lease.h"
#include "pool/object.h"
#include "pool/tables.h"
#include "pool/tracking.h"

static weir_status reserve_capacity(weir_pool *pool, size_t capacity, const char *call) {
    weir_status status = wr_pool_check_open(pool, call);
    status = status == WEIR_OK ? wr_pool_reserve(pool, capacity, call) : status;
    if (status == WEIR_OK) {
        pool->reserved = wr_max(pool->reserved, capacity);
    }
    return status == WEIR_ERR_CAP ? wr_report(&pool->context, status, call, NULL) : status;
}

weir_status weir_pool_reserve(weir_pool *pool, size_t capacity) {
    WR_RETURN_GUARDED(pool, pool ? reserve_capacity(pool, capacity, __func__) : WEIR_ERR_NULL);
}

static weir_status prewarm(weir_pool *pool, size_t idle, weir_limit limit, const char *call) {
    weir_status status = wr_pool_check_open(pool, call);
    if (status != WEIR_OK) {
        return status;
    }
    if (idle > pool->keeps) {
        return wr_report(&pool->context, WEIR_ERR_POLICY, call, NULL);
    }
    if (idle <= wr_counted_idle(pool)) {
        return WEIR_OK;
    }
    wr_pool_drop_spares(pool, call);
    status = wr_objects_build_idle(pool, idle, limit, call);
    pool->reserved = wr_max(pool->reserved, pool->objects);
    return status == WEIR_ERR_CAP ? wr_report(&pool->context, status, call, NULL) : status;
}

weir_status weir_pool_prewarm(weir_pool *pool, size_t idle, weir_limit limit) {
    WR_RETURN_GUARDED(pool, pool ? prewarm(pool, idle, limit, __func__) : WEIR_ERR_NULL);
}

// A trim first empties slabs that are larger than what it keeps, so that the rest end up in small
// ones.
enum {
    PASS_NONE,
    PASS_LARGE_SLABS,
    PASS_ALL_SLABS,
    PASS_IDLE_STACK,
    PASS_EMPTY_SLABS,
};

typedef struct trim_job {
    weir_pool *pool;
    size_t keep;
    size_t quota; // hooks may release more, or even build more, and this makes sure of an end
    wr_deadline deadline;
    const char *call;
} trim_job;

static void start_pass(weir_pool *pool, unsigned pass) {
    pool->trim_cursor = (wr_trim_cursor){.slab_start = UINTPTR_MAX, .pass = (uint8_t)pass};
}

static bool has_surplus(const trim_job *job) {
    return job->quota && wr_idle_count(job->pool) > job->keep;
}

// Whether every slot is vacant or retired, or else idle if that is allowed. A damaged one is set
// aside, and keeps its slab for good, since its object may still be in use.
static bool is_unused(const trim_job *job, const wr_span *slab, bool allow_idle) {
    for (size_t slot = 0; slot < slab->as.slab.carved; slot++) {
        void *object = wr_slab_object(job->pool, slab, slot);
        wr_slot_state state = wr_state_of(job->pool, object);
        if (state == WR_DAMAGED) {
            wr_slot_refuse(job->pool, WEIR_ERR_DAMAGED, job->call, object);
        }
        if (state != WR_VACANT && state != WR_RETIRED && !(state == WR_IDLE && allow_idle)) {
            return false;
        }
    }
    return true;
}

static void free_if_unused(const trim_job *job, wr_span *slab) {
    weir_pool *pool = job->pool;
    if (pool->vacant + pool->unusable < slab->as.slab.carved || !is_unused(job, slab, false)) {
        return;
    }
    size_t last_generation = slab->as.slab.generation;
    for (size_t slot = slab->as.slab.carved; slot-- > 0;) {
        void *object = wr_slab_object(pool, slab, slot);
        last_generation = wr_max(last_generation, weir_impl_header_of(object)->generation);
        if (wr_slot_flags(pool, object) == WR_RETIRED_TAG) {
            pool->unusable--;
        } else {
            wr_stack_remove(pool, WR_VACANT, object);
        }
    }
    wr_pool_free_slab(pool, slab, (uint32_t)last_generation);
}

// False, for each of these three, if the limit came first.
static bool destroy_victim(trim_job *job, void *object) {
    if (!wr_deadline_step(&job->deadline)) {
        return false;
    }
    job->quota--;
    wr_object_destroy_idle(job->pool, object, job->call);
    return true;
}

static bool empty_slab(trim_job *job, const wr_span *slab) {
    wr_trim_cursor *cursor = &job->pool->trim_cursor;
    for (; cursor->slot < slab->as.slab.carved && has_surplus(job); cursor->slot++) {
        void *object = wr_slab_object(job->pool, slab, cursor->slot);
        if (wr_stack_of(job->pool, object) == WR_IDLE && !destroy_victim(job, object)) {
            return false;
        }
    }
    return true;
}

static bool trim_slabs(trim_job *job) {
    weir_pool *pool = job->pool;
    wr_trim_cursor *cursor = &pool->trim_cursor;
    bool destroys = cursor->pass != PASS_EMPTY_SLABS;
    size_t smallest = cursor->pass == PASS_LARGE_SLABS ? job->keep : 0;
    for (size_t left; (left = wr_slabs_up_to(pool, cursor->slab_start));) {
        wr_span *slab = pool->slabs[left - 1];
        if (destroys && !has_surplus(job)) {
            break;
        }
        bool is_begun = cursor->slot && cursor->slab_start == (uintptr_t)slab->start;
        *cursor =
            (wr_trim_cursor){(uintptr_t)slab->start, is_begun ? cursor->slot : 0, cursor->pass};
        if (destroys && slab->as.slab.carved > smallest &&
            (is_begun || is_unused(job, slab, true)) && !empty_slab(job, slab)) {
            return false;
        }
        *cursor = (wr_trim_cursor){(uintptr_t)slab->start - 1, 0, cursor->pass};
        free_if_unused(job, slab);
        if (left > 1 && !wr_deadline_has_time(&job->deadline)) {
            return false;
        }
    }
    return true;
}

static bool run_pass(trim_job *job) {
    weir_pool *pool = job->pool;
    if (pool->trim_cursor.pass != PASS_IDLE_STACK) {
        return pool->in_buffer || trim_slabs(job);
    }
    while (has_surplus(job)) {
        if (!destroy_victim(job, wr_stack_next(pool, WR_IDLE))) {
            return false;
        }
    }
    return true;
}

// Only a trim against the clock goes on from where the last one stopped, since slabs that it has
// passed may have emptied meanwhile.
static weir_status run_passes(trim_job *job) {
    weir_pool *pool = job->pool;
    bool resumes = job->deadline.limit.time_ns || (job->deadline.limit.count && has_surplus(job));
    if (!resumes || pool->trim_cursor.pass == PASS_NONE) {
        start_pass(pool, PASS_LARGE_SLABS);
    } else if (pool->trim_cursor.pass == PASS_EMPTY_SLABS && has_surplus(job)) {
        start_pass(pool, PASS_IDLE_STACK);
    }
    for (; pool->trim_cursor.pass <= PASS_EMPTY_SLABS;
         start_pass(pool, pool->trim_cursor.pass + 1U)) {
        if (!run_pass(job)) {
            return WEIR_INCOMPLETE;
        }
    }
    start_pass(pool, PASS_NONE);
    return WEIR_OK;
}

static weir_status trim(weir_pool *pool, size_t keep, weir_limit limit, const char *call) {
    if (pool->trimming || pool->closing) {
        return wr_reportf(&pool->context, WEIR_ERR_BUSY, call,
                          "the pool is already being trimmed or destroyed");
    }
    pool->trimming = true;
    pool->reserved = 0;
    wr_pool_drop_spares(pool, call);
    size_t bytes = pool->context.bytes;
    trim_job job = {pool, keep, pool->objects, wr_deadline_start(&pool->context, limit), call};
    weir_status status = run_passes(&job);
    if (status == WEIR_OK && !pool->in_buffer) {
        wr_tables_shrink(pool);
    }
    // The tables that the pool outgrew may have left as much again resident.
    wr_memory_purge(&pool->memory, 2 * (wr_sub_or_zero(bytes, pool->context.bytes)));
    wr_pool_set_limits(pool);
    pool->trimming = false;
    return status;
}

weir_status weir_pool_trim(weir_pool *pool, size_t keep, weir_limit limit) {
    WR_RETURN_GUARDED(pool, pool ? trim(pool, keep, limit, __func__) : WEIR_ERR_NULL);
}

weir_status weir_pool_clear(weir_pool *pool) {
    WR_RETURN_GUARDED(pool, pool ? trim(pool, 0, WEIR_NO_LIMIT, __func__) : WEIR_ERR_NULL);
}
