#include "memory/memory.h"

#include "core/platform.h"
#include "core/poison.h"
#include "core/virtual_memory.h"
#include "memory/reservation.h"

enum {
    LARGE_TABLE = 16 << 10,
    KEPT_AFTER_DESTROY = 4 << 20,
    BUFFER_RECORDS_TO_START = 128,
    UNITS_PER_BUFFER_RECORD = 4,
};

// A record's place must fit a table entry.
#define MOST_RECORDS (UINT32_MAX / sizeof(wr_span))

// A leak checker looks for pointers only in memory that came from malloc.
static bool uses_reservation(const wr_context *context) {
    return WR_HAS_VIRTUAL_MEMORY && context->env.allocator.allocate == wr_system_allocate &&
           !wr_malloc_is_watched();
}

// The constant lets a linker leave the reservation out of firmware.
static bool is_reserving(const wr_memory *memory) {
    return WR_HAS_VIRTUAL_MEMORY && memory->uses_reservation;
}

void wr_memory_init(wr_memory *memory, wr_context *context, wr_directory *directory) {
    *memory = (wr_memory){
        .context = context, .directory = directory, .uses_reservation = uses_reservation(context)};
}

void *wr_memory_take_low_block(wr_context *context) {
    void *low_block = uses_reservation(context) ? wr_reservation_take_low_block() : NULL;
    context->bytes += low_block ? WR_LOW_BLOCK_BYTES : 0;
    return low_block;
}

void wr_memory_give_low_block(void *low_block) {
    if (WR_HAS_VIRTUAL_MEMORY) {
        wr_reservation_give_low_block(low_block);
    }
}

static size_t buffer_records(size_t units, bool has_small_spans) {
    size_t usual =
        has_small_spans ? units : BUFFER_RECORDS_TO_START + units / UNITS_PER_BUFFER_RECORD;
    return wr_min(wr_min(units, usual) + 1, MOST_RECORDS);
}

// In the buffer: its region's state, the records, the table, and then the units.
size_t wr_memory_use_buffer(wr_memory *memory, void *start, size_t size, bool has_small_spans) {
    wr_buffer *buffer = (wr_buffer *)wr_align_up((uintptr_t)start, _Alignof(wr_buffer));
    wr_span *records = (wr_span *)(void *)(buffer + 1);
    size_t most_units = size / WEIR_IMPL_UNIT;
    size_t record_count = buffer_records(most_units, has_small_spans);
    uint32_t *table = (uint32_t *)(void *)(records + record_count);
    uintptr_t base = wr_align_up((uintptr_t)(table + most_units), WEIR_IMPL_UNIT);
    size_t taken = base - (uintptr_t)start;
    size_t bytes = wr_align_down(wr_sub_or_zero(size, taken), WEIR_IMPL_UNIT);
    if (bytes) {
        *buffer = (wr_buffer){.region = {.range = {base, 0, table, records},
                                         .records_used = 1,
                                         .record_capacity = record_count,
                                         .is_fixed = true}};
        *records = (wr_span){0};
        memset(table, 0, most_units * sizeof *table);
        wr_region_extend(&buffer->region, &buffer->free, bytes);
        memory->buffer = buffer;
        memory->range = buffer->region.range;
        memory->uses_reservation = false;
    }
    return bytes;
}

static uintptr_t first_frame(const wr_span *span) {
    return (uintptr_t)span->start / WEIR_IMPL_FRAME;
}

static size_t listed_frames(const wr_memory *memory, const wr_span *span, bool is_one_block) {
    if (wr_memory_in_range(memory, span->start)) {
        return 0;
    }
    size_t bytes = is_one_block ? wr_min(span->bytes, WEIR_IMPL_UNIT) : span->bytes;
    return ((uintptr_t)span->start + bytes - 1) / WEIR_IMPL_FRAME - first_frame(span) + 1;
}

static wr_span *take_from_allocator(wr_memory *memory, const wr_span_request *request) {
    char *start = wr_allocate(memory->context, request->bytes, request->alignment);
    wr_span *span = start ? wr_allocate(memory->context, sizeof *span, _Alignof(wr_span)) : NULL;
    if (!span) {
        wr_free(memory->context, start, request->bytes);
        return NULL;
    }
    *span = (wr_span){.start = start, .owner = request->owner, .bytes = request->bytes};
    return span;
}

static void give_to_allocator(wr_memory *memory, wr_span *span) {
    for (uintptr_t frame = first_frame(span);
         wr_map_remove(&memory->directory->frames, frame, span); frame++) {
    }
    wr_free(memory->context, span->start, span->bytes);
    wr_free(memory->context, span, sizeof *span);
}

bool wr_memory_list(wr_memory *memory, wr_span *spans, bool is_one_block) {
    size_t frames = 0;
    WR_EACH_SPAN(span, spans) {
        frames += listed_frames(memory, span, is_one_block);
    }
    wr_directory *directory = memory->directory;
    if (frames && !wr_map_reserve(&directory->frames, directory->context, frames)) {
        return false;
    }
    WR_EACH_SPAN(span, spans) {
        for (size_t i = listed_frames(memory, span, is_one_block); i-- > 0;) {
            wr_map_insert(&directory->frames, first_frame(span) + i, span);
        }
        if (!is_one_block && wr_memory_in_range(memory, span->start)) {
            wr_region_index(&memory->range, span);
        }
    }
    return true;
}

// A buffer's records are counted from the start.
static size_t bytes_with_record(const wr_memory *memory, size_t bytes) {
    return bytes + (memory->buffer ? 0 : sizeof(wr_span));
}

static wr_span *take_from_region(wr_memory *memory, const wr_span_request *request,
                                 bool *is_zeroed) {
    wr_span *span = NULL;
    if (memory->buffer) {
        span = wr_region_take(&memory->buffer->region, &memory->buffer->free,
                              wr_align_up(request->bytes, WEIR_IMPL_UNIT), request->alignment);
        if (span) {
            span->owner = request->owner;
        }
    } else if (is_reserving(memory)) {
        span = wr_reservation_take(request, &memory->range, is_zeroed);
    }
    if (span) {
        memory->context->bytes += bytes_with_record(memory, span->bytes);
    }
    return span;
}

// The reservation may have no room, and a span from the allocator then has to be listed.
size_t wr_memory_cost(const wr_memory *memory, size_t bytes, bool is_one_block) {
    size_t cost = bytes_with_record(memory, wr_align_up(bytes, WEIR_IMPL_UNIT));
    if (memory->buffer) {
        return cost;
    }
    size_t frames = (is_one_block ? 0 : bytes / WEIR_IMPL_FRAME) + 2;
    return cost + wr_map_growth(&memory->directory->frames, frames);
}

wr_span *wr_memory_take(wr_memory *memory, const wr_span_request *request, bool *is_zeroed) {
    bool zeroed = false;
    wr_span *span = take_from_region(memory, request, &zeroed);
    if (is_zeroed) {
        *is_zeroed = zeroed;
    }
    return span || memory->buffer ? span : take_from_allocator(memory, request);
}

void wr_memory_give(wr_memory *memory, wr_span *span) {
    if (!wr_memory_in_range(memory, span->start)) {
        give_to_allocator(memory, span);
        return;
    }
    memory->context->bytes -= bytes_with_record(memory, span->bytes);
    if (memory->buffer) {
        (void)wr_region_put(&memory->buffer->region, &memory->buffer->free, span);
    } else if (is_reserving(memory)) {
        wr_reservation_give(span);
    }
}

static bool resize_in_buffer(wr_buffer *buffer, wr_span *span, size_t bytes) {
    const wr_span *after = wr_region_after(&buffer->region, span);
    bool may_fit = bytes < span->bytes || (after && after->bytes >= bytes - span->bytes);
    return may_fit && wr_region_resize(&buffer->region, &buffer->free, span, bytes);
}

bool wr_memory_resize(wr_memory *memory, wr_span *span, size_t bytes) {
    size_t old_bytes = span->bytes;
    bytes = wr_align_up(bytes, WEIR_IMPL_UNIT);
    if (!wr_memory_in_range(memory, span->start)) {
        return false;
    }
    bool done = bytes == old_bytes ||
                (memory->buffer
                     ? resize_in_buffer(memory->buffer, span, bytes)
                     : is_reserving(memory) && wr_reservation_resize(span, bytes, &memory->range));
    memory->context->bytes += span->bytes - old_bytes;
    return done;
}

void wr_memory_discard(const wr_memory *memory, void *start, size_t bytes) {
    if (is_reserving(memory) && wr_memory_in_range(memory, start)) {
        uintptr_t from = wr_align_up((uintptr_t)start, wr_page_size());
        uintptr_t to = wr_align_down((uintptr_t)start + bytes, wr_page_size());
        (void)(from < to && wr_pages_discard((char *)from, to - from));
    }
}

static void purge_memory(const wr_memory *memory, size_t bytes, size_t keep) {
    if (is_reserving(memory) && bytes) {
        wr_reservation_purge(bytes, keep);
    }
}

void wr_memory_purge(const wr_memory *memory, size_t bytes) {
    wr_map_shrink(&memory->directory->frames, memory->directory->context);
    purge_memory(memory, bytes, 0);
}

void wr_memory_purge_excess(const wr_memory *memory, size_t bytes) {
    purge_memory(memory, bytes, KEPT_AFTER_DESTROY);
}

void *wr_memory_allocate(wr_memory *memory, size_t bytes) {
    wr_span_request request = {.owner = memory, .bytes = bytes, .alignment = WEIR_IMPL_UNIT};
    bool is_zeroed = false;
    wr_span *span = bytes < LARGE_TABLE ? NULL : take_from_region(memory, &request, &is_zeroed);
    return span ? span->start : wr_allocate(memory->context, bytes, sizeof(uint64_t));
}

void wr_memory_free(wr_memory *memory, void *table, size_t bytes) {
    if (wr_memory_in_range(memory, table)) {
        wr_memory_give(memory, wr_memory_find(memory, memory, table));
    } else {
        wr_free(memory->context, table, bytes);
    }
}
