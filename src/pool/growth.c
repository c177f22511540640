#include "pool/growth.h"

#include "core/poison.h"
#include "pool/tables.h"

enum {
    FIRST_SLAB_SLOTS = 10,
    FIRST_SLAB_BYTES = 2816, // at most; keeps a pool of ten small objects under 4 KB
    USUAL_SLAB_BYTES = 256 << 10,
    MAX_SLAB_BYTES = 1 << 30,
    MOST_SLABS_OF_A_SIZE = 256,
    HUGE_SLABS_FROM = 1 << 20,
    SLAB_TAIL = 8,
};

// The space of a last header and the tail stay unused, so that an overrun of up to 16 bytes does
// not reach the marks of the next slab.
static size_t slab_bytes(const weir_pool *pool, size_t slots) {
    return wr_slab_first_at(pool, 0, slots) + slots * pool->stride + SLAB_TAIL;
}

static size_t slots_in(const weir_pool *pool, size_t bytes) {
    size_t first = wr_slab_first_at(pool, 0, wr_min(bytes / pool->stride, WR_MAX_SLAB_SLOTS));
    return wr_sub_or_zero(bytes, first + SLAB_TAIL) / pool->stride;
}

// Each slab adds up to half of what the pool has. That stops at a size which a trim can still hope
// to empty, unless there would be very many.
static size_t target_bytes(const weir_pool *pool, size_t held, size_t wanted) {
    size_t stride = pool->stride;
    size_t usual = USUAL_SLAB_BYTES / stride;
    size_t bytes = wr_ceil_power_of_two(wr_min(held / 4, usual) * stride);
    if (wanted > usual) {
        bytes = USUAL_SLAB_BYTES;
    } else if (wanted > 1) {
        bytes = wr_max(bytes, slab_bytes(pool, wanted));
    }
    if (!held && stride < FIRST_SLAB_BYTES) {
        bytes = wr_max(bytes, wr_min(slab_bytes(pool, FIRST_SLAB_SLOTS), FIRST_SLAB_BYTES));
    }
    bytes = wr_max(bytes, wr_min(held / MOST_SLABS_OF_A_SIZE, MAX_SLAB_BYTES / stride) * stride);
    return wr_max(bytes, WEIR_IMPL_UNIT);
}

static wr_span *take_slab(weir_pool *pool, size_t held, size_t wanted) {
    size_t usable = held - pool->unusable;
    size_t most = wr_min(wr_sub_or_zero(pool->max_objects, usable), WR_MAX_SLOTS - held);
    most = wr_max(wr_min(most, WR_MAX_SLAB_SLOTS), 1);
    size_t slots = wr_max(wr_min(slots_in(pool, target_bytes(pool, held, wanted)), most), 1);
    bool is_large = held + wanted > wr_max(HUGE_SLABS_FROM / pool->stride, 1);
    wr_span_request request = {.owner = pool->span_owner,
                               .bytes = slab_bytes(pool, slots),
                               .alignment =
                                   wr_max(pool->hooks.type.alignment, pool->header_alignment),
                               .use = is_large ? WR_USE_MORE : WR_USE_SOME};
    wr_span *slab = wr_memory_take(&pool->memory, &request, NULL);
    if (slab) {
        slots = wr_max(slots, wr_min(slots_in(pool, slab->bytes), most));
        slab->as.slab = (weir_impl_slab){.pool = pool, .capacity = (uint32_t)slots};
    }
    return slab;
}

weir_status wr_pool_grow(weir_pool *pool, size_t slots, const char *call) {
    if (pool->in_buffer || slots > WR_MAX_SLOTS - pool->slots) {
        return WEIR_ERR_CAP;
    }
    wr_span *fresh = NULL;
    size_t added = 0;
    for (wr_span *slab;
         added < slots && (slab = take_slab(pool, pool->slots + added, slots - added));
         added += slab->as.slab.capacity) {
        wr_spans_append(&fresh, slab);
    }
    weir_status status = added < slots ? WEIR_ERR_NO_MEMORY : wr_tables_reserve(pool, fresh);
    while (fresh) {
        wr_span *slab = fresh;
        wr_spans_remove(&fresh, slab);
        if (status == WEIR_OK) {
            wr_tables_add(pool, slab);
        } else {
            wr_memory_give(&pool->memory, slab);
        }
    }
    return status == WEIR_ERR_NO_MEMORY && call ? wr_report(&pool->context, status, call, NULL)
                                                : status;
}

weir_status wr_pool_reserve(weir_pool *pool, size_t capacity, const char *call) {
    size_t usable = pool->slots - pool->unusable;
    if (capacity <= usable) {
        return WEIR_OK;
    }
    return capacity > pool->max_objects ? WEIR_ERR_CAP
                                        : wr_pool_grow(pool, capacity - usable, call);
}

void wr_pool_fill_buffer(weir_pool *pool, void *memory, size_t slots) {
    wr_span *slab = memory;
    wr_table_sizes sizes = {.entries = (uint32_t)slots, .slabs = 1};
    wr_tables_move(pool, slab + 1, sizes);
    uintptr_t start = wr_align_up((uintptr_t)(slab + 1) + wr_tables_bytes(sizes), sizeof(uint64_t));
    *slab = (wr_span){.start = (char *)start,
                      .bytes = wr_slab_first_at(pool, start, slots) - start + slots * pool->stride,
                      .as.slab = {.pool = pool, .capacity = (uint32_t)slots}};
    wr_tables_add(pool, slab);
}

void wr_pool_free_slab(weir_pool *pool, wr_span *slab, uint32_t last_generation) {
    wr_tables_remove(pool, slab, last_generation);
    if (pool->poisoning) {
        wr_unpoison_raw(slab->start, slab->bytes);
    }
    if (!pool->in_buffer) {
        wr_memory_give(&pool->memory, slab);
    }
}
