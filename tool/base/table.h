// A hash table from strings to lists of pointers.
#ifndef TOOL_TABLE_H
#define TOOL_TABLE_H

#include "base/memory.h"

typedef ARRAY(void *) Pointers;

// A zeroed table is empty. Keys are not copied.
typedef struct Table {
    struct TableEntry *entries;
    size_t capacity;
    size_t count;
} Table;

void table_add(Arena *arena, Table *table, const char *key, const void *value);

// In the order added; empty if there are none, or `key` is NULL.
const Pointers *table_all(const Table *table, const char *key);

// The first that was added, or NULL.
void *table_get(const Table *table, const char *key);

// Adds the key, and returns true, only if it is new.
bool table_add_once(Arena *arena, Table *table, const char *key);

// FNV-1a. Baselines store it, so it must not change.
uint64_t hash_text(const char *text);

#endif
