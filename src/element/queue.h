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

static inline void wr_queue_note_change(wr_queue *queue) {
    if (WEIR_UNLIKELY(wr_list_empty(&queue->changed))) {
        wr_list_push_back(&queue->source->runtime->changed_queues, &queue->changed);
    }
}

// Children that stay attached to an idle owner are memory that it retains.
void wr_set_dormancy(const wr_element *owner, bool dormant);

// Brings an element's children and asset reference in line with its being idle or not.
static inline void wr_follow_idleness(const wr_element *element, bool idle) {
    if (WEIR_UNLIKELY(!wr_list_empty(&element->pools))) {
        wr_set_dormancy(element, idle);
    }
    if (WEIR_UNLIKELY(element->asset.bits) && !element->source->desc.unique) {
        weir_assets_set_kind(wr_runtime_of(element)->desc.assets, element->asset,
                             idle ? WEIR_ASSET_POOLED : WEIR_ASSET_ACTIVE);
    }
}

// Queues an element that is in no list, and in state `from`.
WEIR_INLINE void wr_queue_add(wr_queue *queue, wr_element *element, wr_element_state from,
                              bool evictable) {
    weir_runtime *runtime = wr_runtime_of(element);
    if (queue == &element->source->queue) {
        wr_change_state(element, from, WR_QUEUED);
    } else {
        wr_change_state(element, from, WR_OWNER_QUEUED);
    }
    element->queue = queue;
    element->since_ns = runtime->now_ns;
    element->order = ++runtime->last_order;
    element->deliveries = 0;
    element->evictable = evictable;
    queue->count++;
    queue->bytes += element->bytes;
    wr_list_push_back(evictable ? &queue->evictable : &queue->kept, &element->link);
    if (WEIR_LIKELY(evictable)) {
        element->ripe = false;
        wr_list_push_back(&runtime->by_age, &element->age);
        if (runtime->first_young == &runtime->by_age) {
            runtime->first_young = &element->age;
        }
    }
    wr_queue_note_change(queue);
    wr_follow_idleness(element, true);
    WR_NOTIFY(runtime, queued, element);
}

// The element's own links are left as they were, so that a dry run can undo this.
WEIR_INLINE void wr_queue_unlink(wr_element *element) {
    wr_queue *queue = element->queue;
    queue->count--;
    queue->bytes -= element->bytes;
    wr_list_remove(&element->link);
    if (WEIR_LIKELY(element->evictable)) {
        weir_runtime *runtime = wr_runtime_of(element);
        queue->ripe -= element->ripe;
        if (runtime->first_young == &element->age) {
            runtime->first_young = element->age.next;
        }
        wr_list_remove(&element->age);
    }
    wr_queue_note_change(queue);
}

// Takes an idle element out of its queue, and into `state`.
WEIR_INLINE void wr_queue_remove(wr_element *element, wr_element_state state) {
    wr_queue_unlink(element);
    wr_list_init(&element->link);
    if (element->state == WR_QUEUED) {
        wr_change_state(element, WR_QUEUED, state);
    } else {
        wr_change_state(element, WR_OWNER_QUEUED, state);
    }
    if (WEIR_UNLIKELY(element->deliveries)) {
        element->source->idle_deliveries += (size_t)element->deliveries;
    }
    // A dying owner's children stay dormant, and so go on counting, until they go too.
    if (state != WR_DYING) {
        wr_follow_idleness(element, false);
    }
}

// The next element to evict among those idle for `min_idle_ns`, or NULL.
wr_element *wr_next_victim(weir_runtime *runtime, weir_eviction eviction, uint64_t min_idle_ns);

// Counts an element, and the children that would go with it, as evicted, and pushes them on
// `*undo`.
void wr_pretend_evicted(wr_element *element, wr_element **undo);

// Puts back all that were pushed, exactly as they were.
void wr_stop_pretending(wr_element *undo);

#endif
