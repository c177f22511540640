#include "element/present.h"

#include "element/sizing.h"

void wr_activate_first_time(wr_element *element, weir_element handle, void *argument) {
    weir_source *source = element->source;
    wr_measurement measurement = wr_begin_work(source);
    source->desc.activate(element->object, handle, argument, source->desc.user);
    wr_spent spent = wr_end_work(source, &measurement);
    wr_add_growth(element, &spent);
    wr_timing_add(&source->costs.first_activation, spent.ns);
    WR_NOTIFY(source->runtime, cost, element, WR_COST_FIRST_ACTIVATION, spent.ns);
}

void wr_present(const wr_lease *lease, void *argument, bool is_new) {
    wr_element *element = lease->element;
    weir_runtime *runtime = wr_runtime_of(element);
    wr_ledger_frame frame;
    wr_enter_account(element, &frame);
    wr_ledger_set_in_use(&runtime->ledger, element->ledger, true);
    wr_show(element, &element->source->desc, (weir_element){runtime, lease->id}, argument, is_new);
    wr_leave_account(runtime, &frame);
    wr_ledger_note_size(&runtime->ledger, element->ledger, element->object_stage == WR_SHOWN);
}

void wr_warn_kept(const wr_element *element) {
    weir_source *source = element->source;
    source->checks.seen_with_unique |= wr_holds_a_unique(element);
    if (!source->checks.warned_kept && !source->desc.unique) {
        source->checks.warned_kept = true;
        wr_reportf(&source->runtime->context, WEIR_ERR_KEPT, "weir_runtime_tick",
                   "\"%s\" is kept instead of destroyed, because it %s", source->desc.name,
                   source->desc.unsafe_to_destroy ? "is marked unsafe to destroy"
                                                  : "contains a unique element");
    }
}
