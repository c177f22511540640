// The one seam to the operating system.
#ifndef WR_PLATFORM_H
#define WR_PLATFORM_H

#include <weir/env.h>

void *wr_system_allocate(size_t size, size_t alignment, void *user);
void wr_system_free(void *memory, size_t size, void *user);
uint64_t wr_system_now_ns(void *user);

// The time of day in UTC, such as "2027-01-02T09:30:00.1234567+00:00".
enum {
    WR_TIMESTAMP_SIZE = 48
};
void wr_system_timestamp(char text[WR_TIMESTAMP_SIZE]);

#endif
