// Creates, fills, empties and destroys concurrent pools, and counts what they hold.
#include "concurrent/cache.h"
#include "concurrent/claim.h"
#include "concurrent/depot.h"
#include "concurrent/object.h"
#include "concurrent/pool_list.h"
#include "concurrent/report.h"
#include "concurrent/tracking.h"
#include "core/deadline.h"
#include "debug/delay.h"
#include "pool/iterate.h"
#include "pool/layout.h"
#include "pool/private.h"

#ifdef WEIR_BARE_METAL
#error "the concurrent pool needs an operating system"
#endif

#include <inttypes.h>
#include <stdio.h>

enum {
    DEFAULT_BATCH_OBJECTS = 256,
    DEFAULT_BATCH_BYTES = 64 << 10,
    DEFAULT_BATCHES_IN_CAP = 32,
};

static size_t default_batch(const weir_concurrent_pool *pool) {
    size_t most = wr_min(DEFAULT_BATCH_BYTES / pool->hooks.type.size,
                         pool->max_objects / DEFAULT_BATCHES_IN_CAP);
    return wr_max(wr_min(most, DEFAULT_BATCH_OBJECTS), 1);
}

static size_t shared_pool_bytes(const weir_concurrent_pool *pool) {
    return sizeof *pool + pool->batch * sizeof(void *);
}

// Fills in everything that does not depend on the pool's own address.
static weir_status configure_shared(weir_concurrent_pool *pool,
                                    const weir_concurrent_pool_desc *desc, const char *call) {
    *pool = (weir_concurrent_pool){.hooks = WR_HOOKS_OF(desc),
                                   .max_objects = desc->max_objects ? desc->max_objects : SIZE_MAX,
                                   .unbiased_lease = WR_LEASE_LENT,
                                   .poisoning = wr_poison_active()};
    wr_context *context = &pool->context;
    const char *name = wr_layout_name(desc->name, desc->type, "concurrent pool");
    weir_status status = wr_context_init(context, &desc->shared_env, name, call);
    if (status == WEIR_OK && desc->batch > WEIR_CONCURRENT_MAX_BATCH) {
        status = wr_reportf(context, WEIR_ERR_INVALID, call, "the batch is over %d",
                            WEIR_CONCURRENT_MAX_BATCH);
    }
    if (status == WEIR_OK) {
        status =
            wr_layout_resolve(&pool->hooks.type, desc->object_size, desc->alignment, context, call);
    }
    if (status == WEIR_OK) {
        pool->batch = desc->batch ? desc->batch : default_batch(pool);
    }
    return status;
}

// Acquires the slots and both locks, or nothing.
static bool open_shared(weir_concurrent_pool *pool) {
    wr_list_init(&pool->caches);
    wr_list_init(&pool->spare_caches);
    size_t margin = pool->context.env.debug & WEIR_DEBUG_ON ? WR_SHARED_MARGIN : 0;
    pool->slots = wr_silent_pool(pool->context.env.allocator, pool->hooks.type.size + margin,
                                 pool->hooks.type.alignment);
    if (pool->slots && wr_mutex_init(&pool->lock)) {
        if (wr_mutex_init(&pool->report_lock)) {
            return true;
        }
        wr_mutex_destroy(&pool->lock);
    }
    (void)weir_pool_destroy(pool->slots);
    return false;
}

weir_status weir_concurrent_pool_create(const weir_concurrent_pool_desc *desc,
                                        weir_concurrent_pool **pool) {
    if (!pool) {
        return WEIR_ERR_NULL;
    }
    *pool = NULL;
    weir_concurrent_pool draft;
    desc = desc ? desc : &(weir_concurrent_pool_desc){0};
    weir_status status = configure_shared(&draft, desc, __func__);
    if (status != WEIR_OK) {
        return status;
    }
    weir_concurrent_pool *made =
        wr_allocate(&draft.context, shared_pool_bytes(&draft), _Alignof(weir_concurrent_pool));
    if (!made || !open_shared(memcpy(made, &draft, sizeof draft))) {
        wr_free(&draft.context, made, shared_pool_bytes(&draft));
        return wr_report(&draft.context, WEIR_ERR_NO_MEMORY, __func__, NULL);
    }
    wr_concurrent_start_tracking(made);
    made->plain_get =
        !made->poisoning && !wr_concurrent_tracker(made) && !wr_hooks_on_get(&made->hooks);
    wr_claims_init(made, !desc->no_bias && !wr_is_debugging(&made->context));
    wr_pool_list_add(made);
    *pool = made;
    return WEIR_OK;
}

weir_concurrent_pool_counts weir_concurrent_pool_get_counts(weir_concurrent_pool *pool) {
    weir_concurrent_pool_counts counts = {0};
    if (!pool) {
        return counts;
    }
    wr_mutex_lock(&pool->lock);
    WR_EACH_LINK(link, &pool->caches) {
        counts.cached += wr_cache_count(wr_cache_at(link));
        counts.threads++;
    }
    size_t in_depot = pool->full_batches * pool->batch + pool->loose_count + pool->delayed;
    // An object that changed caches meanwhile may have been counted twice.
    counts.cached = wr_min(counts.cached, pool->objects - in_depot);
    counts.idle = in_depot + counts.cached;
    counts.live = pool->objects - counts.idle;
    counts.bytes = pool->context.bytes + pool->slots->context.bytes;
    wr_mutex_unlock(&pool->lock);
    return counts;
}

static size_t shared_object_count(weir_concurrent_pool *pool) {
    wr_mutex_lock(&pool->lock);
    size_t objects = pool->objects;
    wr_mutex_unlock(&pool->lock);
    return objects;
}

weir_status weir_concurrent_pool_prewarm(weir_concurrent_pool *pool, size_t count,
                                         weir_limit limit) {
    if (!pool) {
        return WEIR_ERR_NULL;
    }
    weir_status status = count > pool->max_objects ? WEIR_ERR_CAP : WEIR_OK;
    status = pool->emptying ? WEIR_ERR_BUSY : status;
    wr_deadline deadline = wr_deadline_start(&pool->context, limit);
    while (status == WEIR_OK && shared_object_count(pool) < count) {
        if (!wr_deadline_step(&deadline)) {
            return WEIR_INCOMPLETE;
        }
        void *object = NULL;
        status = wr_concurrent_build_one(pool, &object, count);
        if (status == WEIR_OK) {
            wr_concurrent_deposit(pool, object);
        } else if (status == WEIR_ERR_CAP && shared_object_count(pool) >= count) {
            return WEIR_OK; // another thread built the last one
        }
    }
    return wr_concurrent_report_shortage(pool, status, __func__);
}

// Objects in a hook are found by their states, so that no get or release has to count hooks.
static bool is_in_shared_hook(weir_concurrent_pool *pool) {
    bool found = pool->emptying || wr_concurrent_is_reporting(pool);
    wr_mutex_lock(&pool->lock);
    for (void *object = NULL; !found && (object = wr_pool_next_in_use(pool->slots, object));) {
        uint32_t state = wr_get_lease_state(object);
        found = (state == WR_LEASE_IN_HOOK || state == WR_LEASE_TRANSIT) &&
                weir_impl_has_live_tag(weir_impl_key(&pool->slots->fast), object);
    }
    wr_mutex_unlock(&pool->lock);
    return found;
}

// The hooks may release more.
static void destroy_shared_idle(weir_concurrent_pool *pool, const char *call) {
    for (void *object = NULL; wr_concurrent_withdraw(pool, &object);) {
        wr_concurrent_destroy_object(pool, object, call);
    }
}

// Stops the lending and destroys the idle objects. Once the caches are recalled, no exiting thread
// reaches the pool either, so the caller has it to itself.
static weir_status start_emptying(weir_concurrent_pool *pool, const char *call) {
    if (is_in_shared_hook(pool)) {
        return wr_concurrent_report(pool, WEIR_ERR_BUSY, call, NULL, "called from the pool's hook");
    }
    pool->emptying = true;
    wr_delay_end_all(wr_concurrent_tracker(pool));
    wr_caches_recall(pool);
    destroy_shared_idle(pool, call);
    return WEIR_OK;
}

weir_status weir_concurrent_pool_clear(weir_concurrent_pool *pool) {
    weir_status status = pool ? start_emptying(pool, __func__) : WEIR_ERR_NULL;
    if (status == WEIR_OK) {
        (void)weir_pool_clear(pool->slots);
        wr_depot_shrink(pool);
        pool->emptying = false;
    }
    return status;
}

// The depot is empty, so every object is live.
static void destroy_shared_leaks(weir_concurrent_pool *pool, const char *call) {
    char cause[96];
    (void)snprintf(cause, sizeof cause, "%" PRIuPTR " %s never released: %p%s",
                   (uintptr_t)pool->objects, pool->objects == 1 ? "object was" : "objects were",
                   wr_pool_next_in_use(pool->slots, NULL), pool->objects == 1 ? "" : " ...");
    wr_concurrent_report(pool, WEIR_ERR_LEAK, call, NULL, cause);
    for (void *object = NULL; (object = wr_pool_next_in_use(pool->slots, object));) {
        if (wr_get_lease_state(object) & WR_LEASE_LENT_BIT) {
            wr_concurrent_destroy_object(pool, object, call);
        }
    }
    destroy_shared_idle(pool, call);
}

weir_status weir_concurrent_pool_destroy(weir_concurrent_pool *pool) {
    weir_status status = pool ? start_emptying(pool, __func__) : WEIR_OK;
    if (!pool || status != WEIR_OK) {
        return status;
    }
    if (pool->objects) {
        destroy_shared_leaks(pool, __func__);
    }
    wr_tracker_close(&pool->context);
    wr_pool_list_remove(pool);
    (void)weir_pool_destroy(pool->slots);
    wr_mutex_destroy(&pool->lock);
    wr_mutex_destroy(&pool->report_lock);
    pool->objects = 0; // damaged ones may be left
    wr_depot_shrink(pool);
    wr_free(&pool->context, pool, shared_pool_bytes(pool));
    return WEIR_OK;
}
