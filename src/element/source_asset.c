#include "element/source_asset.h"

#include "asset/inspect.h"
#include "element/schedule.h"
#include "element/sizing.h"

static bool is_asset_loaded(const weir_source *source) {
    return weir_assets_query(source->runtime->desc.assets, source->desc.asset_key).status ==
           WEIR_OK;
}

size_t wr_source_asset_bytes_to_load(const weir_source *source) {
    size_t bytes = wr_max(source->asset.cost.bytes, source->asset.freed_bytes);
    return bytes && !is_asset_loaded(source) ? bytes : 0;
}

uint64_t wr_source_asset_release(weir_source *source, weir_asset_ref ref) {
    weir_runtime *runtime = source->runtime;
    wr_ledger_frame frame;
    wr_enter_asset_account(source, &frame);
    wr_measurement measurement = wr_gauge_begin(&runtime->gauge, true);
    weir_assets_release(runtime->desc.assets, ref);
    wr_spent spent = wr_end_work(source, &measurement);
    wr_leave_account(runtime, &frame);
    source->asset.freed_bytes = spent.freed ? spent.freed : source->asset.freed_bytes;
    return spent.ns;
}

static void drop_awaited_asset(weir_source *source) {
    weir_asset_ref ref = source->asset.awaited;
    source->asset.awaited.bits = 0;
    wr_list_detach(&source->asset.awaiting);
    if (ref.bits) {
        wr_source_asset_release(source, ref);
    }
}

bool wr_drop_awaited_assets(weir_runtime *runtime, uint64_t age_ns, wr_deadline *deadline) {
    const uint64_t now = runtime->now_ns;
    const wr_link *sources = &runtime->awaiting_sources;
    // An unload callback may start another wait, which this call leaves alone.
    for (size_t most = runtime->by_name.count; most && !wr_list_empty(sources); most--) {
        weir_source *source = WR_CONTAINER(sources->next, weir_source, asset.awaiting);
        if (now - source->asset.awaited_since_ns < age_ns) {
            break;
        }
        if (!wr_deadline_has_time(deadline)) {
            return false;
        }
        source->asset.is_loading = false;
        drop_awaited_asset(source);
    }
    return true;
}

static weir_status acquire_measured(weir_source *source, weir_asset_ref *ref) {
    weir_runtime *runtime = source->runtime;
    wr_source_asset *asset = &source->asset;
    weir_asset_request request = {.key = source->desc.asset_key,
                                  .kind = WEIR_ASSET_LOADING,
                                  .holder = source->desc.name,
                                  .user = runtime};
    bool loads = !asset->is_loading && !is_asset_loaded(source);
    wr_ledger_frame frame;
    wr_enter_asset_account(source, &frame);
    wr_measurement measurement = wr_gauge_begin(&runtime->gauge, loads);
    weir_status status = weir_assets_acquire(runtime->desc.assets, &request, ref);
    wr_spent spent = wr_end_work(source, &measurement);
    wr_leave_account(runtime, &frame);
    if (loads && status == WEIR_OK) {
        asset->is_loading = true;
        asset->seen = (wr_asset_cost){spent.grown, spent.ns};
    }
    return status;
}

// The source has taken its asset, and has no element that held it already.
static void note_asset_cost(weir_source *source) {
    weir_runtime *runtime = source->runtime;
    weir_assets *assets = runtime->desc.assets;
    wr_source_asset *asset = &source->asset;
    const char *key = source->desc.asset_key;
    wr_asset_cost seen = asset->is_loading ? asset->seen : (wr_asset_cost){0};
    wr_assets_suggest_cost(assets, key,
                           (wr_asset_cost){wr_max(seen.bytes, asset->freed_bytes), seen.load_ns});
    asset->cost = wr_assets_whole_cost(assets, key);
    if (asset->is_loading && asset->cost.load_ns > seen.load_ns) {
        runtime->stats.cost_ns += asset->cost.load_ns - seen.load_ns;
    }
    if (runtime->observer) {
        wr_asset_view view;
        (void)wr_inspect_held_asset(source, &view);
        view.was_loaded_now = asset->is_loading;
        WR_NOTIFY(runtime, asset, source, &view);
    }
}

weir_status wr_source_asset_acquire(weir_source *source, weir_asset_ref *ref) {
    weir_runtime *runtime = source->runtime;
    weir_status status = acquire_measured(source, ref);
    if (status != WEIR_OK) {
        return status;
    }
    wr_assets_adopt_reference(runtime->desc.assets, *ref);
    drop_awaited_asset(source);
    status = weir_assets_status(runtime->desc.assets, *ref);
    if (status == WEIR_ERR_LOADING) {
        source->asset.awaited = *ref;
        source->asset.awaited_since_ns = runtime->now_ns;
        wr_list_push_back(&runtime->awaiting_sources, &source->asset.awaiting);
        wr_wake_if_needed(runtime);
        return status;
    }
    if (status == WEIR_OK && (source->asset.is_loading || !source->tally.count[WR_ACTIVE])) {
        note_asset_cost(source);
    }
    source->asset.is_loading = false;
    if (status != WEIR_OK) {
        wr_source_asset_release(source, *ref);
    }
    return status;
}
