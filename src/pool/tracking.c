#include "pool/tracking.h"

#include "debug/delay.h"
#include "debug/holdings.h"
#include "debug/stale.h"
#include "debug/watch.h"
#include "pool/growth.h"
#include "pool/handles.h"
#include "pool/lease.h"
#include "pool/object.h"
#include "pool/slab.h"

static wr_stack_id stack_of_call(const weir_pool *pool) {
    return wr_call_stack(wr_pool_tracker(pool));
}

// Whatever trims or closes the pool wants its memory back.
static bool may_delay(const weir_pool *pool) {
    return wr_is_debugging(&pool->context) && !pool->trimming && !pool->closing;
}

static void start_slot_delay(weir_pool *pool, void *object, bool is_built) {
    wr_slot_set_tag(pool, object, WR_DELAYED_TAG);
    wr_slot_mark(pool, object, false);
    pool->objects -= is_built;
    pool->delayed += is_built;
    wr_delay_add(wr_pool_tracker(pool), object,
                 wr_delay_cost(pool->stride, is_built && wr_hooks_on_build(&pool->hooks)),
                 is_built);
}

// An idle object is watched until it is lent or destroyed, but a vacant slot's slab may be freed.
static void end_slot_delay(void *instance, void *object, bool is_built) {
    weir_pool *pool = instance;
    static const char call[] = "weir_pool_release";
    if (!is_built) {
        wr_watch_end(wr_pool_tracker(pool), object, call, stack_of_call(pool));
    }
    wr_slot_state state = wr_state_of(pool, object);
    pool->delayed -= is_built;
    if (state == WR_DELAYED) {
        pool->objects += is_built;
        wr_slot_mark(pool, object, true);
        wr_stack_push(pool, is_built ? WR_IDLE : WR_VACANT, object);
        return;
    }
    pool->unusable++;
    pool->spare -= is_built && pool->spare;
    if (state != WR_SET_ASIDE) {
        wr_slot_refuse(pool, WEIR_ERR_DAMAGED, call, object);
    }
}

void wr_pool_start_tracking(weir_pool *pool) {
    wr_tracker_open(&pool->context, &(wr_lender){.instance = pool,
                                                 .kind = "object",
                                                 .spacing = pool->stride,
                                                 .delay_bytes = WR_DELAY_BYTES,
                                                 .in_callers_memory = pool->in_buffer,
                                                 .end_delay = end_slot_delay});
    if (wr_is_debugging(&pool->context)) { // so that writing a zero just before an object shows
        pool->first_generation = pool->address_generation |= UINT32_C(0x01010101);
    }
    if (wr_pool_tracker(pool) &&
        (wr_hooks_on_get(&pool->hooks) || wr_hooks_on_release(&pool->hooks))) {
        wr_stale_enable(wr_pool_tracker(pool), &pool->hooks.type);
    }
}

// Grows for the sake of a delay only within the cap, and never while that would break the promise
// of a reserve. A failure is nobody's fault, so it is not reported.
static bool find_spare_slot(weir_pool *pool) {
    return pool->vacant || pool->uncarved ||
           (wr_live_count(pool) >= pool->reserved &&
            pool->slots - pool->unusable < pool->max_objects &&
            wr_pool_grow(pool, 1, NULL) == WEIR_OK);
}

void wr_pool_prepare_slot(weir_pool *pool) {
    wr_tracker *tracker = wr_pool_tracker(pool);
    while (wr_delay_bytes(tracker) && !find_spare_slot(pool)) {
        wr_delay_end_oldest(tracker);
    }
}

// In a buffer, what follows an object is the next slot's header, or the place for one.
static void check_next_header(weir_pool *pool, char *object, const char *call) {
    wr_tracker *tracker = wr_pool_tracker(pool);
    const wr_record *record = wr_record_find(tracker, object);
    char *next = object + pool->stride;
    if (!wr_record_is_live(record) || wr_state_of(pool, next) != WR_DAMAGED) {
        return;
    }
    const wr_record *neighbour = wr_record_find(tracker, next);
    if (wr_record_is_live(neighbour)) {
        if (memcmp(weir_impl_header_of(next), wr_expected_of(neighbour), 1) == 0) {
            return; // so it was written from the other side
        }
        memcpy(weir_impl_header_of(next), wr_expected_of(neighbour), sizeof(weir_impl_header));
    } else if (wr_slab_slot(pool, pool->slabs[0], next) == pool->slabs[0]->as.slab.carved) {
        wr_slot_set_tag(pool, next, WR_TRANSIT_TAG);
    }
    wr_report_out_of_bounds(tracker, record, object,
                            (ptrdiff_t)(pool->stride - sizeof(weir_impl_header)), call,
                            stack_of_call(pool));
}

void wr_pool_prepare_gets(weir_pool *pool, size_t count, const char *call) {
    if (!wr_is_debugging(&pool->context)) {
        return;
    }
    size_t carved = pool->in_buffer ? pool->slabs[0]->as.slab.carved : 0;
    if (carved) { // before a new slot's header hides the evidence
        check_next_header(pool, wr_slab_object(pool, pool->slabs[0], carved - 1), call);
    }
    while (pool->delayed && wr_idle_count(pool) < count) {
        void *object = NULL;
        if (pool->objects + pool->delayed < pool->max_objects && find_spare_slot(pool) &&
            wr_object_build(pool, &object, call) == WEIR_OK) {
            pool->spare++;
            wr_stack_push(pool, WR_IDLE, object);
        } else {
            wr_delay_end_oldest(wr_pool_tracker(pool));
        }
    }
}

void wr_pool_note_header(weir_pool *pool, const void *object) {
    wr_record *record = wr_record_find(wr_pool_tracker(pool), object);
    if (wr_record_is_live(record)) {
        weir_impl_header header = *weir_impl_header_of(object);
        header.tag -= wr_slot_flags(pool, object) & WEIR_IMPL_IN_HOOK;
        wr_watch_header(record, &header);
    }
}

void wr_pool_lend_tracked(weir_pool *pool, void *object, const char *call) {
    wr_tracker *tracker = wr_pool_tracker(pool);
    size_t size = pool->hooks.type.size;
    size_t missed = wr_sub_or_zero(pool->spare, wr_idle_count(pool) + pool->delayed);
    pool->spare -= missed;
    pool->misses += missed;
    wr_margins margins = {.after =
                              wr_margin_after(size, pool->stride - sizeof(weir_impl_header) - size),
                          .has_header = true};
    wr_record last = wr_watch_lend(tracker, object, size, margins, call, stack_of_call(pool));
    wr_pool_note_header(pool, object);
    if (pool->fast.on_get) {
        pool->fast.on_get(object, pool->fast.on_get_user);
    }
    wr_stale_check(tracker, object, pool->fast.on_get ? &last : NULL, call, stack_of_call(pool));
    weir_impl_header_of(object)->tag -= WEIR_IMPL_IN_HOOK;
}

void wr_pool_check_bounds(weir_pool *pool, const void *pointer, const char *call) {
    wr_tracker *tracker = wr_pool_tracker(pool);
    const wr_record *record =
        wr_is_debugging(&pool->context) ? wr_record_find(tracker, pointer) : NULL;
    char *object = (char *)pointer;
    if (!wr_record_is_live(record)) {
        return;
    }
    if (pool->in_buffer) {
        check_next_header(pool, object - pool->stride, call);
        check_next_header(pool, object, call);
    }
    wr_slot_state state = wr_state_of(pool, object);
    if (wr_record_is_live(record) && (state == WR_LIVE || state == WR_DAMAGED)) {
        wr_check_header(tracker, record, object, call, stack_of_call(pool));
    }
    if (wr_record_is_live(record)) {
        wr_check_margins(tracker, record, object, call, stack_of_call(pool));
    }
}

// The tag no longer says whether the lease had a handle, but the header that was saved does.
static void note_handle_ending(weir_pool *pool, const void *object, const wr_record *record) {
    weir_impl_header header;
    memcpy(&header, wr_expected_of(record), sizeof header);
    uint32_t flags = header.tag - weir_impl_live_tag(weir_impl_key(&pool->fast), object);
    if (flags & (WEIR_IMPL_ADDRESS_HANDLE | WEIR_IMPL_SLAB_HANDLE)) {
        wr_ending_note(wr_pool_tracker(pool), (wr_ending){wr_slot_handle(pool, object).bits,
                                                          record->got, stack_of_call(pool)});
    }
}

bool wr_pool_keep_tracked(weir_pool *pool, void *object) {
    wr_tracker *tracker = wr_pool_tracker(pool);
    wr_record *record = wr_record_find(tracker, object);
    if (!wr_record_is_live(record)) {
        return false;
    }
    if (!pool->fast.on_get) {
        wr_slot_set_tag(pool, object, WR_TRANSIT_TAG);
        wr_stale_check(tracker, object, record, "weir_pool_release", stack_of_call(pool));
    }
    if ((pool->context.env.debug & WEIR_DEBUG_NO_REUSE) || wr_counted_idle(pool) >= pool->keeps ||
        weir_impl_header_of(object)->generation == UINT32_MAX) {
        wr_object_destroy(pool, object);
        return true;
    }
    note_handle_ending(pool, object, record);
    wr_watch_contents(tracker, record, object, stack_of_call(pool));
    // What a get hook leaves stale shows only at the next get, which must then come soon.
    if (may_delay(pool) && !(pool->fast.on_get && wr_stale_is_enabled(tracker))) {
        start_slot_delay(pool, object, true);
    } else {
        wr_stack_push(pool, WR_IDLE, object);
    }
    return true;
}

bool wr_pool_vacate_tracked(weir_pool *pool, void *object) {
    wr_tracker *tracker = wr_pool_tracker(pool);
    wr_record *record = wr_record_find(tracker, object);
    wr_stale_forget(tracker, object);
    pool->spare = wr_min(pool->spare, wr_idle_count(pool) + pool->delayed);
    if (!wr_record_is_live(record)) {
        if (record) {
            wr_record_release(tracker, record, record->released);
        }
        return false;
    }
    note_handle_ending(pool, object, record);
    if (!may_delay(pool) || weir_impl_header_of(object)->generation == UINT32_MAX) {
        wr_record_release(tracker, record, stack_of_call(pool));
        return false;
    }
    wr_watch_by_filling(tracker, record, object, stack_of_call(pool));
    start_slot_delay(pool, object, false);
    return true;
}

void wr_pool_drop_spares(weir_pool *pool, const char *call) {
    while (wr_delay_end_all(wr_pool_tracker(pool)) || (pool->spare && wr_idle_count(pool))) {
        if (pool->spare && wr_idle_count(pool)) {
            pool->spare--;
            wr_object_destroy_idle(pool, *wr_stack_entry(pool, WR_IDLE, 0), call);
        }
    }
}
