// The asset registry's data, shared by the files that implement it.
#ifndef WR_ASSET_STATE_H
#define WR_ASSET_STATE_H

#include "asset/inspect.h"
#include "asset/usage.h"
#include "core/list.h"
#include "core/map.h"

#include <weir/assets.h>
#include <weir/pool.h>

typedef enum wr_asset_stage {
    WR_ASSET_NEW,      // nothing has been asked of the host
    WR_ASSET_WAITING,  // for the dependencies that were listed
    WR_ASSET_ASKED,    // the host has yet to answer
    WR_ASSET_ANSWERED, // waiting for dependencies that the loader added
    WR_ASSET_LOADED,
    WR_ASSET_FAILED,
} wr_asset_stage;

struct wr_asset {
    const char *key; // `short_key`, or allocated
    char short_key[40];
    wr_asset_stage stage;
    weir_status failure; // set as soon as the attempt is bound to fail
    void *value;
    size_t holders[WEIR_ASSET_KINDS];
    wr_link references;   // oldest first
    wr_link waiters;      // references yet to be told of this attempt
    wr_link dependencies; // the references that it holds
    size_t dependencies_pending;
    size_t dependents;

    wr_link link; // in a work queue or the grace list, or to itself
    uint64_t unheld_since_ns;
    uint64_t attempt;
    char *error; // allocated, or NULL
    uintptr_t hash;

    bool has_value;
    bool in_grace;
    bool grace_is_over;
    bool advancing; // it is on the stack, and will notice any change itself
    bool retry_wanted;
    bool retried; // so its failed dependencies are retried too

    unsigned reported; // for a runtime's checks

    // usage.c keeps these.
    size_t bytes;
    uint64_t
        load_ns; // while it is loading, when that began, or UINT64_MAX if nothing needs to know
    size_t uses[WR_ASSET_USES]; // its references, by their use
    wr_asset_use use;
    wr_asset_account *account; // charged while it is idle; or NULL
    struct wr_asset *recount_next;

    // Scratch for the cycle search.
    uint64_t search;
    struct wr_asset *reached_from;
    struct wr_asset *search_next;
};

typedef struct wr_asset_reference {
    wr_asset *asset;
    wr_link link;
    wr_link waiting; // in the asset's waiters, or to itself
    weir_asset_kind kind;
    wr_asset_use use;
    bool awaits_retry; // a dependency that is to hear of the next attempt, not the failed one
    const char *holder;
    void (*on_ready)(weir_asset_ref ref, weir_status status, void *user);
    void *user;
    wr_asset *dependent; // the asset that holds it, or NULL
    wr_link dependency;  // in that asset's dependencies
} wr_asset_reference;

struct weir_assets {
    weir_pool *references;
    weir_pool *assets;
    wr_map by_key;
    wr_link *work;  // the queue of the innermost call that is advancing assets, or NULL
    wr_link grace;  // oldest first
    size_t callers; // calls in progress that may run a callback
    size_t unanswered;
    // What points at the registry, and so keeps it from being destroyed.
    size_t runtimes;
    size_t scope_entries;
    uint64_t searches;
    size_t bytes[WR_ASSET_USES]; // of the assets, by their use
    bool ticking;
    bool closing;
    weir_assets_desc desc; // its name and env are not used
    wr_context context;
};

static inline wr_asset_reference *wr_asset_resolve(const weir_assets *assets, weir_asset_ref ref) {
    return weir_pool_resolve(assets ? assets->references : NULL, (weir_handle){ref.bits});
}

static inline weir_status wr_asset_status(const wr_asset *asset) {
    if (asset->stage == WR_ASSET_FAILED) {
        return asset->failure;
    }
    return asset->stage == WR_ASSET_LOADED ? WEIR_OK : WEIR_ERR_LOADING;
}

static inline const char *wr_asset_error(const wr_asset *asset) {
    return asset->error ? asset->error : weir_status_message(asset->failure);
}

// registry.c

// NULL if the key is unknown.
wr_asset *wr_asset_find(const weir_assets *assets, const char *key);

// NULL when out of memory.
wr_asset *wr_asset_add(weir_assets *assets, const char *key);
void wr_asset_remove(weir_assets *assets, wr_asset *asset);

// references.c

// A reference that waits for nothing, to an asset that is added if need be. NULL when out of
// memory.
wr_asset_reference *wr_reference_add(weir_assets *assets, const char *key, weir_asset_kind kind,
                                     weir_asset_ref *ref);

// Returns whether the asset has no holder left, and so needs advancing.
bool wr_reference_remove(weir_assets *assets, wr_asset_reference *reference);

// usage.c

// Brings an asset's use, and so its dependencies', in line with its references.
void wr_asset_recount(weir_assets *assets, wr_asset *asset);
void wr_asset_set_bytes(weir_assets *assets, wr_asset *asset, size_t bytes);

static inline wr_asset_use wr_use_by_references(const wr_asset *asset) {
    return asset->uses[WR_ASSET_IN_USE] ? WR_ASSET_IN_USE
           : asset->uses[WR_ASSET_IDLE] ? WR_ASSET_IDLE
                                        : WR_ASSET_UNUSED;
}

static inline void wr_reference_set_use(weir_assets *assets, wr_asset_reference *reference,
                                        wr_asset_use use) {
    wr_asset *asset = reference->asset;
    asset->uses[reference->use]--;
    asset->uses[use]++;
    reference->use = use;
    if (wr_use_by_references(asset) != asset->use) {
        wr_asset_recount(assets, asset);
    }
}

// loading.c

// Takes an asset, and all that this affects, as far as they can go, before it returns.
void wr_asset_advance_now(weir_assets *assets, wr_asset *asset);

// The same, but inside a callback it only joins the queue, so that chains do not recurse.
void wr_asset_advance(weir_assets *assets, wr_asset *asset);

// Unloads the assets that have gone unheld for `age_ns`.
weir_status wr_assets_end_grace(weir_assets *assets, uint64_t age_ns, weir_limit limit,
                                const char *call);

// Keeps only an attempt's first failure. It takes `error`, which is allocated or NULL.
void wr_asset_set_failure(weir_assets *assets, wr_asset *asset, weir_status failure, char *error);

// The asset of a load that is in a stage from `first` to WR_ASSET_ASKED. Otherwise reported, and
// NULL.
wr_asset *wr_asset_of_load(weir_asset_load load, wr_asset_stage first, const char *call);

// dependencies.c

// Tells an asset how one of its dependencies ended.
void wr_dependency_settled(weir_assets *assets, const wr_asset_reference *dependency);
void wr_dependencies_release(weir_assets *assets, wr_asset *asset);

#endif
