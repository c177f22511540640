#include "element/queue.h"

#include "element/element.h"
#include "element/value.h"

bool wr_queue_init(wr_queue *queue, weir_source *source) {
    *queue = (wr_queue){.source = source, .heap_index = WR_NOT_IN_HEAP};
    wr_list_init(&queue->evictable);
    wr_list_init(&queue->kept);
    wr_list_init(&queue->changed);
    if (!wr_heap_reserve(source->runtime, source->runtime->queues + 1)) {
        return false;
    }
    source->runtime->queues++;
    return true;
}

void wr_queue_retire(wr_queue *queue) {
    wr_list_remove(&queue->changed);
    wr_heap_update(queue);
    queue->source->runtime->queues--;
}

void wr_set_dormancy(const wr_element *owner, bool dormant) {
    WR_EACH_LINK(pool_link, &owner->pools) {
        WR_EACH_LINK(link, &WR_CONTAINER(pool_link, wr_child_pool, link)->leases) {
            wr_element *child = WR_CONTAINER(link, wr_lease, in_pool)->element;
            if (!child->source->desc.unique) {
                wr_tally_element(child, SIZE_MAX);
                child->dormant = dormant;
                wr_tally_element(child, 1);
                wr_set_dormancy(child, dormant);
            }
        }
    }
}

// Undoes the last wr_queue_unlink that has not been undone.
static void relink_idle(wr_element *element) {
    wr_queue *queue = element->queue;
    queue->count++;
    queue->bytes += element->bytes;
    wr_list_insert(element->link.prev, &element->link, element->link.next);
    if (element->evictable) {
        weir_runtime *runtime = wr_runtime_of(element);
        queue->ripe += element->ripe;
        wr_list_insert(element->age.prev, &element->age, element->age.next);
        if (!element->ripe && runtime->first_young == element->age.next) {
            runtime->first_young = &element->age;
        }
    }
    wr_queue_note_change(queue);
}

static wr_element *by_age(const wr_link *link) {
    return WR_CONTAINER(link, wr_element, age);
}

static void set_ripe(wr_element *element, bool ripe) {
    element->ripe = ripe;
    element->queue->ripe += ripe ? 1 : SIZE_MAX;
    wr_queue_note_change(element->queue);
}

// Moves the boundary between the ripe and the young. Each element crosses it once, unless calls ask
// for different ages.
static void ripen(weir_runtime *runtime, uint64_t min_idle_ns) {
    const wr_link *end = &runtime->by_age;
    wr_link *young = runtime->first_young;
    for (; young != end && runtime->now_ns - by_age(young)->since_ns >= min_idle_ns;
         young = young->next) {
        set_ripe(by_age(young), true);
    }
    while (young->prev != end && runtime->now_ns - by_age(young->prev)->since_ns < min_idle_ns) {
        young = young->prev;
        set_ripe(by_age(young), false);
    }
    runtime->first_young = young;
}

wr_element *wr_next_victim(weir_runtime *runtime, weir_eviction eviction, uint64_t min_idle_ns) {
    if (wr_list_empty(&runtime->by_age) ||
        runtime->now_ns - by_age(runtime->by_age.next)->since_ns < min_idle_ns) {
        return NULL;
    }
    if (eviction == WEIR_EVICT_OLDEST) {
        return by_age(runtime->by_age.next);
    }
    ripen(runtime, min_idle_ns);
    while (!wr_list_empty(&runtime->changed_queues)) {
        wr_queue *queue = WR_CONTAINER(runtime->changed_queues.next, wr_queue, changed);
        wr_list_detach(&queue->changed);
        wr_heap_update(queue);
    }
    return WR_CONTAINER(wr_heap_least(runtime)->evictable.next, wr_element, link);
}

static void pretend_gone(wr_element *element, wr_element **undo) {
    if (wr_is_idle(element)) {
        wr_queue_unlink(element);
    }
    wr_tally_element(element, SIZE_MAX);
    element->pretend_gone = true;
    element->undo = *undo;
    *undo = element;
}

// A child that survives leaves the idle counts too, for the ready list, but keeps its own children.
void wr_pretend_evicted(wr_element *element, wr_element **undo) {
    pretend_gone(element, undo);
    WR_EACH_LINK(pool_link, &element->pools) {
        const wr_child_pool *pool = WR_CONTAINER(pool_link, wr_child_pool, link);
        WR_EACH_LINK(link, &pool->members) {
            wr_element *child = WR_CONTAINER(link, wr_element, member);
            if (!child->pretend_gone && child->state != WR_DYING) {
                (wr_goes_with_owner(child) ? wr_pretend_evicted : pretend_gone)(child, undo);
            }
        }
    }
}

void wr_stop_pretending(wr_element *undo) {
    for (wr_element *element = undo; element; element = element->undo) {
        element->pretend_gone = false;
        wr_tally_element(element, 1);
        if (wr_is_idle(element)) {
            relink_idle(element);
        }
    }
}
