// Creates and destroys asset registries, and finds assets by key.
#include "asset/tracking.h"

#include "core/text.h"
#include "pool/private.h"

#include <inttypes.h>
#include <stdio.h>

wr_asset *wr_asset_find(const weir_assets *assets, const char *key) {
    return assets && key ? wr_text_find(&assets->by_key, key, offsetof(wr_asset, key)) : NULL;
}

wr_asset *wr_asset_add(weir_assets *assets, const char *key) {
    wr_asset *asset =
        wr_map_reserve(&assets->by_key, &assets->context, 1) ? weir_pool_get(assets->assets) : NULL;
    if (!asset) {
        return NULL;
    }
    *asset = (wr_asset){.hash = wr_text_hash(key)};
    size_t size = strlen(key) + 1;
    asset->key = size <= sizeof asset->short_key ? memcpy(asset->short_key, key, size)
                                                 : wr_text_copy(&assets->context, key);
    if (!asset->key) {
        weir_pool_release(assets->assets, asset);
        return NULL;
    }
    wr_list_init(&asset->references);
    wr_list_init(&asset->waiters);
    wr_list_init(&asset->dependencies);
    wr_list_init(&asset->link);
    wr_map_insert(&assets->by_key, asset->hash, asset);
    return asset;
}

void wr_asset_remove(weir_assets *assets, wr_asset *asset) {
    wr_asset_set_bytes(assets, asset, 0);
    wr_list_remove(&asset->link);
    wr_map_remove(&assets->by_key, asset->hash, asset);
    wr_text_free(&assets->context, asset->error);
    if (asset->key != asset->short_key) {
        wr_text_free(&assets->context, asset->key);
    }
    weir_pool_release(assets->assets, asset);
}

static void free_assets(weir_assets *assets) {
    weir_pool_destroy(assets->references);
    weir_pool_destroy(assets->assets);
    wr_map_free(&assets->by_key, &assets->context);
    wr_tracker_close(&assets->context);
    wr_free(&assets->context, assets, sizeof *assets);
}

weir_status weir_assets_create(const weir_assets_desc *desc, weir_assets **assets) {
    if (!assets) {
        return WEIR_ERR_NULL;
    }
    *assets = NULL;
    const weir_assets_desc given = desc ? *desc : (weir_assets_desc){0};
    wr_context context;
    weir_status status =
        wr_context_init(&context, &given.env, given.name ? given.name : "assets", __func__);
    if (status != WEIR_OK) {
        return status;
    }
    if (!given.load) {
        return wr_reportf(&context, WEIR_ERR_INVALID, __func__, "there is no load callback");
    }
    weir_assets *made = wr_allocate(&context, sizeof *made, _Alignof(weir_assets));
    if (made) {
        *made = (weir_assets){.desc = given, .context = context};
        wr_tracker_open(&made->context, NULL);
        wr_list_init(&made->grace);
        made->references = WR_PRIVATE_POOL(&made->context, wr_asset_reference);
        made->assets = WR_PRIVATE_POOL(&made->context, wr_asset);
        if (made->references && made->assets) {
            *assets = made;
            return WEIR_OK;
        }
        free_assets(made);
    }
    return wr_report(&context, WEIR_ERR_NO_MEMORY, __func__, NULL);
}

static void report_held(weir_assets *assets, const wr_asset_reference *reference,
                        weir_asset_ref ref, const char *call) {
    char cause[512];
    (void)snprintf(cause, sizeof cause, "\"%s\" is still held by \"%s\"", reference->asset->key,
                   reference->holder);
    wr_cited_stack taken = {.label = "acquired at"};
    if (wr_tracker_of(&assets->context)) {
        wr_holdings_of(wr_tracker_of(&assets->context), ref.bits, &taken.id, 1);
    }
    wr_report_citing(&assets->context, WEIR_ERR_LEAK, call, NULL, cause, &taken, 1);
}

static weir_status destroy_assets(weir_assets *assets, const char *call) {
    if (assets->callers || assets->context.reporting) {
        return wr_reportf(&assets->context, WEIR_ERR_BUSY, call, "called from a callback");
    }
    if (assets->runtimes) {
        return wr_reportf(&assets->context, WEIR_ERR_BUSY, call,
                          "a runtime still uses it; destroy that first");
    }
    if (assets->scope_entries) {
        return wr_reportf(&assets->context, WEIR_ERR_BUSY, call,
                          "a scope was given one of its references; dispose that first");
    }
    if (assets->unanswered) {
        return wr_reportf(&assets->context, WEIR_ERR_BUSY, call,
                          "loads still to be finished or failed: %" PRIuPTR,
                          (uintptr_t)assets->unanswered);
    }
    assets->closing = true;
    weir_assets_flush(assets);
    weir_pool_iter it = weir_pool_iterate(assets->references);
    for (wr_asset_reference *reference; (reference = weir_pool_next(&it));) {
        if (!reference->dependent) {
            weir_asset_ref ref = {weir_pool_handle_of(assets->references, reference).bits};
            report_held(assets, reference, ref, call);
            weir_assets_release(assets, ref);
        }
    }
    free_assets(assets);
    return WEIR_OK;
}

weir_status weir_assets_destroy(weir_assets *assets) {
    if (!assets) {
        return WEIR_OK;
    }
    WR_RETURN_GUARDED(assets, destroy_assets(assets, __func__));
}

weir_asset_info wr_asset_describe(const wr_asset *asset) {
    weir_asset_info info = {.key = asset->key,
                            .status = wr_asset_status(asset),
                            .error =
                                asset->stage == WR_ASSET_FAILED ? wr_asset_error(asset) : NULL};
    memcpy(info.holders, asset->holders, sizeof info.holders);
    return info;
}

weir_asset_info weir_assets_query(const weir_assets *assets, const char *key) {
    const wr_asset *asset = wr_asset_find(assets, key);
    return asset ? wr_asset_describe(asset) : (weir_asset_info){.status = WEIR_ERR_STALE};
}

size_t weir_assets_list_holders(const weir_assets *assets, const char *key,
                                weir_asset_holder *holders, size_t capacity) {
    const wr_asset *asset = wr_asset_find(assets, key);
    size_t count = 0;
    if (asset) {
        WR_EACH_LINK(link, &asset->references) {
            const wr_asset_reference *each = WR_CONTAINER(link, wr_asset_reference, link);
            if (holders && count < capacity) {
                holders[count] =
                    (weir_asset_holder){each->holder, each->kind, each->dependent != NULL};
            }
            count++;
        }
    }
    return count;
}

size_t weir_assets_list_keys(const weir_assets *assets, const char **keys, size_t capacity) {
    size_t count = 0;
    if (assets) {
        WR_EACH_VALUE(const wr_asset, asset, &assets->by_key) {
            if (keys && count < capacity) {
                keys[count] = asset->key;
            }
            count++;
        }
    }
    return count;
}
