#include <weir/registry.h>

#include "pool/array_pool.h"
#include "pool/lease.h"
#include "pool/pool.h"

#include <stdatomic.h>

struct weir_registry {
    wr_map pools;       // by the address of their type
    wr_map array_pools; // likewise
    wr_directory directory;
    size_t max_idle_array_bytes;
    bool closing;
    wr_context context;
};

// The default registry. Only the thread that set the flag has a pointer to it.
static atomic_flag default_is_taken = ATOMIC_FLAG_INIT;
static _Thread_local weir_registry *default_registry;

weir_status weir_registry_create(const weir_registry_desc *desc, weir_registry **registry) {
    if (!registry) {
        return WEIR_ERR_NULL;
    }
    *registry = NULL;
    const weir_registry_desc given = desc ? *desc : (weir_registry_desc){0};
    wr_context context;
    weir_status status =
        wr_context_init(&context, &given.env, given.name ? given.name : "registry", __func__);
    if (status != WEIR_OK) {
        return status;
    }
    weir_registry *made = wr_allocate(&context, sizeof *made, _Alignof(weir_registry));
    if (!made) {
        return wr_report(&context, WEIR_ERR_NO_MEMORY, __func__, NULL);
    }
    *made = (weir_registry){.directory = {.context = &made->context},
                            .max_idle_array_bytes = given.max_idle_array_bytes,
                            .context = context};
    *registry = made;
    return WEIR_OK;
}

WR_COLD static weir_status claim_default(const char *call) {
    static const char name[] = "default registry";
    if (atomic_flag_test_and_set(&default_is_taken)) {
        static _Thread_local wr_context stranger; // holds this thread's rate limit
        if (!stranger.name[0]) {
            (void)wr_context_init(&stranger, NULL, name, call);
        }
        return wr_report(&stranger, WEIR_ERR_WRONG_THREAD, call, NULL);
    }
    weir_status status =
        weir_registry_create(&(weir_registry_desc){.name = name}, &default_registry);
    if (status != WEIR_OK) {
        atomic_flag_clear(&default_is_taken);
    }
    return status;
}

// Replaces WEIR_DEFAULT_REGISTRY with the registry that it stands for.
static inline weir_status resolve_registry(weir_registry **registry, const char *call) {
    weir_status status = WEIR_OK;
    if (!*registry) {
        status = default_registry ? WEIR_OK : claim_default(call);
        *registry = default_registry;
    }
    return status;
}

static bool may_add_type(weir_registry *registry, wr_map *map, const weir_type *type,
                         const char *call) {
    if (!type) {
        wr_reportf(&registry->context, WEIR_ERR_NULL, call, "the type is NULL");
    } else if (registry->closing) {
        wr_reportf(&registry->context, WEIR_ERR_BUSY, call, "the registry is being destroyed");
    } else if (!wr_map_reserve(map, &registry->context, 1)) {
        wr_report(&registry->context, WEIR_ERR_NO_MEMORY, call, NULL);
    } else {
        return true;
    }
    return false;
}

WR_NOINLINE static weir_pool *add_pool(weir_registry *registry, const weir_type *type,
                                       const char *call) {
    weir_pool *pool = NULL;
    weir_pool_desc desc = {.type = type, .env = registry->context.env};
    if (may_add_type(registry, &registry->pools, type, call) &&
        weir_pool_create(&desc, &pool) == WEIR_OK) {
        pool->directory = &registry->directory;
        wr_map_insert(&registry->pools, (uintptr_t)type, pool);
    }
    return pool;
}

WR_NOINLINE static weir_array_pool *add_array_pool(weir_registry *registry, const weir_type *type,
                                                   const char *call) {
    weir_array_pool *pool = NULL;
    weir_array_pool_desc desc = {.type = type,
                                 .max_idle_bytes = registry->max_idle_array_bytes,
                                 .env = registry->context.env};
    if (may_add_type(registry, &registry->array_pools, type, call) &&
        weir_array_pool_create(&desc, &pool) == WEIR_OK) {
        wr_array_pool_share(pool, &registry->directory);
        wr_map_insert(&registry->array_pools, (uintptr_t)type, pool);
    }
    return pool;
}

static inline weir_pool *pool_for(weir_registry *registry, const weir_type *type,
                                  const char *call) {
    if (resolve_registry(&registry, call) != WEIR_OK) {
        return NULL;
    }
    weir_pool *pool = wr_map_find(&registry->pools, (uintptr_t)type);
    return WEIR_LIKELY(pool) ? pool : add_pool(registry, type, call);
}

static inline weir_array_pool *array_pool_for(weir_registry *registry, const weir_type *type,
                                              const char *call) {
    if (resolve_registry(&registry, call) != WEIR_OK) {
        return NULL;
    }
    weir_array_pool *pool = wr_map_find(&registry->array_pools, (uintptr_t)type);
    return WEIR_LIKELY(pool) ? pool : add_array_pool(registry, type, call);
}

weir_pool *weir_registry_pool(weir_registry *registry, const weir_type *type) {
    return pool_for(registry, type, __func__);
}

weir_array_pool *weir_registry_array_pool(weir_registry *registry, const weir_type *type) {
    return array_pool_for(registry, type, __func__);
}

void *weir_registry_get(weir_registry *registry, const weir_type *type) {
    return weir_pool_get(pool_for(registry, type, __func__));
}

void *weir_registry_get_array(weir_registry *registry, const weir_type *type, ptrdiff_t length) {
    return weir_array_pool_get(array_pool_for(registry, type, __func__), length);
}

// An interior pointer may lie in a granule that the directory lacks, so this asks every pool.
WR_NOINLINE static weir_status release_by_search(weir_registry *registry, void *object,
                                                 const char *call) {
    WR_EACH_VALUE(weir_pool, pool, &registry->pools) {
        if (object && wr_lease_check(pool, object) != WEIR_ERR_FOREIGN) {
            return weir_pool_release(pool, object);
        }
    }
    weir_status status = WEIR_ERR_NULL;
    if (object) {
        bool inside = wr_array_contains(&registry->directory, object);
        status = inside ? WEIR_ERR_INTERIOR : WEIR_ERR_FOREIGN;
    }
    return wr_report(&registry->context, status, call, object);
}

WR_NOINLINE static weir_status release_unguarded(weir_registry *registry, void *object,
                                                 const char *call) {
    weir_array_pool *array_pool = wr_array_owner(&registry->directory, object);
    if (array_pool) {
        return weir_array_pool_release(array_pool, object);
    }
    uintptr_t granule = (uintptr_t)object / WEIR_IMPL_GRANULE;
    size_t cursor = wr_map_start(&registry->directory.pools, granule);
    for (weir_pool *pool; (pool = wr_map_next(&registry->directory.pools, granule, &cursor));) {
        if (weir_pool_is_live(pool, object)) {
            return weir_pool_release(pool, object);
        }
    }
    return release_by_search(registry, object, call);
}

weir_status weir_registry_release(weir_registry *registry, void *object) {
    weir_status status = resolve_registry(&registry, __func__);
    if (status != WEIR_OK) {
        return status;
    }
    uintptr_t granule = (uintptr_t)object / WEIR_IMPL_GRANULE;
    size_t cursor = wr_map_start(&registry->directory.pools, granule);
    for (weir_pool *pool; (pool = wr_map_next(&registry->directory.pools, granule, &cursor));) {
        if (weir_impl_guarded(&pool->fast, object)) {
            return weir_pool_release(pool, object);
        }
    }
    return release_unguarded(registry, object, __func__);
}

static bool registry_is_busy(const weir_registry *registry) {
    bool busy = registry->closing || registry->context.reporting;
    WR_EACH_VALUE(const weir_pool, pool, &registry->pools) {
        busy = busy || wr_pool_is_busy(pool);
    }
    WR_EACH_VALUE(const weir_array_pool, pool, &registry->array_pools) {
        busy = busy || wr_array_pool_is_busy(pool);
    }
    return busy;
}

static void destroy_idle_objects(weir_registry *registry) {
    for (bool any = true; any;) {
        any = false;
        WR_EACH_VALUE(weir_pool, pool, &registry->pools) {
            any |= wr_pool_destroy_idle(pool);
        }
    }
}

// One type's hooks may release objects and arrays of any other, so no pool is freed until every
// object is gone.
static void destroy_objects(weir_registry *registry, const char *call) {
    WR_EACH_VALUE(weir_pool, pool, &registry->pools) {
        wr_pool_close(pool);
    }
    destroy_idle_objects(registry);
    WR_EACH_VALUE(weir_pool, pool, &registry->pools) {
        wr_pool_destroy_live(pool, call);
    }
    destroy_idle_objects(registry);
}

weir_status weir_registry_destroy(weir_registry *registry) {
    weir_status status = resolve_registry(&registry, __func__);
    if (status != WEIR_OK) {
        return status;
    }
    if (registry_is_busy(registry)) {
        return wr_reportf(&registry->context, WEIR_ERR_BUSY, __func__, "called from a hook");
    }
    registry->closing = true;
    destroy_objects(registry, __func__);
    WR_EACH_VALUE(weir_array_pool, pool, &registry->array_pools) {
        wr_array_pool_report_leaks(pool, __func__);
    }
    WR_EACH_VALUE(weir_pool, pool, &registry->pools) {
        wr_pool_free(pool);
    }
    WR_EACH_VALUE(weir_array_pool, pool, &registry->array_pools) {
        wr_array_pool_free(pool);
    }
    wr_map_free(&registry->pools, &registry->context);
    wr_map_free(&registry->array_pools, &registry->context);
    wr_map_free(&registry->directory.pools, &registry->context);
    wr_map_free(&registry->directory.arrays, &registry->context);
    if (registry == default_registry) {
        default_registry = NULL;
        atomic_flag_clear(&default_is_taken);
    }
    wr_free(&registry->context, registry, sizeof *registry);
    return WEIR_OK;
}
