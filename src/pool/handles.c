#include "pool/handles.h"

#include "pool/slab.h"
#include "pool/slot.h"
#include "pool/tracking.h"

// A counter is not used again once it has less than a quarter of its generations left.
#define WORN_GENERATION UINT32_C(0xC0000000)

// A place from here up is a slab's number, and then 16 bits for a slot.
#define FIRST_NUMBERED_PLACE (UINT32_C(1) << 31)

bool wr_slab_needs_number(const weir_pool *pool, const wr_span *slab) {
    uint64_t end = weir_impl_offset_of(&pool->fast, slab->start) + slab->bytes;
    return !wr_slab_is_in_reach(pool, slab) || end > WR_ADDRESS_REACH ||
           (pool->address_generation >= WORN_GENERATION && !pool->in_buffer);
}

void wr_handles_add_slab(weir_pool *pool, wr_span *slab) {
    slab->as.slab.generation = pool->address_generation;
    if (wr_slab_needs_number(pool, slab)) {
        wr_slab_number *number = pool->numbers;
        while (number->slab || number->generation == UINT32_MAX) {
            number++;
        }
        number->slab = slab;
        pool->free_numbers--;
        pool->numbers_in_reach |= wr_slab_is_in_reach(pool, slab);
        slab->as.slab.number = (uint16_t)(number - pool->numbers + 1);
        slab->as.slab.generation = number->generation;
    }
}

void wr_handles_remove_slab(weir_pool *pool, const wr_span *slab, uint32_t last_generation) {
    uint32_t *counter = &pool->address_generation;
    if (slab->as.slab.number) {
        wr_slab_number *number = &pool->numbers[slab->as.slab.number - 1];
        number->slab = NULL;
        counter = &number->generation;
        last_generation = last_generation < WORN_GENERATION ? last_generation : UINT32_MAX;
        pool->free_numbers += last_generation != UINT32_MAX;
    }
    *counter = (uint32_t)wr_max(*counter, last_generation);
}

static inline weir_handle handle_in(const weir_pool *pool, const wr_span *slab,
                                    const void *object) {
    uint32_t number = slab->as.slab.number;
    size_t place = number ? FIRST_NUMBERED_PLACE | number << 16 | wr_slab_slot(pool, slab, object)
                          : (weir_impl_offset_of(&pool->fast, object)) / 8;
    return weir_impl_handle(weir_impl_header_of(object)->generation, place);
}

weir_handle wr_slot_handle(const weir_pool *pool, const void *object) {
    const wr_span *slab = wr_slab_of(pool, object);
    WEIR_ASSUME(slab != NULL);
    return handle_in(pool, slab, object);
}

weir_handle weir_impl_pool_issue_handle(weir_pool *pool, void *object) {
    const wr_span *slab = wr_slab_of(pool, object);
    WEIR_ASSUME(slab != NULL);
    weir_impl_header *header = weir_impl_header_of(object);
    uint32_t number = slab->as.slab.number;
    if (!(wr_slot_flags(pool, object) & (WEIR_IMPL_ADDRESS_HANDLE | WEIR_IMPL_SLAB_HANDLE))) {
        header->tag += number ? WEIR_IMPL_SLAB_HANDLE : WEIR_IMPL_ADDRESS_HANDLE;
        header->generation += header->generation != UINT32_MAX;
        if (WEIR_UNLIKELY(header->generation == UINT32_MAX)) {
            pool->last_leases++;
            wr_pool_set_limits(pool);
        }
        if (WEIR_UNLIKELY(wr_pool_tracker(pool))) {
            wr_pool_note_header(pool, object);
        }
    }
    return handle_in(pool, slab, object);
}

weir_handle weir_pool_handle_of(weir_pool *pool, const void *object) {
    if (pool && WEIR_UNLIKELY(wr_pool_tracker(pool))) {
        wr_pool_check_bounds(pool, object, __func__); // before the header is saved again
    }
    weir_status status = pool ? wr_lease_check(pool, object) : WEIR_ERR_NULL;
    if (status == WEIR_OK || status == WEIR_ERR_BUSY) {
        return weir_impl_pool_issue_handle(pool, (void *)object);
    }
    if (pool) {
        wr_slot_refuse(pool, status, __func__, (void *)object);
    }
    return (weir_handle){0};
}

// The slot at a handle's place, in whatever state, or NULL.
static inline void *slot_in_place(const weir_pool *pool, uint32_t place) {
    if (place < FIRST_NUMBERED_PLACE) {
        uint64_t offset = (uint64_t)place * 8;
        void *object = (void *)((uintptr_t)pool + (uintptr_t)offset);
        bool is_slot = (uintptr_t)offset == offset && wr_slot_find(pool, object) == WEIR_OK;
        return is_slot ? object : NULL;
    }
    uint32_t index = ((place - FIRST_NUMBERED_PLACE) >> 16) - 1;
    const wr_span *slab = index < pool->tables.numbers ? pool->numbers[index].slab : NULL;
    uint32_t slot = place % WR_MAX_SLAB_SLOTS;
    return slab && slot < slab->as.slab.carved ? wr_slab_object(pool, slab, slot) : NULL;
}

static inline bool is_current(const weir_pool *pool, const void *object, weir_handle handle) {
    bool is_numbered = (uint32_t)handle.bits >= FIRST_NUMBERED_PLACE;
    return (wr_slot_flags(pool, object) & ~WEIR_IMPL_IN_HOOK) ==
               (is_numbered ? WEIR_IMPL_SLAB_HANDLE : WEIR_IMPL_ADDRESS_HANDLE) &&
           weir_impl_header_of(object)->generation == handle.bits >> 32;
}

void *weir_impl_pool_resolve(const weir_pool *pool, weir_handle handle) {
    void *object = wr_is_no_pool(pool) ? NULL : slot_in_place(pool, (uint32_t)handle.bits);
    return object && is_current(pool, object, handle) ? object : NULL;
}

static inline weir_status release_by_handle(weir_pool *pool, weir_handle handle, const char *call) {
    void *object = weir_impl_object_of_handle(&pool->fast, handle);
    object = object ? object : slot_in_place(pool, (uint32_t)handle.bits);
    bool current = object && is_current(pool, object, handle);
    if (WEIR_LIKELY(current && !(wr_slot_flags(pool, object) & WEIR_IMPL_IN_HOOK))) {
        return weir_impl_end_lease(pool, object, pool->fast.on_release);
    }
    weir_status status = current ? WEIR_ERR_BUSY : WEIR_ERR_STALE;
    if (object && wr_lease_check(pool, object) == WEIR_ERR_DAMAGED) {
        status = WEIR_ERR_DAMAGED;
    }
    return status == WEIR_ERR_STALE
               ? wr_report_ended(&pool->context, status, call, handle.bits, "got at", "released at")
               : wr_slot_refuse(pool, status, call, object);
}

static weir_status check_and_release_by_handle(weir_pool *pool, weir_handle handle,
                                               const char *call) {
    wr_pool_check_bounds(pool, slot_in_place(pool, (uint32_t)handle.bits), call);
    return release_by_handle(pool, handle, call);
}

WR_NOINLINE static weir_status release_by_handle_tracked(weir_pool *pool, weir_handle handle,
                                                         const char *call, const void *caller) {
    WR_RETURN_GUARDED_AS(call, caller, pool, check_and_release_by_handle(pool, handle, call),
                         (void)0);
}

weir_status weir_impl_pool_release_handle(weir_pool *pool, weir_handle handle) {
    static const char call[] = "weir_pool_release_handle";
    if (wr_is_no_pool(pool)) {
        return WEIR_ERR_NULL;
    }
    return WEIR_UNLIKELY(wr_pool_tracker(pool))
               ? release_by_handle_tracked(pool, handle, call, WR_CALLER)
               : release_by_handle(pool, handle, call);
}
