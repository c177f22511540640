// Each holder's own reference.
#include "asset/tracking.h"

wr_asset_reference *wr_reference_add(weir_assets *assets, const char *key, weir_asset_kind kind,
                                     weir_asset_ref *ref) {
    weir_handle handle;
    wr_asset_reference *reference = weir_pool_get_with_handle(assets->references, &handle);
    if (!reference) {
        return NULL;
    }
    wr_asset *asset = wr_asset_find(assets, key);
    if (!asset && !(asset = wr_asset_add(assets, key))) {
        weir_pool_release(assets->references, reference);
        return NULL;
    }
    reference->asset = asset;
    reference->kind = kind;
    reference->awaits_retry = false;
    reference->on_ready = NULL;
    reference->user = NULL;
    reference->dependent = NULL;
    wr_list_init(&reference->waiting);
    wr_list_push_back(&asset->references, &reference->link);
    asset->holders[kind]++;
    reference->use = WR_ASSET_IN_USE;
    if (asset->uses[WR_ASSET_IN_USE]++ == 0) {
        wr_asset_recount(assets, asset);
    }
    asset->grace_is_over = false;
    if (asset->in_grace) {
        asset->in_grace = false;
        wr_list_detach(&asset->link);
    }
    ref->bits = handle.bits;
    return reference;
}

bool wr_reference_remove(weir_assets *assets, wr_asset_reference *reference) {
    wr_asset *asset = reference->asset;
    asset->holders[reference->kind]--;
    if (--asset->uses[reference->use] == 0) {
        wr_asset_recount(assets, asset);
    }
    wr_list_remove(&reference->link);
    wr_list_remove(&reference->waiting);
    weir_pool_release(assets->references, reference);
    return wr_list_empty(&asset->references);
}

static weir_status check_kind(weir_assets *assets, weir_asset_kind kind, const char *call) {
    return (unsigned)kind < WEIR_ASSET_KINDS
               ? WEIR_OK
               : wr_reportf(&assets->context, WEIR_ERR_INVALID, call, "the kind is unknown");
}

WEIR_INLINE weir_status acquire_reference(weir_assets *assets, const weir_asset_request *request,
                                          weir_asset_ref *ref, const char *call) {
    if (!assets) {
        return WEIR_ERR_NULL;
    }
    if (!ref || !request || !request->key || !request->key[0]) {
        return wr_reportf(&assets->context, WEIR_ERR_INVALID, call,
                          "a key and somewhere to store the reference are needed");
    }
    if (assets->closing) {
        return wr_reportf(&assets->context, WEIR_ERR_BUSY, call, "the registry is being destroyed");
    }
    weir_status status = check_kind(assets, request->kind, call);
    if (status != WEIR_OK) {
        return status;
    }
    wr_asset_reference *reference = wr_reference_add(assets, request->key, request->kind, ref);
    if (!reference) {
        return wr_report(&assets->context, WEIR_ERR_NO_MEMORY, call, NULL);
    }
    wr_track_reference(assets, *ref);
    reference->holder = request->holder ? request->holder : "";
    reference->on_ready = request->on_ready;
    reference->user = request->user;
    status = wr_asset_status(reference->asset);
    if (status == WEIR_ERR_LOADING) {
        if (reference->on_ready) {
            wr_list_push_back(&reference->asset->waiters, &reference->waiting);
        }
        wr_asset_advance_now(assets, reference->asset);
    } else if (reference->on_ready) {
        assets->callers++;
        reference->on_ready(*ref, status, reference->user);
        assets->callers--;
    }
    return WEIR_OK;
}

WR_COLD static weir_status acquire_guarded(weir_assets *assets, const weir_asset_request *request,
                                           weir_asset_ref *ref, const char *call,
                                           const void *caller) {
    WR_RETURN_GUARDED_AS(call, caller, assets, acquire_reference(assets, request, ref, call),
                         (void)0);
}

weir_status weir_assets_acquire(weir_assets *assets, const weir_asset_request *request,
                                weir_asset_ref *ref) {
    if (ref) {
        ref->bits = 0;
    }
    if (WR_IS_TRACKED(assets)) {
        return acquire_guarded(assets, request, ref, __func__, WR_CALLER);
    }
    return acquire_reference(assets, request, ref, __func__);
}

static inline weir_status find_reference(weir_assets *assets, weir_asset_ref ref,
                                         wr_asset_reference **reference, const char *call) {
    *reference = wr_asset_resolve(assets, ref);
    if (WEIR_LIKELY(*reference)) {
        return WEIR_OK;
    }
    if (assets) {
        wr_report_ended(&assets->context, WEIR_ERR_STALE, call, ref.bits, "acquired at",
                        "released at");
    }
    return assets ? WEIR_ERR_STALE : WEIR_ERR_NULL;
}

WEIR_INLINE weir_status release_asset_reference(weir_assets *assets, weir_asset_ref ref,
                                                const char *call) {
    wr_asset_reference *reference = NULL;
    weir_status status = find_reference(assets, ref, &reference, call);
    if (status == WEIR_OK) {
        wr_asset *asset = reference->asset;
        if (wr_reference_remove(assets, reference)) {
            wr_asset_advance(assets, asset);
        }
    }
    return status;
}

static weir_status release_tracked_reference(weir_assets *assets, weir_asset_ref ref,
                                             const char *call) {
    wr_track_reference_end(assets, ref);
    return release_asset_reference(assets, ref, call);
}

WR_COLD static weir_status release_reference_guarded(weir_assets *assets, weir_asset_ref ref,
                                                     const char *call, const void *caller) {
    WR_RETURN_GUARDED_AS(call, caller, assets, release_tracked_reference(assets, ref, call),
                         (void)0);
}

weir_status weir_assets_release(weir_assets *assets, weir_asset_ref ref) {
    if (WR_IS_TRACKED(assets)) {
        return release_reference_guarded(assets, ref, __func__, WR_CALLER);
    }
    return release_asset_reference(assets, ref, __func__);
}

WEIR_INLINE weir_status set_reference_kind(weir_assets *assets, weir_asset_ref ref,
                                           weir_asset_kind kind, const char *call) {
    wr_asset_reference *reference = NULL;
    weir_status status = find_reference(assets, ref, &reference, call);
    if (status == WEIR_OK && (status = check_kind(assets, kind, call)) == WEIR_OK) {
        reference->asset->holders[reference->kind]--;
        reference->asset->holders[kind]++;
        reference->kind = kind;
    }
    return status;
}

WR_COLD static weir_status set_kind_guarded(weir_assets *assets, weir_asset_ref ref,
                                            weir_asset_kind kind, const char *call,
                                            const void *caller) {
    WR_RETURN_GUARDED_AS(call, caller, assets, set_reference_kind(assets, ref, kind, call),
                         (void)0);
}

weir_status weir_assets_set_kind(weir_assets *assets, weir_asset_ref ref, weir_asset_kind kind) {
    if (WR_IS_TRACKED(assets)) {
        return set_kind_guarded(assets, ref, kind, __func__, WR_CALLER);
    }
    return set_reference_kind(assets, ref, kind, __func__);
}

void *weir_assets_get(const weir_assets *assets, weir_asset_ref ref) {
    const wr_asset_reference *reference = wr_asset_resolve(assets, ref);
    return reference && reference->asset->stage == WR_ASSET_LOADED ? reference->asset->value : NULL;
}

weir_status weir_assets_status(const weir_assets *assets, weir_asset_ref ref) {
    const wr_asset_reference *reference = wr_asset_resolve(assets, ref);
    return reference ? wr_asset_status(reference->asset) : WEIR_ERR_STALE;
}

static weir_status retry_load(weir_assets *assets, weir_asset_ref ref, const char *call) {
    wr_asset_reference *reference = NULL;
    weir_status status = find_reference(assets, ref, &reference, call);
    if (status == WEIR_OK && reference->asset->stage == WR_ASSET_FAILED && !assets->closing) {
        reference->asset->retry_wanted = true;
        wr_asset_advance_now(assets, reference->asset);
    }
    return status;
}

weir_status weir_assets_retry(weir_assets *assets, weir_asset_ref ref) {
    WR_RETURN_GUARDED(assets, retry_load(assets, ref, __func__));
}
