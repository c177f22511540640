// A prefab that gets advice, with all that is known of it. Plain data.
#ifndef TOOL_CANDIDATE_H
#define TOOL_CANDIDATE_H

#include "model/finding.h"

// A count that nothing has given.
#define UNKNOWN INT64_C(-1)

// The first three have ViewSystem's numbers.
typedef enum Policy {
    POLICY_KEEP_FOREVER,
    POLICY_KEEP_N,
    POLICY_DESTROY_ON_RECOVERY,
    POLICY_UNKNOWN,
    POLICY_UNDETERMINED,
} Policy;

// How a prefab is used, where no ViewSystem says.
typedef enum Usage {
    USAGE_UNREFERENCED,
    USAGE_NESTED,
    USAGE_PLACED,
    USAGE_SPAWNED,
    USAGE_UNKNOWN,
} Usage;

typedef enum Count {
    COUNT_GAME_OBJECTS,
    COUNT_TRANSFORMS,
    COUNT_MONO_BEHAVIOURS,
    COUNT_GRAPHICS,
    COUNT_SELECTABLES,
    COUNT_LAYOUT_GROUPS,
    COUNT_ANIMATORS,
    COUNT_NESTED_VIEW_ELEMENTS,
    COUNT_UNIQUE_VIEW_ELEMENTS,
    COUNT_NESTED_UNIQUE_VIEW_ELEMENTS,
    COUNT_SINGLETONS,
    COUNT_UNRESOLVED_SCRIPTS,
    COUNT_KINDS,
} Count;

// In order of precedence.
typedef enum Blocker {
    BLOCKER_PINNED,
    BLOCKER_OWNER,
    BLOCKER_EVENT,
    BLOCKER_ASYNC,
    BLOCKER_STATIC,
    BLOCKER_KINDS,
} Blocker;

typedef enum Status {
    STATUS_PINNED,
    STATUS_NEEDS_CODE_REVIEW,
    STATUS_NEEDS_CODE_MIGRATION,
    STATUS_NEEDS_RUNTIME_VALIDATION,
    STATUS_NEEDS_RUNTIME_EVIDENCE,
    STATUS_INSUFFICIENT_EVIDENCE,
} Status;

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
extern const char *const policy_names[5];
extern const char *const usage_names[5];
extern const char *const count_names[COUNT_KINDS];
extern const char *const blocker_names[BLOCKER_KINDS];
extern const char *const status_names[6];
extern const char *const metric_names[METRIC_KINDS];

typedef struct SnapshotRow {
    const char *name; // each of the three is "" if the row has none
    const char *guid;
    const char *path;
    int64_t metrics[METRIC_KINDS];
} SnapshotRow;

typedef struct Snapshot {
    const char *path;
    const char *timestamp;
    const char *page;
    double seconds;
    size_t order; // on the command line, which breaks ties
    ARRAY(SnapshotRow) rows;
    size_t matched;
    size_t matched_stably;
} Snapshot;

typedef ARRAY(Snapshot) Snapshots;

// The rows of one snapshot that match one prefab, added together.
typedef struct Observation {
    const Snapshot *snapshot;
    bool stable; // matched by GUID or path
    int64_t metrics[METRIC_KINDS];
} Observation;

typedef struct RuntimeEvidence {
    ARRAY(Observation) observations; // in time order
    int64_t peaks[METRIC_KINDS];
    int64_t peak_concurrent;
    bool stable;
    bool went_missing;
    bool returned_to_zero;
} RuntimeEvidence;

typedef struct Decision {
    Policy target;
    int64_t target_keep_count;
    Status status;
    bool blockers[BLOCKER_KINDS];
    const char *classification;
    const char *next_action;
    double policy_confidence;
    double safety_confidence;
    Strings reasons;
} Decision;

typedef struct Candidate {
    const char *path;
    const char *guid;
    const char *name;
    Strings references; // where save data names it
    Usage usage;
    Strings used_by;

    Policy policy;
    int64_t keep_count;
    uint32_t policy_line;
    bool root_is_unique;
    bool in_unique_table;

    // If it is not complete, the counts are the least that they can be, or UNKNOWN.
    bool complete;
    int64_t counts[COUNT_KINDS];

    Strings owner_scripts;
    Strings supporting_scripts;
    Signals signals;
    Findings findings;            // in owner scripts, which can block
    Findings supporting_findings; // in the rest
    Strings warnings;

    RuntimeEvidence runtime;
    Decision decision;
} Candidate;

typedef ARRAY(Candidate) Candidates;

// In GameObjects; both are inclusive.
enum {
    LARGE_HIERARCHY = 150,
    MEDIUM_HIERARCHY = 50,
};

static inline bool is_large_and_placed(const Candidate *candidate) {
    return candidate->usage == USAGE_PLACED &&
           candidate->counts[COUNT_GAME_OBJECTS] >= LARGE_HIERARCHY;
}

typedef struct Report {
    const char *timestamp;
    const char *mode;
    const char *save_data; // or NULL
    size_t page_items;
    size_t unique_items;
    size_t referenced_prefabs;
    size_t skipped;        // they have no ViewElement at the root
    Candidates candidates; // by path
    Snapshots snapshots;
    Strings errors;
    Strings warnings;
} Report;

#endif
