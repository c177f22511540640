// A tracker's data, shared by the files that implement it.
#ifndef WR_DEBUG_STATE_H
#define WR_DEBUG_STATE_H

#include "core/atomic.h"
#include "core/list.h"
#include "core/map.h"
#include "core/process.h"
#include "debug/biased_lock.h"
#include "debug/holdings.h"
#include "debug/record.h"

typedef struct wr_delayed {
    void *object;
    uint32_t bytes;
    bool is_built;
} wr_delayed;

typedef struct wr_holding {
    uint64_t key;
    uint64_t order;
    const char *kind;
    size_t bytes;
    wr_stack_id taken;
} wr_holding;

struct wr_tracker {
    // The one-thread guard.
    wr_biased_lock entered; // with 1 + the stack of the outermost call
    wr_word thread;         // the one that is inside, or 0
    wr_word last_thread;
    const wr_context *outer; // or NULL
    wr_stack_id call_stack;

    bool is_debugging;
    bool poisoning;
    bool is_closed;

    // Lets any thread read the records and holdings, and change the delay of a shared instance.
    // Nothing of the user's runs under it.
    wr_biased_lock lock;
    wr_lock_bias bias; // of both locks

    wr_map record_pages;        // by number
    wr_map_entry *recent_pages; // their records, by the low bits of their number
    size_t recent_mask;
    wr_map_entry first_recent_page; // which serves until there is memory for more
    size_t record_bytes;
    struct wr_record_chunk *record_chunks; // the memory of the pages, newest first
    size_t chunk_bytes_left;
    unsigned spacing_log2;
    size_t largest_size; // that has been lent
    size_t copied_bytes;

    wr_delayed *delayed; // a ring
    size_t delayed_capacity;
    size_t delayed_oldest;
    size_t delayed_count;
    size_t delayed_bytes;

    wr_map holdings; // by key
    uint64_t holdings_begun;
    wr_ending *endings; // a ring
    uint64_t endings_noted;

    wr_map fresh_images;   // by the address of their object
    uint8_t *carried_over; // a flag for each byte of an object, if stale state is checked
    size_t image_size;

    wr_lender lender;
    wr_context *context; // the instance's, which may be gone at exit
    wr_link link;        // among those with debugging on
    uint32_t forks;      // of the process that made it
    uint32_t serial;

    // A copy of the instance's context with the C library's allocator. It also reports for a thread
    // that finds another inside, while that holds `is_intruder_reporting`.
    wr_context own;
    wr_word is_intruder_reporting;
};

// A holder that was left behind by a fork has another value.
static inline void wr_tracker_lock(wr_tracker *tracker) {
    uintptr_t value = (uintptr_t)wr_process_forks + 1;
    if (WEIR_UNLIKELY(wr_biased_lock_try(&tracker->lock, &tracker->bias, value))) {
        wr_biased_lock_wait(&tracker->lock, &tracker->bias, value);
    }
}

static inline void wr_tracker_unlock(wr_tracker *tracker) {
    wr_biased_lock_release(&tracker->lock);
}

static inline bool wr_tracker_is_shared(const wr_tracker *tracker) {
    return tracker->lender.begin_report != NULL;
}

// For what no thread reads from outside a call.
static inline void wr_tracker_lock_if_shared(wr_tracker *tracker) {
    if (WEIR_UNLIKELY(wr_tracker_is_shared(tracker))) {
        wr_tracker_lock(tracker);
    }
}

static inline void wr_tracker_unlock_if_shared(wr_tracker *tracker) {
    if (WEIR_UNLIKELY(wr_tracker_is_shared(tracker))) {
        wr_tracker_unlock(tracker);
    }
}

// Visits each tracker that has debugging on, under WR_LOCK_TRACKERS. False if none ever has.
bool wr_trackers_visit(void (*visit)(wr_tracker *tracker, void *user), void *user);

// For a tracker that is closed, and that no call is inside.
void wr_tracker_free(wr_tracker *tracker);

// Each frees one part of a tracker.
void wr_records_free(wr_tracker *tracker);
void wr_holdings_free(wr_tracker *tracker);
void wr_stale_free(wr_tracker *tracker);

#endif
