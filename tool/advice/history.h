// Follows each source and each asset through a trial's five snapshots.
#ifndef TOOL_HISTORY_H
#define TOOL_HISTORY_H

#include "model/trial.h"

typedef struct History {
    Identity identity;
    int64_t counts[STAGES][METRIC_KINDS]; // 0 where there is no row
    bool knows[METRIC_KINDS];             // every row has it
    Policy policy;                        // the last that was stated
    int64_t keep_count;
    bool unique;
    bool holds_unique;
    bool has_strays;
} History;

typedef ARRAY(History) Histories;

typedef struct HandleHistory {
    const char *key;
    int64_t valid[STAGES];
    int64_t page_items; // the most that named it
} HandleHistory;

typedef ARRAY(HandleHistory) HandleHistories;

Histories source_histories(Arena *arena, const Trial *trial);
HandleHistories handle_histories(Arena *arena, const Trial *trial);

// By GUID, path or name, as typed. Of several with a name, the one that opened. NULL if none.
const History *find_history(Arena *arena, const Histories *histories, const char *typed);

int64_t peak_of(const History *history, Metric metric);

#endif
