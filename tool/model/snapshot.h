// A runtime at one moment. A number that the file lacks is UNKNOWN. Plain data.
#ifndef TOOL_MODEL_SNAPSHOT_H
#define TOOL_MODEL_SNAPSHOT_H

#include "model/identity.h"
#include "model/policy.h"

// The numbers in a snapshot's row.
typedef enum Metric {
    METRIC_ROWS,
    METRIC_ACTIVE,
    METRIC_ACTIVE_GAME_OBJECTS,
    METRIC_ACTIVE_MONO_BEHAVIOURS,
    METRIC_QUEUED,
    METRIC_PENDING,
    METRIC_PENDING_GAME_OBJECTS,
    METRIC_PENDING_MONO_BEHAVIOURS,
    METRIC_QUEUED_GAME_OBJECTS,
    METRIC_QUEUED_MONO_BEHAVIOURS,
    METRIC_IN_REQUESTED_POOLS,
    METRIC_OWNER_AWARE,
    METRIC_DESTROY_WITH_OWNER,
    METRIC_TRIMMABLE,
    METRIC_TRIMMABLE_GAME_OBJECTS,
    METRIC_KINDS,
} Metric;

// As they are spelled in files.
extern const char *const metric_names[METRIC_KINDS];

typedef struct SnapshotRow {
    Identity identity;
    const char *runtime_key; // of its asset, or ""
    int64_t metrics[METRIC_KINDS];
    Policy policy;
    int64_t keep_count;
    bool unique;
    bool holds_unique;
    bool has_strays; // instances that are queued or disposed, and still tied to a child pool
} SnapshotRow;

// Who holds an asset: ViewSystem's page items, each with a handle of its own, or libweir's
// references in each state.
typedef enum HolderKind {
    HOLDER_PAGE_ITEM,
    HOLDER_LOADING,
    HOLDER_ACTIVE,
    HOLDER_POOLED,
    HOLDER_PINNED,
    HOLDER_KINDS,
} HolderKind;

extern const char *const holder_names[HOLDER_KINDS];

typedef struct AssetHandles {
    const char *key;
    int64_t valid;
    int64_t holders[HOLDER_KINDS];
} AssetHandles;

typedef struct Snapshot {
    const char *path;
    const char *timestamp;
    const char *page;
    double seconds;
    ARRAY(SnapshotRow) rows;
    ARRAY(AssetHandles) handles;
    bool knows_handles; // it has the list, and a count for each
    bool may_evict;     // libweir wrote it, under a budget
    int64_t idle_bytes;
    int64_t console_errors; // a running total
    double instantiate_ms;  // a running total
    size_t matched;
    size_t matched_stably;
} Snapshot;

typedef ARRAY(Snapshot) Snapshots;

#endif
