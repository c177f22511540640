#include "core/features.h"

#include "core/call_stack.h"

#include "core/base.h"

#include <string.h>

#if defined(_WIN32)
#include <windows.h>
#ifndef CaptureStackBackTrace // not every SDK's headers have it
NTSYSAPI WORD NTAPI RtlCaptureStackBackTrace(DWORD skipped, DWORD most, PVOID *frames, PDWORD hash);
#endif
#elif defined(__GLIBC__) || defined(__APPLE__)
#include <execinfo.h>
#endif

static size_t walk_with_system(const void **frames, const void *caller) {
    void *all[WR_MOST_INNER_FRAMES + WR_MAX_FRAMES] = {0};
#if defined(_WIN32)
    size_t count = RtlCaptureStackBackTrace(0, sizeof all / sizeof *all, all, NULL);
#elif defined(__GLIBC__) || defined(__APPLE__)
    size_t count = (size_t)backtrace(all, sizeof all / sizeof *all);
#else
    size_t count = 0;
#endif
    size_t first = 0;
    while (caller && first < count && all[first] != caller) {
        first++;
    }
    if (first == count) {
        frames[0] = caller;
        return caller != NULL;
    }
    count = wr_min(count - first, WR_MAX_FRAMES);
    memcpy(frames, all + first, count * sizeof *all);
    return count;
}

#if WR_READS_UNWIND_TABLES

#include <stdatomic.h>

// The system's walk takes microseconds, nearly all of them to find and interpret each frame's entry
// in the unwind tables. So the outcome is cached, in one word that needs no lock. From the top:
//
//   34 bits  the return address, but for the bits that choose its pair of words
//   11 bits  a hash of the code before it, since another module may be loaded there later
//    1 bit   whether the frame's size counts from the frame pointer
//    3 bits  how many words below the frame's end the frame pointer is saved, or 0
//   15 bits  the frame's size in words, or one of the two values below
enum {
    STEP_IS_LAST = 0,
    STEP_IS_UNUSUAL = 0x7FFF,
    STEP_SIZE_MASK = 0x7FFF,
    STEP_SAVED_SHIFT = 15,
    STEP_SAVED_MASK = 7,
    STEP_FROM_FRAME_POINTER = 1 << 18,
    STEP_CODE_SHIFT = 19,
    STEP_CODE_BITS = 11,
    STEP_ADDRESS_SHIFT = 30,
    STEP_PAIRS_LOG2 = 13,
};

static _Atomic uint64_t cached_steps[(size_t)1 << STEP_PAIRS_LOG2][2];

// Beside each pair, the start and length of the function that it was last filled for. It says so
// only of addresses that lie within it, and so needs no tag.
enum {
    FUNCTION_LENGTH_BITS = 17,
    MOST_SKIPPED_FRAMES = 64, // at a time
};

static _Atomic uint64_t cached_functions[(size_t)1 << STEP_PAIRS_LOG2];

// A call instruction lies there, and a function's start before that.
WR_READS_ANY_MEMORY static inline uint64_t hash_of_code_before(uintptr_t address) {
    typedef uint32_t __attribute__((aligned(1), may_alias)) code;
    return *(const code *)(address - sizeof(code)) * UINT32_C(0x9E3779B1) >> (32 - STEP_CODE_BITS);
}

static uint64_t encode_step(wr_frame_rule rule) {
    if (rule.kind == WR_FRAME_OUTERMOST || rule.kind == WR_FRAME_UNLISTED) {
        return STEP_IS_LAST;
    }
    uint64_t size = (uint64_t)rule.size / 8;
    uint64_t saved = (uint64_t)rule.frame_pointer_depth / 8;
    if (rule.kind == WR_FRAME_UNUSUAL || (rule.size | rule.frame_pointer_depth) % 8 || !size ||
        size >= STEP_IS_UNUSUAL || saved > STEP_SAVED_MASK) {
        return STEP_IS_UNUSUAL;
    }
    return size | saved << STEP_SAVED_SHIFT |
           (rule.kind == WR_FRAME_FROM_FRAME_POINTER ? STEP_FROM_FRAME_POINTER : 0);
}

WR_COLD static uint64_t learn_step(_Atomic uint64_t *pair, uintptr_t address) {
    wr_frame_rule rule = wr_frame_rule_at(address - 1);
    uint64_t step = encode_step(rule) | address >> STEP_PAIRS_LOG2 << STEP_ADDRESS_SHIFT;
    if (rule.kind != WR_FRAME_UNLISTED) {
        step |= hash_of_code_before(address) << STEP_CODE_SHIFT;
    }
    uint64_t function = rule.function_length >> FUNCTION_LENGTH_BITS
                            ? 0
                            : rule.function_start << FUNCTION_LENGTH_BITS | rule.function_length;
    atomic_store_explicit(&cached_functions[address % (1 << STEP_PAIRS_LOG2)], function,
                          memory_order_relaxed);
    atomic_store_explicit(&pair[1], atomic_load_explicit(&pair[0], memory_order_relaxed),
                          memory_order_relaxed);
    atomic_store_explicit(&pair[0], step, memory_order_relaxed);
    return step;
}

// No code is read unless the tables have said that there is some.
WR_READS_ANY_MEMORY static inline bool is_step_for(uint64_t step, uintptr_t address) {
    return WEIR_LIKELY(step >> STEP_ADDRESS_SHIFT == address >> STEP_PAIRS_LOG2) &&
           (WEIR_UNLIKELY((step & STEP_SIZE_MASK) == STEP_IS_LAST) ||
            WEIR_LIKELY((step >> STEP_CODE_SHIFT) % (1 << STEP_CODE_BITS) ==
                        hash_of_code_before(address)));
}

WR_READS_ANY_MEMORY static inline uint64_t step_from(uintptr_t address) {
    _Atomic uint64_t *pair = cached_steps[address % (1 << STEP_PAIRS_LOG2)];
    uint64_t step = atomic_load_explicit(&pair[0], memory_order_relaxed);
    if (WEIR_LIKELY(is_step_for(step, address))) {
        return step;
    }
    step = atomic_load_explicit(&pair[1], memory_order_relaxed);
    return is_step_for(step, address) ? step : learn_step(pair, address);
}

static inline bool is_in_function(uintptr_t address, uint64_t function) {
    return address - 1 - (function >> FUNCTION_LENGTH_BITS) <
           function % (1 << FUNCTION_LENGTH_BITS);
}

// The registers as they were when a function made its call.
typedef struct frame_cursor {
    const uintptr_t *stack;
    const uintptr_t *frame_pointer;
} frame_cursor;

// False if the frame's end does not lie outwards.
WR_READS_ANY_MEMORY static inline bool leave_frame(frame_cursor *at, uint64_t step) {
    const uintptr_t *end =
        (step & STEP_FROM_FRAME_POINTER ? at->frame_pointer : at->stack) + (step & STEP_SIZE_MASK);
    if (WEIR_UNLIKELY(end <= at->stack)) {
        return false;
    }
    size_t saved = step >> STEP_SAVED_SHIFT & STEP_SAVED_MASK;
    at->frame_pointer = saved ? (const uintptr_t *)*(end - saved) : at->frame_pointer;
    at->stack = end;
    return true;
}

// Each path through a recursion would otherwise be a stack of its own, and show nothing else. The
// step is only compared, so that the processor need not wait for it. The limit keeps a deep
// recursion from taking quadratic time.
WR_READS_ANY_MEMORY static inline void leave_recursion(frame_cursor *at, uint64_t function,
                                                       uint64_t step) {
    size_t left = MOST_SKIPPED_FRAMES;
    while (left-- && is_in_function(at->stack[-1], function) &&
           (step_from(at->stack[-1]) ^ step) % (1 << STEP_CODE_SHIFT) == 0 &&
           leave_frame(at, step)) {
    }
}

WR_READS_ANY_MEMORY void wr_call_stack_walk(wr_walk *walk, const uintptr_t *start,
                                            const void *caller) {
    frame_cursor at = {start + 2, (const uintptr_t *)start[0]};
    size_t depth = 0;
    size_t read = 0;
    bool is_repeatable = true;
    for (uint64_t inner_function = 0;;) {
        uintptr_t address = at.stack[-1];
        walk->return_slots[read++] = (wr_return_slot){address, (size_t)(at.stack - 1 - start)};
        if (address && (depth || !caller || address == (uintptr_t)caller)) {
            walk->frames[depth++] = (const void *)address;
        }
        if (!address || depth == WR_MAX_FRAMES || read - depth > WR_MOST_INNER_FRAMES) {
            break;
        }
        uint64_t step = step_from(address);
        if (WEIR_UNLIKELY((step & STEP_SIZE_MASK) == STEP_IS_UNUSUAL)) {
            depth = 0;
            break;
        }
        is_repeatable &= !(step & STEP_FROM_FRAME_POINTER);
        if (WEIR_UNLIKELY((step & STEP_SIZE_MASK) == STEP_IS_LAST || !leave_frame(&at, step))) {
            break;
        }
        if (WEIR_UNLIKELY(is_in_function(address, inner_function)) && depth) {
            leave_recursion(&at, inner_function, step);
            is_repeatable = false;
        }
        inner_function = atomic_load_explicit(&cached_functions[address % (1 << STEP_PAIRS_LOG2)],
                                              memory_order_relaxed);
        inner_function = is_in_function(address, inner_function) ? inner_function : 0;
    }
    bool has_walked = depth > !caller;
    walk->depth = WEIR_LIKELY(has_walked) ? depth : walk_with_system(walk->frames, caller);
    walk->return_slot_count = has_walked && is_repeatable ? read : 0;
}

#else

void wr_call_stack_walk(wr_walk *walk, const uintptr_t *start, const void *caller) {
    (void)start;
    walk->depth = walk_with_system(walk->frames, caller);
    walk->return_slot_count = 0;
}

#endif
