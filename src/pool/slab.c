#include "pool/slab.h"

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
