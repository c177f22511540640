// The asset registry: one load for each key, and no unload while anything holds it.
//
// A registry belongs to one thread at a time; a loader that works elsewhere posts its result back.
// A callback may call any function here, except that destroying the registry or nesting a tick
// returns WEIR_ERR_BUSY. Misuse is refused, changes nothing and is reported as a diagnostic.
// A NULL registry gives WEIR_ERR_NULL, or NULL or 0. Keys are compared byte for byte.
#ifndef WEIR_ASSETS_H
#define WEIR_ASSETS_H

#include "env.h"

WEIR_BEGIN_DECLS

typedef struct weir_assets weir_assets;

// One holder's reference. Never 0, and stale for ever once released.
typedef struct weir_asset_ref {
    uint64_t bits;
} weir_asset_ref;

// One attempt to load a key. Stale once it is finished or failed.
typedef struct weir_asset_load {
    weir_assets *assets;
    uint64_t entry;
    uint64_t attempt;
} weir_asset_load;

// Why a holder needs the asset. All four keep it loaded.
typedef enum weir_asset_kind {
    WEIR_ASSET_ACTIVE,  // it is in use
    WEIR_ASSET_LOADING, // something that will use it is on its way
    WEIR_ASSET_POOLED,  // an idle instance was made from it
    WEIR_ASSET_PINNED,  // a unique instance, another asset or the host means to keep it
} weir_asset_kind;

#define WEIR_ASSET_KINDS 4

// `key` lasts until the load is answered and the callback has returned.
typedef void weir_asset_loader(weir_asset_load load, const char *key, void *user);

typedef struct weir_assets_desc {
    const char *name; // for diagnostics, cut to 63 bytes

    // Optional. Calls weir_asset_require for each asset that must be loaded before `load` runs.
    weir_asset_loader *list_dependencies;
    // Calls weir_asset_finish or weir_asset_fail once, now or later.
    weir_asset_loader *load;
    // Optional. Runs once for each finished load, before that asset's dependencies unload.
    void (*unload)(const char *key, void *asset, void *user);
    void *user;

    uint64_t grace_ns; // how long an asset outlasts its last holder; needs weir_assets_tick
    weir_env env;

    // Optional. The bytes that a loaded asset takes, without its dependencies, for a runtime's
    // budget. It must not call into weir.
    size_t (*measure)(const char *key, void *asset, void *user);
} weir_assets_desc;

typedef struct weir_asset_request {
    const char *key;
    weir_asset_kind kind;
    const char *holder; // optional, for queries; must outlive the reference

    // Optional. Runs once for each attempt, with WEIR_OK or why it failed, and never after the
    // reference is released. If the outcome is already known, it runs before acquire returns.
    void (*on_ready)(weir_asset_ref ref, weir_status status, void *user);
    void *user;
} weir_asset_request;

// Strings last until the registry next changes.
typedef struct weir_asset_info {
    const char *key;    // NULL if the registry knows nothing of it
    weir_status status; // WEIR_OK, WEIR_ERR_LOADING, or why it failed; WEIR_ERR_STALE if unknown
    const char *error;  // a phrase for people if it failed, or else NULL
    size_t holders[WEIR_ASSET_KINDS];
} weir_asset_info;

typedef struct weir_asset_holder {
    const char *name; // as requested, or "", or the key of the asset that depends on it
    weir_asset_kind kind;
    bool is_asset;
} weir_asset_holder;

// Stores a new registry, which the caller destroys, in `*assets`; or NULL on failure:
// WEIR_ERR_INVALID or WEIR_ERR_NO_MEMORY.
WEIR_API weir_status weir_assets_create(const weir_assets_desc *desc, weir_assets **assets);

// Reports references still held as leaks, and unloads everything. WEIR_ERR_BUSY while a load has
// not been answered, a runtime uses the registry, or a scope owns one of its references. NULL is
// WEIR_OK.
WEIR_API weir_status weir_assets_destroy(weir_assets *assets);

// Stores a new reference, which the caller releases, in `*ref`, and starts the load if there is
// none. WEIR_OK says nothing of how the load went. On failure `*ref` is 0 and no callback runs:
// WEIR_ERR_INVALID, WEIR_ERR_NO_MEMORY, or WEIR_ERR_BUSY during destruction. The key is copied.
WEIR_API weir_status weir_assets_acquire(weir_assets *assets, const weir_asset_request *request,
                                         weir_asset_ref *ref);

// Gives the reference up. WEIR_ERR_STALE the second time. Never allocates.
WEIR_API weir_status weir_assets_release(weir_assets *assets, weir_asset_ref ref);

// Changes why a reference is held. Fails with WEIR_ERR_STALE, or WEIR_ERR_INVALID for an unknown
// kind.
WEIR_API weir_status weir_assets_set_kind(weir_assets *assets, weir_asset_ref ref,
                                          weir_asset_kind kind);

// The asset, good until the reference is released, or NULL if it is not loaded. Reports nothing.
WEIR_API void *weir_assets_get(const weir_assets *assets, weir_asset_ref ref);

// WEIR_OK, WEIR_ERR_LOADING, WEIR_ERR_STALE, or why it failed: WEIR_ERR_LOAD, WEIR_ERR_CYCLE or
// WEIR_ERR_NO_MEMORY. In a NULL registry every reference is stale. Reports nothing.
WEIR_API weir_status weir_assets_status(const weir_assets *assets, weir_asset_ref ref);

// A failure stands until its last holder leaves, or until this loads the asset and any failed
// dependency again, and tells every holder. Does nothing unless the asset has failed.
// WEIR_ERR_STALE for a released reference.
WEIR_API weir_status weir_assets_retry(weir_assets *assets, weir_asset_ref ref);

// Makes the asset depend on another: it is not ready until that is, and fails if that fails. On
// WEIR_ERR_CYCLE (whose diagnostic names the keys) or WEIR_ERR_NO_MEMORY the load is bound to fail,
// but a `load` callback must still answer it. WEIR_ERR_STALE once the load is answered, and
// WEIR_ERR_INVALID for an empty key. The key is copied.
WEIR_API weir_status weir_asset_require(weir_asset_load load, const char *key);

// Answer a load. The registry keeps `asset` until it hands it to `unload`. WEIR_ERR_STALE the
// second time, and then `asset` is still the caller's. `reason` is copied, and may be NULL.
WEIR_API weir_status weir_asset_finish(weir_asset_load load, void *asset);
WEIR_API weir_status weir_asset_fail(weir_asset_load load, const char *reason);

// Unloads assets whose grace time is over. O(1) if there are none. WEIR_INCOMPLETE at the limit.
WEIR_API weir_status weir_assets_tick(weir_assets *assets, weir_limit limit);

// Ends every grace time now. WEIR_ERR_BUSY inside a tick or flush.
WEIR_API weir_status weir_assets_flush(weir_assets *assets);

// What the registry knows of a key. Takes any key, and reports nothing.
WEIR_API weir_asset_info weir_assets_query(const weir_assets *assets, const char *key);

// Both return how many there are, and store as many as fit: holders oldest first, keys in no order.
// The strings are the registry's, and last until it next changes.
WEIR_API size_t weir_assets_list_holders(const weir_assets *assets, const char *key,
                                         weir_asset_holder *holders, size_t capacity);
WEIR_API size_t weir_assets_list_keys(const weir_assets *assets, const char **keys,
                                      size_t capacity);

WEIR_END_DECLS

#endif
