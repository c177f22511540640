// The state of reading one trace, shared by the files that do it.
#ifndef TOOL_TRACE_READER_H
#define TOOL_TRACE_READER_H

#include "base/json_input.h"
#include "base/table.h"
#include "evidence/visits.h"

enum {
    TRACE_VERSION = 1,
    MAX_NAMES = 10000,
};

#define MAX_RUN_SECONDS 1e9

// Sizes then add up without overflow, however many instances there are.
#define MAX_ELEMENT_BYTES (INT64_C(1) << 38)

// What is known of a source in this run alone.
typedef struct SourceInRun {
    uint32_t source;
    int64_t built;
    int64_t destroyed;   // and not yet replaced
    int64_t first_built; // an instance, as the next is
    int64_t last_built;
    int64_t unleased; // first builds since its last lease
    bool leased;
    bool destroyed_under_checks; // since its last build
    int64_t checked_rebuilds;    // builds in a row count once
    int64_t watched_cycles;      // by its last `watch` event
    int64_t watched_resolution;
    bool watched_clean;
} SourceInRun;

typedef struct Reader {
    Arena *arena;
    Recording *recording;
    Trace trace;
    Visits visits;
    Table by_name;
    Pointers sources;
    IdentityIndex earlier; // the sources of earlier runs
    bool *was_adopted;     // for each of those, by this run
    Table pools;           // the place of each, by name
    Table assets;          // an AssetInRun for each key
    bool checks_on;
    bool rehearsal_on;
    double last_lease_us;
    double start_us; // negative until the first event

    JsonInput *event;
    const json_t *args; // or NULL
    const char *name;
} Reader;

static inline void blame(Reader *reader, const char *cause) {
    if (cause) {
        json_blame(reader->event, reader->event->root, NULL, cause);
    }
}

static inline int64_t count_arg(Reader *reader, const char *key) {
    return count_field(reader->event, reader->args, key);
}

static inline bool flag_arg(Reader *reader, const char *key) {
    return flag_field(reader->event, reader->args, key);
}

static inline Source *source_of(const Reader *reader, const SourceInRun *in_run) {
    return &reader->recording->sources.items[in_run->source];
}

static inline void check_version(Reader *reader) {
    if (count_arg(reader, "version") > TRACE_VERSION) {
        blame(reader, "it is from a newer weir");
    }
}

// trace_checks.c

void read_check(Reader *reader);
void read_watch(Reader *reader, SourceInRun *in_run);

// After the last event: what the run's checks prove of a source.
void weigh_checks(Reader *reader, const SourceInRun *in_run);

// trace_costs.c

double read_duration(Reader *reader); // in microseconds
void read_cost(Reader *reader, SourceInRun *in_run);
void read_asset(Reader *reader, SourceInRun *in_run);
void read_memory(Reader *reader);

// Before the first event.
void index_assets(Reader *reader);

Costs usual_costs(const Source *source);

// trace_elements.c. Each reads the event at hand.

void read_source(Reader *reader);
void read_create(Reader *reader, SourceInRun *in_run);
void read_destroy(Reader *reader, SourceInRun *in_run);
void read_request(Reader *reader, SourceInRun *in_run);
void read_recovery(Reader *reader, SourceInRun *in_run);
void read_queued(Reader *reader, SourceInRun *in_run);

// After the last event, and before the visits end.
void prewarm_the_rest(Reader *reader);

// After they end.
void finish_sources(Reader *reader);

#endif
