#include "element/measure/ledger.h"

#include "lifetime/watch.h"

static void take_reading(wr_ledger *ledger) {
    wr_gauge *gauge = ledger->gauge;
    uint64_t start_ns = wr_now_ns(gauge->clock);
    size_t level = wr_gauge_heap_level(gauge);
    gauge->overhead_ns += wr_now_ns(gauge->clock) - start_ns;
    size_t registrations = wr_lifetimes_registrations(ledger->lifetimes);
    int64_t moved = (ptrdiff_t)(level - ledger->level);
    wr_account *account = ledger->frame ? ledger->frame->account : &ledger->outside;
    ledger->level = level;
    ledger->whole += moved;
    ledger->has_moved |= moved != 0;
    if (account) {
        account->bytes += moved;
        account->registrations += (ptrdiff_t)(registrations - ledger->registrations);
    }
    ledger->registrations = registrations;
}

void wr_ledger_set(wr_ledger *ledger, bool on) {
    if (on && !ledger->on) {
        ledger->level = wr_gauge_heap_level(ledger->gauge);
        ledger->registrations = wr_lifetimes_registrations(ledger->lifetimes);
    }
    ledger->gauge->readers += (size_t)on - (size_t)ledger->on;
    ledger->on = on;
}

void wr_ledger_push(wr_ledger *ledger, wr_ledger_frame *frame, wr_account *account) {
    take_reading(ledger);
    frame->account = account;
    frame->outer = ledger->frame;
    frame->entered = true;
    ledger->frame = frame;
}

void wr_ledger_pop(wr_ledger *ledger, const wr_ledger_frame *frame) {
    take_reading(ledger);
    ledger->frame = frame->outer;
}

size_t wr_ledger_pause(const wr_ledger *ledger) {
    return ledger->on ? wr_gauge_heap_level(ledger->gauge) : 0;
}

void wr_ledger_resume(wr_ledger *ledger, size_t paused_at) {
    ledger->level += ledger->on ? wr_gauge_heap_level(ledger->gauge) - paused_at : 0;
}

// What moved outside callbacks since the source last came into use.
static int64_t moved_since_in_use(const wr_ledger *ledger, const wr_source_ledger *source) {
    return source->in_use ? ledger->outside.bytes - source->outside_when_used : 0;
}

void wr_ledger_set_in_use(const wr_ledger *ledger, wr_element_ledger *element, bool in_use) {
    if (element && element->in_use != in_use) {
        wr_source_ledger *source = element->source;
        element->in_use = in_use;
        source->while_in_use.bytes += moved_since_in_use(ledger, source);
        source->outside_when_used = ledger->outside.bytes;
        source->in_use += in_use ? 1 : SIZE_MAX;
    }
}

void wr_ledger_note_size(wr_ledger *ledger, wr_element_ledger *element, bool is_shown) {
    if (element && !element->sized) {
        ledger->whole -= element->balance.bytes - element->size;
        element->size = element->balance.bytes;
        element->sized = is_shown;
    }
}

static int64_t above_zero(int64_t amount) {
    return amount > 0 ? amount : 0;
}

void wr_ledger_close(wr_ledger *ledger, wr_element_ledger *element, int64_t views[WR_VIEWS]) {
    wr_source_ledger *totals = element->source;
    wr_ledger_set_in_use(ledger, element, false);
    int64_t left_by_others = ledger->left - above_zero(totals->left.bytes);
    int64_t taken_by_others = ledger->taken - above_zero(-totals->left.bytes);
    totals->left.bytes += element->balance.bytes;
    totals->left.registrations += element->balance.registrations;
    ledger->taken = taken_by_others + above_zero(-totals->left.bytes);
    ledger->left = left_by_others + above_zero(totals->left.bytes);
    ledger->whole += element->size;
    views[WR_VIEW_CALLBACKS] = totals->left.bytes;
    views[WR_VIEW_HANDED_ON] = totals->left.bytes - taken_by_others;
    views[WR_VIEW_USE] =
        totals->left.bytes + totals->while_in_use.bytes + moved_since_in_use(ledger, totals);
    views[WR_VIEW_REST] = ledger->whole - left_by_others;
    views[WR_VIEW_WHOLE] = ledger->whole;
    views[WR_VIEW_OWN_REGISTRATIONS] = totals->left.registrations;
    views[WR_VIEW_ALL_REGISTRATIONS] = (int64_t)ledger->registrations;
}

void wr_ledger_forget(const wr_ledger *ledger, wr_element_ledger *element) {
    wr_ledger_set_in_use(ledger, element, false);
    for (wr_ledger_frame *frame = ledger->frame; frame; frame = frame->outer) {
        if (frame->account == &element->balance) {
            frame->account = NULL;
        }
    }
}
