#include "heap/blocks.h"

#include "debug/delay.h"
#include "heap/classes.h"
#include "heap/pages.h"
#include "heap/spans.h"

// Inline code counts on this for any size that is a multiple of it, whatever max_align_t needs.
#define NATURAL_ALIGNMENT ((size_t)16)

static void *take_own_span(weir_heap *heap, size_t size, size_t alignment, bool *is_zeroed,
                           weir_status *status) {
    wr_span_request request = {.bytes = wr_align_up(wr_max(size, 1), 8),
                               .alignment = wr_max(alignment, NATURAL_ALIGNMENT)};
    wr_span *span = wr_heap_take_span(heap, request, !heap->poisoning, is_zeroed, status);
    if (!span && *status == WEIR_ERR_CAP && wr_pages_give_empty(heap)) {
        span = wr_heap_take_span(heap, request, !heap->poisoning, is_zeroed, status);
    }
    if (!span) {
        return NULL;
    }
    span->as.page = (weir_impl_page){.size_class = WR_OWN_SPAN};
    wr_spans_append(&heap->own_spans, span);
    return span->start;
}

// A size that is a multiple of an alignment has a class that is one too, unless that is fitted.
static wr_size_class *class_to_use(weir_heap *heap, size_t size, size_t alignment) {
    wr_size_class *size_class = wr_class_for(heap, size);
    wr_size_class *fitted = &heap->classes[size_class->fitted];
    return size_class->fitted && size <= fitted->block_size && alignment <= NATURAL_ALIGNMENT
               ? fitted
               : size_class;
}

static inline void *take_any_block(weir_heap *heap, size_t size, size_t alignment, bool *is_zeroed,
                                   weir_status *status, const char *call) {
    size_t rounded = alignment ? wr_align_up(wr_max(size, 1), alignment) : size;
    if (rounded > heap->largest_class_size || alignment > wr_memory_free_alignment(&heap->memory)) {
        return take_own_span(heap, size, alignment, is_zeroed, status);
    }
    wr_size_class *size_class = class_to_use(heap, rounded, alignment);
    void *block = weir_impl_page_take(size_class->current);
    return block ? block : wr_pages_take_block(heap, size_class, rounded, status, call);
}

void *wr_block_take(weir_heap *heap, size_t size, size_t alignment, bool *is_zeroed,
                    const char *call) {
    weir_status status = WEIR_ERR_NO_MEMORY;
    if (WEIR_UNLIKELY(size > WR_MAX_BLOCK_SIZE || alignment > WR_MAX_BLOCK_SIZE / 2)) {
        wr_reportf(&heap->context, status, call, "the size is too large; was it negative?");
        return NULL;
    }
    // What debugging holds back comes a block at a time, or a whole page would be given up.
    void *block = NULL;
    do {
        block = take_any_block(heap, size, alignment, is_zeroed, &status, call);
    } while (WEIR_UNLIKELY(!block) && wr_delay_end_oldest(wr_tracker_of(&heap->context)));
    if (WEIR_UNLIKELY(!block) && status != WEIR_ERR_CAP && !heap->fails_quietly) {
        wr_report(&heap->context, status, call, NULL);
    }
    return block;
}

weir_status wr_block_find(const weir_heap *heap, const void *pointer, wr_block *block) {
    wr_span *span = wr_memory_find(&heap->memory, heap, pointer);
    if (!span) {
        return WEIR_ERR_FOREIGN;
    }
    *block = (wr_block){span, span->start};
    if (wr_is_own_span(span)) {
        return WEIR_OK;
    }
    const weir_impl_page *page = &span->as.page;
    uint64_t offset = (uintptr_t)pointer - (uintptr_t)span->start;
    block->start += (offset * page->reciprocal >> 32) * page->block_size;
    bool is_free = offset >= page->carved || (weir_impl_has_link((uintptr_t)block->start) &&
                                              wr_page_has_free(span, block->start));
    return is_free ? WEIR_ERR_NOT_LIVE : WEIR_OK;
}

bool wr_own_span_holds(const weir_heap *heap, const void *pointer) {
    WR_EACH_SPAN(span, heap->own_spans) {
        if (wr_span_holds(span, pointer)) {
            return true;
        }
    }
    return false;
}

weir_status wr_block_refuse(weir_heap *heap, weir_status status, const char *call,
                            const void *pointer) {
    if (status == WEIR_ERR_FOREIGN && wr_own_span_holds(heap, pointer)) {
        status = WEIR_ERR_INTERIOR;
    }
    return wr_report(&heap->context, status, call, pointer);
}

void wr_block_free(weir_heap *heap, wr_block block) {
    if (wr_is_own_span(block.span)) {
        wr_spans_remove(&heap->own_spans, block.span);
        wr_heap_give_span(heap, block.span);
    } else if (weir_impl_page_put(block.span, (uintptr_t)block.start)) {
        weir_impl_heap_relist_page(heap, block.span);
    }
}
