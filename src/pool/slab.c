#include "pool/slab.h"

#include "core/poison.h"
#include "pool/tables.h"

_Static_assert(offsetof(wr_slab, first_id) + sizeof(uint32_t) == sizeof(wr_slab),
               "first_id must end the record");

static size_t mark_bytes(size_t slots) {
    return (slots + 63) / 64 * sizeof(uint64_t);
}

size_t wr_slab_prefix(size_t slots) {
    return mark_bytes(slots) + sizeof(wr_slab);
}

wr_slab *wr_slab_init(void *marks, char *first, size_t slots) {
    memset(marks, 0, mark_bytes(slots));
    wr_slab *slab = wr_slab_from_first((uintptr_t)first);
    *slab = (wr_slab){.marks = marks, .capacity = (uint32_t)slots};
    return slab;
}

// Slots get their headers one by one, so that reserved memory stays untouched until it is used.
static uint32_t carve_slot(weir_pool *pool, wr_slab *slab) {
    uint32_t slot = slab->carved++;
    void *object = wr_slab_object(pool, slab, slot);
    weir_impl_run *run = &pool->fast.runs[(slab->first_id + slot) / WEIR_IMPL_RUN_SLOTS];
    run->count++;
    weir_impl_header_of(object)->generation = run->generation;
    wr_guard_admit(pool, slab, (uintptr_t)object);
    if (pool->poisoning) {
        wr_poison(object, pool->fast.stride - sizeof(weir_impl_header));
    }
    return slot;
}

void *wr_slot_take(weir_pool *pool) {
    wr_slab *slab = WR_CONTAINER(pool->open_slabs.next, wr_slab, open);
    uint32_t slot = slab->vacant ? slab->vacant - 1 : carve_slot(pool, slab);
    void *object = wr_slab_object(pool, slab, slot);
    if (slab->vacant) {
        slab->vacant = weir_impl_header_of(object)->tag >> WR_STATE_BITS;
    }
    if (!wr_slab_has_room(slab)) {
        wr_list_remove(&slab->open);
    }
    slab->used++;
    wr_slab_set_mark(slab, slot);
    weir_impl_header_of(object)->tag = WR_TRANSIT;
    if (pool->poisoning) {
        wr_unpoison_raw(object, pool->type.size);
    }
    return object;
}

void wr_slot_vacate(weir_pool *pool, wr_slab *slab, void *object) {
    weir_impl_header *header = weir_impl_header_of(object);
    uint32_t slot = wr_slab_slot(pool, slab, object);
    slab->used--;
    wr_slab_clear_mark(slab, slot);
    if (header->generation > slab->max_generation) {
        slab->max_generation = header->generation;
    }
    if (header->generation == UINT32_MAX) {
        header->tag = WR_RETIRED;
        pool->retired++;
    } else {
        if (!wr_slab_has_room(slab)) {
            wr_list_push_front(&pool->open_slabs, &slab->open);
        }
        header->tag = slab->vacant << WR_STATE_BITS | WR_VACANT;
        slab->vacant = slot + 1;
    }
    if (pool->poisoning) {
        wr_poison(object, pool->type.size);
    }
}
