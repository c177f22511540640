#include "array/tracking.h"

#include "array/counters.h"
#include "array/idle.h"
#include "array/lease.h"
#include "core/poison.h"
#include "debug/delay.h"
#include "debug/watch.h"

// So that even the largest array that is held back fits under the cap.
enum {
    IDLE_BYTES_PER_DELAYED_BYTE = 16
};

static void end_array_delay(void *instance, void *array, bool is_built) {
    (void)is_built;
    weir_array_pool *pool = instance;
    wr_tracker *tracker = wr_array_tracker(pool);
    wr_watch_end(tracker, array, "weir_array_pool_release", wr_call_stack(tracker));
    (void)weir_heap_free(pool->heap, wr_array_block(pool, weir_impl_array_header_of(array)));
}

void wr_arrays_start_tracking(weir_array_pool *pool) {
    size_t delay_bytes = wr_min(WR_DELAY_BYTES, pool->max_idle_bytes / IDLE_BYTES_PER_DELAYED_BYTE);
    wr_tracker_open(&pool->heap->context, &(wr_lender){.instance = pool,
                                                       .kind = "array",
                                                       .spacing = pool->offset + WR_ARRAY_MARGIN,
                                                       .delay_bytes = delay_bytes,
                                                       .end_delay = end_array_delay});
    pool->length_mask = wr_is_debugging(&pool->heap->context) ? WR_MARGIN_WORD : 0;
}

void wr_arrays_track_get(weir_array_pool *pool, void *array, size_t bytes) {
    wr_tracker *tracker = wr_array_tracker(pool);
    size_t slack = wr_align_down(bytes + WR_ARRAY_MARGIN, 8) - bytes;
    wr_margins margins = {.after = wr_margin_after(bytes, slack), .has_header = true};
    weir_impl_array_header_of(array)->value ^= pool->length_mask;
    (void)wr_record_get(tracker, array, bytes, margins, wr_call_stack(tracker));
}

void wr_arrays_check_bounds(weir_array_pool *pool, void *pointer, const char *call) {
    wr_tracker *tracker = wr_array_tracker(pool);
    const wr_record *record = wr_record_find(tracker, pointer);
    if (wr_record_is_live(record)) {
        wr_check_header(tracker, record, pointer, call, wr_call_stack(tracker));
    }
    if (wr_record_is_live(record)) {
        wr_check_margins(tracker, record, pointer, call, wr_call_stack(tracker));
    }
}

// A live copy that is not yet counted, or NULL.
static wr_array_header *copy_array(weir_array_pool *pool, const wr_array_class *in,
                                   const wr_array_header *header, size_t bytes) {
    pool->heap->fails_quietly = true;
    wr_array_header *copy = wr_array_make(pool, in, 0, "weir_array_pool_release");
    pool->heap->fails_quietly = false;
    if (copy && pool->heap->poisoning) {
        wr_unpoison(copy + 1, bytes);
    }
    if (copy) {
        memcpy(copy + 1, header + 1, bytes);
    }
    return copy;
}

void wr_arrays_keep_tracked(weir_array_pool *pool, wr_array_header *header, const char *call) {
    wr_tracker *tracker = wr_array_tracker(pool);
    wr_record *record = wr_record_find(tracker, header + 1);
    const wr_array_class *in = wr_class_if_live(pool, header);
    size_t bytes = wr_array_bytes(pool, in, header);
    bool is_reused = wr_array_class_bytes(pool, in) != SIZE_MAX &&
                     !(pool->heap->context.env.debug & WEIR_DEBUG_NO_REUSE);
    bool delays = wr_record_is_live(record) && wr_is_debugging(&pool->heap->context) &&
                  (!is_reused || wr_delay_accepts(tracker, bytes));
    wr_array_header *copy = delays && is_reused ? copy_array(pool, in, header, record->size) : NULL;
    if (!delays || (is_reused && !copy)) {
        if (wr_record_is_live(record)) {
            wr_clear_margin(tracker, record, header + 1);
            wr_record_release(tracker, record, wr_call_stack(tracker));
        }
        wr_arrays_keep(pool, header, call);
        return;
    }
    pool->arrays--;
    pool->array_bytes -= bytes;
    // It passes for idle, which refuses a second release, but is of no class, so no list takes it.
    *header = (wr_array_header){.tag = weir_impl_array_tag(header, 0)};
    wr_watch_contents(tracker, record, header + 1, wr_call_stack(tracker));
    if (copy) {
        wr_arrays_keep(pool, copy, call);
    } else {
        wr_arrays_set_live(pool, wr_arrays_live(pool) - 1);
    }
    wr_delay_add(tracker, header + 1, bytes, false);
}
