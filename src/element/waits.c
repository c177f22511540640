#include "element/waits.h"

#include "element/lease.h"
#include "element/schedule.h"
#include "element/sizing.h"
#include "element/source_asset.h"

enum {
    FIRST_MEASURED = 8,
    THEN_ONE_IN = 32,
};

// Rows go by the hundred, and a heap counter such as mallinfo2 slows down as they are freed.
static bool is_worth_measuring(const weir_source *source) {
    uint64_t count = source->costs.destruction.count;
    return source->counters.peak_active < THEN_ONE_IN / 2 || count < FIRST_MEASURED ||
           count % THEN_ONE_IN == 0;
}

// Returns the time that it took.
static uint64_t destroy_object(wr_element *element) {
    weir_source *source = element->source;
    void *object = element->object;
    element->object = NULL;
    if (!object || !source->desc.destroy) {
        return 0;
    }
    wr_measurement measurement = is_worth_measuring(source)
                                     ? wr_begin_work(source)
                                     : wr_gauge_begin(&source->runtime->gauge, false);
    source->desc.destroy(object, source->desc.user);
    wr_spent spent = wr_end_work(source, &measurement);
    if (measurement.reads_heap && !spent.grown) {
        source->sizes.freed = spent.freed;
    }
    return spent.ns;
}

// The scope has ended, and the children have gone.
static void finish_element(wr_element *element) {
    weir_source *source = element->source;
    weir_runtime *runtime = source->runtime;
    wr_attach(element, NULL);
    wr_tally_element(element, SIZE_MAX);
    element->ending = WR_ENDING_OBJECT;
    bool has_object = element->object != NULL;
    wr_ledger_frame frame;
    wr_enter_account(element, &frame);
    uint64_t ns = element->as.cleanup_ns + destroy_object(element);
    source->counters.destroyed += element->object_stage != WR_UNBUILT;
    if (element->asset.bits) {
        ns += wr_source_asset_release(source, element->asset);
    }
    if (has_object) {
        wr_timing_add(&source->costs.destruction, ns);
    }
    if (element->object_stage != WR_UNBUILT) {
        WR_NOTIFY(runtime, destroyed, element, ns);
    }
    wr_leave_account(runtime, &frame);
    if (element->ledger) {
        wr_end_leak_watch(element);
    }
    wr_ids_remove(&runtime->elements, element->id);
}

void wr_end_wait(wr_element *element) {
    weir_runtime *runtime = wr_runtime_of(element);
    while (element && --element->waits == 0) {
        if (element->ending != WR_ENDING_AFTER_CHILDREN) {
            if (element->state == WR_PENDING && wr_list_empty(&element->link)) {
                wr_list_push_back(&runtime->ready, &element->link);
                wr_wake_if_needed(runtime);
            }
            return;
        }
        runtime->callers++;
        finish_element(element);
        runtime->callers--;
        wr_element *owner = element->waiter;
        wr_spares_give(&runtime->spare_elements, &runtime->context, element);
        element = owner;
    }
}
