// Idle elements: the queues that they are lent from, and the order in which they are evicted.
//
// A request or a recovery only notes that its queue has changed, in O(1). The heap catches up when
// a victim is wanted.
#ifndef WR_QUEUE_H
#define WR_QUEUE_H

#include "element/state.h"

// Also makes room for it in the heap. False when out of memory.
bool wr_queue_init(wr_queue *queue, weir_source *source);

// The queue is empty.
void wr_queue_retire(wr_queue *queue);

// The element to lend next, or NULL. Those that cannot be evicted are used first.
static inline wr_element *wr_queue_next(const wr_queue *queue) {
    const wr_link *list = wr_list_empty(&queue->kept) ? &queue->evictable : &queue->kept;
    return wr_list_empty(list) ? NULL : WR_CONTAINER(list->prev, wr_element, link);
}

// Queues an element that is in no list, and changes its state.
void wr_queue_add(wr_queue *queue, wr_element *element, bool evictable);

// Takes an idle element out of its queue, and into `state`.
void wr_queue_remove(wr_element *element, wr_element_state state);

// The next element to evict among those idle for `min_idle_ns`, or NULL.
wr_element *wr_next_victim(weir_runtime *runtime, weir_eviction eviction, uint64_t min_idle_ns);

// Counts an element, and the children that would go with it, as evicted, and pushes them on
// `*undo`.
void wr_pretend_evicted(wr_element *element, wr_element **undo);

// Puts back all that were pushed, exactly as they were.
void wr_stop_pretending(wr_element *undo);

#endif
