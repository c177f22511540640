#include "debug/stacks.h"

#include "core/atomic.h"
#include "core/base.h"
#include "core/process.h"

#include <stdlib.h>

#ifdef WEIR_BARE_METAL
#define STACK_BUCKETS_LOG2 5
#else
#define STACK_BUCKETS_LOG2 14
#endif

// Stacks with the same hash count as the same. It never changes once it can be found.
typedef struct stored_stack {
    const struct stored_stack *next; // in its bucket
    uint64_t hash;
    wr_stack_id id;
    uint16_t depth;
    uint16_t return_slot_count;
    wr_return_slot return_slots[]; // and then the frames
} stored_stack;

enum {
    GUESS_SETS = WR_READS_UNWIND_TABLES ? 1024 : 1,
    GUESSES_IN_SET = 4,
};

// The stacks that were last found from a caller and a stack pointer. Any thread may change them.
static wr_word guessed_stacks[GUESS_SETS][GUESSES_IN_SET];

static const void *const *frames_of(const stored_stack *stack) {
    return (const void *const *)(stack->return_slots + stack->return_slot_count);
}

// A search takes no lock. All else is under WR_LOCK_STACKS.
static wr_word stack_buckets[(size_t)1 << STACK_BUCKETS_LOG2];
static stored_stack **stacks_by_id; // from id 1
static size_t stored_stack_count;

// Each frame's product is apart from the others', so that they overlap.
static uint64_t hash_of_frames(const void *const *frames, size_t depth) {
    uint64_t hash = depth;
    for (size_t i = 0; i < depth; i++) {
        hash = (hash << 23 | hash >> 41) + weir_impl_scramble((uintptr_t)frames[i]);
    }
    return weir_impl_scramble(hash ^ hash >> 32);
}

static wr_word *bucket_for(uint64_t hash) {
    return &stack_buckets[hash >> (64 - STACK_BUCKETS_LOG2)];
}

static const stored_stack *find_stack(uint64_t hash) {
    const stored_stack *stack = (const stored_stack *)wr_word_load(bucket_for(hash));
    while (stack && stack->hash != hash) {
        stack = stack->next;
    }
    return stack;
}

// The array doubles whenever the count is a power of two.
static bool make_room_for_stack(void) {
    size_t count = stored_stack_count;
    if (count & (count - 1)) {
        return count + 1 < (size_t)1 << WR_STACK_ID_BITS;
    }
    stored_stack **grown = realloc(stacks_by_id, wr_max(2 * count, 1) * sizeof(void *));
    stacks_by_id = grown ? grown : stacks_by_id;
    return grown != NULL;
}

// NULL when out of memory.
WR_COLD static const stored_stack *store_stack(uint64_t hash, const wr_walk *walk) {
    size_t return_slot_bytes = walk->return_slot_count * sizeof(wr_return_slot);
    size_t frame_bytes = walk->depth * sizeof(void *);
    wr_process_enter(WR_LOCK_STACKS);
    const stored_stack *found = find_stack(hash);
    stored_stack *stack = !found && make_room_for_stack()
                              ? malloc(sizeof *stack + return_slot_bytes + frame_bytes)
                              : NULL;
    if (stack) {
        stacks_by_id[stored_stack_count++] = stack;
        stack->next = (const stored_stack *)wr_word_load(bucket_for(hash));
        stack->hash = hash;
        stack->id = (wr_stack_id)stored_stack_count;
        stack->depth = (uint16_t)walk->depth;
        stack->return_slot_count = (uint16_t)walk->return_slot_count;
        memcpy(stack->return_slots, walk->return_slots, return_slot_bytes);
        memcpy((void *)frames_of(stack), walk->frames, frame_bytes);
        wr_word_store(bucket_for(hash), (uintptr_t)stack);
    }
    wr_process_leave(WR_LOCK_STACKS);
    return stack ? stack : found;
}

// `guesses` may be NULL.
WR_NOINLINE static wr_stack_id walk_and_find(const uintptr_t *start, const void *caller,
                                             wr_word *guesses) {
    wr_walk walk;
    wr_call_stack_walk(&walk, start, caller);
    uint64_t hash = hash_of_frames(walk.frames, walk.depth);
    const stored_stack *stack = find_stack(hash);
    stack = WEIR_LIKELY(stack) ? stack : store_stack(hash, &walk);
    if (guesses && stack && walk.return_slot_count && stack->return_slot_count) {
        for (size_t i = GUESSES_IN_SET; i-- > 1;) {
            wr_word_store(&guesses[i], wr_word_load(&guesses[i - 1]));
        }
        wr_word_store(&guesses[0], (uintptr_t)stack);
    }
    return stack ? stack->id : 0;
}

// Each return slot that matches vouches for the place of the next, so nothing but stack is read.
WR_READS_ANY_MEMORY static inline bool
is_current_stack(const stored_stack *stack, const uintptr_t *start, const void *caller) {
    const wr_return_slot *end = stack->return_slots + stack->return_slot_count;
    WR_UNROLL
    for (const wr_return_slot *each = stack->return_slots; each < end; each++) {
        if (start[each->place] != each->address) {
            return false;
        }
    }
    return frames_of(stack)[0] == caller;
}

// A walk must wait at each frame to learn where the next is. Checking a guess need not.
WR_READS_ANY_MEMORY WR_NOINLINE wr_stack_id wr_stack_capture(const void *caller) {
    const uintptr_t *start = WR_FRAME_HERE;
    wr_word *guesses = NULL;
    if (WR_READS_UNWIND_TABLES && caller) {
        uint64_t hash = weir_impl_scramble((uintptr_t)start + ((uint64_t)(uintptr_t)caller << 16));
        guesses = guessed_stacks[hash >> 54 & (GUESS_SETS - 1)];
        for (size_t i = 0; i < GUESSES_IN_SET; i++) {
            const stored_stack *guess = (const stored_stack *)wr_word_load(&guesses[i]);
            if (guess && is_current_stack(guess, start, caller)) {
                return guess->id;
            }
        }
    }
    volatile wr_stack_id id =
        walk_and_find(start, caller, guesses); // no tail call: `start` is here
    return id;
}

weir_stack wr_stack_labelled(wr_stack_id id, const char *label) {
    wr_process_enter(WR_LOCK_STACKS);
    const stored_stack *stack = id && id <= stored_stack_count ? stacks_by_id[id - 1] : NULL;
    wr_process_leave(WR_LOCK_STACKS);
    return (weir_stack){label, stack ? frames_of(stack) : NULL, stack ? stack->depth : 0};
}

void wr_stacks_forget(void) {
    wr_process_enter(WR_LOCK_STACKS);
    for (size_t i = 0; i < (size_t)GUESS_SETS * GUESSES_IN_SET; i++) {
        wr_word_store(&guessed_stacks[i / GUESSES_IN_SET][i % GUESSES_IN_SET], 0);
    }
    while (stored_stack_count) {
        stored_stack *stack = stacks_by_id[--stored_stack_count];
        wr_word_store(bucket_for(stack->hash), 0);
        free(stack);
    }
    free(stacks_by_id);
    stacks_by_id = NULL;
    wr_process_leave(WR_LOCK_STACKS);
}
