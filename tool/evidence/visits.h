// Turns one run's leases into steps: the demand that any policy would have met.
#ifndef TOOL_VISITS_H
#define TOOL_VISITS_H

#include "base/id_map.h"
#include "model/recording.h"

// Zero all but the first two to start a run.
typedef struct Visits {
    Arena *arena;
    Recording *recording;
    double now; // the caller moves it on

    // The writer says when a recovered element stops being pending. If not, that is at once.
    bool settles_later;

    IdMap leases;
    IdMap elements; // those that are in use, or own one that is
    uint32_t open;
    ARRAY(uint32_t) numbers; // for visits; those from `open` on are free
    ARRAY(IdleCount) idle;   // by source
    bool rehearsing;
    bool ended;
} Visits;

typedef struct LeaseStart {
    int64_t id;
    uint32_t source;
    int64_t instance; // either may be UNKNOWN
    int64_t owner;
    bool dies_with_owner;
    bool skips_policy; // when it ends
} LeaseStart;

// Each returns NULL, or what is wrong with the event.
const char *visits_lease(Visits *visits, const LeaseStart *start);
const char *visits_recover(Visits *visits, int64_t lease, uint32_t source);

// The source of an element that is in use, or NULL.
const Source *visits_source_of(const Visits *visits, int64_t instance);

// An element has been queued or destroyed. False if it was not in use.
bool visits_settle(Visits *visits, int64_t instance, bool skips_policy);

void visits_prewarm(Visits *visits, uint32_t source);
void visits_set_policy(Visits *visits, uint32_t source, int64_t keeps);
void visits_rehearse(Visits *visits, bool on);

// Later events are checked, but make no steps.
void visits_end(Visits *visits);

// Ends the run, if it has not ended.
void visits_free(Visits *visits);

#endif
