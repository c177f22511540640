// The part of the seam to the operating system that walks the calling thread's stack.
#ifndef WR_CALL_STACK_H
#define WR_CALL_STACK_H

#include "core/unwind_table.h"

#define WR_MAX_FRAMES 16

// The address that the function in which it stands will return to, or NULL if that is unknown.
#if defined(__wasm__)
#define WR_CALLER NULL
#elif defined(__GNUC__) && defined(__arm__) // the system's walk drops the bit that marks Thumb code
#define WR_CALLER ((void *)((uintptr_t)__builtin_return_address(0) & ~(uintptr_t)1))
#elif defined(__GNUC__)
#define WR_CALLER __builtin_extract_return_addr(__builtin_return_address(0))
#elif defined(_MSC_VER)
void *_ReturnAddress(void);
#pragma intrinsic(_ReturnAddress)
#define WR_CALLER _ReturnAddress()
#else
#define WR_CALLER NULL
#endif

// Where the function in which it stands keeps its frame, which asking gives it a pointer to.
#if WR_READS_UNWIND_TABLES
#define WR_FRAME_HERE ((const uintptr_t *)__builtin_frame_address(0))
#define WR_READS_ANY_MEMORY __attribute__((no_sanitize("address", "thread", "undefined")))
#else
#define WR_FRAME_HERE ((const uintptr_t *)NULL)
#define WR_READS_ANY_MEMORY
#endif

// The most frames of the library's own that can lie inside a caller's.
#define WR_MOST_INNER_FRAMES 12

// A return address that a walk has read, and where, in words from its start.
typedef struct wr_return_slot {
    uintptr_t address;
    size_t place;
} wr_return_slot;

typedef struct wr_walk {
    const void *frames[WR_MAX_FRAMES]; // return addresses, innermost first
    size_t depth;

    // Any walk that finds these, one after the other, has the same frames. There are none unless
    // every frame's size follows from its return address.
    wr_return_slot
        return_slots[WR_READS_UNWIND_TABLES ? WR_MOST_INNER_FRAMES + WR_MAX_FRAMES + 1 : 1];
    size_t return_slot_count;
} wr_walk;

// Walks out from `start`, the WR_FRAME_HERE of a function that is still running. The frames begin
// at `caller` unless that is NULL. Where the stack cannot be walked, `caller` is the only one. Of a
// function that calls itself, all but the two innermost frames may be left out.
void wr_call_stack_walk(wr_walk *walk, const uintptr_t *start, const void *caller);

#endif
