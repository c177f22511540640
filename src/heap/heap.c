// Creates, empties and destroys heaps, and counts what they hold.
#include "heap/heap.h"

#include "core/poison.h"
#include "debug/delay.h"
#include "debug/guarded.h"
#include "heap/classes.h"
#include "heap/inspect.h"
#include "heap/pages.h"
#include "heap/spans.h"
#include "heap/tracking.h"

#include <inttypes.h>

// A buffer or a cap below this leaves no room for a page of each class.
#define CRAMPED_BYTES ((size_t)1 << 20)

static size_t heap_bytes(size_t class_count) {
    return sizeof(weir_heap) + (class_count + WR_FITTED_CLASSES) * sizeof(wr_size_class);
}

// A buffer is used only as far as the cap, since its bookkeeping grows with its size.
static size_t room_of(const weir_heap_desc *desc) {
    return wr_min(desc->max_bytes ? desc->max_bytes : SIZE_MAX,
                  desc->buffer ? desc->buffer_size : SIZE_MAX);
}

static const char *fault_in_heap_desc(const weir_heap_desc *desc) {
    if (!desc->buffer) {
        return desc->buffer_size ? "buffer_size is set, but buffer is NULL" : NULL;
    }
    return room_of(desc) < WEIR_HEAP_MIN_BUFFER_SIZE
               ? "the buffer, or its cap, is too small; see WEIR_HEAP_MIN_BUFFER_SIZE"
               : NULL;
}

weir_status wr_heap_create_untracked(const weir_heap_desc *desc, weir_heap **heap,
                                     const char *call) {
    if (!heap) {
        return WEIR_ERR_NULL;
    }
    *heap = NULL;
    const weir_heap_desc given = desc ? *desc : (weir_heap_desc){0};
    wr_context context;
    weir_status status =
        wr_context_init(&context, &given.env, given.name ? given.name : "heap", call);
    if (status != WEIR_OK) {
        return status;
    }
    if (fault_in_heap_desc(&given)) {
        return wr_reportf(&context, WEIR_ERR_INVALID, call, "%s", fault_in_heap_desc(&given));
    }
    size_t room = room_of(&given);
    size_t largest = room < CRAMPED_BYTES ? WEIR_IMPL_SMALL_SIZE : WR_LARGEST_CLASS_SIZE;
    size_t class_count = wr_class_index(largest) + 1;
    if (room < heap_bytes(class_count)) {
        return wr_reportf(&context, WEIR_ERR_INVALID, call,
                          "max_bytes is less than the heap's own bookkeeping");
    }
    weir_heap *made = given.buffer
                          ? (void *)wr_align_up((uintptr_t)given.buffer, _Alignof(weir_heap))
                          : wr_allocate(&context, heap_bytes(class_count), _Alignof(weir_heap));
    if (!made) {
        return wr_report(&context, WEIR_ERR_NO_MEMORY, call, NULL);
    }
    *made = (weir_heap){.largest_class_size = largest,
                        .class_count = class_count,
                        .is_cramped = room < CRAMPED_BYTES,
                        .poisoning = wr_poison_active(),
                        .is_inline_shut = wr_poison_active(),
                        .max_bytes = room,
                        .own_directory.context = &made->context,
                        .context = context};
    wr_memory_init(&made->memory, &made->context, &made->own_directory);
    wr_list_init(&made->dependents);
    wr_pages_init(made);
    if (given.buffer) {
        char *rest = (char *)made + heap_bytes(class_count);
        size_t size = room - (size_t)(rest - (char *)given.buffer);
        made->context.bytes =
            room - wr_memory_use_buffer(&made->memory, rest, size, made->is_cramped);
    }
    made->peak_bytes = made->context.bytes;
    *heap = made;
    return WEIR_OK;
}

weir_status weir_heap_create(const weir_heap_desc *desc, weir_heap **heap) {
    weir_status status = wr_heap_create_untracked(desc, heap, __func__);
    if (WR_HAS_DEBUG && status == WEIR_OK) {
        wr_heap_start_tracking(*heap);
    }
    return status;
}

// `visit` may give its span back.
static void each_span_in(wr_span *list, void (*visit)(wr_span *span, void *user), void *user) {
    const wr_span *last = list ? list->prev : NULL;
    for (wr_span *span = list, *next; span; span = next) {
        next = span == last ? NULL : span->next;
        visit(span, user);
    }
}

static void each_span(const weir_heap *heap, void (*visit)(wr_span *span, void *user), void *user) {
    each_span_in(heap->own_spans, visit, user);
    each_span_in(heap->full_pages, visit, user);
    for (size_t i = 0; i < heap->class_count + heap->fitted_count; i++) {
        each_span_in(heap->classes[i].partial, visit, user);
        if (heap->classes[i].current->owner) {
            visit(heap->classes[i].current, user);
        }
    }
}

static void count_span(wr_span *span, void *user) {
    weir_heap_counts *counts = user;
    size_t live = wr_is_own_span(span) ? 1 : wr_page_live_count(span->owner, span);
    counts->live += live;
    counts->live_bytes += live * wr_block_size_in(span);
}

weir_heap_counts weir_heap_get_counts(const weir_heap *heap) {
    weir_heap_counts counts = {0};
    if (heap) {
        each_span(heap, count_span, &counts);
        counts.live -= wr_min(heap->set_aside, counts.live);
        counts.live_bytes -= wr_min(heap->set_aside_bytes, counts.live_bytes);
        if (wr_heap_is_tracked(heap) && wr_is_debugging(&heap->context)) {
            counts.live = heap->recorded + heap->unrecorded;
            counts.live_bytes = heap->recorded_bytes;
        }
        counts.bytes = heap->context.bytes;
        counts.peak_bytes = heap->peak_bytes;
    }
    return counts;
}

wr_link *wr_heap_dependents(weir_heap *heap) {
    return &heap->dependents;
}

const wr_context *wr_heap_context(const weir_heap *heap) {
    return &heap->context;
}

typedef struct block_visitor {
    void (*visit)(void *data, void *user);
    void *user;
} block_visitor;

static void visit_blocks(wr_span *span, void *user) {
    const block_visitor *visitor = user;
    size_t end = wr_is_own_span(span) ? 1 : span->as.page.carved;
    for (size_t offset = 0; offset < end; offset += wr_block_size_in(span)) {
        wr_block block = {span, span->start + offset};
        if (wr_is_own_span(span) || !weir_impl_has_link((uintptr_t)block.start)) {
            visitor->visit(wr_heap_data_of(span->owner, block), visitor->user);
        }
    }
}

void wr_heap_each_block(weir_heap *heap, void (*visit)(void *data, void *user), void *user) {
    each_span(heap, visit_blocks, &(block_visitor){visit, user});
}

static void give_span(wr_span *span, void *heap) {
    wr_heap_give_span(heap, span);
}

// A call that is reporting still has its pages in hand, so this and destruction are refused then.
static weir_status reset_heap(weir_heap *heap, const char *call) {
    if (heap->context.reporting) {
        return WEIR_ERR_BUSY;
    }
    if (wr_heap_is_tracked(heap)) {
        wr_heap_release_all_tracked(heap, call);
    }
    each_span(heap, give_span, heap);
    wr_pages_init(heap);
    heap->own_spans = NULL;
    heap->set_aside = heap->set_aside_bytes = 0;
    return WEIR_OK;
}

weir_status weir_heap_reset(weir_heap *heap) {
    WR_RETURN_GUARDED(heap, heap ? reset_heap(heap, __func__) : WEIR_ERR_NULL);
}

static weir_status trim_heap(weir_heap *heap) {
    wr_delay_end_all(wr_tracker_of(&heap->context));
    wr_pages_give_empty(heap);
    wr_memory_purge(&heap->memory, wr_sub_or_zero(heap->peak_bytes, heap->context.bytes));
    return WEIR_OK;
}

weir_status weir_heap_trim(weir_heap *heap) {
    WR_RETURN_GUARDED(heap, heap ? trim_heap(heap) : WEIR_ERR_NULL);
}

static weir_status destroy_heap(weir_heap *heap, const char *call) {
    if (heap->context.reporting) {
        return WEIR_ERR_BUSY;
    }
    weir_heap_counts counts = weir_heap_get_counts(heap);
    if (counts.live) {
        wr_reportf(&heap->context, WEIR_ERR_LEAK, call,
                   "%" PRIuPTR " %s never freed, of %" PRIuPTR " bytes in all",
                   (uintptr_t)counts.live, counts.live == 1 ? "block was" : "blocks were",
                   (uintptr_t)counts.live_bytes);
    }
    if (wr_heap_is_tracked(heap)) {
        wr_heap_release_all_tracked(heap, call);
    }
    wr_list_orphan_all(&heap->dependents);
    wr_tracker_close(&heap->context);
    each_span(heap, give_span, heap);
    if (!heap->memory.buffer) {
        wr_memory_purge_excess(&heap->memory, heap->peak_bytes);
        wr_map_free(&heap->own_directory.frames, &heap->context);
        wr_free(&heap->context, heap, heap_bytes(heap->class_count));
    } else if (heap->poisoning) {
        wr_unpoison_raw((void *)heap->memory.range.base, heap->memory.range.size);
    }
    return WEIR_OK;
}

weir_status weir_heap_destroy(weir_heap *heap) {
    WR_RETURN_GUARDED(heap, heap ? destroy_heap(heap, __func__) : WEIR_OK);
}
