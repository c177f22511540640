// The counters that an array pool's inline code keeps in one word. From the low end up, each with
// its guard bit: how many fewer arrays are live than ever were; the room for idle bytes, in steps
// of 8; and the releases since the last review of old arrays. The rest counts those reviews.
#ifndef WR_ARRAY_COUNTERS_H
#define WR_ARRAY_COUNTERS_H

#include "array/state.h"

enum {
    WR_BELOW_PEAK_BITS = 14,
    WR_ROOM_SHIFT = WR_BELOW_PEAK_BITS + 1,
    WR_ROOM_BITS = 25,
    WR_CLOCK_SHIFT = WR_ROOM_SHIFT + WR_ROOM_BITS + 1,
    WR_RELEASES_PER_REVIEW = 256,
};

#define WR_REVIEW_GUARD ((uint64_t)WR_RELEASES_PER_REVIEW << WR_CLOCK_SHIFT)

_Static_assert(WEIR_IMPL_ARRAY_GUARDS == (UINT64_C(1) << WR_BELOW_PEAK_BITS |
                                          UINT64_C(1) << (WR_CLOCK_SHIFT - 1) | WR_REVIEW_GUARD),
               "each guard lies just above its counter");

static inline size_t wr_counter(const weir_array_pool *pool, unsigned shift, unsigned bits) {
    return (size_t)(pool->fast.counters >> shift) & (((size_t)1 << bits) - 1);
}

// Takes up to half the counter's range, so that it can move either way, and returns how much.
static inline size_t wr_set_counter(weir_array_pool *pool, unsigned shift, unsigned bits,
                                    size_t value) {
    value = wr_min(value, (size_t)1 << (bits - 1));
    pool->fast.counters += ((uint64_t)value - wr_counter(pool, shift, bits)) << shift;
    return value;
}

static inline size_t wr_arrays_live(const weir_array_pool *pool) {
    return pool->peak - pool->more_below_peak - wr_counter(pool, 0, WR_BELOW_PEAK_BITS);
}

static inline void wr_arrays_set_live(weir_array_pool *pool, size_t live) {
    pool->peak = wr_max(pool->peak, live);
    size_t below = pool->peak - live;
    pool->more_below_peak = below - wr_set_counter(pool, 0, WR_BELOW_PEAK_BITS, below);
}

static inline size_t wr_arrays_room(const weir_array_pool *pool) {
    return pool->more_room + 8 * wr_counter(pool, WR_ROOM_SHIFT, WR_ROOM_BITS);
}

// With their headers, for both.
static inline size_t wr_arrays_idle_bytes(const weir_array_pool *pool) {
    return pool->idle_limit - wr_arrays_room(pool);
}

static inline void wr_arrays_set_idle_bytes(weir_array_pool *pool, size_t bytes) {
    size_t room = pool->idle_limit - bytes;
    pool->more_room = room - 8 * wr_set_counter(pool, WR_ROOM_SHIFT, WR_ROOM_BITS, room / 8);
}

// Counts a release, and returns whether it is time to review old arrays.
static inline bool wr_arrays_tick(weir_array_pool *pool) {
    pool->fast.counters += (uint64_t)1 << WR_CLOCK_SHIFT;
    bool is_due = pool->fast.counters & WR_REVIEW_GUARD;
    pool->fast.counters += is_due ? WR_REVIEW_GUARD : 0;
    pool->reviews += is_due;
    return is_due;
}

// Grows with the releases since one of this class, for millions of them.
static inline uint64_t wr_array_class_age(const weir_array_pool *pool, const wr_array_class *of) {
    uint64_t clock = ~(uint64_t)0 << WR_CLOCK_SHIFT;
    return (pool->fast.counters & clock) - (of->last_release & clock);
}

// A class that is too large for the counter of room always meets a guard.
static inline wr_array_class wr_array_class_for(size_t bytes) {
    if (bytes / 8 >= (size_t)1 << (WR_ROOM_BITS - 1)) {
        return (wr_array_class){.on_get = WR_REVIEW_GUARD, .on_release = WR_REVIEW_GUARD};
    }
    uint64_t on_get = ((uint64_t)(bytes / 8) << WR_ROOM_SHIFT) - 1;
    return (wr_array_class){.on_get = on_get,
                            .on_release = ((uint64_t)1 << WR_CLOCK_SHIFT) - on_get};
}

#endif
