// Arenas and growable arrays. Running out of memory ends the command with status 2.
#ifndef TOOL_MEMORY_H
#define TOOL_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// mingw-w64's printf is the standard one, but GCC there would check formats against Microsoft's.
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_DIALECT gnu_printf
#else
#define PRINTF_DIALECT printf
#endif

// Frees everything at once. A zeroed arena is empty. Each belongs to one thread at a time.
typedef struct Arena {
    struct ArenaBlock *blocks;
    char *next;
    size_t left;
} Arena;

// Returns `memory`, unless it is NULL.
void *must(void *memory);

// Zeroed.
void *arena_alloc(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_text(Arena *arena, const char *text, size_t length);
char *arena_string(Arena *arena, const char *text);
char *arena_printf(Arena *arena, const char *format, ...)
    __attribute__((format(PRINTF_DIALECT, 2, 3), returns_nonnull));

// Makes `from` empty, and its memory part of `into`.
void arena_merge(Arena *into, Arena *from);
void arena_free(Arena *arena);

#define NEW(arena, T) ((T *)arena_alloc(arena, sizeof(T)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// A zeroed array is empty. Its items live in an arena, and move as it grows.
#define ARRAY(T)                                                                                   \
    struct {                                                                                       \
        T *items;                                                                                  \
        size_t count;                                                                              \
    }

// The capacity is implied: the next power of two.
void *array_make_room(Arena *arena, void *items, size_t count, size_t item_size);

// The value must not itself change the array.
#define PUSH(arena, array, ...)                                                                    \
    ((array)->items = array_make_room(arena, (array)->items, (array)->count,                       \
                                      sizeof(__typeof__(*(array)->items))),                        \
     (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)

// `item` points at each in turn. The body must not change the array's length. `array` is evaluated
// twice.
#define EACH(item, array)                                                                          \
    for (__typeof__((array)->items + 0) item = (array)->items,                                     \
                                        item##_end = item ? item + (array)->count : NULL;          \
         item && item < item##_end; item++)

// Equal items keep their order, so that every system gives the same result.
void stable_sort(void *items, size_t count, size_t item_size,
                 int (*compare)(const void *a, const void *b));

#define SORT(array, compare)                                                                       \
    stable_sort((array)->items, (array)->count, sizeof(__typeof__(*(array)->items)), compare)

// Keeps the first of each run of neighbours that `compare` finds equal.
#define DROP_REPEATS(array, compare)                                                               \
    do {                                                                                           \
        size_t kept = 0;                                                                           \
        EACH(each, array) {                                                                        \
            if (!kept || compare(each, &(array)->items[kept - 1]) != 0) {                          \
                (array)->items[kept++] = *each;                                                    \
            }                                                                                      \
        }                                                                                          \
        (array)->count = kept;                                                                     \
    } while (0)

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef ARRAY(const char *) Strings;

// Sorts by bytes, and drops repeats.
void strings_sort_unique(Strings *strings);

#endif
