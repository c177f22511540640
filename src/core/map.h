// A hash table from integers to pointers, in which a key may appear many times.
#ifndef WR_MAP_H
#define WR_MAP_H

#include "core/context.h"

typedef struct wr_map_entry {
    uintptr_t key;
    void *value; // NULL in an empty entry
} wr_map_entry;

// A zeroed map is empty.
typedef struct wr_map {
    wr_map_entry *entries;
    size_t capacity; // 0 or a power of two, at least twice the count
    size_t count;
    unsigned shift; // leaves as many bits of a hash as index the entries
} wr_map;

// Makes sure that the next `extra` insertions have room. False when out of memory.
bool wr_map_reserve(wr_map *map, wr_context *context, size_t extra);

// Room must have been reserved, and `value` is not NULL.
void wr_map_insert(wr_map *map, uintptr_t key, void *value);

// The pair must be present.
void wr_map_remove(wr_map *map, uintptr_t key, const void *value);

// Gives memory back if the map is mostly empty.
void wr_map_shrink(wr_map *map, wr_context *context);

void wr_map_free(wr_map *map, wr_context *context);

// Visits every value as `type *name`. The body must not change the map, and cannot `break`.
#define WR_EACH_VALUE(type, name, map)                                                             \
    for (size_t name##_at = 0; name##_at < (map)->capacity; name##_at++)                           \
        for (type *name = (map)->entries[name##_at].value; name; name = NULL)

// Where the search for a key starts.
static inline size_t wr_map_start(const wr_map *map, uintptr_t key) {
    return (size_t)(wr_scramble(key) >> map->shift);
}

// Each call gives another of the key's values, then NULL. `*cursor` begins as wr_map_start(map,
// key).
static inline void *wr_map_next(const wr_map *map, uintptr_t key, size_t *cursor) {
    if (WEIR_UNLIKELY(!map->capacity)) {
        return NULL;
    }
    for (;;) {
        const wr_map_entry *entry = &map->entries[(*cursor)++ & (map->capacity - 1)];
        if (WEIR_LIKELY(entry->key == key) || !entry->value) {
            return entry->value;
        }
    }
}

static inline void *wr_map_find(const wr_map *map, uintptr_t key) {
    size_t cursor = wr_map_start(map, key);
    return wr_map_next(map, key, &cursor);
}

#endif
