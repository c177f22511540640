// While leaks are watched, this books each movement of the heap: to the element whose callback is
// running, or else to the time outside callbacks. leaks.h judges the totals.
#ifndef WR_MEASURE_LEDGER_H
#define WR_MEASURE_LEDGER_H

#include "element/measure/gauge.h"

#include <weir/scope.h>

// Registrations in scopes are weir's own memory, so the heap's level leaves them out. But one that
// a screen leaves behind at each build is its leak, so they are counted too.
typedef struct wr_account {
    int64_t bytes;
    int64_t registrations;
} wr_account;

// Some host code that is running, on the stack of the call that runs it.
typedef struct wr_ledger_frame {
    wr_account *account; // or NULL
    struct wr_ledger_frame *outer;
    bool entered;
} wr_ledger_frame;

typedef struct wr_source_ledger {
    wr_account left; // the balances of its destroyed elements
    wr_account
        while_in_use; // movement outside callbacks while it was in use, and in loading its asset
    int64_t outside_when_used;
    size_t in_use;
} wr_source_ledger;

// Only an element that has been watched from before it was built, with no break, has one.
typedef struct wr_element_ledger {
    wr_source_ledger *source;
    wr_account balance; // what its callbacks have allocated, less what they have freed
    int64_t size;       // the balance of bytes once it was built and first shown
    bool in_use;
    bool sized;
} wr_element_ledger;

typedef struct wr_ledger {
    bool on;
    bool has_moved;
    size_t level;         // at the last reading
    size_t registrations; // likewise
    wr_gauge *gauge;
    const weir_lifetimes *lifetimes;
    wr_ledger_frame *frame;
    int64_t whole;      // all movement, less the sizes of the living elements
    wr_account outside; // movement outside every frame
    int64_t left;       // the sum of those sources' `left` that are above zero
    int64_t taken;      // and of those that are below it, made positive
} wr_ledger;

// The heap as a source's rebuilds see it, from the narrowest view to the widest.
typedef enum wr_heap_view {
    WR_VIEW_CALLBACKS, // what the callbacks of its destroyed elements left
    WR_VIEW_HANDED_ON, // that, less what other sources' callbacks freed and had not allocated
    WR_VIEW_USE,       // the first, and all that moved outside callbacks while it was in use
    WR_VIEW_REST,      // the whole heap, less what other sources' callbacks left
    WR_VIEW_WHOLE,
    WR_VIEW_OWN_REGISTRATIONS, // as the first, but a count
    WR_VIEW_ALL_REGISTRATIONS,
    WR_VIEWS,
} wr_heap_view;

void wr_ledger_set(wr_ledger *ledger, bool on);

void wr_ledger_push(wr_ledger *ledger, wr_ledger_frame *frame, wr_account *account);
void wr_ledger_pop(wr_ledger *ledger, const wr_ledger_frame *frame);

// Books what moves between these two to `account`, or to nothing if that is NULL. Frames nest.
static inline void wr_ledger_enter(wr_ledger *ledger, wr_ledger_frame *frame, wr_account *account) {
    frame->entered = false;
    if (WEIR_UNLIKELY(ledger->on)) {
        wr_ledger_push(ledger, frame, account);
    }
}

static inline void wr_ledger_leave(wr_ledger *ledger, const wr_ledger_frame *frame) {
    if (WEIR_UNLIKELY(frame->entered)) {
        wr_ledger_pop(ledger, frame);
    }
}

// Runs host code whose memory is weir's business, such as a recorder's output, without booking it.
size_t wr_ledger_pause(const wr_ledger *ledger);
void wr_ledger_resume(wr_ledger *ledger, size_t paused_at);

// Both come straight after a reading: just inside or just after a frame. `element` may be NULL.
void wr_ledger_set_in_use(const wr_ledger *ledger, wr_element_ledger *element, bool in_use);
void wr_ledger_note_size(wr_ledger *ledger, wr_element_ledger *element, bool is_shown);

// Closes the account of an element that has been destroyed, and gives its source's views.
void wr_ledger_close(wr_ledger *ledger, wr_element_ledger *element, int64_t views[WR_VIEWS]);

// The account is about to be freed, though a frame of its own may still be open.
void wr_ledger_forget(const wr_ledger *ledger, wr_element_ledger *element);

#endif
