#include "base/table.h"

#include "base/text.h"

typedef struct TableEntry {
    TableKey key;
    Pointers values;
} TableEntry;

uint64_t hash_text(const char *text) {
    uint64_t hash = UINT64_C(14695981039346656037);
    for (; *text; text++) {
        hash = (hash ^ (unsigned char)*text) * UINT64_C(1099511628211);
    }
    return hash;
}

// Eight bytes at a time, where hash_text must take one.
TableKey table_key(const char *text) {
    const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
    size_t length = text ? strlen(text) : 0;
    uint64_t hash = length;
    uint64_t word = 0;
    if (length < sizeof word) {
        for (size_t i = 0; i < length; i++) {
            word = word << 8 | (unsigned char)text[i];
        }
    } else {
        for (size_t at = 0; at + sizeof word < length; at += sizeof word) {
            memcpy(&word, text + at, sizeof word);
            hash = (hash ^ word) * odd;
            hash ^= hash >> 32;
        }
        memcpy(&word, text + length - sizeof word, sizeof word);
    }
    hash = (hash ^ word) * odd;
    return (TableKey){text, (hash ^ hash >> 32) * odd >> 32};
}

static TableEntry *slot_for(const Table *table, TableKey key) {
    for (size_t at = (size_t)key.hash;; at++) {
        TableEntry *entry = &table->entries[at & (table->capacity - 1)];
        if (!entry->key.text ||
            (entry->key.hash == key.hash &&
             (entry->key.text == key.text || same(entry->key.text, key.text)))) {
            return entry;
        }
    }
}

static void grow(Arena *arena, Table *table) {
    Table larger = {.capacity = table->capacity ? 4 * table->capacity : 4, .count = table->count};
    larger.entries = arena_alloc(arena, larger.capacity * sizeof(TableEntry));
    for (size_t i = 0; i < table->capacity; i++) {
        const TableEntry *entry = &table->entries[i];
        if (entry->key.text) {
            *slot_for(&larger, entry->key) = *entry;
        }
    }
    *table = larger;
}

// Adds the key if it is new.
static Pointers *values_for(Arena *arena, Table *table, const char *text) {
    if (4 * table->count >= 3 * table->capacity) {
        grow(arena, table);
    }
    TableKey key = table_key(text);
    TableEntry *entry = slot_for(table, key);
    if (!entry->key.text) {
        entry->key = key;
        table->count++;
    }
    return &entry->values;
}

void table_add(Arena *arena, Table *table, const char *key, const void *value) {
    Pointers *values = values_for(arena, table, key);
    PUSH(arena, values, (void *)value);
}

const Pointers *table_find(const Table *table, TableKey key) {
    static const Pointers none = {0};
    return table->capacity && key.text ? &slot_for(table, key)->values : &none;
}

const Pointers *table_all(const Table *table, const char *key) {
    return table_find(table, table->capacity ? table_key(key) : (TableKey){0});
}

void *table_get(const Table *table, const char *key) {
    const Pointers *values = table_all(table, key);
    return values->count ? values->items[0] : NULL;
}

bool table_add_once(Arena *arena, Table *table, const char *key) {
    Pointers *values = values_for(arena, table, key);
    bool is_new = !values->count;
    if (is_new) {
        PUSH(arena, values, (void *)key);
    }
    return is_new;
}

typedef struct MemoEntry {
    const void *first;
    const void *second;
    void *answer;
} MemoEntry;

static MemoEntry *memo_slot(const Memo *memo, const void *first, const void *second) {
    uint64_t hash = ((uintptr_t)first + 31 * (uintptr_t)second) * UINT64_C(0x9E3779B97F4A7C15);
    for (size_t at = (size_t)(hash >> 32);; at++) {
        MemoEntry *entry = &memo->entries[at & (memo->capacity - 1)];
        if (!entry->first || (entry->first == first && entry->second == second)) {
            return entry;
        }
    }
}

void *const *memo_find(const Memo *memo, const void *first, const void *second) {
    const MemoEntry *entry = memo->count ? memo_slot(memo, first, second) : NULL;
    return entry && entry->first ? &entry->answer : NULL;
}

void memo_add(Arena *arena, Memo *memo, const void *first, const void *second, void *answer) {
    if (4 * memo->count >= 3 * memo->capacity) {
        Memo larger = {.capacity = MAX(2 * memo->capacity, 8), .count = memo->count};
        larger.entries = arena_alloc(arena, larger.capacity * sizeof(MemoEntry));
        for (size_t i = 0; i < memo->capacity; i++) {
            const MemoEntry *entry = &memo->entries[i];
            if (entry->first) {
                *memo_slot(&larger, entry->first, entry->second) = *entry;
            }
        }
        *memo = larger;
    }
    MemoEntry *entry = memo_slot(memo, first, second);
    memo->count += !entry->first;
    *entry = (MemoEntry){first, second, answer};
}
