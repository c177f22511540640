// The records of the element runtime. Only the files of this folder read them: evict/ and measure/
// know nothing of them, and other folders use inspect.h.
//
// Host callbacks may call back in, so every function that makes one follows two rules. It enters
// the element first (instance_scope.h), so that its record lasts. And it compares `version`
// afterwards: if that has moved, a nested call has taken the element on, and there is nothing left
// to do.
#ifndef WR_ELEMENT_STATE_H
#define WR_ELEMENT_STATE_H

#include "asset/inspect.h"
#include "asset/usage.h"
#include "core/id_table.h"
#include "core/map.h"
#include "element/evict/demand.h"
#include "element/evict/joined.h"
#include "element/evict/limits.h"
#include "element/evict/ranking.h"
#include "element/inspect.h"
#include "element/measure/costs.h"
#include "element/spares.h"
#include "lifetime/watch.h"

// Whether an element's memory is idle, and if so whether it can be evicted.
typedef enum wr_idleness {
    WR_IN_USE,
    WR_DORMANT, // active, but attached to an idle owner
    WR_EVICTABLE,
    WR_KEPT, // queued, and may not be destroyed
} wr_idleness;

// How far the host's object has come.
typedef enum wr_object_stage {
    WR_UNBUILT,
    WR_NEVER_SHOWN,
    WR_SHOWN, // activated, and not yet deactivated
    WR_HIDDEN,
} wr_object_stage;

// How far an element's destruction has come.
typedef enum wr_ending_stage {
    WR_NOT_ENDING,
    WR_ENDING_IN_DRY_RUN,   // a dry run counts it as gone
    WR_ENDING_WITH_RUNTIME, // it has no scope node, and the runtime's scope is being disposed
    WR_ENDING_AFTER_CALLS,  // its scope is dead, and waits for the calls that have entered it
    WR_ENDING_SCOPE,        // its scope is dead, and has yet to end
    WR_ENDING_AFTER_CHILDREN,
    WR_ENDING_OBJECT, // it has left the tallies, and the host is destroying it
} wr_ending_stage;

// What is active is whatever is in no other state, so that a request or a recovery changes less.
typedef struct wr_tally {
    size_t count[WR_ELEMENT_STATES]; // but under WR_ACTIVE, all that are not dying
    size_t idle_bytes;               // dormant elements included
    size_t bytes;                    // of all that are not dying
    size_t dying_bytes;
    size_t dormant;
    size_t kept;
    size_t kept_bytes;
    size_t extra_bytes; // the sum of the elements'
    size_t idle_extra_bytes;
} wr_tally;

// Idle elements of one source, oldest first: the source's own, or a child pool's.
typedef struct wr_queue {
    wr_link evictable;
    wr_link kept;
    size_t count;
    size_t kept_count;
    weir_source *source;
    wr_ranked rank;
} wr_queue;

typedef struct wr_child_pool wr_child_pool;

struct wr_lease {
    uint64_t id; // 0 once it has ended
    wr_element *element;
    wr_child_pool *pool; // or NULL
    wr_link in_pool;     // only if it has one
};

// The lease of one of a unique's owners.
typedef struct wr_owner {
    wr_lease lease;
    void *argument;
    wr_link link; // in its source's owners
} wr_owner;

struct wr_element {
    weir_source *source;
    void *object; // NULL until it is built, and once it is discarded or being destroyed
    wr_link link; // in a queue, or the runtime's ready list, or to itself
    size_t bytes;
    wr_child_pool *pool; // the one that it is attached to, or NULL
    uint64_t since_ns;   // when it was queued, recovered or destroyed
    union {
        uint64_t order;      // while it is idle: of its queuing
        uint64_t cleanup_ns; // while it is dying
    } as;
    uint32_t version;     // moves with each change of state or top owner
    uint32_t waits;       // for lease scopes, children, and calls that must finish first
    uint32_t calls;       // that have entered it
    uint32_t extra_bytes; // weir's own, for its scope, child pools and asset reference
    uint8_t state;        // a wr_element_state
    uint8_t idleness;     // a wr_idleness
    uint8_t object_stage; // a wr_object_stage
    uint8_t ending;       // a wr_ending_stage
    uint8_t reason;       // a wr_end_reason
    bool parented;
    bool has_unique; // by its last measurement
    bool outlived;   // its owner, under WEIR_RETURN_TO_GLOBAL_POOL
    wr_lease lease;  // unless it is unique

    uint64_t id;               // of the instance, and of its scope
    uint64_t lease_scope_id;   // or 0
    weir_asset_ref asset;      // likewise
    wr_scope *scope;           // the instance scope's node, if it has one
    wr_link pools;             // the child pools that it owns
    wr_link member;            // in its pool's
    wr_element *waiter;        // the owner that waits for it to settle or go, or NULL
    wr_element_ledger *ledger; // NULL unless it is watched for leaks
    union {
        size_t search;    // the last search for a cycle that reached it
        wr_element *undo; // in a dry run
    } scratch;
    uint32_t number; // in a trace, where ids would leave gaps
    uint32_t nodes;
    uint32_t lease_scopes; // that have yet to end
    uint32_t deliveries;   // of events to its scope, since it was last queued
};

struct wr_child_pool {
    uint64_t id;
    wr_queue queue;
    wr_element *owner; // or NULL
    wr_link link;      // in the owner's pools
    wr_link leases;    // oldest first
    wr_link members;   // the elements attached to it, in any state
    size_t member_count;
    size_t max_queued;
    weir_child_mode mode;
    bool stay_attached;
    bool closing;
};

// source_asset.c keeps this.
typedef struct wr_source_asset {
    wr_asset_cost cost; // when it was last taken
    wr_asset_cost seen; // by the load that is under way
    size_t freed_bytes; // by its last unload, on the host's heap counter
    bool is_loading;    // for this source
    weir_asset_ref awaited;
    uint64_t awaited_since_ns;
    wr_link awaiting; // in the runtime's list, or to itself
} wr_source_asset;

enum {
    WR_CHECKS = WEIR_CHECK_LEAK + 1
};

// What the checks and warnings know of a source.
typedef struct wr_source_checks {
    wr_leak_history *leaks; // or NULL
    size_t ownerless_pools;
    size_t idle_deliveries;
    size_t findings[WR_CHECKS]; // of the latest pass
    unsigned reported;          // a bit for each check
    wr_link unsized;            // in the runtime's list, or to itself
    bool seen_with_unique;
    bool warned_kept;
    bool warned_unsized;
} wr_source_checks;

// What plans and policy tables have said of a source.
typedef struct wr_source_planning {
    bool has_policy;
    bool is_listed;
    bool low_memory_only;
} wr_source_planning;

// weir_source_stats explains these.
typedef struct wr_source_counters {
    uint64_t opens;
    uint64_t recoveries;
    uint64_t last_use_ns;
    size_t peak_active;
    uint64_t misses;
    uint64_t destroyed;
    uint64_t evictions;
    uint64_t rebuilds_after_eviction;
    uint64_t refusals;
    uint64_t last_eviction_ns;
    size_t unanswered_evictions; // recent ones that no build has followed
} wr_source_counters;

struct weir_source {
    weir_runtime *runtime;
    size_t keeps;
    bool is_never_destroyed; // by its descriptor
    wr_tally tally;
    wr_queue queue;
    weir_source_desc desc; // owns its strings; has only a name until the source is created
    wr_source_counters counters;
    wr_demand demand;
    wr_sizes sizes;
    wr_costs costs;

    wr_element *unique;
    wr_link owners;   // of that, the top one last
    wr_link link;     // in the runtime's sources
    size_t index;     // its place there
    wr_link overfull; // in the runtime's list of them, or to itself
    wr_source_asset asset;
    wr_source_checks checks;
    wr_source_planning planning;
};

// What eviction goes by.
typedef struct wr_budgeting {
    wr_fading fading;
    wr_limits limits;
    wr_ranking ranking;
    wr_joined joined;
    wr_asset_account assets;
    size_t promised_bytes; // to the builds in progress
    size_t owed_bytes;     // to an allocator that asked when nothing could be freed
    size_t built_bytes;    // ever, so that a build can tell what its children took; it wraps
    bool is_over_marks;    // until the low ones are reached
    bool memory_is_low;
} wr_budgeting;

typedef enum wr_check_stage {
    WR_CHECKS_DONE,
    WR_CHECKING_SOURCES,
    WR_CHECKING_ELEMENTS,
    WR_REPORTING_SOURCES,
    WR_CHECKING_ASSETS,
} wr_check_stage;

// How far one pass of the checks has come.
typedef struct wr_check_pass {
    wr_check_stage stage;
    weir_source *source; // the last one visited
    size_t element_slot;
    wr_asset_cursor assets;
} wr_check_pass;

// checks.c keeps this.
typedef struct wr_checking {
    weir_checks_desc desc;
    uint64_t last_pass_ns;
    wr_check_pass pass;      // the tick's
    wr_link unsized_sources; // that have yet to be reported
} wr_checking;

// instance_scope.c keeps this.
typedef struct wr_instance_scopes {
    weir_scope parent;
    wr_scope *parent_node;
    wr_scope_provider provider;
    const wr_scope_watcher *watcher;
} wr_instance_scopes;

struct weir_runtime {
    bool needs_slow_path; // see wr_choose_path
    bool sweeping;        // in a tick, a trim, or an eviction for a build or an allocator
    bool closing;
    bool owns_lifetimes;
    wr_id_table leases;
    uint64_t last_lease;
    uint64_t last_order;
    uint64_t now_ns; // at the last tick
    wr_tally tally;
    wr_link ready;               // pending elements that wait only for the tick
    const wr_observer *observer; // or NULL
    wr_budgeting budget;

    wr_id_table elements;
    wr_id_table child_pools;
    uint64_t last_child_pool;
    uint32_t last_element_number;
    size_t searches;
    wr_spares spare_elements;
    wr_spares spare_child_pools;
    wr_spares spare_owners;
    wr_spares spare_ledgers;
    wr_instance_scopes scopes;

    wr_link sources;
    size_t source_count;
    wr_map by_name;
    wr_link overfull_sources;
    wr_link awaiting_sources; // the longest wait first

    wr_gauge gauge;
    wr_ledger ledger;
    wr_checking checking;
    weir_runtime_stats stats;
    uint64_t tick_due_ns; // as the host was last told

    size_t callers;     // calls in progress that may run a callback while no element is entered
    size_t builds;      // instantiates in progress
    size_t interrupted; // host code is running in the middle of a change
    size_t unrecovered; // leases that destruction has ended, and debugging is yet to report

    weir_runtime_desc desc;
    wr_context context;
};

static inline weir_runtime *wr_runtime_of(const wr_element *element) {
    return element->source->runtime;
}

static inline bool wr_is_idle(const wr_element *element) {
    return element->state == WR_QUEUED || element->state == WR_OWNER_QUEUED;
}

static inline wr_element *wr_element_with_id(const weir_runtime *runtime, uint64_t id) {
    wr_element *element = runtime ? wr_ids_candidate(&runtime->elements, id) : NULL;
    return element && element->id == id ? element : NULL;
}

static inline wr_element *wr_instance_resolve(weir_instance instance) {
    return wr_element_with_id(instance.runtime, instance.bits);
}

static inline wr_owner *wr_owner_at(const wr_link *link) {
    return WR_CONTAINER(link, wr_owner, link);
}

static inline wr_lease *wr_top_lease(wr_element *element) {
    const weir_source *source = element->source;
    if (source->unique == element) {
        return wr_list_empty(&source->owners) ? NULL : &wr_owner_at(source->owners.prev)->lease;
    }
    return element->lease.id ? &element->lease : NULL;
}

static inline void wr_free_spare_records(weir_runtime *runtime) {
    wr_spares_free(&runtime->spare_elements, &runtime->context);
    wr_spares_free(&runtime->spare_child_pools, &runtime->context);
    wr_spares_free(&runtime->spare_owners, &runtime->context);
    wr_spares_free(&runtime->spare_ledgers, &runtime->context);
}

// The shortest paths of a request, a recovery and a tick leave out all that these need.
static inline void wr_choose_path(weir_runtime *runtime) {
    runtime->needs_slow_path = runtime->observer || runtime->ledger.on ||
                               runtime->context.tracker || runtime->desc.wake || runtime->closing ||
                               runtime->checking.desc.rehearse ||
                               runtime->context.env.debug & WEIR_DEBUG_NO_REUSE;
}

#define WR_NOTIFY(runtime, event, ...)                                                             \
    (WEIR_UNLIKELY((runtime)->observer)                                                            \
         ? (runtime)->observer->event((runtime)->observer, __VA_ARGS__)                            \
         : (void)0)

#endif
