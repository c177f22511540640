// Compiler hints and arithmetic that the whole library uses.
#ifndef WR_BASE_H
#define WR_BASE_H

#include <weir/memory_inline.h>

#ifdef __GNUC__
#define WR_NOINLINE __attribute__((noinline))
#define WR_COLD __attribute__((cold, noinline))
#define WR_PREFETCH(address) __builtin_prefetch(address)
#define WR_UNROLL _Pragma("GCC unroll 4")
#else
#define WR_NOINLINE
#define WR_COLD
#define WR_PREFETCH(address) ((void)(address))
#define WR_UNROLL
#endif

// To MinGW's GCC, plain `printf` means Microsoft's old formats, but C11 code gets the standard
// ones.
#if defined(__MINGW32__) && !defined(__clang__)
#define WR_PRINTF(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#elif defined(__GNUC__)
#define WR_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define WR_PRINTF(index)
#endif

#define WR_CACHE_LINE ((size_t)64)
#define WR_SECOND_NS UINT64_C(1000000000)

static inline size_t wr_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t wr_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t wr_sub_or_zero(size_t a, size_t b) {
    return a - wr_min(a, b);
}

// `alignment` is a power of two, for both.
static inline size_t wr_align_up(size_t value, size_t alignment) {
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline size_t wr_align_down(size_t value, size_t alignment) {
    return value & ~(alignment - 1);
}

// The largest power of two that divides `value`.
static inline size_t wr_lowest_power_of_two(size_t value) {
    return value & (0 - value);
}

static inline size_t wr_ceil_power_of_two(size_t value) {
    return value <= 1 ? 1 : (size_t)2 << weir_impl_highest_bit(value - 1);
}

// The least size that has this number on the scale of weir_impl_size_step.
static inline size_t wr_step_size(size_t step, unsigned steps_log2) {
    size_t steps = (size_t)1 << steps_log2;
    return (steps + step % steps) << (step / steps - steps_log2);
}

#endif
