// Moves assets through their stages. Every host callback is made from here, one step at a time, and
// no step is re-entered for the same asset: whatever a callback changes, the next step sees.
#include "asset/tracking.h"

#include "core/deadline.h"
#include "core/text.h"

static weir_asset_load load_of(weir_assets *assets, const wr_asset *asset) {
    return (weir_asset_load){assets, weir_pool_handle_of(assets->assets, asset).bits,
                             asset->attempt};
}

wr_asset *wr_asset_of_load(weir_asset_load load, wr_asset_stage first, const char *call) {
    if (!load.assets) {
        return NULL;
    }
    wr_asset *asset = weir_pool_resolve(load.assets->assets, (weir_handle){load.entry});
    if (asset && asset->attempt == load.attempt && asset->stage >= first &&
        asset->stage <= WR_ASSET_ASKED) {
        return asset;
    }
    wr_reportf(&load.assets->context, WEIR_ERR_STALE, call,
               "that load is not waiting for an answer");
    return NULL;
}

void wr_asset_set_failure(weir_assets *assets, wr_asset *asset, weir_status failure, char *error) {
    if (asset->failure == WEIR_OK) {
        asset->failure = failure;
        asset->error = error;
    } else {
        wr_text_free(&assets->context, error);
    }
}

// The stage changes first, so that a request from inside the callback waits for a new load.
static void unload_and_enter(weir_assets *assets, wr_asset *asset, wr_asset_stage stage) {
    asset->stage = stage;
    wr_asset_set_bytes(assets, asset, 0);
    if (asset->has_value && assets->desc.unload) {
        assets->desc.unload(asset->key, asset->value, assets->desc.user);
    }
    asset->has_value = false;
    asset->retried = false;
    wr_dependencies_release(assets, asset);
}

static void tell_waiter(weir_assets *assets, wr_asset *asset) {
    wr_asset_reference *waiter = WR_CONTAINER(asset->waiters.next, wr_asset_reference, waiting);
    wr_list_detach(&waiter->waiting);
    if (waiter->dependent) {
        wr_dependency_settled(assets, waiter);
    } else {
        weir_asset_ref ref = {weir_pool_handle_of(assets->references, waiter).bits};
        waiter->on_ready(ref, wr_asset_status(asset), waiter->user);
    }
}

static void begin_retry(weir_assets *assets, wr_asset *asset) {
    wr_text_free(&assets->context, asset->error);
    asset->error = NULL;
    asset->failure = WEIR_OK;
    asset->stage = WR_ASSET_NEW;
    asset->retry_wanted = false;
    asset->retried = true;
    WR_EACH_LINK(link, &asset->references) {
        wr_asset_reference *each = WR_CONTAINER(link, wr_asset_reference, link);
        if (each->on_ready || each->awaits_retry) {
            each->awaits_retry = false;
            wr_list_push_back(&asset->waiters, &each->waiting);
        }
    }
}

// Each of the step functions returns whether it did anything.

static bool step_before_load(weir_assets *assets, wr_asset *asset) {
    if (asset->stage == WR_ASSET_NEW) {
        asset->stage = WR_ASSET_WAITING;
        asset->attempt++;
        if (assets->desc.list_dependencies) {
            assets->desc.list_dependencies(load_of(assets, asset), asset->key, assets->desc.user);
        }
        return true;
    }
    if (asset->failure != WEIR_OK) {
        unload_and_enter(assets, asset, WR_ASSET_FAILED);
        return true;
    }
    if (asset->dependencies_pending) {
        return false;
    }
    asset->stage = WR_ASSET_ASKED;
    assets->unanswered++;
    asset->load_ns = assets->runtimes ? wr_now_ns(&assets->context) : UINT64_MAX;
    assets->desc.load(load_of(assets, asset), asset->key, assets->desc.user);
    return true;
}

static bool step_after_answer(weir_assets *assets, wr_asset *asset) {
    if (asset->failure != WEIR_OK) {
        unload_and_enter(assets, asset, WR_ASSET_FAILED);
    } else if (!asset->dependencies_pending) {
        asset->stage = WR_ASSET_LOADED;
    }
    return asset->stage != WR_ASSET_ANSWERED;
}

static bool step_settled(weir_assets *assets, wr_asset *asset, bool held) {
    if (!wr_list_empty(&asset->waiters)) {
        tell_waiter(assets, asset);
        return true;
    }
    if (asset->stage == WR_ASSET_FAILED) {
        bool retry = held && asset->retry_wanted;
        if (retry) {
            begin_retry(assets, asset);
        }
        return retry;
    }
    if (held || asset->in_grace) {
        return false;
    }
    if (assets->desc.grace_ns && !asset->grace_is_over && !assets->closing) {
        asset->in_grace = true;
        asset->unheld_since_ns = wr_now_ns(&assets->context);
        wr_list_push_back(&assets->grace, &asset->link);
        return false;
    }
    unload_and_enter(assets, asset, WR_ASSET_NEW);
    return true;
}

static bool step(weir_assets *assets, wr_asset *asset) {
    bool held = !wr_list_empty(&asset->references);
    switch (asset->stage) {
    case WR_ASSET_NEW:
    case WR_ASSET_WAITING:
        return held && step_before_load(assets, asset);
    case WR_ASSET_ASKED:
        return false;
    case WR_ASSET_ANSWERED:
        return step_after_answer(assets, asset);
    default:
        return step_settled(assets, asset, held);
    }
}

static void run_steps(weir_assets *assets, wr_asset *asset) {
    asset->advancing = true;
    while (step(assets, asset)) {
    }
    bool has_load = asset->stage >= WR_ASSET_ASKED && asset->stage != WR_ASSET_FAILED;
    if (wr_list_empty(&asset->references) && !has_load) {
        wr_dependencies_release(assets, asset);
        wr_asset_remove(assets, asset);
    } else {
        asset->advancing = false;
    }
}

static void enqueue(wr_link *queue, wr_asset *asset) {
    if (!asset->advancing && !asset->in_grace) {
        wr_list_remove(&asset->link);
        wr_list_push_back(queue, &asset->link);
    }
}

void wr_asset_advance_now(weir_assets *assets, wr_asset *asset) {
    wr_link queue;
    wr_link *outer = assets->work;
    wr_list_init(&queue);
    enqueue(&queue, asset);
    assets->work = &queue;
    assets->callers++;
    while (!wr_list_empty(&queue)) {
        wr_asset *next = WR_CONTAINER(queue.next, wr_asset, link);
        wr_list_detach(&next->link);
        run_steps(assets, next);
    }
    assets->callers--;
    assets->work = outer;
}

void wr_asset_advance(weir_assets *assets, wr_asset *asset) {
    if (assets->work) {
        enqueue(assets->work, asset);
    } else {
        wr_asset_advance_now(assets, asset);
    }
}

static void note_load_cost(weir_assets *assets, wr_asset *asset) {
    bool timed = asset->load_ns != UINT64_MAX;
    asset->load_ns = timed ? wr_now_ns(&assets->context) - asset->load_ns : 0;
    if (asset->has_value && assets->desc.measure) {
        wr_asset_set_bytes(assets, asset,
                           assets->desc.measure(asset->key, asset->value, assets->desc.user));
    }
}

static weir_status answer(weir_asset_load load, void *value, const char *reason, bool failed,
                          const char *call) {
    wr_asset *asset = wr_asset_of_load(load, WR_ASSET_ASKED, call);
    if (!asset) {
        return load.assets ? WEIR_ERR_STALE : WEIR_ERR_NULL;
    }
    if (failed) {
        wr_asset_set_failure(load.assets, asset, WEIR_ERR_LOAD,
                             wr_text_copy(&load.assets->context, reason));
    }
    asset->value = value;
    asset->has_value = !failed;
    asset->stage = WR_ASSET_ANSWERED;
    load.assets->unanswered--;
    note_load_cost(load.assets, asset);
    wr_asset_advance(load.assets, asset);
    return WEIR_OK;
}

weir_status weir_asset_finish(weir_asset_load load, void *asset) {
    WR_RETURN_GUARDED(load.assets, answer(load, asset, NULL, false, __func__));
}

weir_status weir_asset_fail(weir_asset_load load, const char *reason) {
    WR_RETURN_GUARDED(load.assets, answer(load, NULL, reason, true, __func__));
}

weir_status wr_assets_end_grace(weir_assets *assets, uint64_t age_ns, weir_limit limit,
                                const char *call) {
    if (assets->ticking) {
        return wr_reportf(&assets->context, WEIR_ERR_BUSY, call, "a tick is in progress");
    }
    if (wr_list_empty(&assets->grace)) {
        return WEIR_OK;
    }
    assets->ticking = true;
    wr_deadline deadline = wr_deadline_start(&assets->context, limit);
    uint64_t now = age_ns ? wr_now_ns(&assets->context) : UINT64_MAX;
    weir_status status = WEIR_OK;
    while (!wr_list_empty(&assets->grace)) {
        wr_asset *oldest = WR_CONTAINER(assets->grace.next, wr_asset, link);
        if (oldest->unheld_since_ns > now || now - oldest->unheld_since_ns < age_ns) {
            break;
        }
        if (!wr_deadline_step(&deadline)) {
            status = WEIR_INCOMPLETE;
            break;
        }
        oldest->in_grace = false;
        oldest->grace_is_over = true;
        wr_asset_advance_now(assets, oldest);
    }
    assets->ticking = false;
    return status;
}

weir_status weir_assets_tick(weir_assets *assets, weir_limit limit) {
    WR_RETURN_GUARDED(assets,
                      assets ? wr_assets_end_grace(assets, assets->desc.grace_ns, limit, __func__)
                             : WEIR_ERR_NULL);
}

weir_status weir_assets_flush(weir_assets *assets) {
    WR_RETURN_GUARDED(assets, assets ? wr_assets_end_grace(assets, 0, WEIR_NO_LIMIT, __func__)
                                     : WEIR_ERR_NULL);
}
