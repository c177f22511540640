// The inline half of heap.h. Nothing named weir_impl_ is for users, and it changes with each minor
// version. docs/architecture.md explains the layout.
#ifndef WEIR_HEAP_INLINE_H
#define WEIR_HEAP_INLINE_H

#ifndef WEIR_HEAP_H
#error "include weir/heap.h instead"
#endif

#include "memory_inline.h"

WEIR_BEGIN_DECLS

// Sizes up to this find their page in a table.
#define WEIR_IMPL_SMALL_SIZE ((size_t)1024)

// The start of every weir_heap. Inline code is kept out by an empty range and pages with no room.
typedef struct weir_impl_heap {
    weir_impl_range range;
    weir_impl_span *pages[WEIR_IMPL_SMALL_SIZE / 8 + 1]; // by size, in steps of 8 bytes
} weir_impl_heap;

WEIR_API void *weir_impl_heap_alloc(weir_heap *heap, size_t size);
WEIR_API void *weir_impl_heap_alloc_aligned(weir_heap *heap, size_t size, size_t alignment);
WEIR_API void *weir_impl_heap_realloc(weir_heap *heap, void *block, size_t size);
WEIR_API weir_status weir_impl_heap_free(weir_heap *heap, void *block);
// Deals with a page whose count has reached zero.
WEIR_API void weir_impl_heap_relist_page(weir_heap *heap, weir_impl_span *span);

WEIR_INLINE weir_impl_heap *weir_impl_heap_of(weir_heap *heap) {
    return (weir_impl_heap *)(void *)heap;
}

// A free block starts with a link: the offset of the next one, then this check on that offset and
// its own address. Zeros are never a link, since the check on an aligned offset is odd.
WEIR_INLINE uint32_t weir_impl_link_check(uintptr_t block, uint32_t next) {
    return (uint32_t)block - next + UINT32_C(0x5BD1E995);
}

WEIR_INLINE bool weir_impl_has_link(uintptr_t block) {
    return weir_impl_read32(block + 4) == weir_impl_link_check(block, weir_impl_read32(block));
}

// What a live block adds to its page's `live_sum`. The low half counts blocks, and the high half
// sums a hash of their offsets, which shows at the end whether each was freed exactly once.
WEIR_INLINE uint32_t weir_impl_live_sum_of(uint32_t offset) {
    return (offset * (offset + 0x9E38) << 10) + 1;
}

// NULL if the page has no room, or the link of its first free block is damaged.
WEIR_INLINE void *weir_impl_page_take(weir_impl_span *span) {
    weir_impl_page *page = &span->as.page;
    uint32_t offset = page->free;
    if (offset < page->carved) {
        if (WEIR_UNLIKELY(!weir_impl_has_link((uintptr_t)span->start + offset))) {
            return NULL;
        }
        page->free = weir_impl_read32((uintptr_t)span->start + offset);
    } else if (WEIR_LIKELY(page->carved < page->end)) {
        offset = page->carved;
        page->carved = offset + page->block_size;
    } else {
        return NULL;
    }
    page->live_sum += weir_impl_live_sum_of(offset);
    char *block = span->start + offset;
    WEIR_ASSUME(block != NULL);
    memset(block, 0, 8);
    return block;
}

// Whether a block that has been used starts at `offset`.
WEIR_INLINE bool weir_impl_page_has_block(const weir_impl_page *page, uintptr_t offset) {
    return WEIR_LIKELY(offset < page->carved) &&
           WEIR_LIKELY((uint32_t)offset * page->reciprocal < page->reciprocal);
}

// Links a live block into its page's list. True if the page must now change lists.
WEIR_INLINE bool weir_impl_page_put(weir_impl_span *span, uintptr_t block) {
    weir_impl_page *page = &span->as.page;
    uint32_t offset = (uint32_t)(block - (uintptr_t)span->start);
    uint32_t next = page->free;
    uint32_t live_sum = page->live_sum - weir_impl_live_sum_of(offset);
    page->free = offset;
    page->live_sum = live_sum;
    weir_impl_write32(block, next);
    weir_impl_write32(block + 4, weir_impl_link_check(block, next));
    return (uint16_t)live_sum == 0;
}

// The page of a block that is plainly live. NULL leaves the question open.
WEIR_INLINE weir_impl_span *weir_impl_page_of_live(weir_heap *heap, uintptr_t block) {
    const weir_impl_range *range = &weir_impl_heap_of(heap)->range;
    if (WEIR_LIKELY(block - range->base < range->size)) {
        WEIR_ASSUME(block != 0);
        weir_impl_span *span = weir_impl_span_at(range, block - range->base);
        WEIR_ASSUME(span != NULL);
        if (WEIR_LIKELY(span->owner == heap) &&
            weir_impl_page_has_block(&span->as.page, block - (uintptr_t)span->start) &&
            WEIR_LIKELY(!weir_impl_has_link(block))) {
            return span;
        }
    }
    return NULL;
}

WEIR_INLINE void *weir_heap_alloc(weir_heap *heap, size_t size) {
    if (WEIR_LIKELY(heap) && WEIR_LIKELY(size <= WEIR_IMPL_SMALL_SIZE)) {
        void *block = weir_impl_page_take(weir_impl_heap_of(heap)->pages[(size + 7) / 8]);
        if (WEIR_LIKELY(block)) {
            return block;
        }
    }
    return weir_impl_heap_alloc(heap, size);
}

WEIR_INLINE void *weir_heap_alloc_aligned(weir_heap *heap, size_t size, size_t alignment) {
    bool is_natural = alignment - 1 < 16 && !((size | alignment) & (alignment - 1)) && size;
    return WEIR_LIKELY(is_natural) ? weir_heap_alloc(heap, size)
                                   : weir_impl_heap_alloc_aligned(heap, size, alignment);
}

WEIR_INLINE void *weir_heap_realloc(weir_heap *heap, void *block, size_t size) {
    return block ? weir_impl_heap_realloc(heap, block, size) : weir_heap_alloc(heap, size);
}

WEIR_INLINE weir_status weir_heap_free(weir_heap *heap, void *block) {
    weir_impl_span *span =
        WEIR_LIKELY(heap) ? weir_impl_page_of_live(heap, (uintptr_t)block) : NULL;
    if (WEIR_UNLIKELY(!span)) {
        return block ? weir_impl_heap_free(heap, block) : WEIR_OK;
    }
    if (WEIR_UNLIKELY(weir_impl_page_put(span, (uintptr_t)block))) {
        weir_impl_heap_relist_page(heap, span);
    }
    return WEIR_OK;
}

WEIR_END_DECLS

#endif
