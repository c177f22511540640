#include "pool/growth.h"

#include "core/poison.h"
#include "pool/tables.h"

enum {
    FIRST_SLAB_BYTES = 2816, // keeps a pool of ten small objects under 4 KB
    MIN_SLAB_SLOTS = 32,
    MEDIUM_SLAB_BYTES = 256 << 10,
    LARGE_SLAB_BYTES = 1 << 20,
    MAX_SLAB_BYTES = 1 << 30,
    SPARE_BYTES_PER_SLOT = 2, // bounds what the newest slab leaves unused
    SPARE_FRACTION = 256,     // ... unless objects are large, when it bounds the number of slabs
    ALLOCATOR_HEADER = 32,    // left free, so that malloc can place aligned slabs end to end
};

typedef struct slab_plan {
    size_t slots;
    size_t bytes;
    size_t alignment;
} slab_plan;

// The first object starts just inside a cache line, so that its header shares the line. So then do
// all the others, if the stride is a multiple of 32.
static size_t first_object_offset(const weir_pool *pool, size_t slots) {
    size_t line_start = wr_align_up(wr_slab_prefix(slots), WR_CACHE_LINE);
    return wr_align_up(line_start + sizeof(weir_impl_header), pool->type.alignment);
}

// Slabs double until they fill a granule. After that, they grow only as far as the unused part of
// the newest stays small for each object, and keep their number small if objects are large.
static size_t target_bytes(size_t stride, size_t held, size_t wanted) {
    size_t slots = wr_min(wr_max(wanted, MIN_SLAB_SLOTS), MEDIUM_SLAB_BYTES / stride);
    size_t bytes = wr_max(slots * stride, wr_min(held, WEIR_IMPL_GRANULE / stride) * stride);
    if (bytes <= WEIR_IMPL_GRANULE / 2) {
        return wr_ceil_power_of_two(wr_max(bytes, WEIR_IMPL_GRANULE / 4));
    }
    bytes = wr_max(bytes, wr_min(held * SPARE_BYTES_PER_SLOT, LARGE_SLAB_BYTES));
    bytes = wr_max(bytes, wr_min(held / SPARE_FRACTION, MAX_SLAB_BYTES / stride) * stride);
    return wr_align_up(bytes, WEIR_IMPL_GRANULE);
}

// Slabs after the first start on a granule, so that no two share a guard entry.
static slab_plan plan_slab(const weir_pool *pool, size_t held, size_t wanted) {
    size_t stride = pool->fast.stride;
    slab_plan plan = {.slots = wr_min(FIRST_SLAB_BYTES / stride, MIN_SLAB_SLOTS),
                      .alignment = wr_max(pool->type.alignment, WR_CACHE_LINE)};
    if (stride < MEDIUM_SLAB_BYTES ? held || wanted > wr_max(plan.slots, 1)
                                   : held > SPARE_FRACTION) {
        size_t bytes = target_bytes(stride, held, wanted);
        size_t overhead = first_object_offset(pool, bytes / stride) + ALLOCATOR_HEADER;
        plan.slots = bytes > overhead ? (bytes - overhead) / stride : 0;
    }
    if (held && stride < WEIR_IMPL_GRANULE) {
        plan.alignment = WEIR_IMPL_GRANULE;
    }
    size_t usable = held - pool->retired;
    size_t allowed = pool->max_objects > usable ? pool->max_objects - usable : 0;
    plan.slots = wr_min(plan.slots, wr_min(allowed, WR_MAX_SLOTS - held));
    plan.slots = wr_max(wr_min(plan.slots, WEIR_IMPL_RUN_SLOTS), 1);
    plan.bytes = first_object_offset(pool, plan.slots) + plan.slots * stride;
    return plan;
}

static wr_slab *allocate_slab(weir_pool *pool, slab_plan plan) {
    char *block = wr_allocate(&pool->context, plan.bytes, plan.alignment);
    if (!block) {
        return NULL;
    }
    wr_slab *slab = wr_slab_init(block, block + first_object_offset(pool, plan.slots), plan.slots);
    slab->bytes = plan.bytes;
    return slab;
}

// Allocates slabs into `fresh` and makes room for them in the tables.
static weir_status prepare_slabs(weir_pool *pool, size_t wanted, wr_link *fresh) {
    size_t slabs = 0;
    size_t slots = 0;
    size_t granules = 0;
    for (; slots < wanted; slabs++) {
        wr_slab *slab = allocate_slab(pool, plan_slab(pool, pool->slots + slots, wanted - slots));
        if (!slab) {
            return WEIR_ERR_NO_MEMORY;
        }
        wr_list_push_back(fresh, &slab->open);
        slots += slab->capacity;
        granules += wr_slab_granules(pool, slab);
    }
    return wr_tables_reserve(pool, slabs, slots, granules);
}

weir_status wr_pool_grow(weir_pool *pool, size_t slots, const char *call) {
    if (pool->in_buffer || slots > WR_MAX_SLOTS - pool->slots) {
        return WEIR_ERR_CAP;
    }
    wr_link fresh;
    wr_list_init(&fresh);
    weir_status status = prepare_slabs(pool, slots, &fresh);
    bool collided = false;
    while (!wr_list_empty(&fresh)) {
        wr_slab *slab = WR_CONTAINER(wr_list_pop_front(&fresh), wr_slab, open);
        if (status == WEIR_OK) {
            collided |= !wr_tables_add(pool, slab);
        } else {
            wr_free(&pool->context, slab->marks, slab->bytes);
        }
    }
    if (collided) {
        wr_tables_spread_guard(pool);
    }
    return status == WEIR_ERR_NO_MEMORY ? wr_report(&pool->context, status, call, NULL) : status;
}

weir_status wr_pool_reserve(weir_pool *pool, size_t capacity, const char *call) {
    size_t usable = pool->slots - pool->retired;
    if (capacity <= usable) {
        return WEIR_OK;
    }
    return capacity > pool->max_objects ? WEIR_ERR_CAP
                                        : wr_pool_grow(pool, capacity - usable, call);
}

void wr_pool_fill_buffer(weir_pool *pool, void *memory, size_t slots) {
    wr_table_sizes sizes = {.guard = 1, .idle = slots, .slabs = slots / WEIR_IMPL_RUN_SLOTS + 1};
    wr_tables_move(pool, memory, sizes);
    uintptr_t marks = wr_align_up((uintptr_t)memory + wr_tables_bytes(sizes), sizeof(uint64_t));
    uintptr_t first =
        wr_align_up(marks + wr_slab_prefix(slots) + sizeof(weir_impl_header), pool->type.alignment);
    (void)wr_tables_add(pool, wr_slab_init((void *)marks, (char *)first, slots));
}

void wr_pool_free_slab(weir_pool *pool, wr_slab *slab) {
    wr_tables_remove(pool, slab);
    if (pool->poisoning && slab->carved) {
        wr_unpoison_raw(wr_slab_first(slab),
                        slab->carved * pool->fast.stride - sizeof(weir_impl_header));
    }
    if (!pool->in_buffer) {
        wr_free(&pool->context, slab->marks, slab->bytes);
    }
}
