#include "pool/idle.h"

#include "core/poison.h"
#include "pool/tables.h"

// How many entries to mark at once, so that a burst of gets seldom leaves the inline path.
enum {
    MARK_AHEAD = 32
};

static void set_mark(const weir_pool *pool, const void *object) {
    wr_slab *slab = wr_slab_of(pool, object);
    wr_slab_set_mark(slab, wr_slab_slot(pool, slab, object));
}

static void clear_mark(const weir_pool *pool, const void *object) {
    wr_slab *slab = wr_slab_of(pool, object);
    wr_slab_clear_mark(slab, wr_slab_slot(pool, slab, object));
}

void wr_idle_push(weir_pool *pool, void *object) {
    weir_impl_store_idle(wr_idle_entry(pool, wr_idle_count(pool)), object);
    pool->fast.top++;
    if (pool->oldest_first) {
        clear_mark(pool, object);
    }
    if (pool->poisoning) {
        wr_poison(object, pool->type.size);
    }
}

static void **entry_of(const weir_pool *pool, const void *object) {
    uint32_t offset = weir_impl_header_of(object)->tag - weir_impl_idle_tag(pool->idle);
    return pool->idle + (offset >> WR_STATE_BITS);
}

void wr_idle_remove(weir_pool *pool, void *object) {
    void **hole = entry_of(pool, object);
    size_t remaining = wr_idle_count(pool) - 1;
    if (hole != wr_idle_entry(pool, remaining)) {
        weir_impl_store_idle(hole, wr_idle_next(pool));
        if (pool->oldest_first) {
            pool->oldest = (size_t)(wr_idle_entry(pool, 1) - pool->idle);
        }
    }
    pool->fast.top--;
    pool->marked_from = wr_min(pool->marked_from, remaining);
    weir_impl_header_of(object)->tag = WR_TRANSIT;
    if (pool->poisoning) {
        wr_unpoison(object, pool->type.size);
    }
}

void *wr_idle_take(weir_pool *pool) {
    void *object = wr_idle_next(pool);
    if (pool->oldest_first) {
        set_mark(pool, object);
    } else if (pool->marked_from == wr_idle_count(pool)) {
        size_t from = pool->marked_from - wr_min(pool->marked_from, MARK_AHEAD);
        for (void **entry = pool->idle + from; entry < pool->fast.top; entry++) {
            set_mark(pool, *entry);
        }
        pool->marked_from = from;
    }
    wr_idle_remove(pool, object);
    return object;
}

void wr_idle_clear_marks(weir_pool *pool) {
    if (!pool->oldest_first) {
        for (void **entry = pool->idle + pool->marked_from; entry < pool->fast.top; entry++) {
            clear_mark(pool, *entry);
        }
        pool->marked_from = wr_idle_count(pool);
        wr_idle_set_limits(pool);
    }
}

void wr_idle_move(weir_pool *pool, void **stack) {
    size_t count = wr_idle_count(pool);
    for (size_t i = 0; i < count; i++) {
        weir_impl_store_idle(stack + i, *wr_idle_entry(pool, i));
    }
    pool->idle = stack;
    pool->fast.top = stack + count;
    pool->oldest = 0;
}
