// Applies measure/ to elements: their sizes, their costs, and the watch for leaks.
#ifndef WR_ELEMENT_SIZING_H
#define WR_ELEMENT_SIZING_H

#include "element/tally.h"

// Asks the host for its size, if the host can say. The element is entered, and not idle.
void wr_element_measure(wr_element *element);

// Whether that could change anything.
static inline bool wr_needs_measuring(const weir_source *source) {
    return source->desc.measure || source->sizes.freed;
}

static inline bool wr_uses_heap_counter(const weir_source *source) {
    return source->runtime->gauge.heap_in_use && source->sizes.basis != WR_SIZE_FROM_MEASURE;
}

// Around host code that builds or destroys an element. With the host's heap counter, what the heap
// grows by meanwhile can then be added to its size.
static inline wr_measurement wr_begin_work(const weir_source *source) {
    return wr_gauge_begin(&source->runtime->gauge, wr_uses_heap_counter(source));
}

static inline wr_spent wr_end_work(const weir_source *source, const wr_measurement *measurement) {
    wr_spent spent = wr_gauge_end(&source->runtime->gauge, measurement);
    source->runtime->stats.cost_ns += spent.ns;
    return spent;
}

void wr_add_growth(wr_element *element, const wr_spent *spent);

// Has the tick say, once, that the source has no size, if it has none and a limit needs one.
void wr_note_if_unsized(weir_source *source);

// False if time ran out.
bool wr_report_unsized(weir_runtime *runtime, wr_deadline *deadline);

// While leaks are watched, books what the heap does between these two to the element. It may be
// gone by the second.
static inline void wr_enter_account(wr_element *element, wr_ledger_frame *frame) {
    wr_ledger_enter(&wr_runtime_of(element)->ledger, frame,
                    element->ledger ? &element->ledger->balance : NULL);
}

static inline void wr_leave_account(weir_runtime *runtime, const wr_ledger_frame *frame) {
    wr_ledger_leave(&runtime->ledger, frame);
}

// The same for work on a source's asset.
void wr_enter_asset_account(weir_source *source, wr_ledger_frame *frame);

// Before an element is built. Out of memory, it just goes unwatched.
void wr_watch_for_leaks(wr_element *element);

// Once its object is destroyed and its asset released.
void wr_end_leak_watch(wr_element *element);

// Elements that exist already stay unwatched.
void wr_set_leak_watching(weir_runtime *runtime, bool on);

// The verdict so far. A recorder hears of it, if it has moved on.
wr_leak_result wr_judge_leaks(weir_source *source);

#endif
