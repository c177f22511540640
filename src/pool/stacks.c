#include "pool/stacks.h"

#include "core/poison.h"
#include "pool/slab.h"

// How many entries to mark at once, so that a burst of gets seldom leaves the quick path.
enum {
    MARK_AHEAD = 32
};

#define EACH_STACK(stack) for (wr_slot_state stack = WR_IDLE; (stack) <= WR_VACANT; (stack)++)

void wr_pool_set_limits(weir_pool *pool) {
    weir_impl_pool *fast = &pool->fast;
    void **end = pool->entries + pool->tables.entries;
    bool is_open = !pool->oldest_first && !pool->is_inline_shut && !pool->closing;
    size_t below_peak = wr_sub_or_zero(pool->objects, pool->peak);
    size_t room = is_open && !pool->last_leases ? wr_min(pool->keeps, pool->tables.entries) : 0;
    fast->floor = is_open ? pool->entries + wr_max(wr_stack_floor(pool, WR_IDLE), below_peak) : end;
    fast->ceiling = pool->entries + room;
    fast->plain_floor = fast->on_get ? end : fast->floor;
    bool is_plain = !fast->on_release && room && pool->keeps >= pool->objects;
    fast->plain_reach = is_plain ? fast->reach : 0;
    fast->plain_frames = is_plain ? fast->frames : NULL;
    uint64_t reach = fast->reach;
    size_t vacant_below_peak = wr_sub_or_zero(pool->objects + pool->vacant, pool->peak);
    pool->rebuild_floor = pool->rebuilds_plainly && !is_plain
                              ? wr_max(wr_stack_floor(pool, WR_VACANT), vacant_below_peak)
                              : SIZE_MAX;
    fast->handle_reach = (size_t)(reach < WR_ADDRESS_REACH ? reach : WR_ADDRESS_REACH);
    fast->new_handle_reach = pool->numbers_in_reach ? 0 : fast->handle_reach;
}

static uint32_t tag_for(wr_slot_state stack, void *const *entry) {
    return weir_impl_idle_tag(entry) + (stack == WR_VACANT ? WR_VACANT_TAG : 0);
}

// The tag moves by the difference, so a damaged one stays damaged.
static void move_entry(void **to, void *const *from, void *object) {
    weir_impl_header_of(object)->tag += weir_impl_idle_tag(to) - weir_impl_idle_tag(from);
    *to = object;
}

// SIZE_MAX if the tag names no entry of the ring.
static size_t index_in_tag(const weir_pool *pool, wr_slot_state stack, const void *object) {
    uint32_t offset = weir_impl_header_of(object)->tag - tag_for(stack, pool->entries);
    size_t size = pool->tables.entries;
    if (offset % 8 || offset / 8 >= size) {
        return SIZE_MAX;
    }
    size_t from_oldest = offset / 8 + (offset / 8 < pool->oldest ? size : 0) - pool->oldest;
    return stack == WR_IDLE ? from_oldest : size - 1 - from_oldest;
}

wr_slot_state wr_stack_of(const weir_pool *pool, const void *object) {
    wr_slot_state stack = weir_impl_header_of(object)->tag & WR_VACANT_TAG ? WR_VACANT : WR_IDLE;
    size_t index = index_in_tag(pool, stack, object);
    bool is_sound =
        index < wr_stack_count(pool, stack) && *wr_stack_entry(pool, stack, index) == object;
    return is_sound ? stack : WR_DAMAGED;
}

static void set_stack_count(weir_pool *pool, wr_slot_state stack, size_t count) {
    if (stack == WR_IDLE) {
        pool->fast.top = pool->entries + count;
    } else {
        pool->vacant = count;
    }
}

// A queue has no quick gets, so its marks are always exact.
void wr_stack_push(weir_pool *pool, wr_slot_state stack, void *object) {
    size_t count = wr_stack_count(pool, stack);
    void **entry = wr_stack_entry(pool, stack, count);
    weir_impl_header_of(object)->tag = tag_for(stack, entry);
    *entry = object;
    set_stack_count(pool, stack, count + 1);
    if (pool->oldest_first) {
        wr_slot_mark(pool, object, false);
        pool->marks[stack].marked_from = count + 1;
    }
    if (pool->poisoning) {
        wr_poison(object, pool->hooks.type.size);
    }
}

// The oldest entry fills the hole, and the vacant stack follows the queue's start round the ring.
static void remove_from_queue(weir_pool *pool, size_t index) {
    void **oldest = wr_stack_entry(pool, WR_IDLE, 0);
    if (index) {
        move_entry(wr_stack_entry(pool, WR_IDLE, index), oldest, *oldest);
    }
    if (pool->vacant) {
        void **last = wr_stack_entry(pool, WR_VACANT, pool->vacant - 1);
        move_entry(oldest, last, *last);
    }
    pool->oldest = (size_t)(wr_stack_entry(pool, WR_IDLE, 1) - pool->entries);
}

static void remove_at(weir_pool *pool, wr_slot_state stack, size_t index) {
    wr_stack_marks *marks = &pool->marks[stack];
    size_t last = wr_stack_count(pool, stack) - 1;
    void **hole = wr_stack_entry(pool, stack, index);
    void *object = *hole;
    if (index != last && stack == WR_IDLE && pool->oldest_first) {
        remove_from_queue(pool, index);
    } else if (index != last) {
        void **top = wr_stack_entry(pool, stack, last);
        move_entry(hole, top, *top);
        if (index < marks->marked_from && last >= marks->marked_from) {
            wr_slot_mark(pool, *hole, false);
        }
    }
    if (index < marks->marked_from) {
        wr_slot_mark(pool, object, true);
    }
    set_stack_count(pool, stack, last);
    marks->marked_from = wr_min(marks->marked_from, last);
    marks->passed = wr_min(marks->passed, index);
    if (pool->poisoning) {
        (stack == WR_IDLE ? wr_unpoison : wr_unpoison_raw)(object, pool->hooks.type.size);
    }
}

void wr_stack_remove(weir_pool *pool, wr_slot_state stack, void *object) {
    remove_at(pool, stack, index_in_tag(pool, stack, object));
}

void *wr_stack_take(weir_pool *pool, wr_slot_state stack) {
    wr_stack_marks *marks = &pool->marks[stack];
    size_t count = wr_stack_count(pool, stack);
    if (!pool->oldest_first && wr_stack_floor(pool, stack) >= count) {
        size_t from = wr_sub_or_zero(count, MARK_AHEAD);
        while (marks->marked_from > from) {
            wr_slot_mark(pool, *wr_stack_entry(pool, stack, --marks->marked_from), true);
        }
        marks->passed = wr_min(marks->passed, from);
    }
    void *object = wr_stack_next(pool, stack);
    wr_stack_remove(pool, stack, object);
    return object;
}

wr_slot_state wr_stack_expel(weir_pool *pool, const void *object) {
    EACH_STACK(stack) {
        for (size_t index = wr_stack_count(pool, stack); index-- > 0;) {
            if (*wr_stack_entry(pool, stack, index) == object) {
                remove_at(pool, stack, index);
                return stack;
            }
        }
    }
    return WR_DAMAGED;
}

void wr_stacks_clear_marks(weir_pool *pool) {
    EACH_STACK(stack) {
        wr_stack_marks *marks = &pool->marks[stack];
        while (marks->marked_from < wr_stack_count(pool, stack)) {
            wr_slot_mark(pool, *wr_stack_entry(pool, stack, marks->marked_from++), false);
        }
        marks->passed = 0;
    }
    wr_pool_set_limits(pool);
}

void wr_stacks_clear_marks_above(weir_pool *pool, uintptr_t address) {
    EACH_STACK(stack) {
        wr_stack_marks *marks = &pool->marks[stack];
        size_t count = wr_stack_count(pool, stack);
        marks->passed = address < pool->passed_address ? 0 : marks->passed;
        for (size_t i = wr_stack_floor(pool, stack); i < count; i++) {
            if ((uintptr_t)*wr_stack_entry(pool, stack, i) > address) {
                wr_stacks_clear_marks(pool);
                return;
            }
        }
    }
    EACH_STACK(stack) {
        pool->marks[stack].passed = wr_stack_count(pool, stack);
    }
    pool->passed_address = address;
    wr_pool_set_limits(pool);
}

// The address before which there are `count` slots.
static uintptr_t address_after(const weir_pool *pool, size_t count) {
    for (size_t i = 0; i < pool->slab_count; count -= pool->slabs[i++]->as.slab.carved) {
        if (count < pool->slabs[i]->as.slab.carved) {
            return (uintptr_t)wr_slab_object(pool, pool->slabs[i], count);
        }
    }
    return UINTPTR_MAX;
}

typedef struct gap_search {
    wr_slot_state stack;
    uintptr_t end;
    size_t slab;
    size_t slot;
} gap_search;

// The stack's next slot that has no mark, if that is before the end.
static void *next_gap(const weir_pool *pool, gap_search *search) {
    for (; search->slab < pool->slab_count; search->slab++, search->slot = 0) {
        const wr_span *slab = pool->slabs[search->slab];
        while ((search->slot = wr_slab_next_mark(slab, search->slot, false)) <
               slab->as.slab.carved) {
            void *object = wr_slab_object(pool, slab, search->slot++);
            if ((uintptr_t)object >= search->end) {
                return NULL;
            }
            if (wr_stack_of(pool, object) == search->stack) {
                return object;
            }
        }
    }
    return NULL;
}

static void pack_stack(weir_pool *pool, wr_slot_state stack, uintptr_t end) {
    gap_search search = {.stack = stack, .end = end};
    for (size_t i = pool->marks[stack].marked_from; i < wr_stack_count(pool, stack); i++) {
        void **entry = wr_stack_entry(pool, stack, i);
        if ((uintptr_t)*entry >= end) {
            void *gap = next_gap(pool, &search);
            if (!gap) {
                return;
            }
            void **gap_entry = wr_stack_entry(pool, stack, index_in_tag(pool, stack, gap));
            wr_slot_mark(pool, *entry, false);
            wr_slot_mark(pool, gap, true);
            move_entry(gap_entry, entry, *entry);
            move_entry(entry, gap_entry, gap);
        }
    }
}

void wr_stacks_pack(weir_pool *pool) {
    size_t unmarked = pool->marks[WR_IDLE].marked_from + pool->marks[WR_VACANT].marked_from;
    if (pool->packed && unmarked && unmarked < wr_idle_count(pool) + pool->vacant) {
        uintptr_t end = address_after(pool, pool->objects + pool->vacant - unmarked);
        EACH_STACK(stack) {
            pack_stack(pool, stack, end);
        }
    }
    EACH_STACK(stack) {
        pool->marks[stack].passed = 0;
    }
    wr_pool_set_limits(pool);
}

void wr_stacks_move(weir_pool *pool, void **entries, size_t size) {
    EACH_STACK(stack) {
        for (size_t i = 0, count = wr_stack_count(pool, stack); i < count; i++) {
            void **from = wr_stack_entry(pool, stack, i);
            move_entry(entries + (stack == WR_IDLE ? i : size - 1 - i), from, *from);
        }
    }
    pool->fast.top = entries + wr_idle_count(pool);
    pool->entries = entries;
    pool->oldest = 0;
}
