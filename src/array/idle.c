#include "array/idle.h"

#include "array/counters.h"
#include "array/tracking.h"
#include "core/poison.h"
#include "debug/delay.h"
#include "heap/pages.h"

#define AGE_NS (10 * WR_SECOND_NS)

enum {
    // A busy pool ages by its releases too, but never so fast that freeing costs more than they do.
    LEAST_RELEASES_PER_AGE = 1 << 16,
    IDLE_BYTES_PER_RELEASE = 64,

    // Free room in the heap's pages is overlooked up to a quarter of the cap, or this.
    LEAST_OVERLOOKED_BYTES = 256 << 10,
};

static void push_idle(weir_array_pool *pool, wr_array_class *to, wr_array_header *header) {
    wr_arrays_set_idle_bytes(pool, wr_arrays_idle_bytes(pool) + wr_array_class_bytes(pool, to));
    weir_impl_array_push(to, header);
}

static void recount_array(void *block, void *user) {
    weir_array_pool *pool = user;
    wr_array_header *header = weir_impl_array_header_of((char *)block + pool->offset);
    wr_array_class *idle_in = wr_class_if_idle(pool, header);
    const wr_array_class *in = idle_in ? idle_in : wr_class_if_live(pool, header);
    if (!in) {
        return;
    }
    pool->arrays++;
    pool->array_bytes += wr_array_bytes(pool, in, header);
    if (idle_in) {
        push_idle(pool, idle_in, header);
    } else {
        wr_arrays_set_live(pool, wr_arrays_live(pool) + 1);
    }
}

static wr_array_header **old_list(const weir_array_pool *pool, const wr_array_class *of) {
    return &pool->old[of - pool->classes];
}

static bool has_idle(const weir_array_pool *pool, const wr_array_class *in) {
    return in->idle || *old_list(pool, in);
}

weir_status wr_arrays_refuse_damaged(weir_array_pool *pool, const void *array, const char *call) {
    for (size_t i = 0; i < pool->class_count; i++) {
        pool->classes[i].idle = pool->old[i] = NULL;
    }
    pool->arrays = pool->array_bytes = 0;
    wr_arrays_set_idle_bytes(pool, 0);
    wr_arrays_set_live(pool, 0);
    wr_heap_each_block(pool->heap, recount_array, pool);
    return wr_report(&pool->heap->context, WEIR_ERR_DAMAGED, call, array);
}

// Prefers the list that `old_first` says.
static void *pop_idle(weir_array_pool *pool, wr_array_class *from, bool old_first, ptrdiff_t length,
                      const char *call) {
    wr_array_header **old = old_list(pool, from);
    for (;;) {
        wr_array_header **list = !from->idle || (old_first && *old) ? old : &from->idle;
        if (!*list) {
            return NULL;
        }
        if (weir_impl_array_is_idle(*list)) {
            wr_arrays_set_idle_bytes(pool,
                                     wr_arrays_idle_bytes(pool) - wr_array_class_bytes(pool, from));
            return weir_impl_array_pop(from, list, length);
        }
        wr_arrays_refuse_damaged(pool, *list + 1, call);
    }
}

void *wr_arrays_take_idle(weir_array_pool *pool, wr_array_class *from, ptrdiff_t length,
                          const char *call) {
    return pop_idle(pool, from, false, length, call);
}

static void free_array(weir_array_pool *pool, const wr_array_class *of, wr_array_header *header) {
    pool->arrays--;
    pool->array_bytes -= wr_array_bytes(pool, of, header);
    header->tag = ~header->tag;
    (void)weir_heap_free(pool->heap, wr_array_block(pool, header));
}

static void free_oldest(weir_array_pool *pool, wr_array_class *from, const char *call) {
    void *array = pop_idle(pool, from, true, 0, call);
    if (array) {
        free_array(pool, from, weir_impl_array_header_of(array));
    }
}

static wr_array_class *class_used_longest_ago(weir_array_pool *pool) {
    wr_array_class *oldest = NULL;
    for (wr_array_class *each = pool->classes; each < pool->classes + pool->class_count; each++) {
        if (has_idle(pool, each) &&
            (!oldest || wr_array_class_age(pool, each) > wr_array_class_age(pool, oldest))) {
            oldest = each;
        }
    }
    return oldest;
}

// What the cap leaves for idle arrays, once the free room in the heap's pages is counted.
static size_t allowed_idle_bytes(const weir_array_pool *pool) {
    size_t cap = pool->max_idle_bytes;
    size_t counted = pool->fixed_bytes + pool->array_bytes +
                     wr_delay_bytes(wr_array_tracker(pool)) +
                     wr_max(cap / 4, LEAST_OVERLOOKED_BYTES);
    size_t held = pool->heap->context.bytes;
    return wr_sub_or_zero(cap, wr_sub_or_zero(held, counted));
}

// Leaves room for `incoming`, within `most` and within the cap. Freeing an array can leave more
// free room in a page, so the cap is asked again each time.
static void evict_for(weir_array_pool *pool, size_t incoming, size_t most, const char *call) {
    wr_array_class *victim = NULL;
    while (wr_arrays_idle_bytes(pool) &&
           wr_arrays_idle_bytes(pool) + incoming > wr_min(most, allowed_idle_bytes(pool))) {
        victim = victim && has_idle(pool, victim) ? victim : class_used_longest_ago(pool);
        if (!victim) {
            break;
        }
        free_oldest(pool, victim, call);
    }
    size_t idle_bytes = wr_arrays_idle_bytes(pool);
    pool->idle_limit = wr_max(allowed_idle_bytes(pool), idle_bytes);
    wr_arrays_set_idle_bytes(pool, idle_bytes);
}

// What the heap has given up stays resident for the next taker, and so counts against the cap too.
static void purge_beyond(weir_array_pool *pool, size_t overlooked) {
    size_t held = pool->heap->context.bytes;
    pool->bytes_at_last_purge = wr_max(pool->bytes_at_last_purge, held);
    if (pool->bytes_at_last_purge - held > overlooked) {
        wr_memory_purge(&pool->heap->memory, pool->bytes_at_last_purge - held);
        pool->bytes_at_last_purge = held;
    }
}

void wr_arrays_evict(weir_array_pool *pool, size_t bytes, const char *call) {
    wr_delay_end_all(wr_array_tracker(pool));
    evict_for(pool, 0, bytes, call);
    wr_pages_give_empty(pool->heap);
    purge_beyond(pool, 0);
}

// An array that has stayed idle from one ageing to the next is freed.
static void age_if_due(weir_array_pool *pool, const char *call) {
    uint64_t now = wr_now_ns(&pool->heap->context);
    size_t releases_due =
        wr_max(LEAST_RELEASES_PER_AGE, wr_arrays_idle_bytes(pool) / IDLE_BYTES_PER_RELEASE);
    if (now - pool->aged_at_ns < AGE_NS &&
        pool->reviews - pool->aged_at_review < releases_due / WR_RELEASES_PER_REVIEW) {
        return;
    }
    wr_delay_end_all(wr_array_tracker(pool));
    pool->aged_at_ns = now;
    pool->aged_at_review = pool->reviews;
    size_t arrays = pool->arrays;
    for (wr_array_class *each = pool->classes; each < pool->classes + pool->class_count; each++) {
        while (*old_list(pool, each)) {
            free_oldest(pool, each, call);
        }
        *old_list(pool, each) = each->idle;
        each->idle = NULL;
    }
    if (pool->arrays < arrays) {
        wr_pages_give_empty(pool->heap);
        purge_beyond(pool, LEAST_OVERLOOKED_BYTES);
    }
}

// The heap keeps an empty page for each size. With many sizes, those alone could use up the cap.
void wr_arrays_review(weir_array_pool *pool, const char *call) {
    if (allowed_idle_bytes(pool) < pool->max_idle_bytes / 2) {
        wr_delay_end_all(wr_array_tracker(pool)); // each may keep a page
        wr_pages_give_empty(pool->heap);
    }
    purge_beyond(pool, wr_max(pool->max_idle_bytes / 4, LEAST_OVERLOOKED_BYTES));
    age_if_due(pool, call);
    evict_for(pool, 0, SIZE_MAX, call);
}

void wr_arrays_keep(weir_array_pool *pool, wr_array_header *header, const char *call) {
    wr_array_class *to = wr_class_if_live(pool, header);
    size_t bytes = wr_array_class_bytes(pool, to);
    if (bytes > wr_arrays_room(pool) && bytes <= allowed_idle_bytes(pool)) {
        evict_for(pool, bytes, SIZE_MAX, call);
    }
    wr_arrays_set_live(pool, wr_arrays_live(pool) - 1);
    bool is_review_due = wr_arrays_tick(pool);
    if (bytes > wr_arrays_room(pool)) {
        free_array(pool, to, header);
        is_review_due = true;
    } else {
        if (pool->heap->poisoning) {
            wr_poison(header + 1, bytes - pool->offset);
        }
        to->last_release = pool->fast.counters;
        push_idle(pool, to, header);
    }
    if (is_review_due) {
        wr_arrays_review(pool, call);
    }
}
