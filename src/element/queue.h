// The queues that idle elements are lent from, and what each is worth to the budget.
#ifndef WR_ELEMENT_QUEUE_H
#define WR_ELEMENT_QUEUE_H

#include "element/tally.h"

// False when out of memory.
bool wr_queue_init(wr_queue *queue, weir_source *source);

// The queue is empty.
void wr_queue_retire(wr_queue *queue);

static inline wr_element *wr_element_at(const wr_link *link) {
    return WR_CONTAINER(link, wr_element, link);
}

// The element to lend next, or NULL. Those that cannot be evicted are used first.
static inline wr_element *wr_queue_next(const wr_queue *queue) {
    const wr_link *list = queue->kept_count ? &queue->kept : &queue->evictable;
    return queue->count ? wr_element_at(list->prev) : NULL;
}

// The oldest evictable element of a queue that has one.
static inline wr_element *wr_victim_in(const wr_ranked *rank) {
    return wr_element_at(WR_CONTAINER(rank, wr_queue, rank)->evictable.next);
}

// These two see to the queue's own lists, and leave the element's state and `kept_count` to the
// caller. The second leaves the element's link as it was, so that a dry run can undo it.
WEIR_INLINE void wr_queue_link(wr_queue *queue, wr_link *list, wr_element *element,
                               weir_runtime *runtime) {
    element->since_ns = runtime->now_ns;
    element->as.order = ++runtime->last_order;
    queue->count++;
    wr_list_push_back(list, &element->link);
    wr_ranking_note_change(&runtime->budget.ranking, &queue->rank);
}

WEIR_INLINE void wr_queue_unlink(wr_queue *queue, const wr_element *element,
                                 weir_runtime *runtime) {
    queue->count--;
    wr_list_remove(&element->link);
    wr_ranking_note_change(&runtime->budget.ranking, &queue->rank);
}

// See wr_change_plain_state.
void wr_follow_plain_change(wr_element *element);

// Queues an element that is in no list.
void wr_queue_add(wr_queue *queue, wr_element *element, bool evictable);

// Takes an idle element out of its queue, and into `state`.
void wr_queue_remove(wr_element *element, wr_element_state state);

static inline bool wr_may_destroy(const wr_element *element) {
    return !element->source->is_never_destroyed && !wr_holds_a_unique(element);
}

// Whether destroying the pool that an element is attached to would destroy it.
static inline bool wr_goes_with_owner(const wr_element *element) {
    return element->object_stage == WR_UNBUILT ||
           (element->pool->mode == WEIR_DESTROY_WITH_OWNER && wr_may_destroy(element));
}

// For the ranking.
wr_queue_summary wr_summarise_queue(const wr_ranked *rank);

// Counts an element, and the children that would go with it, as evicted, and pushes them on
// `*undo`.
void wr_pretend_evicted(wr_element *element, wr_element **undo);

// Puts back all that were pushed, exactly as they were.
void wr_stop_pretending(wr_element *undo);

#endif
