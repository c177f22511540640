#include "element/queue.h"

bool wr_queue_init(wr_queue *queue, weir_source *source) {
    weir_runtime *runtime = source->runtime;
    *queue = (wr_queue){.source = source};
    wr_list_init(&queue->evictable);
    wr_list_init(&queue->kept);
    return wr_ranking_add(&runtime->budget.ranking, &queue->rank, &runtime->context);
}

void wr_queue_retire(wr_queue *queue) {
    wr_ranking_remove(&queue->source->runtime->budget.ranking, &queue->rank);
}

static wr_queue *queue_of(const wr_element *idle) {
    return idle->state == WR_QUEUED ? &idle->source->queue : &idle->pool->queue;
}

// Children that stay attached to an idle owner are memory that it retains.
static void set_dormancy(const wr_element *owner, bool dormant) {
    WR_EACH_LINK(pool_link, &owner->pools) {
        WR_EACH_LINK(link, &WR_CONTAINER(pool_link, wr_child_pool, link)->leases) {
            wr_element *child = WR_CONTAINER(link, wr_lease, in_pool)->element;
            if (!child->source->desc.unique) {
                wr_change_state(child, WR_ACTIVE, dormant ? WR_DORMANT : WR_IN_USE);
                set_dormancy(child, dormant);
            }
        }
    }
}

// Brings an element's children, and the count of events that it got while idle, in line with its
// state. A dying owner's children stay dormant, and so go on counting, until they go too.
static inline void follow_idleness(wr_element *element) {
    bool idle = wr_is_idle(element);
    element->source->checks.idle_deliveries += idle ? 0 : element->deliveries;
    element->deliveries = 0;
    if (!wr_list_empty(&element->pools) && element->state != WR_DYING) {
        set_dormancy(element, idle);
    }
}

void wr_follow_plain_change(wr_element *element) {
    wr_tally_extras(element);
    follow_idleness(element);
}

void wr_queue_add(wr_queue *queue, wr_element *element, bool evictable) {
    weir_runtime *runtime = wr_runtime_of(element);
    wr_change_state(element, queue == &element->source->queue ? WR_QUEUED : WR_OWNER_QUEUED,
                    evictable ? WR_EVICTABLE : WR_KEPT);
    wr_queue_link(queue, evictable ? &queue->evictable : &queue->kept, element, runtime);
    queue->kept_count += !evictable;
    follow_idleness(element);
    WR_NOTIFY(runtime, queued, element);
}

static void unlink_idle(const wr_element *element) {
    queue_of(element)->kept_count -= element->idleness == WR_KEPT;
    wr_queue_unlink(queue_of(element), element, wr_runtime_of(element));
}

// Undoes the last unlink_idle that has not been undone.
static void relink_idle(wr_element *element) {
    wr_queue *queue = queue_of(element);
    wr_ranking *ranking = &wr_runtime_of(element)->budget.ranking;
    queue->count++;
    queue->kept_count += element->idleness == WR_KEPT;
    wr_list_insert(element->link.prev, &element->link, element->link.next);
    wr_ranking_note_return(ranking, &queue->rank, element->since_ns);
}

void wr_queue_remove(wr_element *element, wr_element_state state) {
    unlink_idle(element);
    wr_list_init(&element->link);
    wr_change_state(element, state, WR_IN_USE);
    follow_idleness(element);
}

typedef struct worth {
    double ns;
    double bytes;
} worth;

static void add_worth(worth *sum, const weir_source *source, double bytes, size_t count) {
    weir_runtime *runtime = source->runtime;
    wr_asset_cost asset = wr_assets_idle_share(runtime->desc.assets, source->desc.asset_key, count);
    sum->ns += (double)count * (1 + (double)wr_rebuild_ns(&source->costs)) + (double)asset.load_ns;
    sum->bytes += (double)count * bytes + (double)asset.bytes;
}

// An owner takes with it the children that cannot outlive it, their cost as well as their size.
static double value_of(const wr_element *element) {
    const weir_source *source = element->source;
    const weir_runtime *runtime = source->runtime;
    worth sum = {0, 1};
    add_worth(&sum, source,
              (double)(element->bytes + wr_if_own_counts(runtime, wr_own_bytes_of(element))), 1);
    WR_EACH_LINK(link, &element->pools) {
        const wr_child_pool *pool = WR_CONTAINER(link, wr_child_pool, link);
        const wr_tally *tally = &pool->queue.source->tally;
        if (pool->mode == WEIR_DESTROY_WITH_OWNER && pool->member_count &&
            tally->count[WR_ACTIVE]) {
            double mean = (double)tally->bytes / (double)tally->count[WR_ACTIVE];
            add_worth(&sum, pool->queue.source,
                      mean + (double)wr_if_own_counts(runtime, WR_ELEMENT_OWN_BYTES),
                      pool->member_count);
        }
    }
    if (sum.bytes - 1 > (double)wr_most_idle_bytes(&runtime->budget.limits)) {
        return -1; // no other eviction can save it
    }
    double rate = wr_demand_rate(&source->demand, source->tally.count[WR_ACTIVE],
                                 source->counters.peak_active);
    return rate * sum.ns / sum.bytes;
}

static wr_protection protection_of(const weir_source *source) {
    if (source->desc.low_memory_only) {
        return WR_PROTECTED_UNTIL_LOW_MEMORY;
    }
    bool may_evict = source->planning.is_listed && !source->planning.low_memory_only;
    return source->runtime->budget.limits.plan_protects && !may_evict ? WR_PROTECTED_FROM_BUDGET
                                                                      : WR_UNPROTECTED;
}

wr_queue_summary wr_summarise_queue(const wr_ranked *rank) {
    const wr_queue *queue = WR_CONTAINER(rank, wr_queue, rank);
    if (queue->count == queue->kept_count) {
        return (wr_queue_summary){0};
    }
    const wr_element *oldest = wr_victim_in(rank);
    return (wr_queue_summary){queue->count - queue->kept_count, oldest->since_ns, oldest->as.order,
                              value_of(oldest), protection_of(queue->source)};
}

// An element that lives on keeps its asset, though no longer as an idle one.
static void pretend_gone(wr_element *element, bool lives_on, wr_element **undo) {
    weir_runtime *runtime = wr_runtime_of(element);
    if (wr_is_idle(element)) {
        unlink_idle(element);
    }
    wr_tally_element(element, SIZE_MAX);
    wr_assets_set_use(runtime->desc.assets, element->asset,
                      lives_on ? WR_ASSET_IN_USE : WR_ASSET_UNUSED, NULL);
    element->ending = WR_ENDING_IN_DRY_RUN;
    element->scratch.undo = *undo;
    *undo = element;
}

// A child that survives leaves the idle counts too, for the ready list, but keeps its own children.
void wr_pretend_evicted(wr_element *element, wr_element **undo) {
    pretend_gone(element, false, undo);
    WR_EACH_LINK(pool_link, &element->pools) {
        const wr_child_pool *pool = WR_CONTAINER(pool_link, wr_child_pool, link);
        WR_EACH_LINK(link, &pool->members) {
            wr_element *child = WR_CONTAINER(link, wr_element, member);
            if (child->ending != WR_NOT_ENDING || child->state == WR_DYING) {
                continue;
            }
            if (wr_goes_with_owner(child)) {
                wr_pretend_evicted(child, undo);
            } else {
                pretend_gone(child, true, undo);
            }
        }
    }
}

void wr_stop_pretending(wr_element *undo) {
    while (undo) {
        wr_element *element = undo;
        undo = element->scratch.undo;
        element->scratch.search = 0;
        element->ending = WR_NOT_ENDING;
        wr_tally_element(element, 1);
        wr_tally_asset_use(element);
        if (wr_is_idle(element)) {
            relink_idle(element);
        }
    }
}
