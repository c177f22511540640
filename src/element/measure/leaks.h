// Judges whether a source leaks, from the ledger's views of the heap at the end of each cycle. A
// cycle is some builds of the source, and the destructions that follow them.
#ifndef WR_MEASURE_LEAKS_H
#define WR_MEASURE_LEAKS_H

#include "element/measure/ledger.h"

typedef enum wr_leak_verdict {
    WR_LEAKS_UNCLEAR,
    WR_LEAKS_NONE,
    WR_LEAKS_FOUND,
} wr_leak_verdict;

typedef struct wr_leak_result {
    wr_leak_verdict verdict;
    uint64_t cycles;
    size_t bytes;      // lost in each cycle, if a leak was found
    size_t resolution; // the bytes in each cycle that could have gone unseen, if none was
} wr_leak_result;

// A source's history, from its first watched build.
typedef struct wr_leak_history wr_leak_history;

// NULL when out of memory.
wr_leak_history *wr_leaks_create(wr_context *context);
void wr_leaks_free(wr_leak_history *history, wr_context *context);

wr_source_ledger *wr_leaks_ledger(wr_leak_history *history);

// Before a build, and after judging. If the source has been destroyed since the last, a cycle ends.
void wr_leaks_begin_build(wr_leak_history *history);

// Closes the account of an element whose object is destroyed and whose asset is released.
// `has_size` says that the host gives its size in bytes.
void wr_leaks_note_end(wr_leak_history *history, wr_ledger *ledger, wr_element_ledger *element,
                       bool has_size);

// Stores the verdict so far, and returns whether it is newer than the last call's.
bool wr_leaks_judge(wr_leak_history *history, const wr_gauge *gauge, wr_leak_result *result);

#endif
