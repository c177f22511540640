// Creates and destroys object pools, and reports on them.
#include "pool/pool.h"

#include "core/poison.h"
#include "core/policy.h"
#include "core/process.h"
#include "debug/delay.h"
#include "debug/watch.h"
#include "pool/growth.h"
#include "pool/iterate.h"
#include "pool/layout.h"
#include "pool/lease.h"
#include "pool/object.h"
#include "pool/tables.h"
#include "pool/tracking.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_REDZONE = 64,
    LEAST_MARGIN = 16,
    LEAKS_LISTED = 4,
};

// Beside the pool: its padding, the slab's record and entry, a word of marks and two headers.
_Static_assert(sizeof(weir_pool) + _Alignof(weir_pool) + sizeof(wr_span) + sizeof(void *) +
                       4 * sizeof(uint64_t) <=
                   WEIR_IMPL_BUFFER_BASE,
               "WEIR_POOL_BUFFER_SIZE is too small");

_Static_assert(sizeof(weir_pool) <= WR_LOW_BLOCK_BYTES, "a pool must fit a low block");

static size_t buffer_slots(const weir_pool *pool, size_t buffer_size) {
    size_t fixed = WEIR_IMPL_BUFFER_BASE + pool->hooks.type.alignment;
    size_t rest = wr_sub_or_zero(buffer_size, fixed);
    return rest / (pool->stride + WEIR_IMPL_BUFFER_PER_OBJECT);
}

static const char *fault_in(const weir_pool_desc *desc, const weir_pool *pool) {
    if (!weir_policy_name(desc->policy.kind)) {
        return "the policy is unknown";
    }
    if ((unsigned)desc->order > WEIR_NEWEST_FIRST) {
        return "the reuse order is unknown";
    }
    if (!desc->buffer) {
        return desc->buffer_size ? "buffer_size is set, but buffer is NULL" : NULL;
    }
    if (!buffer_slots(pool, desc->buffer_size)) {
        return "the buffer is too small for one object; see WEIR_POOL_BUFFER_SIZE";
    }
    return (uint64_t)desc->buffer_size >> 32 ? "the buffer is 4 GiB or more" : NULL;
}

// Fills in everything that does not depend on the pool's own address.
static weir_status configure(weir_pool *pool, const weir_pool_desc *desc, const char *call) {
    *pool = (weir_pool){.hooks = WR_HOOKS_OF(desc),
                        .keeps = wr_policy_keeps(desc->policy),
                        .max_objects = desc->max_live ? desc->max_live : SIZE_MAX,
                        .oldest_first = desc->order == WEIR_OLDEST_FIRST,
                        .packed = desc->order == WEIR_PACKED,
                        .poisoning = wr_poison_active(),
                        .in_buffer = desc->buffer != NULL};
    const char *name = wr_layout_name(desc->name, desc->type, "pool");
    weir_status status = wr_context_init(&pool->context, &desc->env, name, call);
    if (status == WEIR_OK) {
        status = wr_layout_resolve(&pool->hooks.type, desc->object_size, desc->alignment,
                                   &pool->context, call);
    }
    if (status != WEIR_OK) {
        return status;
    }
    size_t alignment = pool->hooks.type.alignment;
    bool redzone = pool->poisoning && !pool->in_buffer && alignment <= MAX_REDZONE;
    bool margin = (pool->context.env.debug & WEIR_DEBUG_ON) && !pool->in_buffer;
    pool->stride =
        WEIR_IMPL_STRIDE(pool->hooks.type.size + (margin ? LEAST_MARGIN : 0), alignment) +
        (redzone ? alignment : 0);
    pool->reciprocal = (uint32_t)(UINT32_MAX / pool->stride + 1);
    // As many headers as the stride allows then share a cache line with their objects.
    size_t line = pool->in_buffer ? sizeof(uint64_t) : WR_CACHE_LINE;
    pool->header_alignment = (uint32_t)wr_min(wr_lowest_power_of_two(pool->stride), line);
    const char *fault = fault_in(desc, pool);
    return fault ? wr_reportf(&pool->context, WEIR_ERR_INVALID, call, "%s", fault) : WEIR_OK;
}

// Pools that are made one after another start at generations that lie far apart, so that the
// handles of one mean nothing to another, even at the same address.
static uint32_t first_generation(void) {
    return wr_process_serial() * UINT32_C(0x9E3779B9) / 2;
}

// The bytes of a header before the pool can be read, since that is where its reach starts.
static weir_pool *place_pool(weir_pool *draft, const weir_pool_desc *desc) {
    if (draft->in_buffer) {
        uintptr_t start = (uintptr_t)desc->buffer + sizeof(weir_impl_header);
        return (weir_pool *)wr_align_up(start, _Alignof(weir_pool));
    }
    weir_pool *low_block = wr_memory_take_low_block(&draft->context);
    draft->is_below_reservation = low_block != NULL;
    return low_block ? low_block : wr_allocate(&draft->context, sizeof *draft, _Alignof(weir_pool));
}

weir_status weir_pool_create(const weir_pool_desc *desc, weir_pool **pool) {
    if (!pool) {
        return WEIR_ERR_NULL;
    }
    *pool = NULL;
    weir_pool draft;
    desc = desc ? desc : &(weir_pool_desc){0};
    weir_status status = configure(&draft, desc, __func__);
    if (status != WEIR_OK) {
        return status;
    }
    weir_pool *made = place_pool(&draft, desc);
    if (!made) {
        return wr_report(&draft.context, WEIR_ERR_NO_MEMORY, __func__, NULL);
    }
    *made = draft;
    made->span_owner = made;
    made->own_directory.context = &made->context;
    made->fast.top = made->entries = &made->span_owner; // any valid address: the ring has no room
    wr_list_init(&made->dependents);
    wr_memory_init(&made->memory, &made->context, &made->own_directory);
    made->first_generation = made->address_generation = first_generation();
    if (WR_HAS_DEBUG) {
        wr_pool_start_tracking(made);
    }
    made->is_inline_shut = made->poisoning || wr_pool_tracker(made);
    wr_lease_bind_hooks(made);
    wr_pool_set_limits(made);
    if (made->in_buffer) {
        wr_pool_fill_buffer(made, made + 1, buffer_slots(made, desc->buffer_size));
        made->context.bytes = desc->buffer_size;
    }
    *pool = made;
    return WEIR_OK;
}

void wr_pool_adopt(weir_pool *pool, void *owner, wr_directory *directory) {
    pool->span_owner = owner;
    pool->memory.directory = directory;
}

const wr_context *wr_pool_context(const weir_pool *pool) {
    return &pool->context;
}

size_t wr_pool_object_size(const weir_pool *pool) {
    return pool->hooks.type.size;
}

bool wr_pool_can_be_watched(const weir_pool *pool) {
    return !pool->watcher && !pool->closing;
}

void wr_pool_set_watcher(weir_pool *pool, wr_pool_watcher *watcher) {
    pool->watcher = watcher;
}

bool wr_pool_can_be_trimmed(const weir_pool *pool) {
    return !pool->trimming && !pool->closing && !pool->context.allocating;
}

wr_link *wr_pool_dependents(weir_pool *pool) {
    return &pool->dependents;
}

weir_pool_counts weir_pool_get_counts(const weir_pool *pool) {
    if (!pool) {
        return (weir_pool_counts){0};
    }
    return (weir_pool_counts){.live = wr_live_count(pool),
                              .idle = wr_counted_idle(pool),
                              .peak = pool->peak,
                              .capacity = pool->slots - pool->unusable,
                              .created = pool->misses + pool->built_ahead,
                              .misses = pool->misses,
                              .bytes = pool->context.bytes};
}

static size_t report_leaks(weir_pool *pool, const char *call) {
    size_t live = wr_live_count(pool);
    if (!live) {
        return 0;
    }
    char list[LEAKS_LISTED * 24] = "";
    size_t length = 0;
    void *object = NULL;
    for (size_t i = 0; i < LEAKS_LISTED && (object = wr_pool_next_in_use(pool, object)); i++) {
        length += (size_t)snprintf(list + length, sizeof list - length, " %p", object);
    }
    wr_reportf(&pool->context, WEIR_ERR_LEAK, call, "%" PRIuPTR " %s never released:%s%s",
               (uintptr_t)live, live == 1 ? "object was" : "objects were", list,
               live > LEAKS_LISTED ? " ..." : "");
    return live;
}

size_t weir_pool_report_leaks(weir_pool *pool) {
    return pool ? report_leaks(pool, __func__) : 0;
}

// Objects in a get or release hook are found by their tags, so that inline code need count none.
bool wr_pool_is_busy(const weir_pool *pool) {
    if (pool->trimming || pool->closing || pool->context.reporting || pool->in_transit) {
        return true;
    }
    bool has_hooks = pool->fast.on_get || pool->fast.on_release;
    for (void *object = NULL; has_hooks && (object = wr_pool_next_in_use(pool, object));) {
        if (wr_state_of(pool, object) == WR_IN_HOOK) {
            return true;
        }
    }
    return false;
}

void wr_pool_close(weir_pool *pool, const char *call) {
    if (pool->watcher) {
        pool->watcher->closing(pool->watcher);
    }
    pool->closing = true;
    pool->rebuilds_plainly = false;
    wr_tracker *tracker = wr_pool_tracker(pool);
    if (tracker) {
        for (void *object = NULL; (object = wr_pool_next_in_use(pool, object));) {
            wr_pool_check_bounds(pool, object, call);
        }
        wr_watch_end_all(tracker, call, wr_call_stack(tracker));
        wr_delay_end_all(tracker);
    }
    wr_pool_set_limits(pool);
}

bool wr_pool_destroy_idle(weir_pool *pool, const char *call) {
    bool any = wr_idle_count(pool) && wr_hooks_on_destroy(&pool->hooks);
    while (any && wr_idle_count(pool)) {
        wr_object_destroy_idle(pool, wr_stack_next(pool, WR_IDLE), call);
    }
    return any;
}

// Even with no hook to run, no live tag may stay behind for a later pool at the same address.
void wr_pool_destroy_live(weir_pool *pool, const char *call) {
    report_leaks(pool, call);
    for (void *object = NULL;
         wr_live_count(pool) && (object = wr_pool_next_in_use(pool, object));) {
        if (wr_state_of(pool, object) == WR_DAMAGED) {
            wr_slot_refuse(pool, WEIR_ERR_DAMAGED, call, object);
        } else {
            wr_object_destroy(pool, object);
        }
    }
}

void wr_pool_free(weir_pool *pool) {
    size_t bytes = pool->context.bytes;
    wr_list_orphan_all(&pool->dependents);
    wr_tracker_close(&pool->context);
    while (pool->slab_count) {
        wr_pool_free_slab(pool, pool->slabs[pool->slab_count - 1], 0);
    }
    if (!pool->in_buffer) {
        wr_tables_free(pool);
        wr_memory_purge_excess(&pool->memory, bytes - pool->context.bytes);
        wr_map_free(&pool->own_directory.frames, &pool->context);
        if (pool->is_below_reservation) {
            wr_memory_give_low_block(pool);
        } else {
            wr_free(&pool->context, pool, sizeof *pool);
        }
    }
}

static weir_status destroy_unless_busy(weir_pool *pool, const char *call) {
    if (pool->span_owner != pool) {
        return wr_reportf(&pool->context, WEIR_ERR_INVALID, call, "a registry owns this pool");
    }
    if (wr_pool_is_busy(pool)) {
        return wr_reportf(&pool->context, WEIR_ERR_BUSY, call, "called from the pool's hook");
    }
    wr_pool_close(pool, call);
    wr_pool_destroy_idle(pool, call); // first, because what their hooks release was never a leak
    wr_pool_destroy_live(pool, call);
    wr_pool_destroy_idle(pool, call);
    wr_pool_free(pool);
    return WEIR_OK;
}

weir_status weir_pool_destroy(weir_pool *pool) {
    WR_RETURN_GUARDED(pool, pool ? destroy_unless_busy(pool, __func__) : WEIR_OK);
}
