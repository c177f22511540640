#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    BLOCK_SIZE = 64 << 10,
    ALIGNMENT = 8,
    FIRST_CAPACITY = 2,
};

typedef struct ArenaBlock {
    struct ArenaBlock *next;
    uint64_t bytes[];
} ArenaBlock;

void *must(void *memory) {
    if (!memory) {
        (void)fputs("weir: out of memory\n", stderr);
        _Exit(2);
    }
    return memory;
}

static void *add_block(Arena *arena, size_t size) {
    ArenaBlock *block = must(malloc(sizeof *block + size));
    block->next = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

// Not zeroed.
static void *take(Arena *arena, size_t size) {
    size = (size + ALIGNMENT - 1 + !size) / ALIGNMENT * ALIGNMENT;
    if (size > arena->left && size > BLOCK_SIZE / 4) {
        return add_block(arena, size);
    }
    if (size > arena->left) {
        arena->next = add_block(arena, BLOCK_SIZE);
        arena->left = BLOCK_SIZE;
    }
    arena->left -= size;
    arena->next += size;
    return arena->next - size;
}

void *arena_alloc(Arena *arena, size_t size) {
    return memset(take(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_text(Arena *arena, const char *text, size_t length) {
    char *copy = take(arena, length + 1);
    copy[length] = '\0';
    return memcpy(copy, text, length);
}

char *arena_string(Arena *arena, const char *text) {
    return arena_text(arena, text, strlen(text));
}

// NOLINTBEGIN(clang-analyzer-valist.Uninitialized): it misses va_start
char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t room = arena->left;
    size_t size = (size_t)vsnprintf(arena->next, room, format, arguments) + 1;
    va_end(arguments);
    char *text = take(arena, size);
    if (size <= room) {
        return text;
    }
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
// NOLINTEND(clang-analyzer-valist.Uninitialized)

void arena_merge(Arena *into, Arena *from) {
    ArenaBlock **end = &from->blocks;
    while (*end) {
        end = &(*end)->next;
    }
    *end = into->blocks;
    into->blocks = from->blocks;
    *from = (Arena){0};
}

void arena_free(Arena *arena) {
    while (arena->blocks) {
        ArenaBlock *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
    *arena = (Arena){0};
}

void *array_make_room(Arena *arena, void *items, size_t count, size_t item_size) {
    if (!items || !count) {
        return take(arena, FIRST_CAPACITY * item_size);
    }
    if (count < FIRST_CAPACITY || (count & (count - 1))) {
        return items;
    }
    return memcpy(take(arena, 2 * count * item_size), items, count * item_size);
}

typedef struct Sorter {
    size_t item_size;
    int (*compare)(const void *a, const void *b);
    char *spare; // room for half of the items
} Sorter;

static void merge_sort(const Sorter *sorter, char *items, size_t count) {
    if (count < 2) {
        return;
    }
    size_t size = sorter->item_size;
    size_t half = count / 2 * size;
    char *right = items + half;
    merge_sort(sorter, items, count / 2);
    merge_sort(sorter, right, count - count / 2);
    if (sorter->compare(right - size, right) <= 0) {
        return;
    }
    char *left = memcpy(sorter->spare, items, half);
    char *to = items;
    for (; to < right && right < items + count * size; to += size) {
        char **from = sorter->compare(left, right) <= 0 ? &left : &right;
        memcpy(to, *from, size);
        *from += size;
    }
    memcpy(to, left, (size_t)(right - to));
}

void stable_sort(void *items, size_t count, size_t item_size,
                 int (*compare)(const void *a, const void *b)) {
    if (count > 1) {
        Sorter sorter = {item_size, compare, must(malloc(count / 2 * item_size))};
        merge_sort(&sorter, items, count);
        free(sorter.spare);
    }
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort_unique(Strings *strings) {
    SORT(strings, compare_strings);
    DROP_REPEATS(strings, compare_strings);
}
