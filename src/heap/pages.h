// The pages of the heap's size classes.
//
// A page is its class's current one, or in its list of partial ones, or full. Inline code calls
// weir_impl_heap_relist_page when a page's count reaches zero. So the current page counts one block
// too many, and a full page counts only one.
#ifndef WR_PAGES_H
#define WR_PAGES_H

#include "heap/state.h"

// Gives every class a page with no room. The heap has no pages, or has given them all back.
void wr_pages_init(weir_heap *heap);

// A block of `size` or more, where the class's current page has none to give. NULL, with the reason
// in `*status`, if there is no room. Damage is reported for `call`.
void *wr_pages_take_block(weir_heap *heap, wr_size_class *size_class, size_t size,
                          weir_status *status, const char *call);

// Gives back the current pages that hold no block. False if there were none.
bool wr_pages_give_empty(weir_heap *heap);

// Whether a block is really in its page's list, since live data may look like a link.
bool wr_page_has_free(const wr_span *span, const void *block);

size_t wr_page_live_count(const weir_heap *heap, const wr_span *span);

#endif
