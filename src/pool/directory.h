// Finds the owner of an address among many pools. The pools keep it up to date.
#ifndef WR_DIRECTORY_H
#define WR_DIRECTORY_H

#include "core/map.h"

typedef struct wr_directory {
    wr_map pools;        // granule -> each weir_pool that has an object starting there
    wr_map arrays;       // address -> the array's record
    wr_context *context; // pays for both
} wr_directory;

#endif
