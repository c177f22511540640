// Every get and release of an array that the inline code passes on.
#include "array/lease.h"

#include "array/counters.h"
#include "array/idle.h"
#include "array/tracking.h"
#include "core/poison.h"

#include <inttypes.h>

enum {
    CLASSES_PER_DOUBLING = 8,
};

wr_array_header *wr_array_make(weir_array_pool *pool, const wr_array_class *in, ptrdiff_t length,
                               const char *call) {
    weir_impl_array_pool *fast = &pool->fast;
    size_t bytes = in < pool->classes + pool->class_count
                       ? wr_array_class_bytes(pool, in)
                       : (size_t)length * pool->element_size + pool->offset;
    bytes += wr_is_debugging(&pool->heap->context) ? WR_ARRAY_MARGIN : 0;
    char *block = wr_heap_alloc_zeroed(pool->heap, bytes, pool->offset, call);
    if (!block) {
        return NULL;
    }
    wr_array_header *header = weir_impl_array_header_of(block + pool->offset);
    *header = (wr_array_header){weir_impl_array_tag(header, (uintptr_t)in),
                                (uint32_t)((uintptr_t)in - (uintptr_t)pool), (uint64_t)length};
    if (pool->heap->poisoning) {
        wr_poison(header + 1, bytes - pool->offset);
    }
    const weir_impl_range *range = &pool->heap->fast.range;
    if (range->size && !pool->wipe && !wr_array_tracker(pool)) {
        fast->base = range->base + sizeof *header;
        fast->reach = range->size - sizeof *header;
    }
    pool->arrays++;
    pool->array_bytes += wr_array_bytes(pool, in, header);
    return header;
}

static void *make_array(weir_array_pool *pool, size_t index, ptrdiff_t length, const char *call) {
    wr_array_header *header = wr_array_make(pool, &pool->classes[index], length, call);
    pool->misses += header != NULL;
    return header ? header + 1 : NULL;
}

// At the cap, a new array would soon push out an old one, so one up to twice as large will do.
static void *take_idle_array(weir_array_pool *pool, size_t index, ptrdiff_t length,
                             const char *call) {
    size_t choices =
        pool->heap->context.bytes > pool->max_idle_bytes ? CLASSES_PER_DOUBLING + 1 : 1;
    void *array = NULL;
    for (size_t i = index; !array && i < wr_min(index + choices, pool->class_count); i++) {
        array = wr_arrays_take_idle(pool, &pool->classes[i], length, call);
    }
    return array;
}

static void *lend_array(weir_array_pool *pool, ptrdiff_t length, const char *call) {
    if ((size_t)length > pool->max_length) {
        wr_reportf(&pool->heap->context, WEIR_ERR_INVALID, call, "the length %" PRIdPTR " %s",
                   (intptr_t)length, length < 0 ? "is negative" : "overflows");
        return NULL;
    }
    size_t bytes = (size_t)length * pool->element_size;
    size_t index = wr_min(weir_impl_array_class_of(2 * wr_max(bytes, 1)), pool->class_count);
    void *idle = take_idle_array(pool, index, length, call);
    void *array = idle ? idle : make_array(pool, index, length, call);
    if (!array) {
        return NULL;
    }
    wr_arrays_set_live(pool, wr_arrays_live(pool) + 1);
    if (pool->heap->poisoning) {
        wr_unpoison(array, bytes);
    }
    if (WEIR_UNLIKELY(wr_array_tracker(pool))) {
        wr_arrays_track_get(pool, array, bytes);
    }
    if (!idle) {
        wr_arrays_review(pool, call);
    }
    return array;
}

void *weir_impl_array_get_slowly(weir_array_pool *pool, ptrdiff_t length) {
    static const char call[] = "weir_array_pool_get";
    wr_call entered;
    if (!pool || !wr_call_enter(&pool->heap->context, &entered, call, WR_CALLER)) {
        return NULL;
    }
    void *array = lend_array(pool, length, call);
    wr_call_leave(&entered);
    return array;
}

void *(weir_array_pool_get)(weir_array_pool *pool, ptrdiff_t length) {
    return weir_impl_array_get(pool, length);
}

static weir_status check_array(const weir_array_pool *pool, const void *array) {
    wr_block block;
    weir_status status =
        wr_heap_check(pool->heap, (void *)((uintptr_t)array - pool->offset), &block);
    if (status != WEIR_OK) {
        // The bytes before a stranger may be anything's, so it is judged by its own address.
        status = array ? wr_block_find(pool->heap, array, &block) : WEIR_ERR_NULL;
        return status == WEIR_OK ? WEIR_ERR_INTERIOR : status;
    }
    const wr_array_header *header = weir_impl_array_header_of(array);
    if (wr_class_if_live(pool, header)) {
        return WEIR_OK;
    }
    return weir_impl_array_is_idle(header) ? WEIR_ERR_NOT_LIVE : WEIR_ERR_DAMAGED;
}

// The call goes through a volatile pointer, so that no optimiser drops it ahead of a free.
void wr_array_wipe(const weir_array_pool *pool, wr_array_header *header) {
    static void *(*const volatile set_bytes)(void *, int, size_t) = memset;
    size_t most = (wr_array_bytes(pool, wr_class_if_live(pool, header), header) - pool->offset) /
                  pool->element_size;
    set_bytes(header + 1, 0, wr_min(wr_array_length(pool, header), most) * pool->element_size);
}

static weir_status take_array_back(weir_array_pool *pool, void *array, const char *call) {
    if (WEIR_UNLIKELY(wr_array_tracker(pool))) {
        wr_arrays_check_bounds(pool, array, call);
    }
    weir_status status = check_array(pool, array);
    if (status == WEIR_ERR_DAMAGED) {
        return wr_arrays_refuse_damaged(pool, array, call);
    }
    if (status != WEIR_OK) {
        return wr_block_refuse(pool->heap, status, call, array);
    }
    wr_array_header *header = weir_impl_array_header_of(array);
    if (pool->wipe) {
        wr_array_wipe(pool, header);
    }
    if (WEIR_UNLIKELY(wr_array_tracker(pool))) {
        wr_arrays_keep_tracked(pool, header, call);
    } else {
        wr_arrays_keep(pool, header, call);
    }
    return WEIR_OK;
}

weir_status weir_impl_array_release_slowly(weir_array_pool *pool, void *array) {
    static const char call[] = "weir_array_pool_release";
    if (!pool) {
        return WEIR_ERR_NULL;
    }
    // Memory from an allocator is out of the inline code's reach.
    uintptr_t header = (uintptr_t)weir_impl_array_header_of(array);
    if (!pool->wipe && !pool->heap->poisoning && !wr_array_tracker(pool) &&
        weir_impl_is_listed(&pool->heap->memory.directory->frames, header) &&
        weir_impl_array_release_plainly(&pool->fast, array)) {
        return WEIR_OK;
    }
    wr_call entered;
    if (!wr_call_enter(&pool->heap->context, &entered, call, WR_CALLER)) {
        return WEIR_ERR_WRONG_THREAD;
    }
    weir_status status = take_array_back(pool, array, call);
    wr_call_leave(&entered);
    return status;
}

weir_status(weir_array_pool_release)(weir_array_pool *pool, void *array) {
    return weir_impl_array_release(pool, array);
}

ptrdiff_t weir_array_pool_length(const weir_array_pool *pool, const void *array) {
    bool is_live = pool && check_array(pool, array) == WEIR_OK;
    return is_live ? (ptrdiff_t)wr_array_length(pool, weir_impl_array_header_of(array)) : -1;
}
