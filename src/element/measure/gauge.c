#include "element/measure/gauge.h"

#include "core/platform.h"

enum {
    PROBE_BYTES = 2048 // too large for the C library's caches of freed blocks
};

// Those caches count as in use, and pass blocks between weir and the host unseen. A meter would
// drift, where a count of weir's bytes does not.
static bool is_metered(const wr_context *context) {
    return context && context->env.allocator.allocate != wr_system_allocate;
}

// Other threads may move the counter too, so the best of three decides.
static bool counts_system_heap(const wr_gauge *gauge) {
    size_t votes = 0;
    for (size_t i = 0; i < 3; i++) {
        size_t before = gauge->heap_in_use(gauge->heap_user);
        void *probe = wr_system_allocate(PROBE_BYTES, 1, NULL);
        size_t grown = gauge->heap_in_use(gauge->heap_user) - before;
        wr_system_free(probe, PROBE_BYTES, NULL);
        votes += grown >= PROBE_BYTES && grown < (size_t)2 * PROBE_BYTES;
    }
    return votes >= 2;
}

void wr_gauge_attach(wr_gauge *gauge, wr_context *const contexts[WR_METERED_CONTEXTS]) {
    for (size_t i = 0; i < WR_METERED_CONTEXTS && gauge->heap_in_use; i++) {
        if (is_metered(contexts[i])) {
            gauge->meters[i].read = gauge->heap_in_use;
            gauge->meters[i].user = gauge->heap_user;
            gauge->meters[i].readers = &gauge->readers;
            wr_meter_add(contexts[i], &gauge->meters[i]);
        } else if (contexts[i] && counts_system_heap(gauge)) {
            gauge->on_counted_heap[i] = contexts[i];
        }
    }
}

void wr_gauge_detach(wr_gauge *gauge, wr_context *const contexts[WR_METERED_CONTEXTS]) {
    for (size_t i = 0; i < WR_METERED_CONTEXTS && gauge->heap_in_use; i++) {
        if (is_metered(contexts[i])) {
            wr_meter_remove(contexts[i], &gauge->meters[i]);
        }
        gauge->on_counted_heap[i] = NULL;
    }
}

size_t wr_gauge_heap_level(const wr_gauge *gauge) {
    size_t level = gauge->heap_in_use(gauge->heap_user);
    for (size_t i = 0; i < WR_METERED_CONTEXTS; i++) {
        const wr_context *counted = gauge->on_counted_heap[i];
        level -= counted ? counted->bytes : gauge->meters[i].seen;
    }
    return level;
}

size_t wr_gauge_begin_heap(wr_gauge *gauge) {
    gauge->open_heap_measurements++;
    gauge->readers++;
    return wr_gauge_heap_level(gauge) - gauge->claimed_bytes;
}

size_t wr_gauge_end_heap(wr_gauge *gauge, size_t start_level) {
    gauge->open_heap_measurements--;
    gauge->readers--;
    size_t moved = wr_gauge_heap_level(gauge) - gauge->claimed_bytes - start_level;
    gauge->claimed_bytes += moved;
    return moved;
}
