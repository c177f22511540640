// The concurrent pool's data, shared by the files that implement it.
//
// An object is live, in one thread's cache, or in the depot. A private object pool supplies the
// slots, and counts every object as live.
#ifndef WR_CONCURRENT_STATE_H
#define WR_CONCURRENT_STATE_H

#include "core/poison.h"
#include "core/thread_links.h"
#include "core/threads.h"
#include "pool/state.h"

#include <weir/concurrent_pool.h>

#include <stdatomic.h>

// A slot's lease state. Every odd one means lent, and those above WR_LEASE_LENT are the stamps of
// biases, which claim.h explains.
enum {
    WR_LEASE_NONE = 0,    // idle, or no object
    WR_LEASE_IN_HOOK = 2, // live, but a get or release hook has it
    WR_LEASE_TRANSIT = 4, // not live; a hook is building, resetting or destroying it
    WR_NO_BIAS = 6,       // no slot's state
    WR_LEASE_LENT_BIT = 1,
    WR_LEASE_LENT = WR_NO_BIAS | WR_LEASE_LENT_BIT,
};

typedef enum wr_batch_kind {
    WR_BATCH_FULL,
    WR_BATCH_EMPTY,
    WR_BATCH_KINDS,
} wr_batch_kind;

// A part of the depot: a stack of batches of each kind.
typedef struct wr_batch_stacks {
    struct wr_batch *batches[WR_BATCH_KINDS];
} wr_batch_stacks;

// One thread's idle objects.
typedef struct wr_thread_cache {
    wr_thread_link thread_link;
    weir_concurrent_pool *pool;
    wr_link link;           // in the pool's caches or spares
    wr_batch_stacks stacks; // under the pool's lock, like the link

    _Alignas(WR_CACHE_LINE) size_t swaps_until_bias;
    wr_map frames;        // those with slots from an allocator that this thread has met
    weir_impl_cache fast; // last, since room for two batches follows it
} wr_thread_cache;

struct weir_concurrent_pool {
    size_t place; // among each thread's thread links; first, where inline code looks for it
    wr_hooks hooks;
    size_t max_objects;
    size_t batch;
    uint32_t unbiased_lease; // the state of a lease that has no stamp
    bool poisoning;
    bool plain_get;              // no hook to run, no poisoning and no tracker
    bool emptying;               // in clear or destroy: nothing is lent, and no thread has a cache
    atomic_uint revoked_through; // no stamp up to this one is in force

    // No hook or diagnostic runs under `lock`. It guards these, and the allocator.
    _Alignas(WR_CACHE_LINE) wr_mutex lock;
    size_t full_batches;
    size_t loose_count; // less than a batch
    size_t batches;
    wr_batch_stacks stacks;
    size_t objects;
    size_t delayed; // those of them that debugging holds back
    unsigned last_stamp;
    size_t bias_wait;
    weir_pool *slots;
    wr_link caches;
    wr_link spare_caches; // left by threads that have exited

    wr_mutex report_lock;      // guards the context's diagnostics
    atomic_uintptr_t reporter; // the thread that holds it, or 0
    wr_context context;
    wr_link in_pool_list;

    void *loose[]; // the depot's objects that fill no batch
};

_Static_assert(sizeof(atomic_uint) == sizeof(uint32_t), "an atomic_uint overlays a uint32_t");

static inline atomic_uint *wr_atomic(uint32_t *word) {
    return (atomic_uint *)word;
}

// Relaxed access is enough: whatever passes an object between threads orders its contents.
static inline uint32_t wr_get_lease_state(const void *object) {
    return weir_impl_load(weir_impl_lease_state(object));
}

static inline void wr_set_lease_state(void *object, uint32_t state) {
    weir_impl_store(weir_impl_lease_state(object), state);
}

// For an object that is about to be cached, or put in the depot.
static inline void wr_concurrent_make_idle(const weir_concurrent_pool *pool, void *object) {
    if (pool->poisoning) {
        wr_poison(object, pool->hooks.type.size);
    }
    wr_set_lease_state(object, WR_LEASE_NONE);
}

static inline wr_thread_cache *wr_cache_at(wr_link *link) {
    return WR_CONTAINER(link, wr_thread_cache, link);
}

static inline uint32_t wr_cache_count(const wr_thread_cache *cache) {
    return weir_impl_load(&cache->fast.count);
}

static inline void wr_cache_set_count(wr_thread_cache *cache, size_t count) {
    weir_impl_store(&cache->fast.count, (uint32_t)count);
}

static inline void **wr_cache_objects(wr_thread_cache *cache) {
    return weir_impl_cached(&cache->fast);
}

#endif
