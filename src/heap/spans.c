#include "heap/spans.h"

#include "core/poison.h"

static void note_growth(weir_heap *heap) {
    heap->peak_bytes = wr_max(heap->peak_bytes, heap->context.bytes);
    if (!heap->is_inline_shut) {
        heap->fast.range = heap->memory.range;
    }
}

static bool is_within_cap(const weir_heap *heap, size_t more) {
    return more <= wr_sub_or_zero(heap->max_bytes, heap->context.bytes);
}

wr_span *wr_heap_take_span(weir_heap *heap, wr_span_request request, bool is_one_block,
                           bool *is_zeroed, weir_status *status) {
    *status = WEIR_ERR_CAP;
    if (!is_within_cap(heap, wr_memory_cost(&heap->memory, request.bytes, is_one_block))) {
        return NULL;
    }
    request.owner = heap;
    wr_span *span = wr_memory_take(&heap->memory, &request, is_zeroed);
    wr_span *list = NULL;
    if (span) {
        wr_spans_append(&list, span);
    }
    if (!span || !wr_memory_list(&heap->memory, list, is_one_block)) {
        if (span) {
            wr_memory_give(&heap->memory, span);
        }
        *status = heap->memory.buffer ? WEIR_ERR_CAP : WEIR_ERR_NO_MEMORY;
        return NULL;
    }
    if (heap->poisoning) {
        wr_unpoison_raw(span->start, span->bytes);
    }
    note_growth(heap);
    return span;
}

// An allocator may write to what it gets back. Free room in a buffer stays poisoned.
void wr_heap_give_span(weir_heap *heap, wr_span *span) {
    if (heap->poisoning) {
        (heap->memory.buffer ? wr_poison : wr_unpoison_raw)(span->start, span->bytes);
    }
    heap->given_start = (uintptr_t)span->start;
    heap->given_bytes = span->bytes;
    wr_memory_give(&heap->memory, span);
}

bool wr_heap_resize_span(weir_heap *heap, wr_span *span, size_t bytes) {
    size_t more = wr_align_up(bytes, WEIR_IMPL_UNIT) - wr_min(bytes, span->bytes);
    bool done = (bytes <= span->bytes || is_within_cap(heap, more)) &&
                wr_memory_resize(&heap->memory, span, bytes);
    note_growth(heap);
    return done;
}
