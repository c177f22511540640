// The order in which queues of idle elements give up their oldest.
//
// A request or a recovery only notes that its queue has changed, in O(1). The ranking catches up
// when a victim is wanted, in pieces that a time limit can stop between.
#ifndef WR_EVICT_RANKING_H
#define WR_EVICT_RANKING_H

#include "core/deadline.h"
#include "core/list.h"

#include <weir/budget.h>

// What may evict a queue's elements, from the least protected to the most.
typedef enum wr_protection {
    WR_UNPROTECTED,
    WR_PROTECTED_FROM_BUDGET, // by a plan
    WR_PROTECTED_UNTIL_LOW_MEMORY,
    WR_PROTECTIONS,
} wr_protection;

// A queue, as its owner describes it. All but `count` are of its oldest evictable element.
typedef struct wr_queue_summary {
    size_t count; // of evictable elements; with none, the rest is not read
    uint64_t since_ns;
    uint64_t order; // of queuing, which breaks ties
    double value;
    wr_protection protection;
} wr_queue_summary;

typedef enum wr_rank_heap {
    WR_BY_AGE,    // every queue that has an evictable element, the unprotected first
    WR_BY_VALUE,  // the unprotected ones that were old enough when last looked at
    WR_TOO_YOUNG, // the other unprotected ones, by age
    WR_RANK_HEAPS,
} wr_rank_heap;

typedef struct wr_ranked {
    wr_link changed; // among those whose places are out of date, or to itself
    wr_queue_summary as_placed;
    uint32_t places[WR_RANK_HEAPS];
} wr_ranked;

typedef struct wr_ranking {
    wr_link changed;
    wr_ranked **heaps; // one array after another, each of `capacity`
    size_t counts[WR_RANK_HEAPS];
    size_t capacity;
    size_t members;
    size_t elements[WR_PROTECTIONS]; // as of the last catching up
    uint64_t none_older_ns;          // no unprotected element was queued before this
    wr_queue_summary (*summarise)(const wr_ranked *ranked);
} wr_ranking;

typedef struct wr_victim_query {
    weir_eviction order;
    wr_protection most_protection; // the protected go last, by age
    uint64_t min_idle_ns;
} wr_victim_query;

void wr_ranking_init(wr_ranking *ranking, wr_queue_summary (*summarise)(const wr_ranked *ranked));
void wr_ranking_free(const wr_ranking *ranking, wr_context *context);

// False when out of memory.
bool wr_ranking_add(wr_ranking *ranking, wr_ranked *ranked, wr_context *context);
void wr_ranking_remove(wr_ranking *ranking, wr_ranked *ranked);

// Gives memory back if most members have gone.
void wr_ranking_shrink(wr_ranking *ranking, wr_context *context);

static inline void wr_ranking_note_change(wr_ranking *ranking, wr_ranked *ranked) {
    if (WEIR_UNLIKELY(wr_list_empty(&ranked->changed))) {
        wr_list_push_back(&ranking->changed, &ranked->changed);
    }
}

// For an element that a dry run has put back.
static inline void wr_ranking_note_return(wr_ranking *ranking, wr_ranked *ranked,
                                          uint64_t since_ns) {
    ranking->none_older_ns = since_ns < ranking->none_older_ns ? since_ns : ranking->none_older_ns;
    wr_ranking_note_change(ranking, ranked);
}

// For a change that affects every queue.
void wr_ranking_note_all_changed(wr_ranking *ranking);

void wr_ranking_rescale(const wr_ranking *ranking, double factor);

// Stores the queue to evict from next, or NULL if there is none. False if time ran out first.
bool wr_ranking_next(wr_ranking *ranking, const wr_victim_query *query, uint64_t now_ns,
                     const wr_deadline *deadline, wr_ranked **next);

// The earliest time at which an unprotected element may have been idle for `age_ns`, or UINT64_MAX
// if there is none.
uint64_t wr_ranking_first_time_aged(const wr_ranking *ranking, uint64_t age_ns);

#endif
