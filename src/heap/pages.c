#include "heap/pages.h"

#include "core/virtual_memory.h"
#include "heap/classes.h"
#include "heap/spans.h"

#define NO_BLOCK (UINT32_MAX - 7)

enum {
    FIRST_PAGE_BYTES = 4 << 10,
    USUAL_PAGE_BYTES = 64 << 10,
    LEAST_BLOCKS_IN_USUAL_PAGE = 8,
    PAGES_PER_DOUBLING = 8,
    PAGE_BYTES_TRIED = 8 << 10,
    PAGES_BEFORE_POPULATING = 48,
    GIVE_BACK_EVERY_BYTES = 64 << 10,
};

static const wr_span no_page = {.as.page.free = NO_BLOCK};

static void set_current(weir_heap *heap, wr_size_class *size_class, const wr_span *span) {
    size_class->current = (wr_span *)span;
    if (size_class->block_size <= WEIR_IMPL_SMALL_SIZE && !heap->is_inline_shut) {
        for (size_t step = size_class->first_step; step <= size_class->block_size / 8U; step++) {
            heap->fast.pages[step] = (wr_span *)span;
        }
    }
}

void wr_pages_init(weir_heap *heap) {
    for (size_t i = 0; i < heap->class_count + WR_FITTED_CLASSES; i++) {
        size_t size = i < heap->class_count ? wr_class_size(i) : 0;
        heap->classes[i] = (wr_size_class){
            .current = (wr_span *)&no_page, .block_size = (uint16_t)size, .first_step = UINT8_MAX};
    }
    for (size_t step = WEIR_IMPL_SMALL_SIZE / 8 + 1; step-- > 0;) {
        heap->fast.pages[step] = (wr_span *)&no_page;
        wr_class_for(heap, step * 8)->first_step = (uint8_t)step;
    }
    heap->fitted_count = heap->block_capacity = 0;
    heap->full_pages = NULL;
}

static size_t capacity_of(const weir_impl_page *page) {
    return (size_t)((uint64_t)page->end * page->reciprocal >> 32);
}

static void set_count(weir_impl_page *page, size_t count) {
    page->live_sum = (page->live_sum & ~(uint32_t)UINT16_MAX) | (uint32_t)count;
}

static bool is_current_page(const weir_heap *heap, const wr_span *span) {
    return heap->classes[span->as.page.size_class].current == span;
}

size_t wr_page_live_count(const weir_heap *heap, const wr_span *span) {
    const weir_impl_page *page = &span->as.page;
    return page->is_full ? capacity_of(page)
                         : (uint16_t)page->live_sum - (size_t)is_current_page(heap, span);
}

bool wr_page_has_free(const wr_span *span, const void *block) {
    const weir_impl_page *page = &span->as.page;
    uint32_t offset = page->free;
    for (size_t left = capacity_of(page); left && offset < page->carved; left--) {
        uintptr_t each = (uintptr_t)span->start + offset;
        if (each == (uintptr_t)block || !weir_impl_has_link(each)) {
            return true; // past damage, a sound link is the best evidence that there is
        }
        offset = weir_impl_read32(each);
    }
    return offset < page->carved;
}

// Rebuilds the list and `live_sum` from the links that are sound. Any other block counts as live,
// so one that was damaged while it was free is never used again.
WR_COLD static void repair_page(weir_heap *heap, wr_span *span, const char *call) {
    weir_impl_page *page = &span->as.page;
    const void *culprit = page->free < page->carved ? span->start + page->free : NULL;
    size_t was_live = wr_page_live_count(heap, span);
    page->free = NO_BLOCK;
    page->live_sum = is_current_page(heap, span);
    for (uint32_t offset = page->carved; offset;) {
        offset -= page->block_size;
        page->live_sum += weir_impl_live_sum_of(offset);
        if (weir_impl_has_link((uintptr_t)span->start + offset)) {
            (void)weir_impl_page_put(span, (uintptr_t)span->start + offset);
        }
    }
    if (culprit && !weir_impl_has_link((uintptr_t)culprit)) {
        size_t live = wr_page_live_count(heap, span);
        size_t lost = wr_sub_or_zero(live, was_live);
        heap->set_aside += lost;
        heap->set_aside_bytes += lost * page->block_size;
        wr_report_because(&heap->context, WEIR_ERR_DAMAGED, call, culprit,
                          "a freed block was overwritten, so it has been set aside");
    } else {
        wr_report_because(&heap->context, WEIR_ERR_DAMAGED, call, span->start,
                          "a block in this page was freed, overwritten and freed again");
    }
}

static void give_page(weir_heap *heap, wr_size_class *size_class, wr_span *span) {
    size_class->pages = (uint16_t)(wr_max(size_class->pages, 1) - 1);
    heap->block_capacity -= capacity_of(&span->as.page);
    wr_heap_give_span(heap, span);
}

void weir_impl_heap_relist_page(weir_heap *heap, wr_span *span) {
    weir_impl_page *page = &span->as.page;
    wr_size_class *size_class = &heap->classes[page->size_class];
    if (page->is_full) {
        page->is_full = false;
        set_count(page, capacity_of(page) - 1);
        wr_spans_remove(&heap->full_pages, span);
        wr_spans_append(&size_class->partial, span);
        if ((uint16_t)page->live_sum) {
            return;
        }
    }
    if (WEIR_UNLIKELY(page->live_sum || size_class->current == span)) {
        repair_page(heap, span, "weir_heap_free");
        return;
    }
    wr_spans_remove(&size_class->partial, span);
    give_page(heap, size_class, span);
}

bool wr_pages_give_empty(weir_heap *heap) {
    bool any = false;
    for (size_t i = 0; i < heap->class_count + heap->fitted_count; i++) {
        wr_size_class *size_class = &heap->classes[i];
        wr_span *span = size_class->current;
        if (span->as.page.live_sum == 1) {
            set_current(heap, size_class, &no_page);
            give_page(heap, size_class, span);
            any = true;
        }
    }
    heap->bytes_at_last_give_back = heap->context.bytes;
    return any;
}

// A class's pages grow with their number, so that its newest is a small part of what it holds. Of a
// few sizes from there up, this takes the one whose end wastes least.
static size_t page_bytes(const weir_heap *heap, const wr_size_class *size_class) {
    size_t size = size_class->block_size;
    if (heap->is_cramped) {
        return wr_align_up(size, WEIR_IMPL_UNIT);
    }
    size_t most = wr_max(USUAL_PAGE_BYTES, LEAST_BLOCKS_IN_USUAL_PAGE * size);
    size_t doublings = wr_min(size_class->pages / PAGES_PER_DOUBLING, 5);
    size_t least = wr_max(wr_min((size_t)FIRST_PAGE_BYTES << doublings, most), 2 * size);
    size_t best = wr_align_up(least, WEIR_IMPL_UNIT);
    for (size_t bytes = best; bytes < least + PAGE_BYTES_TRIED && best % size > best / 128;
         bytes += WEIR_IMPL_UNIT) {
        best = bytes % size * best < best % size * bytes ? bytes : best;
    }
    return best;
}

// A huge page may stay mostly unused. The heap risks that once it is small beside the whole, or
// beside the 8 bytes a block that a header would have taken.
static wr_span_use use_of_page(const weir_heap *heap, const wr_size_class *size_class) {
    if (heap->context.bytes / 24 + heap->block_capacity * 8 >= WR_HUGE_PAGE) {
        return WR_USE_MORE;
    }
    return size_class->pages < PAGES_BEFORE_POPULATING ? WR_USE_SOME : WR_USE_ALL;
}

static wr_span *new_page(weir_heap *heap, wr_size_class *size_class, size_t bytes,
                         weir_status *status) {
    wr_span_request request = {.bytes = bytes,
                               .alignment = wr_memory_free_alignment(&heap->memory),
                               .use = use_of_page(heap, size_class)};
    wr_span *span = wr_heap_take_span(heap, request, false, NULL, status);
    if (span) {
        uint32_t size = size_class->block_size;
        span->as.page = (weir_impl_page){.free = NO_BLOCK,
                                         .end = (uint32_t)span->bytes / size * size,
                                         .reciprocal = UINT32_MAX / size + 1,
                                         .block_size = (uint16_t)size,
                                         .size_class = (uint8_t)(size_class - heap->classes)};
        heap->block_capacity += capacity_of(&span->as.page);
        size_class->pages = (uint16_t)wr_min(size_class->pages + 1U, UINT16_MAX);
    }
    return span;
}

// A heap that grows first gives back what its other classes no longer use.
static wr_span *grow_class(weir_heap *heap, wr_size_class *size_class, weir_status *status) {
    if (heap->context.bytes >= heap->peak_bytes &&
        heap->context.bytes >= heap->bytes_at_last_give_back + GIVE_BACK_EVERY_BYTES) {
        wr_pages_give_empty(heap);
    }
    wr_span *span = new_page(heap, size_class, page_bytes(heap, size_class), status);
    if (!span && *status == WEIR_ERR_CAP) {
        wr_pages_give_empty(heap);
        span = new_page(heap, size_class, size_class->block_size, status);
    }
    return span;
}

// A program that has many blocks of one size, such as a page cache's, would lose up to a sixteenth
// of each to rounding. So a size that needs two new pages in a row gets a class that fits it.
static void fit_class(weir_heap *heap, wr_size_class *size_class, size_t size) {
    size = wr_align_up(size, 16);
    if (size > WEIR_IMPL_SMALL_SIZE && size < size_class->block_size && size_class->pages > 2 &&
        size == size_class->last_request && !size_class->fitted &&
        size_class < heap->classes + heap->class_count && heap->fitted_count < WR_FITTED_CLASSES) {
        size_class->fitted = (uint8_t)(heap->class_count + heap->fitted_count++);
        heap->classes[size_class->fitted].block_size = (uint16_t)size;
    }
    size_class->last_request = (uint16_t)size;
}

// Takes a block from the class's pages, and makes the one that has it current. NULL if none does.
static void *take_from_pages(weir_heap *heap, wr_size_class *size_class, const char *call) {
    for (;;) {
        wr_span *span = size_class->current;
        void *block = weir_impl_page_take(span);
        if (block) {
            return block;
        }
        weir_impl_page *page = &span->as.page;
        if (span != &no_page) {
            if (WEIR_UNLIKELY(page->free < page->carved ||
                              (uint16_t)page->live_sum != capacity_of(page) + 1)) {
                repair_page(heap, span, call);
                continue;
            }
            page->is_full = true;
            set_count(page, 1);
            wr_spans_append(&heap->full_pages, span);
        }
        span = size_class->partial;
        set_current(heap, size_class, span ? span : &no_page);
        if (!span) {
            return NULL;
        }
        wr_spans_remove(&size_class->partial, span);
        span->as.page.live_sum++;
    }
}

// With no room for a page, a larger block is better than none, if it is aligned as well.
static void *borrow_larger_block(weir_heap *heap, const wr_size_class *size_class, size_t alignment,
                                 const char *call) {
    void *block = NULL;
    for (size_t i = wr_class_index(size_class->block_size); !block && i < heap->class_count; i++) {
        if (heap->classes[i].block_size % alignment == 0) {
            block = take_from_pages(heap, &heap->classes[i], call);
        }
    }
    return block;
}

void *wr_pages_take_block(weir_heap *heap, wr_size_class *size_class, size_t size,
                          weir_status *status, const char *call) {
    void *block = take_from_pages(heap, size_class, call);
    if (block) {
        return block;
    }
    wr_span *span = grow_class(heap, size_class, status);
    if (!span) {
        size_t alignment = wr_max(wr_lowest_power_of_two(size), 8);
        return *status == WEIR_ERR_CAP ? borrow_larger_block(heap, size_class, alignment, call)
                                       : NULL;
    }
    fit_class(heap, size_class, size);
    span->as.page.live_sum = 1;
    set_current(heap, size_class, span);
    return weir_impl_page_take(span);
}
