#include "element/evict/ranking.h"

#include <string.h>

#define NOT_PLACED UINT32_MAX

enum {
    LEAST_RANKING_CAPACITY = 4
};

static wr_ranked **rank_heap(const wr_ranking *ranking, wr_rank_heap heap) {
    return ranking->heaps + (size_t)heap * ranking->capacity;
}

static size_t rank_heaps_bytes(size_t capacity) {
    return WR_RANK_HEAPS * capacity * sizeof(void *);
}

void wr_ranking_init(wr_ranking *ranking, wr_queue_summary (*summarise)(const wr_ranked *ranked)) {
    *ranking = (wr_ranking){.summarise = summarise};
    wr_list_init(&ranking->changed);
}

void wr_ranking_free(const wr_ranking *ranking, wr_context *context) {
    wr_free(context, ranking->heaps, rank_heaps_bytes(ranking->capacity));
}

static bool resize_rank_heaps(wr_ranking *ranking, wr_context *context) {
    size_t capacity = wr_max(ranking->members + ranking->members / 2, LEAST_RANKING_CAPACITY);
    wr_ranked **heaps = wr_allocate(context, rank_heaps_bytes(capacity), _Alignof(void *));
    if (!heaps) {
        return false;
    }
    for (size_t heap = 0; heap < WR_RANK_HEAPS && ranking->heaps; heap++) {
        memcpy(heaps + heap * capacity, rank_heap(ranking, (wr_rank_heap)heap),
               ranking->counts[heap] * sizeof(void *));
    }
    wr_ranking_free(ranking, context);
    ranking->heaps = heaps;
    ranking->capacity = capacity;
    return true;
}

bool wr_ranking_add(wr_ranking *ranking, wr_ranked *ranked, wr_context *context) {
    if (ranking->members == ranking->capacity && !resize_rank_heaps(ranking, context)) {
        return false;
    }
    *ranked = (wr_ranked){.places = {NOT_PLACED, NOT_PLACED, NOT_PLACED}};
    wr_list_init(&ranked->changed);
    ranking->members++;
    return true;
}

void wr_ranking_shrink(wr_ranking *ranking, wr_context *context) {
    if (ranking->capacity > wr_max(2 * ranking->members, LEAST_RANKING_CAPACITY)) {
        (void)resize_rank_heaps(ranking, context);
    }
}

static bool ranks_before(const wr_ranked *first, const wr_ranked *second, wr_rank_heap heap) {
    const wr_queue_summary *a = &first->as_placed;
    const wr_queue_summary *b = &second->as_placed;
    if (heap == WR_BY_VALUE && a->value != b->value) {
        return a->value < b->value;
    }
    return a->protection != b->protection ? a->protection < b->protection : a->order < b->order;
}

static void sift_ranked(const wr_ranking *ranking, wr_rank_heap heap, wr_ranked *ranked,
                        size_t at) {
    wr_ranked **items = rank_heap(ranking, heap);
    size_t count = ranking->counts[heap];
    for (; at > 0 && ranks_before(ranked, items[(at - 1) / 2], heap); at = (at - 1) / 2) {
        items[at] = items[(at - 1) / 2];
        items[at]->places[heap] = (uint32_t)at;
    }
    for (size_t child = 0; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && ranks_before(items[child + 1], items[child], heap);
        if (!ranks_before(items[child], ranked, heap)) {
            break;
        }
        items[at] = items[child];
        items[at]->places[heap] = (uint32_t)at;
    }
    items[at] = ranked;
    ranked->places[heap] = (uint32_t)at;
}

// Puts it in its place in a heap, or takes it out.
static void place_ranked(wr_ranking *ranking, wr_rank_heap heap, wr_ranked *ranked, bool belongs) {
    size_t at = ranked->places[heap];
    if (belongs) {
        sift_ranked(ranking, heap, ranked, at == NOT_PLACED ? ranking->counts[heap]++ : at);
    } else if (at != NOT_PLACED) {
        wr_ranked *last = rank_heap(ranking, heap)[--ranking->counts[heap]];
        ranked->places[heap] = NOT_PLACED;
        if (last != ranked) {
            sift_ranked(ranking, heap, last, at);
        }
    }
}

static bool is_old_enough(const wr_ranked *ranked, uint64_t now_ns, uint64_t min_idle_ns) {
    return now_ns - ranked->as_placed.since_ns >= min_idle_ns;
}

static void place_as(wr_ranking *ranking, wr_ranked *ranked, wr_queue_summary summary,
                     uint64_t now_ns, uint64_t min_idle_ns) {
    ranking->elements[ranked->as_placed.protection] -= ranked->as_placed.count;
    ranking->elements[summary.protection] += summary.count;
    ranked->as_placed = summary;
    bool unprotected = summary.count && summary.protection == WR_UNPROTECTED;
    bool old_enough = is_old_enough(ranked, now_ns, min_idle_ns);
    place_ranked(ranking, WR_BY_AGE, ranked, summary.count > 0);
    place_ranked(ranking, WR_BY_VALUE, ranked, unprotected && old_enough);
    place_ranked(ranking, WR_TOO_YOUNG, ranked, unprotected && !old_enough);
}

void wr_ranking_remove(wr_ranking *ranking, wr_ranked *ranked) {
    wr_list_remove(&ranked->changed);
    place_as(ranking, ranked, (wr_queue_summary){0}, 0, 0);
    ranking->members--;
}

void wr_ranking_note_all_changed(wr_ranking *ranking) {
    ranking->none_older_ns = 0;
    for (size_t i = 0; i < ranking->counts[WR_BY_AGE]; i++) {
        wr_ranking_note_change(ranking, rank_heap(ranking, WR_BY_AGE)[i]);
    }
}

void wr_ranking_rescale(const wr_ranking *ranking, double factor) {
    for (size_t i = 0; i < ranking->counts[WR_BY_AGE]; i++) {
        rank_heap(ranking, WR_BY_AGE)[i]->as_placed.value *= factor;
    }
}

static wr_ranked *first_in(const wr_ranking *ranking, wr_rank_heap heap) {
    return ranking->counts[heap] ? rank_heap(ranking, heap)[0] : NULL;
}

static bool has_unprotected(const wr_ranking *ranking) {
    return ranking->elements[WR_UNPROTECTED] > 0;
}

static bool place_changed(wr_ranking *ranking, uint64_t now_ns, uint64_t min_idle_ns,
                          const wr_deadline *deadline) {
    for (size_t done = 0; !wr_list_empty(&ranking->changed); done++) {
        if (!wr_deadline_allows_chore(deadline, done)) {
            return false;
        }
        wr_ranked *ranked = WR_CONTAINER(ranking->changed.next, wr_ranked, changed);
        wr_list_detach(&ranked->changed);
        place_as(ranking, ranked, ranking->summarise(ranked), now_ns, min_idle_ns);
    }
    ranking->none_older_ns =
        has_unprotected(ranking) ? rank_heap(ranking, WR_BY_AGE)[0]->as_placed.since_ns : now_ns;
    return true;
}

// A queue's value also moves when its source is used through another queue, so the least is
// summarised again before it is believed. Some unprotected queue is old enough.
static bool find_least_value(wr_ranking *ranking, uint64_t now_ns, uint64_t min_idle_ns,
                             const wr_deadline *deadline, wr_ranked **least) {
    const wr_ranked *checked = NULL;
    for (size_t done = 0; wr_deadline_allows_chore(deadline, done); done++) {
        wr_ranked *next = first_in(ranking, WR_TOO_YOUNG);
        if (!next || !is_old_enough(next, now_ns, min_idle_ns)) {
            next = first_in(ranking, WR_BY_VALUE);
            if (next == checked) {
                *least = next;
                return true;
            }
        }
        checked = next;
        place_as(ranking, next, ranking->summarise(next), now_ns, min_idle_ns);
    }
    return false;
}

bool wr_ranking_next(wr_ranking *ranking, const wr_victim_query *query, uint64_t now_ns,
                     const wr_deadline *deadline, wr_ranked **next) {
    *next = NULL;
    if (query->most_protection == WR_UNPROTECTED &&
        now_ns - ranking->none_older_ns < query->min_idle_ns) {
        return true;
    }
    if (!place_changed(ranking, now_ns, query->min_idle_ns, deadline)) {
        return false;
    }
    wr_ranked *oldest = first_in(ranking, WR_BY_AGE);
    if (!oldest || oldest->as_placed.protection > query->most_protection ||
        !is_old_enough(oldest, now_ns, query->min_idle_ns)) {
        return true;
    }
    if (query->order == WEIR_EVICT_BY_VALUE && has_unprotected(ranking)) {
        return find_least_value(ranking, now_ns, query->min_idle_ns, deadline, next);
    }
    *next = oldest;
    return true;
}

uint64_t wr_ranking_first_time_aged(const wr_ranking *ranking, uint64_t age_ns) {
    bool may_have_any = has_unprotected(ranking) || !wr_list_empty(&ranking->changed);
    return may_have_any ? wr_time_after(ranking->none_older_ns, age_ns) : UINT64_MAX;
}
