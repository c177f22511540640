// What one or more traces say: each source's size and cost, and the demand for it. Plain data.
#ifndef TOOL_RECORDING_H
#define TOOL_RECORDING_H

#include "base/spool.h"
#include "base/table.h"
#include "model/finding.h"
#include "model/identity.h"
#include "model/policy.h"

typedef struct Mean {
    double total;
    int64_t count;
} Mean;

static inline double mean_of(Mean mean) {
    return mean.count ? mean.total / (double)mean.count : 0;
}

static inline void add_sample(Mean *mean, double sample) {
    mean->total += sample;
    mean->count++;
}

// What a policy comes to. Owned children are included.
typedef struct Outcome {
    double retained_bytes; // the most that is idle at once
    double mean_bytes;
    double rebuilds; // builds beyond those that keeping everything needs
    double rebuild_ms;
} Outcome;

typedef struct CurvePoint {
    int64_t keeps;
    Outcome outcome;
} CurvePoint;

// By `keeps`, from 0. The last point is the same as keeping everything.
typedef ARRAY(CurvePoint) Curve;

// A kind of child that lives and dies with its owner. Children of such children count here too.
typedef struct ChildKind {
    uint32_t source;
    uint32_t most;       // in one visit
    bool stays_attached; // so no budget can evict it without its owner
} ChildKind;

// What elements are made from. It is in memory while any of them is.
typedef struct SourceAsset {
    const char *key;
    int64_t bytes;   // 0 if unknown
    Mean first_load; // of a run, in milliseconds
    Mean later_load;
    bool held_elsewhere; // whenever it was seen, so destroying elements would not free it
    bool is_shared; // idle at times, and held by sources with separate policies, so it is on none
                    // of their curves
} SourceAsset;

static inline double load_ms_of(const SourceAsset *asset) {
    return mean_of(asset->later_load.count ? asset->later_load : asset->first_load);
}

// What building one element again takes, in milliseconds, without its children or its asset.
typedef struct Costs {
    double instantiate;
    double activate; // for the first time
    double added;    // later, by the host
    double destroy;  // the one before it
} Costs;

// A run's first instance pays for cold caches, so its times are kept apart.
typedef struct ColdAndWarm {
    Mean cold;
    Mean warm;
} ColdAndWarm;

// A source whose elements have asked for children of another.
typedef struct Owner {
    const char *name;
    int64_t leases;
} Owner;

typedef struct Source {
    const char *name;
    const char *guid; // "" if it has none
    Policy policy;    // the last that was stated
    int64_t keep_count;
    bool unique;
    bool contains_unique;
    bool unsafe_to_destroy;
    bool low_memory_only;   // no budget evicts it
    bool returns_to_global; // as a child, so it may be queued whatever its policy
    bool skipped_policy;    // it was, at least once

    // What one takes, children apart; 0 if unknown. If only one was ever idle, it is the largest.
    int64_t bytes;
    int64_t weir_bytes; // weir's record of it, which a known `bytes` includes
    int64_t largest_bytes;
    Mean built_bytes;
    Mean recovered_bytes;
    int64_t nodes;
    bool bytes_are_proxy;

    // Its own time to instantiate, in milliseconds.
    Mean first_builds; // one for each run
    Mean further_builds;
    Mean rebuilds; // in place of one that was destroyed
    ColdAndWarm activation;
    ColdAndWarm added;
    Mean destruction;
    Costs costs;    // the best measure that there is of each
    uint32_t asset; // its place in the recording's assets, from 1; 0 for none

    int64_t opens;
    int64_t rehearsed_opens;
    int64_t recoveries;
    int64_t rehearsed_recoveries;
    int64_t peak_idle; // if all are kept; 0 if its policy never had a say
    int64_t reopens;   // each after it was handed back
    bool is_owned;     // at least once
    ARRAY(ChildKind) child_kinds;
    ARRAY(Owner *) owners;
    Table owners_by_name;
    double last_used; // seconds into the last trace that requested or recovered it

    int64_t clean_rebuilds;  // in whole traces, with leaks being watched and none found
    int64_t leak_resolution; // the bytes a rebuild that the watch could have missed
    bool survived_rebuild;   // it has several of those, and no finding in any trace
    bool had_finding;        // a leak is one
    bool leaks_unclear;      // a trace watched enough of its rebuilds, and could not tell
    Findings findings;       // of the kinds that block
    Curve curve;
    double asset_bytes; // of the assets that it and its children have to themselves
    double asset_load_ms;
} Source;

static inline Identity identity_of_source(const Source *source) {
    return (Identity){source->guid, "", source->name};
}

static inline bool is_source_pinned(const Source *source) {
    return source->unique || source->contains_unique || source->unsafe_to_destroy;
}

static inline bool has_warm_cost(const Source *source) {
    return source->further_builds.count || source->rebuilds.count;
}

static inline double rebuild_ms_of(const Source *source) {
    const Costs *costs = &source->costs;
    return costs->instantiate + costs->activate + costs->added + costs->destroy;
}

// Demand, with all that depends on policy taken out. A visit lasts from a request until its element
// could be lent again, and holds the most owned children that it has needed so far.
typedef enum StepKind {
    STEP_OPEN,
    STEP_ADD_CHILD, // the visit needs one more child, of the kind at place `value`
    STEP_CLOSE,     // if `value` is not 0, the element is queued whatever its policy
    STEP_PREWARM,   // one more is idle that was never open
    STEP_POLICY,    // the program made the source keep `value`
    STEP_REHEARSE,  // a rehearsal starts, or if `value` is 0 it stops
    STEP_END,       // of a run: nothing carries over
} StepKind;

typedef struct Step {
    double seconds; // runs follow one another
    StepKind kind;
    uint32_t source;
    uint32_t visit; // a number that is used again once the visit closes
    uint32_t value;
} Step;

typedef struct PlainPool {
    const char *name;
    int64_t object_size; // or UNKNOWN
    int64_t peak;
    int64_t misses;
    int64_t most_held; // live and idle
} PlainPool;

typedef struct Trace {
    const char *path;
    size_t events;
    double seconds;
    bool cut_off;
    bool by_libweir;
    bool checks_on;
    bool rehearsal;
    size_t evictions;         // by a budget, a time-out or a trim, which no policy explains
    const char *other_policy; // a source that an earlier trace has under another, or NULL
    bool watched_leaks;
    size_t findings;
    size_t leaks;              // among those; each is of one source, and casts no doubt on others
    const char *first_finding; // where, and what
} Trace;

typedef struct Recording {
    ARRAY(Trace) traces;
    ARRAY(Source) sources;
    ARRAY(SourceAsset) assets;
    ARRAY(PlainPool) pools;
    Spool steps;
    size_t step_count;
    size_t visit_numbers; // each is below this
    double seconds;
    double asset_grace_s; // how long an asset outlasts its last holder
    int64_t weir_bytes;   // the most that weir itself took; 0 if unknown
    bool has_use;         // something was opened and handed back outside a rehearsal
    bool has_rehearsal;
} Recording;

// What keeping everything would leave idle of one source, so far in a run.
typedef struct IdleCount {
    int64_t count;
    bool closed_last;
} IdleCount;

// Appends the step, and counts it in its source's `reopens` and `peak_idle`. `idle` is that
// source's.
void add_step(Recording *recording, IdleCount *idle, const Step *step);

#define TIMELINE_SLICES 240

// What the runtime itself made of a recording.
typedef struct Replay {
    Outcome outcome;
    double peak_total_bytes;          // idle and in use
    double timeline[TIMELINE_SLICES]; // the most that was idle in each
} Replay;

// One instance with the most owned children that it had, and the assets that only they hold.
typedef struct Family {
    double bytes;
    double nodes;
    double rebuild_ms;
    double destroy_ms; // a part of the rebuild
} Family;

// The asset that destroying all of a source's elements could free, or NULL.
const SourceAsset *asset_of(const Recording *recording, const Source *source);

Family family_of(const Recording *recording, const Source *source);

// Past the points that an owner's curve has, it gives the last.
const Outcome *outcome_at(const Source *source, int64_t keeps);

IdentityIndex index_sources(Arena *arena, const Recording *recording);

#endif
