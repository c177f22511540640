// The object pool's data, shared by the files that implement it.
#ifndef WR_POOL_STATE_H
#define WR_POOL_STATE_H

#include "core/list.h"
#include "memory/memory.h"
#include "pool/hooks.h"
#include "pool/inspect.h"

#include <weir/pool.h>

// A tag has 29 bits in which to locate a stack's entry.
#define WR_MAX_SLOTS ((size_t)1 << 29)

// A handle has 31 bits for an address, in steps of 8 bytes.
#define WR_ADDRESS_REACH ((uint64_t)8 << 31)

typedef enum wr_slot_state {
    WR_IDLE,   // its object waits in the idle stack
    WR_VACANT, // it holds no object, and waits in the vacant stack
    WR_LIVE,
    WR_IN_HOOK,   // live, but a get or release hook has it
    WR_TRANSIT,   // a hook is building, resetting or destroying its object
    WR_DELAYED,   // debugging holds it back from its stack
    WR_RETIRED,   // its handle generations have run out
    WR_SET_ASIDE, // it was found damaged
    WR_DAMAGED,   // its tag is none of the above
} wr_slot_state;

// What is known of a stack's marks; stacks.h explains those.
typedef struct wr_stack_marks {
    size_t marked_from; // the entries from here up have their marks set
    size_t passed;      // no marked entry below here lies above the pool's `passed_address`
} wr_stack_marks;

// Leads from the number in a handle to a slab.
typedef struct wr_slab_number {
    wr_span *slab;       // or NULL
    uint32_t generation; // past every handle that was issued for it; UINT32_MAX once it is worn
} wr_slab_number;

// The lengths of the arrays that share one allocation.
typedef struct wr_table_sizes {
    uint32_t entries;
    uint32_t slabs;
    uint32_t numbers;
} wr_table_sizes;

// Where a trim goes on from. Each pass takes the slabs from the highest address down.
typedef struct wr_trim_cursor {
    uintptr_t slab_start; // the slabs above this are done
    uint32_t slot;
    uint8_t pass;
} wr_trim_cursor;

struct weir_pool {
    _Alignas(8) weir_impl_pool fast; // tags need the low bits of its address clear

    void **entries; // of both stacks
    size_t oldest;  // where the idle stack starts, which moves only if it is a queue
    size_t vacant;
    size_t rebuild_floor; // a get with no hook may build in a vacant slot while more are left
    wr_stack_marks marks[WR_VACANT + 1];
    uintptr_t passed_address;
    size_t keeps;

    size_t objects; // live + idle
    size_t max_objects;
    size_t peak;
    uint64_t built_ahead; // with the misses, every object that was ever built
    uint64_t misses;

    bool oldest_first;
    bool packed;
    bool poisoning;
    bool is_inline_shut; // for poisoning or a tracker
    bool in_buffer;
    bool is_below_reservation;
    bool trimming;
    bool closing;
    bool rebuilds_plainly; // nothing has to run when an object is destroyed, built or lent
    bool numbers_in_reach; // some slab within the reach has a number

    wr_hooks hooks;
    size_t stride;
    uint32_t reciprocal;       // 2^32 / stride, rounded up
    uint32_t header_alignment; // for a slab's first slot
    uint32_t in_transit;       // objects in state WR_TRANSIT whose hook is running

    wr_table_sizes tables;
    wr_span **slabs; // by address
    wr_slab_number *numbers;
    wr_span *uncarved; // a list of the slabs that have slots with no header yet
    uint32_t slab_count;
    uint32_t slots;
    uint32_t unusable; // retired or set aside

    uint32_t first_generation;
    uint32_t address_generation; // past every handle that holds an address in a freed slab
    uint32_t last_leases;        // those whose handle took its slot's last generation
    uint32_t free_numbers;
    wr_trim_cursor trim_cursor;

    void *span_owner;         // its registry, or itself
    wr_pool_watcher *watcher; // or NULL
    wr_link dependents;
    wr_memory memory;
    wr_directory own_directory;
    wr_context context;

    // tracking.h explains these.
    size_t delayed; // objects, which `objects` leaves out
    size_t spare;
    size_t reserved; // the most that a reserve has promised room for
};

static inline size_t wr_idle_count(const weir_pool *pool) {
    return (size_t)(pool->fast.top - pool->entries);
}

static inline size_t wr_live_count(const weir_pool *pool) {
    return pool->objects - wr_idle_count(pool);
}

static inline bool wr_is_no_pool(const weir_pool *pool) {
    return weir_impl_fast(pool) == &weir_impl_no_pool;
}

#endif
