#include "element/sizing.h"

static void resize_element(wr_element *element, size_t bytes, wr_size_basis basis) {
    wr_sizes *sizes = &element->source->sizes;
    if (bytes) {
        sizes->basis = basis > sizes->basis ? basis : sizes->basis;
        sizes->last = bytes;
    }
    if (bytes != element->bytes) {
        wr_set_bytes(element, bytes);
    }
}

void wr_add_growth(wr_element *element, const wr_spent *spent) {
    if (wr_uses_heap_counter(element->source) && !wr_is_idle(element)) {
        resize_element(element, element->bytes + spent->grown, WR_SIZE_FROM_HEAP);
    }
}

void wr_element_measure(wr_element *element) {
    weir_source *source = element->source;
    const weir_source_desc *desc = &source->desc;
    uint32_t version = element->version;
    weir_size size = element->object && desc->measure ? desc->measure(element->object, desc->user)
                                                      : (weir_size){0};
    if (element->version != version || !element->object) {
        return;
    }
    element->nodes = (uint32_t)wr_min(size.nodes, UINT32_MAX);
    element->has_unique = size.nested_uniques > 0;
    if (size.bytes) {
        resize_element(element, size.bytes, WR_SIZE_FROM_MEASURE);
    } else if (!wr_uses_heap_counter(source)) {
        resize_element(element, size.nodes * source->runtime->desc.bytes_per_node,
                       WR_SIZE_FROM_NODES);
    } else if (element->object_stage > WR_NEVER_SHOWN || !desc->activate) {
        // The counter cannot see what an element gains between callbacks. What the last one freed
        // can, once this one's first activation has been counted too.
        resize_element(element, wr_max(element->bytes, source->sizes.freed), WR_SIZE_FROM_HEAP);
    }
}

static bool is_unsized(const weir_source *source) {
    return source->sizes.basis == WR_SIZE_UNKNOWN && !source->asset.cost.bytes;
}

void wr_note_if_unsized(weir_source *source) {
    if (is_unsized(source) && !source->checks.warned_unsized &&
        wr_list_empty(&source->checks.unsized)) {
        wr_list_push_back(&source->runtime->checking.unsized_sources, &source->checks.unsized);
    }
}

bool wr_report_unsized(weir_runtime *runtime, wr_deadline *deadline) {
    const wr_link *sources = &runtime->checking.unsized_sources;
    while (runtime->budget.limits.on_bytes && !wr_list_empty(sources)) {
        if (!wr_deadline_has_time(deadline)) {
            return false;
        }
        weir_source *source = WR_CONTAINER(sources->next, weir_source, checks.unsized);
        wr_list_detach(&source->checks.unsized);
        if (is_unsized(source)) {
            source->checks.warned_unsized = true;
            wr_reportf(
                &runtime->context, WEIR_ERR_NO_SIZE, "weir_runtime_tick",
                "\"%s\" has no size, so the budget's limit on bytes cannot see it; give it a "
                "measure callback, or give the runtime a heap_in_use that counts it",
                source->desc.name);
        }
    }
    return true;
}

// NULL when out of memory.
static wr_leak_history *leak_history_of(weir_source *source) {
    if (!source->checks.leaks) {
        source->checks.leaks = wr_leaks_create(&source->runtime->context);
    }
    return source->checks.leaks;
}

void wr_enter_asset_account(weir_source *source, wr_ledger_frame *frame) {
    wr_ledger *ledger = &source->runtime->ledger;
    wr_leak_history *history = ledger->on ? leak_history_of(source) : NULL;
    wr_ledger_enter(ledger, frame, history ? &wr_leaks_ledger(history)->while_in_use : NULL);
}

wr_leak_result wr_judge_leaks(weir_source *source) {
    wr_leak_result result = {0};
    if (source->checks.leaks &&
        wr_leaks_judge(source->checks.leaks, &source->runtime->gauge, &result)) {
        WR_NOTIFY(source->runtime, watched, source, &result);
    }
    return result;
}

void wr_watch_for_leaks(wr_element *element) {
    weir_source *source = element->source;
    wr_leak_history *history = leak_history_of(source);
    if (!history) {
        return;
    }
    wr_judge_leaks(source);
    wr_leaks_begin_build(history);
    element->ledger = wr_spares_take(&source->runtime->spare_ledgers, &source->runtime->context);
    if (element->ledger) {
        *element->ledger = (wr_element_ledger){.source = wr_leaks_ledger(history)};
    }
}

static void free_element_ledger(wr_element *element) {
    weir_runtime *runtime = wr_runtime_of(element);
    wr_ledger_forget(&runtime->ledger, element->ledger);
    wr_spares_give(&runtime->spare_ledgers, &runtime->context, element->ledger);
    element->ledger = NULL;
}

void wr_end_leak_watch(wr_element *element) {
    weir_source *source = element->source;
    weir_runtime *runtime = source->runtime;
    if (element->object_stage != WR_UNBUILT && !runtime->closing) {
        wr_leaks_note_end(source->checks.leaks, &runtime->ledger, element->ledger,
                          source->sizes.basis == WR_SIZE_FROM_MEASURE);
    } else {
        int64_t unused[WR_VIEWS];
        wr_ledger_close(&runtime->ledger, element->ledger, unused);
    }
    free_element_ledger(element);
}

void wr_set_leak_watching(weir_runtime *runtime, bool on) {
    size_t cursor = 0;
    for (wr_element *element;
         !on && runtime->ledger.on && (element = wr_ids_next(&runtime->elements, &cursor));) {
        if (element->ledger) {
            free_element_ledger(element);
        }
    }
    wr_ledger_set(&runtime->ledger, on);

    // An allocator's cache counts a freed record as in use, and then hands it to the host unseen.
    // That would blur a meter, so records are kept while the ledger is on, unless a budget needs
    // their room. The default allocator has no meter, and so holds up under a budget too.
    runtime->spare_elements.most = runtime->spare_child_pools.most = runtime->spare_owners.most =
        runtime->spare_ledgers.most = on ? SIZE_MAX : WR_USUAL_SPARES;
}
