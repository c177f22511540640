#include "memory/reservation.h"

#include "core/process.h"
#include "core/virtual_memory.h"
#include "memory/region.h"

#define MOST_ADDRESSES ((size_t)1 << (sizeof(void *) < 8 ? 27 : 36))

enum {
    SIDE_AREA_STEP = 64 << 10,
    RECORDS_SHARE = 32, // of the addresses
    TABLE_SHARE = 128,
    LOW_BLOCKS_SHARE = 128,
    RECORDS_IN_HAND = 3 * WR_RECORDS_FOR_A_STEP,

    JOINED_BEHIND = 256 << 10,

    LEAST_WORTH_PURGING = 32 << 10,
    SPARE_RESIDENT_BYTES = 128 << 10,
    SPARE_RESIDENT_SHARE = 64, // of the bytes in use
    PURGED_AT_ONCE = 32 << 20, // a span this large, as glibc does
};

// Addresses that are mapped from their start, as far as they have been needed.
typedef struct address_area {
    char *start;
    size_t mapped;
    size_t size;
} address_area;

// Low blocks are mapped downwards from the region's start, so that no gap lies between.
typedef struct low_block_area {
    size_t mapped;
    size_t used;
    size_t size;
    size_t taken;
    void *spare; // each starts with the next
} low_block_area;

static struct {
    low_block_area low_blocks;
    bool is_open;
    bool clean_is_zeroed;
    size_t page_size;
    address_area records;
    address_area table;
    address_area memory;
    wr_region region;
    wr_free_spans resident;
    wr_free_spans clean; // never touched, or given back to the system

    // More resident memory to leave free, learnt from having had to purge it.
    size_t earned_slack;
} reservation;

static void open_reservation(void) {
    size_t size = MOST_ADDRESSES;
    char *start = wr_addresses_find(&size);
    reservation.is_open = true;
    if (start) {
        char *table = start + size / RECORDS_SHARE;
        uintptr_t low_blocks = (uintptr_t)table + size / TABLE_SHARE;
        char *memory = (char *)wr_align_up(low_blocks + size / LOW_BLOCKS_SHARE, WR_HUGE_PAGE);
        reservation.low_blocks.size = size / LOW_BLOCKS_SHARE;
        reservation.records = (address_area){start, 0, size / RECORDS_SHARE};
        reservation.table = (address_area){table, 0, size / TABLE_SHARE};
        reservation.memory = (address_area){memory, 0, (size_t)(start + size - memory)};
        reservation.region = (wr_region){
            .range = {(uintptr_t)memory, 0, (uint32_t *)(void *)table, (wr_span *)(void *)start},
            .records_used = 1,
            .record_capacity = 1};
        reservation.page_size = wr_page_size();
        reservation.clean_is_zeroed = true;
    }
}

static void enter_reservation(void) {
    wr_process_enter(WR_LOCK_MEMORY);
    if (WEIR_UNLIKELY(!reservation.is_open)) {
        open_reservation();
    }
}

// A system that uses huge pages unasked would make a small program's memory resident in bulk.
static bool map_pages(char *start, size_t bytes) {
    bool is_mapped = wr_pages_map(start, bytes);
    if (is_mapped) {
        wr_pages_prefer_huge(start, bytes, false);
    }
    return is_mapped;
}

static bool map_area(address_area *area, size_t bytes, size_t step) {
    bytes = wr_align_up(bytes, step);
    if (bytes > area->mapped) {
        if (bytes > area->size || !map_pages(area->start + area->mapped, bytes - area->mapped)) {
            return false;
        }
        area->mapped = bytes;
    }
    return true;
}

static bool reserve_spare_records(void) {
    wr_region *region = &reservation.region;
    size_t wanted = (region->records_used + RECORDS_IN_HAND) * sizeof(wr_span);
    if (wr_region_records_left(region) < RECORDS_IN_HAND &&
        map_area(&reservation.records, wanted, SIDE_AREA_STEP)) {
        region->record_capacity = reservation.records.mapped / sizeof(wr_span);
    }
    return wr_region_records_left(region) >= RECORDS_IN_HAND;
}

static bool grow_reservation(size_t bytes) {
    size_t old_size = reservation.region.range.size;
    if (bytes > reservation.memory.size - old_size) {
        return false;
    }
    size_t size = wr_align_up(old_size + bytes, WR_HUGE_PAGE);
    if (!map_area(&reservation.table, size / WEIR_IMPL_UNIT * sizeof(uint32_t), SIDE_AREA_STEP) ||
        !map_area(&reservation.memory, size, WR_HUGE_PAGE)) {
        return false;
    }
    wr_region_extend(&reservation.region, &reservation.clean, size - old_size);
    return true;
}

// The whole pages of a span that has just joined `joined` go back to the system, with any that it
// shares with the rest of that. What it shares with a span in use is zeroed instead.
static void discard_span(uintptr_t start, uintptr_t end, const wr_span *joined) {
    size_t page = reservation.page_size;
    uintptr_t from =
        wr_max(wr_align_down(start, page), wr_align_up((uintptr_t)joined->start, page));
    uintptr_t to = wr_min(wr_align_up(end, page),
                          wr_align_down((uintptr_t)joined->start + joined->bytes, page));
    if (from >= to) {
        from = to = end;
    } else {
        // Otherwise the system would soon fill the gap, to make a huge page again.
        uintptr_t huge = wr_align_down(from, WR_HUGE_PAGE);
        wr_pages_prefer_huge((char *)huge, wr_align_up(to, WR_HUGE_PAGE) - huge, false);
        reservation.clean_is_zeroed &= wr_pages_discard((char *)from, to - from);
    }
    memset((void *)start, 0, from > start ? from - start : 0);
    memset((void *)to, 0, end > to ? end - to : 0);
}

static void purge_span(wr_span *span) {
    uintptr_t start = (uintptr_t)span->start;
    uintptr_t end = start + span->bytes;
    discard_span(start, end, wr_region_put(&reservation.region, &reservation.clean, span));
}

// Returns how much that was.
static size_t purge_resident(size_t bytes, size_t keep, size_t least) {
    size_t purged = 0;
    while (purged < bytes && reservation.resident.bytes > keep) {
        size_t most = wr_min(bytes - purged, reservation.resident.bytes - keep);
        wr_span *span = wr_region_take_large(&reservation.region, &reservation.resident, least,
                                             wr_align_up(wr_max(most, least), WEIR_IMPL_UNIT));
        if (!span) {
            break;
        }
        purged += span->bytes;
        purge_span(span);
    }
    return purged;
}

// Free resident memory that is in the wrong sizes pays for growth, so that the peak follows what is
// in use. A program that keeps needing it again earns the right to keep it.
static void make_up_for_growth(size_t bytes) {
    size_t in_use =
        reservation.region.range.size - reservation.clean.bytes - reservation.resident.bytes;
    size_t slack = SPARE_RESIDENT_BYTES + in_use / SPARE_RESIDENT_SHARE + reservation.earned_slack;
    reservation.earned_slack += purge_resident(bytes, slack, LEAST_WORTH_PURGING) / 8;
}

static wr_span *take_clean(size_t bytes, size_t alignment) {
    wr_span *span = wr_region_take(&reservation.region, &reservation.clean, bytes, alignment);
    if (!span && grow_reservation(bytes + (alignment > WR_HUGE_PAGE ? alignment : 0))) {
        span = wr_region_take(&reservation.region, &reservation.clean, bytes, alignment);
    }
    if (span) {
        make_up_for_growth(bytes);
    }
    return span;
}

// The first touch makes all of a huge page resident, so it is shared out as resident memory.
static wr_span *take_from_huge_page(size_t bytes, size_t alignment) {
    wr_span *pages = take_clean(wr_align_up(bytes, WR_HUGE_PAGE), WR_HUGE_PAGE);
    if (!pages) {
        return NULL;
    }
    wr_pages_prefer_huge(pages->start, pages->bytes, true);
    (void)wr_region_put(&reservation.region, &reservation.resident, pages);
    return wr_region_take(&reservation.region, &reservation.resident, bytes, alignment);
}

// A block's first huge page would be wasted on a buffer that is hardly used.
static void prepare_clean(const wr_span *span, wr_span_use use) {
    uintptr_t start = (uintptr_t)span->start;
    uintptr_t huge_from = wr_align_up(start + WR_HUGE_PAGE, WR_HUGE_PAGE);
    uintptr_t huge_to = wr_align_down(start + span->bytes, WR_HUGE_PAGE);
    if (huge_from < huge_to) {
        wr_pages_prefer_huge((char *)huge_from, huge_to - huge_from, true);
    }
    if (use != WR_USE_SOME) {
        uintptr_t from = wr_align_down(start, reservation.page_size);
        wr_pages_populate((char *)from, start + span->bytes - from);
    }
}

// Memory that has been filled page by page moves onto a huge page once the spans that are being
// taken have left it behind. That costs a copy, but makes nothing resident ahead of its use.
static void join_pages_behind(const wr_span *span) {
    uintptr_t start = (uintptr_t)span->start - JOINED_BEHIND;
    uintptr_t boundary = wr_align_up(start, WR_HUGE_PAGE);
    if (boundary - start < span->bytes &&
        boundary >= (uintptr_t)reservation.memory.start + WR_HUGE_PAGE) {
        wr_pages_join_if_dense((char *)boundary - WR_HUGE_PAGE);
    }
}

wr_span *wr_reservation_take(const wr_span_request *request, weir_impl_range *range,
                             bool *is_zeroed) {
    size_t bytes = wr_align_up(request->bytes, WEIR_IMPL_UNIT);
    enter_reservation();
    wr_span *span = NULL;
    bool is_clean = false;
    if (reserve_spare_records()) {
        span =
            wr_region_take(&reservation.region, &reservation.resident, bytes, request->alignment);
        if (!span && request->use == WR_USE_MORE) {
            span = take_from_huge_page(bytes, request->alignment);
        }
        is_clean = !span;
        span = span ? span : take_clean(bytes, request->alignment);
    }
    if (span) {
        span->owner = request->owner;
        *range = reservation.region.range;
        *is_zeroed = is_clean && reservation.clean_is_zeroed;
    }
    wr_process_leave(WR_LOCK_MEMORY);
    if (span && is_clean) {
        prepare_clean(span, request->use);
        join_pages_behind(span);
    }
    return span;
}

void wr_reservation_give(wr_span *span) {
    wr_process_enter(WR_LOCK_MEMORY);
    if (span->bytes >= PURGED_AT_ONCE) {
        purge_span(span);
    } else {
        (void)wr_region_put(&reservation.region, &reservation.resident, span);
    }
    wr_process_leave(WR_LOCK_MEMORY);
}

// Grows the reservation if only free spans lie between this one and its end.
static bool has_room_after(const wr_span *span, size_t wanted) {
    for (size_t room = 0; room < wanted; room += span->bytes) {
        span = wr_region_after(&reservation.region, span);
        if (!span) {
            return grow_reservation(wanted - room);
        }
        if (span->owner != &reservation.resident && span->owner != &reservation.clean) {
            return false;
        }
    }
    return true;
}

bool wr_reservation_resize(wr_span *span, size_t bytes, weir_impl_range *range) {
    wr_region *region = &reservation.region;
    wr_process_enter(WR_LOCK_MEMORY);
    size_t gain = wr_sub_or_zero(bytes, span->bytes);
    bool has_room = reserve_spare_records() && has_room_after(span, gain);
    size_t clean_before = reservation.clean.bytes;
    while (has_room && span->bytes != bytes) {
        if (!wr_region_resize(region, &reservation.resident, span, bytes)) {
            (void)wr_region_resize(region, &reservation.clean, span, bytes);
        }
    }
    size_t growth = clean_before - reservation.clean.bytes;
    make_up_for_growth(growth);
    *range = region->range;
    wr_process_leave(WR_LOCK_MEMORY);
    if (growth) {
        prepare_clean(span, WR_USE_SOME);
    }
    return has_room;
}

// Some of what is mapped always lies below the lowest block.
static void *carve_low_block(low_block_area *low_blocks) {
    if (low_blocks->used + WR_LOW_BLOCK_BYTES >= low_blocks->mapped) {
        size_t mapped = low_blocks->mapped + SIDE_AREA_STEP;
        if (mapped > low_blocks->size ||
            !map_pages(reservation.memory.start - mapped, SIDE_AREA_STEP)) {
            return NULL;
        }
        low_blocks->mapped = mapped;
    }
    low_blocks->used += WR_LOW_BLOCK_BYTES;
    return reservation.memory.start - low_blocks->used;
}

void *wr_reservation_take_low_block(void) {
    low_block_area *low_blocks = &reservation.low_blocks;
    enter_reservation();
    void *low_block = low_blocks->spare;
    if (low_block) {
        low_blocks->spare = *(void **)low_block;
    } else {
        low_block = carve_low_block(low_blocks);
    }
    low_blocks->taken += low_block != NULL;
    wr_process_leave(WR_LOCK_MEMORY);
    return low_block;
}

void wr_reservation_give_low_block(void *low_block) {
    low_block_area *low_blocks = &reservation.low_blocks;
    enter_reservation();
    *(void **)low_block = low_blocks->spare;
    low_blocks->spare = low_block;
    if (!--low_blocks->taken && low_blocks->used > SIDE_AREA_STEP) {
        (void)wr_pages_discard(reservation.memory.start - low_blocks->mapped, low_blocks->mapped);
        *low_blocks = (low_block_area){.mapped = low_blocks->mapped, .size = low_blocks->size};
    }
    wr_process_leave(WR_LOCK_MEMORY);
}

void wr_reservation_purge(size_t bytes, size_t keep) {
    wr_process_enter(WR_LOCK_MEMORY);
    (void)purge_resident(bytes, keep, 0);
    reservation.earned_slack = wr_min(reservation.earned_slack, reservation.resident.bytes);
    wr_process_leave(WR_LOCK_MEMORY);
}
