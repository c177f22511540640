// Records that are written once and read many times. They live in a temporary file, so memory does
// not grow with them. A failure of that file ends the command with status 2.
#ifndef TOOL_SPOOL_H
#define TOOL_SPOOL_H

#include "base/platform.h"

// A zeroed one is empty.
typedef struct Spool {
    FILE *file;
} Spool;

void spool_add(Spool *spool, const void *record, size_t size);

// One pass over a spool, which starts as `{.spool = spool}`. Several may run at once, on any
// threads. Nothing may be added to the spool once it has been read.
typedef struct SpoolReader {
    const Spool *spool;
    FilePosition position; // after the block
    size_t taken;
    size_t filled;
    char block[16 << 10];
} SpoolReader;

// False at the end.
bool spool_next(SpoolReader *reader, void *record, size_t size);

void spool_free(Spool *spool);

#endif
