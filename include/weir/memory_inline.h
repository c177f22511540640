// What the inline code of pools and heaps knows of their memory. Nothing named weir_impl_ is for
// users, and it changes with each minor version. docs/architecture.md explains the layout.
#ifndef WEIR_MEMORY_INLINE_H
#define WEIR_MEMORY_INLINE_H

#include "api.h"

#include <string.h>
#if defined(_MSC_VER) && !defined(__GNUC__)
#include <intrin.h>
#endif

WEIR_BEGIN_DECLS

// MSVC's C has no max_align_t. This is what its malloc gives.
#ifdef _MSC_VER
#define WEIR_IMPL_MAX_ALIGN (2 * sizeof(void *))
#else
#define WEIR_IMPL_MAX_ALIGN WEIR_ALIGNOF(max_align_t)
#endif

// A region hands out whole units.
#define WEIR_IMPL_UNIT ((size_t)1024)

// A heap's page. Offsets count from its start.
typedef struct weir_impl_page {
    uint32_t free;       // the first free block; `carved` or more if there is none
    uint32_t carved;     // no block from here on has been used yet
    uint32_t end;        // of the last block
    uint32_t reciprocal; // 2^32 / block_size, rounded up
    uint32_t live_sum;   // see weir_impl_live_sum_of
    uint16_t block_size;
    uint8_t size_class;
    bool is_full;
} weir_impl_page;

// A pool's slab.
typedef struct weir_impl_slab {
    struct weir_pool *pool;
    uint32_t capacity;
    uint32_t carved;     // slots that have a header; the rest are untouched
    uint32_t generation; // where their handles start
    uint16_t number;     // in its objects' handles; 0 if those hold addresses
} weir_impl_slab;

// The record of one piece of memory. It is kept apart from that memory, where no overrun reaches.
typedef struct weir_impl_span {
    char *start;
    void *owner;
    union {
        weir_impl_page page;
        weir_impl_slab slab;
    } as;
    size_t bytes;
    struct weir_impl_span *next;
    struct weir_impl_span *prev;
} weir_impl_span;

// Addresses that can all be read, with a table that leads from each unit to a record. A zeroed
// range holds nothing.
typedef struct weir_impl_range {
    uintptr_t base;
    size_t size;
    const uint32_t *table; // byte offsets from `records`
    weir_impl_span *records;
} weir_impl_range;

// The span at `offset`, which is within the range. If none is in use there, it may be any record.
WEIR_INLINE weir_impl_span *weir_impl_span_at(const weir_impl_range *range, size_t offset) {
    return (weir_impl_span *)(void *)((char *)range->records +
                                      range->table[offset / WEIR_IMPL_UNIT]);
}

typedef struct weir_impl_map_entry {
    uintptr_t key;
    void *value; // NULL in an empty entry
} weir_impl_map_entry;

// A hash table from integers to pointers. A zeroed one is empty.
typedef struct weir_impl_map {
    weir_impl_map_entry *entries;
    size_t capacity; // 0 or a power of two
    size_t count;
    unsigned shift; // leaves as many bits of a hash as index the entries
} weir_impl_map;

// Spreads a key over the high bits.
WEIR_INLINE uint64_t weir_impl_scramble(uint64_t key) {
    return key * UINT64_C(0x9E3779B97F4A7C15);
}

// Where the search for a key starts.
WEIR_INLINE size_t weir_impl_map_start(const weir_impl_map *map, uintptr_t key) {
    return (size_t)(weir_impl_scramble(key) >> map->shift);
}

// Each call gives another of the key's values, then NULL. `*cursor` begins as the key's start.
WEIR_INLINE void *weir_impl_map_next(const weir_impl_map *map, uintptr_t key, size_t *cursor) {
    if (WEIR_UNLIKELY(!map->capacity)) {
        return NULL;
    }
    for (size_t at = *cursor;; at = (at + 1) & (map->capacity - 1)) {
        const weir_impl_map_entry *entry = &map->entries[at];
        if (WEIR_LIKELY(entry->key == key) || !entry->value) {
            *cursor = (at + 1) & (map->capacity - 1);
            return entry->value;
        }
    }
}

WEIR_INLINE void *weir_impl_map_find(const weir_impl_map *map, uintptr_t key) {
    size_t cursor = weir_impl_map_start(map, key);
    return weir_impl_map_next(map, key, &cursor);
}

// Spans from an allocator lie anywhere, so a map lists them by the 4 KiB frames that they touch. No
// system protects less than a frame, so all of a listed one can be read.
#define WEIR_IMPL_FRAME ((uintptr_t)4096)

// Whether the 8 bytes at `address` are aligned, and in a listed frame.
WEIR_INLINE bool weir_impl_is_listed(const weir_impl_map *frames, uintptr_t address) {
    return WEIR_LIKELY(address % 8 == 0) &&
           WEIR_LIKELY(weir_impl_map_find(frames, address / WEIR_IMPL_FRAME));
}

// For bytes that may be anything's, at any alignment. The address is an integer, or compilers warn
// about pointers that an earlier test has ruled out.
WEIR_INLINE uint32_t weir_impl_read32(uintptr_t address) {
    uint32_t value;
    memcpy(&value, (const void *)address, sizeof value);
    return value;
}

WEIR_INLINE void weir_impl_write32(uintptr_t address, uint32_t value) {
    memcpy((void *)address, &value, sizeof value);
}

// `bits` is not 0, for both.
WEIR_INLINE size_t weir_impl_lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return (unsigned)__builtin_ctzll(bits);
#elif defined(_MSC_VER)
    unsigned long index;
    if (_BitScanForward(&index, (unsigned long)bits)) {
        return index;
    }
    _BitScanForward(&index, (unsigned long)(bits >> 32));
    return index + 32;
#else
    size_t index = 0;
    for (; !(bits & 1); bits >>= 1) {
        index++;
    }
    return index;
#endif
}

WEIR_INLINE unsigned weir_impl_highest_bit(uint64_t bits) {
#ifdef __GNUC__
    return 63U ^ (unsigned)__builtin_clzll(bits);
#else
    unsigned index = 0;
    while (bits >>= 1) {
        index++;
    }
    return index;
#endif
}

// Numbers sizes on a scale with 2^steps_log2 steps to a doubling. `size` is from 2^steps_log2 to
// 2^53, and the first step of the doubling that starts at 2^n is number n << steps_log2.
WEIR_INLINE size_t weir_impl_size_step(uint64_t size, unsigned steps_log2) {
#if defined(__SSE2__) || defined(_M_X64)
    // A double's exponent and leading digits are that number, and some x86 processors are slow to
    // find the highest bit.
    double real = (double)(int64_t)size;
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return (size_t)(bits >> (52 - steps_log2)) - ((size_t)1023 << steps_log2);
#else
    unsigned doubling = weir_impl_highest_bit(size);
    return ((size_t)(doubling - 1) << steps_log2) + (size_t)(size >> (doubling - steps_log2));
#endif
}

WEIR_END_DECLS

#endif
