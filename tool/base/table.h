// Hash tables: from strings to lists of pointers, and from addresses to remembered answers.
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

// The same, for a key that is looked for in several tables.
typedef struct TableKey {
    const char *text;
    uint64_t hash;
} TableKey;

TableKey table_key(const char *text);
const Pointers *table_find(const Table *table, TableKey key);

// The first that was added, or NULL.
void *table_get(const Table *table, const char *key);

// Adds the key, and returns true, only if it is new.
bool table_add_once(Arena *arena, Table *table, const char *key);

// Answers that are remembered under a pair of addresses, the first never NULL. A zeroed one is
// empty.
typedef struct Memo {
    struct MemoEntry *entries;
    size_t capacity;
    size_t count;
} Memo;

// Where the answer is, until the next `memo_add`; NULL if there is none.
void *const *memo_find(const Memo *memo, const void *first, const void *second);
void memo_add(Arena *arena, Memo *memo, const void *first, const void *second, void *answer);

// FNV-1a. Baselines store it, so it must not change.
uint64_t hash_text(const char *text);

#endif
