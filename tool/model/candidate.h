// A prefab or source that gets advice, with all that is known of it. Plain data.
#ifndef TOOL_CANDIDATE_H
#define TOOL_CANDIDATE_H

#include "model/asset_bytes.h"
#include "model/component.h"
#include "model/plan.h"
#include "model/pooling.h"
#include "model/snapshot.h"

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

typedef enum Status {
    STATUS_PINNED,
    STATUS_NEEDS_CODE_REVIEW,
    STATUS_NEEDS_CODE_MIGRATION,
    STATUS_NEEDS_RUNTIME_VALIDATION,
    STATUS_NEEDS_RUNTIME_EVIDENCE,
    STATUS_INSUFFICIENT_EVIDENCE,
    STATUS_READY_TO_APPLY,
    STATUS_NO_CHANGE_NEEDED,
    STATUS_KINDS,
} Status;

// As they are spelled in files.
extern const char *const usage_names[5];
extern const char *const count_names[COUNT_KINDS];
extern const char *const blocker_names[BLOCKER_KINDS];
extern const char *const status_names[STATUS_KINDS];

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
    const Snapshot *last_in_use; // or NULL
    int64_t peak_handles;        // valid ones, or UNKNOWN
    const AssetHandles *handles; // of the last snapshot that lists them, or NULL
} RuntimeEvidence;

// What going from today's policy to the target gives back.
typedef enum Frees {
    FREES_NOTHING,
    FREES_INSTANCES,
    FREES_INSTANCES_AND_ASSETS,
} Frees;

typedef struct Decision {
    Policy target;
    int64_t target_keep_count;
    Status status;
    bool blockers[BLOCKER_KINDS];
    const char *classification;
    const char *next_action;
    double policy_confidence;
    double safety_confidence;
    bool safe_to_destroy; // there is evidence of that, whatever its target
    bool over_a_frame;    // its target rebuilds it, and that is slow
    Frees frees;
    const char *asset_advice; // what keeps its own assets loaded; NULL if it has none
    Strings reasons;
} Decision;

typedef struct Candidate {
    const char *path; // "" for one that only a trace knows
    const char *guid;
    const char *name;
    Strings references; // where save data names it
    Usage usage;
    Strings used_by;
    Pooling pooling;

    Policy policy;
    int64_t keep_count;
    uint32_t policy_line;
    int64_t view_element; // the id of the one at its root, or 0
    bool root_is_unique;
    bool in_unique_table;

    // If it is not complete, the counts are the least that they can be, or UNKNOWN.
    bool complete;
    int64_t counts[COUNT_KINDS];
    AssetBytes assets;

    Strings owner_scripts;
    Strings supporting_scripts;
    Signals signals;
    Findings findings;            // in owner scripts, which can block
    Findings supporting_findings; // in the rest
    Strings warnings;

    // Of all its scripts, whether or not they can block.
    Strings unread; // a clause for each whose source, or whose base's, is not all here
    Escapes escapes;
    Strings stale_fields;

    RuntimeEvidence runtime;
    const Source *source;  // what traces say of it, or NULL
    bool source_is_stable; // they know it by a GUID, or by the name that its program uses
    int64_t planned_keeps;
    Decision decision;
} Candidate;

typedef ARRAY(Candidate) Candidates;

// In GameObjects; both are inclusive.
enum {
    LARGE_HIERARCHY = 150,
    MEDIUM_HIERARCHY = 50,
};

// The size rule: how many idle instances to keep, going by nothing but the GameObjects in one.
static inline int64_t keeps_by_size(double game_objects) {
    return game_objects >= LARGE_HIERARCHY ? 0 : game_objects >= MEDIUM_HIERARCHY ? 1 : KEEP_ALL;
}

static inline bool is_large_and_placed(const Candidate *candidate) {
    return candidate->usage == USAGE_PLACED &&
           keeps_by_size((double)candidate->counts[COUNT_GAME_OBJECTS]) == 0;
}

static inline bool has_large_assets(const Candidate *candidate) {
    return candidate->assets.own.bytes >= LARGE_ASSET_BYTES;
}

static inline bool has_prefab(const Candidate *candidate) {
    return *candidate->path;
}

static inline bool destroys(const Candidate *candidate) {
    return policy_destroys(candidate->policy);
}

static inline void set_status(Decision *decision, Status status, double confidence,
                              const char *next_action) {
    decision->status = status;
    decision->safety_confidence = confidence;
    decision->next_action = next_action;
}

bool is_pinned(const Candidate *candidate);
int64_t keeps_today(const Candidate *candidate);

// Whether a reference keeps many bytes loaded. A part that is used in many places is left alone.
bool should_load_on_demand(const Candidate *candidate);

// Whether it has a target that differs from its policy.
bool changes_policy(const Candidate *candidate);

// `finding` is one of its `findings`. Nothing blocks what is pinned, since that is never destroyed.
static inline bool is_blocked_by(const Candidate *candidate, const Finding *finding) {
    return blocker_for(finding->rule) != BLOCKER_NONE && !is_pinned(candidate);
}

// The first finding of the kind that takes precedence, or NULL.
const Finding *leading_blocker(const Candidate *candidate);

// Whether its target keeps instances that are destroyed today.
bool reuses_more(const Candidate *candidate);

// A finding in any of its scripts that destroying it would make worse, or NULL.
const Finding *first_leak(const Candidate *candidate);

// Whether it is a prefab whose scripts were all read, and give no leak and no escape.
bool is_read_clean(const Candidate *candidate);

// A clause that says why a prefab is not that, or NULL if it is.
const char *why_not_read_clean(Arena *arena, const Candidate *candidate);

#define REPORT_SCHEMA 5

// In an HTML report, the JSON runs from this to the next "<".
#define REPORT_IN_PAGE "<script id=\"report\" type=\"application/json\">"

typedef struct Report {
    const char *timestamp;
    const char *mode;
    const char *project;       // or NULL
    const char *save_data;     // or NULL
    const char *platform;      // that assets are sized for, or NULL
    NamedAsset heaviest_other; // of the prefabs that are no candidates, by own bytes; or zeroed
    size_t page_items;
    size_t unique_items;
    size_t referenced_prefabs;
    size_t skipped;        // they have no ViewElement at the root
    Candidates candidates; // by path
    Snapshots snapshots;
    Strings errors;
    Strings warnings;

    Recording *recording; // or NULL, and then the rest is empty
    Candidate **by_source;
    Plan plan;

    // For the page: the advice for other budgets, from the least. Each has only the candidates that
    // have a source.
    ARRAY(struct Report) alternatives;
    bool has_every_step; // a budget between two of them gets the advice of the lesser
} Report;

IdentityIndex index_candidates(Arena *arena, const Report *report);

bool owns_pinned(const Report *report, const Source *source);

// Whether a candidate that has a source is neither pinned nor the owner of a child that is.
bool may_get_policy(const Report *report, const Candidate *candidate);

// Whether traces say enough of a candidate that has a source to weigh one policy against another.
bool can_be_planned(const Report *report, const Candidate *candidate);

// Whether the advice is a runtime budget that may evict a candidate that has a source.
bool is_left_to_budget(const Report *report, const Candidate *candidate);

// Whether it is, but `apply` will not let the budget do so.
static inline bool is_spared_as_unsafe(const Report *report, const Candidate *candidate) {
    return is_left_to_budget(report, candidate) && !candidate->decision.safe_to_destroy;
}

// Whether the advice is a runtime budget, and `apply` will let it evict something.
bool budget_evicts_safely(const Report *report);

// What the advice comes to for a candidate that has a source. Under a runtime budget the bytes are
// the most that it can take.
Outcome advised_outcome(const Report *report, const Candidate *candidate);

#endif
