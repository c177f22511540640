// The one region that every instance with the default allocator shares. It grows on demand, never
// moves, and stays readable where its memory has gone back to the system. Any thread may call.
#ifndef WR_RESERVATION_H
#define WR_RESERVATION_H

#include "memory/span.h"

// A span of the request's size, rounded up to units, or NULL if there is no room. Stores the
// region's range in `*range`, and in `*is_zeroed` whether the memory is known to hold only zeros.
wr_span *wr_reservation_take(const wr_span_request *request, weir_impl_range *range,
                             bool *is_zeroed);

// The memory stays resident for the next taker, unless the span is very large.
void wr_reservation_give(wr_span *span);

// Changes a span's size where it is, to whole units. False if there is no room after it.
bool wr_reservation_resize(wr_span *span, size_t bytes, weir_impl_range *range);

// WR_LOW_BLOCK_BYTES just below the region, or NULL.
void *wr_reservation_take_low_block(void);
void wr_reservation_give_low_block(void *low_block);

// Gives the system up to `bytes` of the resident memory that no span uses, but leaves `keep`.
void wr_reservation_purge(size_t bytes, size_t keep);

#endif
