// Where one instance's spans come from, and how an address leads back to its span.
//
// With the default allocator they come from the shared reservation, and from the C library's heap
// when that has no room. With the host's allocator they come from that, and with a buffer from a
// region of their own. Spans in a region are found through its table, and the rest through a map.
#ifndef WR_MEMORY_H
#define WR_MEMORY_H

#include "core/map.h"
#include "memory/region.h"

// A region in a caller's buffer.
typedef struct wr_buffer {
    wr_region region;
    wr_free_spans free;
} wr_buffer;

// Lists spans from an allocator by the frames that they touch. Several instances may share one.
typedef struct wr_directory {
    wr_map frames;
    wr_context *context; // pays for it
} wr_directory;

typedef struct wr_memory {
    wr_context *context; // has the allocator, and counts the bytes
    wr_directory *directory;
    wr_buffer *buffer;     // or NULL
    weir_impl_range range; // holds every span that came from a region
    bool uses_reservation;
} wr_memory;

void wr_memory_init(wr_memory *memory, wr_context *context, wr_directory *directory);

// Makes `size` bytes at `start` the only source, and returns how many of them spans can have.
// Small spans, of a unit or two, need more of it for their records.
size_t wr_memory_use_buffer(wr_memory *memory, void *start, size_t size, bool has_small_spans);

// The alignment that costs nothing to ask for.
static inline size_t wr_memory_free_alignment(const wr_memory *memory) {
    return memory->buffer || memory->uses_reservation ? WEIR_IMPL_UNIT : WR_CACHE_LINE;
}

// The most that taking and listing a span of `bytes` adds to the bytes that the context counts.
size_t wr_memory_cost(const wr_memory *memory, size_t bytes, bool is_one_block);

// A span of at least the request's size, or NULL. `is_zeroed` may be NULL.
wr_span *wr_memory_take(wr_memory *memory, const wr_span_request *request, bool *is_zeroed);

// Lets a list of new spans be found by address: all of them, or none when out of memory. A span
// that is one block need be found only by its first unit.
bool wr_memory_list(wr_memory *memory, wr_span *spans, bool is_one_block);

// The span may be listed or not.
void wr_memory_give(wr_memory *memory, wr_span *span);

// Changes the size of a span of one block where it is, if that can be done.
bool wr_memory_resize(wr_memory *memory, wr_span *span, size_t bytes);

// Lets the system take the memory under part of a span whose contents are no longer wanted.
void wr_memory_discard(const wr_memory *memory, void *start, size_t bytes);

// Gives the system memory that spans have been given back from: up to `bytes`, as after a trim.
void wr_memory_purge(const wr_memory *memory, size_t bytes);

// The same as after a destroy, which leaves some for the instance that may be made next.
void wr_memory_purge_excess(const wr_memory *memory, size_t bytes);

// Room for an instance whose spans will come from the reservation, such that everything from just
// before it to the end of any of those can be read. NULL if they will not, or there is none left.
void *wr_memory_take_low_block(wr_context *context);
void wr_memory_give_low_block(void *low_block);

// For an instance's tables. Large ones come from the reservation, so that they can be purged.
void *wr_memory_allocate(wr_memory *memory, size_t bytes);
void wr_memory_free(wr_memory *memory, void *table, size_t bytes);

static inline bool wr_memory_in_range(const wr_memory *memory, const void *pointer) {
    return (uintptr_t)pointer - memory->range.base < memory->range.size;
}

// The only span that can hold `pointer`, or NULL. It may be anyone's, or hold something else.
static inline wr_span *wr_span_near(const weir_impl_range *range, const wr_directory *directory,
                                    const void *pointer) {
    if ((uintptr_t)pointer - range->base < range->size) {
        return weir_impl_span_at(range, (uintptr_t)pointer - range->base);
    }
    uintptr_t frame = (uintptr_t)pointer / WEIR_IMPL_FRAME;
    size_t cursor = weir_impl_map_start(&directory->frames, frame);
    wr_span *span = NULL;
    do {
        span = weir_impl_map_next(&directory->frames, frame, &cursor);
    } while (span && !wr_span_holds(span, pointer));
    return span;
}

// The listed span of `owner` that holds `pointer`, or NULL.
static inline wr_span *wr_memory_find(const wr_memory *memory, const void *owner,
                                      const void *pointer) {
    wr_span *span = wr_span_near(&memory->range, memory->directory, pointer);
    return span && span->owner == owner && wr_span_holds(span, pointer) ? span : NULL;
}

#endif
