// Measures the time and the heap that some host code takes, without weir's own memory and
// without what is measured inside it.
#ifndef WR_MEASURE_GAUGE_H
#define WR_MEASURE_GAUGE_H

#include "core/context.h"

// The runtime, its lifetimes and its assets.
enum {
    WR_METERED_CONTEXTS = 3
};

typedef struct wr_gauge {
    const wr_context *clock;
    size_t (*heap_in_use)(void *user); // or NULL
    void *heap_user;
    wr_meter meters[WR_METERED_CONTEXTS]; // for those with a host's allocator
    // Those with the default allocator, if the counter sees the C library's heap.
    const wr_context *on_counted_heap[WR_METERED_CONTEXTS];

    // What the measurements that have ended took in all. The bytes wrap.
    uint64_t claimed_ns;
    size_t claimed_bytes;
    uint64_t overhead_ns; // spent on watching for leaks, which is no part of any cost
    size_t open_heap_measurements;
    size_t readers; // those, and the ledger while it is on
} wr_gauge;

typedef struct wr_measurement {
    uint64_t start_ns;
    uint64_t claimed_ns;
    size_t level;
    bool reads_heap;
} wr_measurement;

typedef struct wr_spent {
    uint64_t ns;
    uint64_t whole_ns; // with the measurements inside it
    size_t grown;      // bytes; one of these two is 0, and both are if the heap was not read
    size_t freed;
} wr_spent;

// Starts or stops leaving out the memory of some contexts, any of which may be NULL.
void wr_gauge_attach(wr_gauge *gauge, wr_context *const contexts[WR_METERED_CONTEXTS]);
void wr_gauge_detach(wr_gauge *gauge, wr_context *const contexts[WR_METERED_CONTEXTS]);

// There is a `heap_in_use`. Only differences have a meaning, and they wrap.
size_t wr_gauge_heap_level(const wr_gauge *gauge);

// Parts of the two below. The first returns the level to start from, and the second the change.
size_t wr_gauge_begin_heap(wr_gauge *gauge);
size_t wr_gauge_end_heap(wr_gauge *gauge, size_t start_level);

// Measurements nest. The heap is read if it is wanted, here or by a measurement around this one.
// That can be slow, and each rebuild pays for it, so it counts in the time.
static inline wr_measurement wr_gauge_begin(wr_gauge *gauge, bool wants_heap) {
    wr_measurement begun = {.claimed_ns = gauge->claimed_ns,
                            .reads_heap = gauge->heap_in_use &&
                                          (wants_heap || gauge->open_heap_measurements)};
    begun.start_ns = wr_now_ns(gauge->clock) - gauge->overhead_ns;
    begun.level = begun.reads_heap ? wr_gauge_begin_heap(gauge) : 0;
    return begun;
}

static inline wr_spent wr_gauge_end(wr_gauge *gauge, const wr_measurement *begun) {
    size_t moved = begun->reads_heap ? wr_gauge_end_heap(gauge, begun->level) : 0;
    wr_spent spent = {.grown = moved <= PTRDIFF_MAX ? moved : 0,
                      .freed = moved <= PTRDIFF_MAX ? 0 : 0 - moved};
    spent.whole_ns = wr_now_ns(gauge->clock) - gauge->overhead_ns - begun->start_ns;
    spent.ns = spent.whole_ns - (gauge->claimed_ns - begun->claimed_ns);
    gauge->claimed_ns += spent.ns;
    return spent;
}

#endif
