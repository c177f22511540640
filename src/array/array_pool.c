// Creates, trims and destroys array pools, and counts what they hold.
#include "array/array_pool.h"

#include "array/counters.h"
#include "array/idle.h"
#include "array/lease.h"
#include "array/tracking.h"
#include "core/poison.h"
#include "debug/guarded.h"
#include "debug/watch.h"
#include "pool/layout.h"

#include <inttypes.h>

#define MAX_ARRAY_BYTES (WR_MAX_BLOCK_SIZE / 2)
#define MAX_CLASS_BYTES ((size_t)1 << (sizeof(size_t) < 8 ? 28 : 48))

static size_t array_pool_bytes(size_t class_count) {
    return sizeof(weir_array_pool) + (class_count + 1) * (sizeof(wr_array_class) + sizeof(void *));
}

static void set_up_classes(weir_array_pool *pool) {
    pool->old = (wr_array_header **)(void *)(pool->classes + pool->class_count + 1);
    for (size_t i = 0; i <= pool->class_count; i++) {
        pool->old[i] = NULL;
        pool->classes[i] = wr_array_class_for(wr_array_class_bytes(pool, &pool->classes[i]));
    }
    pool->fast.classes = pool->classes;
    size_t longest =
        (wr_array_class_bytes(pool, &pool->classes[pool->class_count - 1]) - pool->offset) /
        pool->element_size;
    pool->fast.longest = pool->heap->poisoning || wr_array_tracker(pool) ? 0 : longest;
}

weir_status weir_array_pool_create(const weir_array_pool_desc *desc, weir_array_pool **pool) {
    if (!pool) {
        return WEIR_ERR_NULL;
    }
    *pool = NULL;
    const weir_array_pool_desc given = desc ? *desc : (weir_array_pool_desc){0};
    weir_type type = given.type ? *given.type : (weir_type){0};
    weir_heap_desc heap_desc = {.name = wr_layout_name(given.name, given.type, "array pool"),
                                .env = given.env};
    wr_context context;
    weir_status status = wr_context_init(&context, &given.env, heap_desc.name, __func__);
    if (status == WEIR_OK) {
        status = wr_layout_resolve(&type, given.element_size, given.alignment, &context, __func__);
    }
    weir_heap *heap = NULL;
    status = status == WEIR_OK ? wr_heap_create_untracked(&heap_desc, &heap, __func__) : status;
    if (status != WEIR_OK) {
        return status;
    }
    size_t cap = given.max_idle_bytes ? given.max_idle_bytes : WEIR_DEFAULT_MAX_IDLE_BYTES;
    size_t class_count = weir_impl_array_class_of(2 * wr_min(cap, MAX_CLASS_BYTES)) + 1;
    weir_array_pool *made =
        wr_allocate(&heap->context, array_pool_bytes(class_count), _Alignof(weir_array_pool));
    if (!made) {
        (void)weir_heap_destroy(heap);
        return wr_report(&context, WEIR_ERR_NO_MEMORY, __func__, NULL);
    }
    *made = (weir_array_pool){
        .fast.twice_size = 2 * type.size,
        .element_size = type.size,
        .class_count = class_count,
        .heap = heap,
        .offset = wr_max(type.alignment, wr_max(sizeof(wr_array_header), WEIR_IMPL_MAX_ALIGN)),
        .max_length = MAX_ARRAY_BYTES / type.size,
        .max_idle_bytes = wr_min(cap, MAX_ARRAY_BYTES),
        .wipe = given.wipe || type.wipe_arrays,
        .fixed_bytes = heap->context.bytes,
        .aged_at_ns = wr_now_ns(&context)};
    wr_list_init(&made->dependents);
    wr_arrays_start_tracking(made);
    set_up_classes(made);
    *pool = made;
    return WEIR_OK;
}

void wr_array_pool_adopt(weir_array_pool *pool, wr_directory *directory) {
    pool->is_adopted = true;
    wr_heap_share_directory(pool->heap, directory);
}

const void *wr_array_pool_span_owner(const weir_array_pool *pool) {
    return pool->heap;
}

const weir_impl_range *wr_array_pool_range(const weir_array_pool *pool) {
    return &pool->heap->memory.range;
}

bool wr_array_pool_holds(const weir_array_pool *pool, const void *pointer) {
    return wr_memory_find(&pool->heap->memory, pool->heap, pointer) ||
           wr_own_span_holds(pool->heap, pointer);
}

weir_status weir_array_pool_trim(weir_array_pool *pool, size_t idle_bytes) {
    if (!pool) {
        return WEIR_ERR_NULL;
    }
    WR_RETURN_GUARDED(pool->heap, (wr_arrays_evict(pool, idle_bytes, __func__), WEIR_OK));
}

weir_array_pool_counts weir_array_pool_get_counts(const weir_array_pool *pool) {
    if (!pool) {
        return (weir_array_pool_counts){0};
    }
    size_t idle = pool->arrays - wr_arrays_live(pool);
    return (weir_array_pool_counts){.live = wr_arrays_live(pool),
                                    .idle = idle,
                                    .peak = pool->peak,
                                    .misses = pool->misses,
                                    .idle_bytes = wr_arrays_idle_bytes(pool) - idle * pool->offset,
                                    .bytes = pool->heap->context.bytes};
}

bool wr_array_pool_is_busy(const weir_array_pool *pool) {
    return pool->heap->context.reporting;
}

wr_link *wr_array_pool_dependents(weir_array_pool *pool) {
    return &pool->dependents;
}

void wr_array_pool_report_leaks(weir_array_pool *pool, const char *call) {
    wr_tracker *tracker = wr_array_tracker(pool);
    if (tracker) {
        wr_watch_end_all(tracker, call, wr_call_stack(tracker));
    }
    size_t live = wr_arrays_live(pool);
    if (live) {
        wr_reportf(&pool->heap->context, WEIR_ERR_LEAK, call, "%" PRIuPTR " %s never released",
                   (uintptr_t)live, live == 1 ? "array was" : "arrays were");
    }
}

// No live tag may stay behind, for a later pool at the same address.
static void end_if_live(void *block, void *user) {
    const weir_array_pool *pool = user;
    wr_array_header *header = weir_impl_array_header_of((char *)block + pool->offset);
    if (wr_class_if_live(pool, header)) {
        if (pool->wipe) {
            wr_array_wipe(pool, header);
        }
        header->tag = ~header->tag;
    }
}

void wr_array_pool_free(weir_array_pool *pool) {
    weir_heap *heap = pool->heap;
    wr_list_orphan_all(&pool->dependents);
    wr_tracker_close(&heap->context);
    if (wr_arrays_live(pool)) {
        wr_heap_each_block(heap, end_if_live, pool);
    }
    wr_free(&heap->context, pool, array_pool_bytes(pool->class_count));
    (void)weir_heap_reset(heap);
    (void)weir_heap_destroy(heap);
}

static weir_status destroy_array_pool_unless_busy(weir_array_pool *pool, const char *call) {
    if (pool->is_adopted) {
        return wr_reportf(&pool->heap->context, WEIR_ERR_INVALID, call,
                          "a registry owns this pool");
    }
    if (wr_array_pool_is_busy(pool)) {
        return WEIR_ERR_BUSY;
    }
    wr_array_pool_report_leaks(pool, call);
    wr_array_pool_free(pool);
    return WEIR_OK;
}

weir_status weir_array_pool_destroy(weir_array_pool *pool) {
    if (!pool) {
        return WEIR_OK;
    }
    WR_RETURN_GUARDED(pool->heap, destroy_array_pool_unless_busy(pool, __func__));
}
