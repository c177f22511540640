#include "element/tally.h"

wr_runtime_view wr_inspect_runtime(weir_runtime *runtime) {
    return (wr_runtime_view){.context = &runtime->context,
                             .assets = runtime->desc.assets,
                             .budget = &runtime->budget.limits.now,
                             .checks = &runtime->checking.desc,
                             .source_count = runtime->source_count,
                             .element_own_bytes = wr_own_bytes_in(&runtime->tally),
                             .has_budget = runtime->budget.limits.any,
                             .has_observer = runtime->observer != NULL};
}

static wr_membership membership_of(const wr_child_pool *pool) {
    const wr_element *owner = pool ? pool->owner : NULL;
    return (wr_membership){pool != NULL, pool ? pool->mode : WEIR_DESTROY_WITH_OWNER,
                           owner ? owner->number : 0, owner ? owner->source->desc.name : NULL};
}

wr_element_view wr_inspect_element(const wr_element *element) {
    weir_source *source = element->source;
    return (wr_element_view){.source = source,
                             .name = source->desc.name,
                             .id = element->number,
                             .state = (wr_element_state)element->state,
                             .reason = (wr_end_reason)element->reason,
                             .since_ns = element->since_ns,
                             .bytes = element->bytes,
                             .own_bytes = wr_own_bytes_of(element),
                             .nodes = element->nodes,
                             .idle_deliveries = wr_is_idle(element) ? element->deliveries : 0,
                             .in = membership_of(element->pool),
                             .bytes_are_proxy = source->sizes.basis == WR_SIZE_FROM_NODES,
                             .outlived_owner = element->outlived,
                             .is_held = element->state == WR_DYING ? element->scope != NULL
                                                                   : element->lease_scopes > 0,
                             .is_finishing = element->ending == WR_ENDING_OBJECT};
}

wr_lease_view wr_inspect_lease(const wr_lease *lease) {
    const weir_source *source = lease->element->source;
    return (wr_lease_view){source->desc.name, lease->id, lease->element->number,
                           membership_of(lease->pool), source->runtime->checking.desc.rehearse};
}

const weir_source_desc *wr_inspect_source(const weir_source *source) {
    return &source->desc;
}

bool wr_inspect_held_asset(const weir_source *source, wr_asset_view *asset) {
    const weir_assets *assets = source->runtime->desc.assets;
    const char *key = source->desc.asset_key;
    if (key) {
        *asset =
            (wr_asset_view){.bytes = source->asset.cost.bytes,
                            .load_ns = source->asset.cost.load_ns,
                            .grace_ns = wr_assets_grace_ns(assets),
                            .is_shared = wr_assets_has_other_holder(assets, key, source->runtime)};
    }
    return key && source->tally.count[WR_ACTIVE];
}

size_t wr_source_index(const weir_source *source) {
    return source->index;
}

uint64_t wr_source_instantiate_ns(const weir_source *source) {
    return source->costs.instantiate.first_ns + source->costs.instantiate.later_ns;
}

bool wr_holds_a_unique(const wr_element *element) {
    WR_EACH_LINK(link, &element->pools) {
        const wr_child_pool *pool = WR_CONTAINER(link, wr_child_pool, link);
        if (pool->queue.source->desc.unique && !wr_list_empty(&pool->leases)) {
            return true;
        }
    }
    return element->has_unique || element->source->desc.contains_unique;
}

bool wr_is_trimmable(const wr_element *element, uint64_t now_ns) {
    return element->idleness == WR_EVICTABLE && !element->source->desc.low_memory_only &&
           now_ns - element->since_ns >= wr_runtime_of(element)->budget.limits.now.min_idle_ns;
}

weir_source *wr_next_source(const weir_runtime *runtime, const weir_source *source) {
    const wr_link *next = source ? source->link.next : runtime->sources.next;
    return next == &runtime->sources ? NULL : WR_CONTAINER(next, weir_source, link);
}

const wr_lease *wr_next_lease(const wr_element *element, const wr_lease *lease) {
    const wr_link *owners = &element->source->owners;
    if (element->source->unique != element) {
        return !lease && element->lease.id ? &element->lease : NULL;
    }
    const wr_link *next = lease ? ((const wr_owner *)lease)->link.next : owners->next;
    return next == owners ? NULL : &wr_owner_at(next)->lease;
}

const wr_element *wr_next_element(const weir_runtime *runtime, size_t *cursor) {
    return wr_ids_next(&runtime->elements, cursor);
}

void wr_runtime_set_observer(weir_runtime *runtime, const wr_observer *observer) {
    runtime->observer = observer;
    wr_choose_path(runtime);
}

size_t wr_runtime_begin_output(weir_runtime *runtime) {
    runtime->interrupted++;
    return wr_ledger_pause(&runtime->ledger);
}

void wr_runtime_end_output(weir_runtime *runtime, size_t begun) {
    runtime->interrupted--;
    wr_ledger_resume(&runtime->ledger, begun);
}
