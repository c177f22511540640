// References that one asset holds to another.
#include "asset/tracking.h"

#include "core/text.h"

#include <stdio.h>

static wr_asset_reference *dependency_at(const wr_link *link) {
    return WR_CONTAINER(link, wr_asset_reference, dependency);
}

// Whether `from` depends on `to`, which has not loaded, so that nothing loaded need be searched. If
// it does, `reached_from` leads from `to` back to `from`.
static bool depends_on(weir_assets *assets, wr_asset *from, const wr_asset *to) {
    uint64_t search = from->search = ++assets->searches;
    from->reached_from = from->search_next = NULL;
    wr_asset *last = from;
    for (wr_asset *each = from; each && each != to; each = each->search_next) {
        WR_EACH_LINK(link, &each->dependencies) {
            wr_asset *next = dependency_at(link)->asset;
            if (next->search != search && next->stage != WR_ASSET_LOADED) {
                next->search = search;
                next->reached_from = each;
                next->search_next = NULL;
                last = last->search_next = next;
            }
        }
    }
    return to->search == search;
}

// "a -> b -> a", where `asset` is a. The trail runs backwards, and so does the writing.
static char *describe_cycle(weir_assets *assets, const wr_asset *asset) {
    static const char arrow[] = " -> ";
    size_t length = strlen(asset->key);
    for (const wr_asset *each = asset; each; each = each->reached_from) {
        length += strlen(arrow) + strlen(each->key);
    }
    char *text = wr_allocate(&assets->context, length + 1, 1);
    if (text) {
        char *at = text + length;
        *at = '\0';
        for (const wr_asset *each = asset; each; each = each->reached_from) {
            at -= strlen(each->key);
            memcpy(at, each->key, strlen(each->key));
            at -= sizeof arrow - 1;
            memcpy(at, arrow, sizeof arrow - 1);
        }
        memcpy(text, asset->key, (size_t)(at - text));
    }
    return text;
}

// A cycle's text names its keys already. Otherwise the dependent names the one that it waited for.
static void inherit_failure(weir_assets *assets, wr_asset *dependent, const wr_asset *failed) {
    char text[256];
    (void)snprintf(text, sizeof text, "needs \"%s\": %s", failed->key, wr_asset_error(failed));
    const char *error = failed->failure == WEIR_ERR_CYCLE ? failed->error : text;
    wr_asset_set_failure(assets, dependent, failed->failure, wr_text_copy(&assets->context, error));
}

void wr_dependency_settled(weir_assets *assets, const wr_asset_reference *dependency) {
    wr_asset *dependent = dependency->dependent;
    dependent->dependencies_pending--;
    if (dependency->asset->stage == WR_ASSET_FAILED) {
        inherit_failure(assets, dependent, dependency->asset);
    }
    wr_asset_advance(assets, dependent);
}

void wr_dependencies_release(weir_assets *assets, wr_asset *asset) {
    asset->dependencies_pending = 0;
    while (!wr_list_empty(&asset->dependencies)) {
        wr_asset_reference *dependency = dependency_at(asset->dependencies.prev);
        wr_asset *needed = dependency->asset;
        needed->dependents--;
        wr_list_remove(&dependency->dependency);
        if (wr_reference_remove(assets, dependency)) {
            wr_asset_advance(assets, needed);
        }
    }
}

static weir_status add_dependency(weir_assets *assets, wr_asset *asset, const char *key,
                                  const char *call) {
    wr_asset *needed = wr_asset_find(assets, key);
    if (needed && (needed == asset || asset->dependents) && depends_on(assets, needed, asset)) {
        char *cycle = describe_cycle(assets, asset);
        wr_reportf(&assets->context, WEIR_ERR_CYCLE, call, "dependency cycle: %s",
                   cycle ? cycle : key);
        wr_asset_set_failure(assets, asset, WEIR_ERR_CYCLE, cycle);
        return WEIR_ERR_CYCLE;
    }
    weir_asset_ref ref;
    wr_asset_reference *dependency = wr_reference_add(assets, key, WEIR_ASSET_PINNED, &ref);
    if (!dependency) {
        wr_asset_set_failure(assets, asset, WEIR_ERR_NO_MEMORY, NULL);
        return wr_report(&assets->context, WEIR_ERR_NO_MEMORY, call, NULL);
    }
    needed = dependency->asset;
    needed->dependents++;
    dependency->holder = asset->key;
    dependency->dependent = asset;
    wr_reference_set_use(assets, dependency, asset->use);
    wr_list_push_back(&asset->dependencies, &dependency->dependency);
    if (needed->stage != WR_ASSET_LOADED) {
        asset->dependencies_pending++;
        if (needed->stage == WR_ASSET_FAILED && asset->retried) {
            needed->retry_wanted = dependency->awaits_retry = true;
        } else {
            wr_list_push_back(&needed->waiters, &dependency->waiting);
        }
        wr_asset_advance(assets, needed);
    }
    return WEIR_OK;
}

static weir_status require_asset(weir_asset_load load, const char *key, const char *call) {
    wr_asset *asset = wr_asset_of_load(load, WR_ASSET_WAITING, call);
    if (!asset) {
        return load.assets ? WEIR_ERR_STALE : WEIR_ERR_NULL;
    }
    if (!key || !key[0]) {
        return wr_reportf(&load.assets->context, WEIR_ERR_INVALID, call, "the key is empty");
    }
    weir_status status = add_dependency(load.assets, asset, key, call);
    if (status != WEIR_OK) {
        wr_asset_advance(load.assets, asset);
    }
    return status;
}

weir_status weir_asset_require(weir_asset_load load, const char *key) {
    WR_RETURN_GUARDED(load.assets, require_asset(load, key, __func__));
}
