// What a slot's tag says of it, and what becomes of a slot whose tag is damaged.
#ifndef WR_SLOT_H
#define WR_SLOT_H

#include "pool/stacks.h"

#define WR_LIVE_FLAGS (WEIR_IMPL_IN_HOOK | WEIR_IMPL_ADDRESS_HANDLE | WEIR_IMPL_SLAB_HANDLE)

// What a state adds to the live tag. Each makes it even, and differs in the last byte from a live
// tag with any flags, so that a short overrun turns no state into another.
#define WR_TRANSIT_TAG UINT32_C(0x04000003)
#define WR_RETIRED_TAG UINT32_C(0x08000003)
#define WR_SET_ASIDE_TAG UINT32_C(0x0C000003)
#define WR_DELAYED_TAG UINT32_C(0x10000003)

static inline void wr_slot_set_tag(const weir_pool *pool, void *object, uint32_t added) {
    weir_impl_header_of(object)->tag =
        weir_impl_live_tag(weir_impl_key(&pool->fast), object) + added;
}

// What the slot's tag adds to its live tag.
static inline uint32_t wr_slot_flags(const weir_pool *pool, const void *object) {
    return weir_impl_header_of(object)->tag -
           weir_impl_live_tag(weir_impl_key(&pool->fast), object);
}

static inline wr_slot_state wr_state_of(const weir_pool *pool, const void *object) {
    uint32_t flags = wr_slot_flags(pool, object);
    if (!(flags & ~WR_LIVE_FLAGS)) {
        return flags & WEIR_IMPL_IN_HOOK ? WR_IN_HOOK : WR_LIVE;
    }
    return flags == WR_TRANSIT_TAG     ? WR_TRANSIT
           : flags == WR_DELAYED_TAG   ? WR_DELAYED
           : flags == WR_RETIRED_TAG   ? WR_RETIRED
           : flags == WR_SET_ASIDE_TAG ? WR_SET_ASIDE
                                       : wr_stack_of(pool, object);
}

// WEIR_OK if `pointer` is a slot with a header. Reads no header.
weir_status wr_slot_find(const weir_pool *pool, const void *pointer);

// Why `pointer` cannot be released, or WEIR_OK. Reports nothing.
weir_status wr_lease_check(const weir_pool *pool, const void *pointer);

// Reports and returns a refusal of `pointer`. For WEIR_ERR_DAMAGED it first takes the slot out of
// use for good, whatever its state was.
WR_COLD weir_status wr_slot_refuse(weir_pool *pool, weir_status status, const char *call,
                                   void *pointer);

#endif
