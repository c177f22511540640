// A trace's events about sources and their elements.
#include "base/text.h"
#include "evidence/trace_reader.h"

#include <math.h>
#include <weir/child_pool.h>

// A rehearsal watches for leaks even if the other checks are off.
static bool may_watch_leaks(const Reader *reader) {
    return reader->checks_on || reader->rehearsal_on;
}

#define PROXY_BYTES_PER_NODE 1024

// Two sources of one run stay two, even if they share a GUID.
static SourceInRun *adopt_source(Reader *reader, const char *guid) {
    Recording *recording = reader->recording;
    const char *name = arena_string(reader->arena, reader->name);
    IdentityMatch earlier = match_identity(&reader->earlier, (Identity){guid, "", name});
    SourceInRun *in_run = NEW(reader->arena, SourceInRun);
    if (earlier.kind && !reader->was_adopted[earlier.number]) {
        reader->was_adopted[earlier.number] = true;
        in_run->source = (uint32_t)earlier.number;
    } else {
        in_run->source = (uint32_t)recording->sources.count;
        PUSH(reader->arena, &recording->sources, (Source){.guid = ""});
    }
    in_run->last_built = UNKNOWN;
    source_of(reader, in_run)->name = name;
    table_add(reader->arena, &reader->by_name, name, in_run);
    PUSH(reader->arena, &reader->sources, in_run);
    return in_run;
}

void read_source(Reader *reader) {
    check_version(reader);
    json_require(reader->event, reader->event->root, "args");
    int policy = name_field(reader->event, reader->args, "policy", policy_names, REAL_POLICIES);
    const char *guid = text_field(reader->event, reader->args, "guid");
    if (policy < 0) {
        blame(reader, "policy is missing");
        return;
    }
    SourceInRun *in_run = table_get(&reader->by_name, reader->name);
    bool is_first = !in_run;
    size_t earlier = reader->recording->sources.count;
    if (is_first) {
        guid = lower_case(reader->arena, guid);
        in_run = adopt_source(reader, guid);
        blame(reader, in_run->source < MAX_NAMES ? NULL : "it has more than 10,000 sources");
        source_of(reader, in_run)->guid = *guid ? guid : source_of(reader, in_run)->guid;
    }
    Source *source = source_of(reader, in_run);
    if (*guid && !same_ignoring_case(guid, source->guid)) {
        blame(reader, "two sources with different GUIDs have this name");
    }
    int64_t keep_count = count_arg(reader, "keepCount");
    if (is_first && in_run->source < earlier &&
        policy_keeps((Policy)policy, keep_count) !=
            policy_keeps(source->policy, source->keep_count)) {
        reader->trace.other_policy = source->name;
    }
    source->policy = (Policy)policy;
    source->keep_count = MAX(keep_count, 0);
    source->unique |= flag_arg(reader, "unique");
    source->contains_unique |= flag_arg(reader, "containsUnique");
    source->unsafe_to_destroy |= flag_arg(reader, "unsafeToDestroy");
    source->low_memory_only = flag_arg(reader, "lowMemoryOnly");
    visits_set_policy(&reader->visits, in_run->source, policy_keeps(source->policy, keep_count));
}

static void read_size(Reader *reader, Source *source, Mean *sizes) {
    int64_t bytes = count_arg(reader, "bytes");
    int64_t nodes = count_arg(reader, "nodes");
    int64_t own = count_arg(reader, "ownBytes");
    if (MAX(bytes, own) >= MAX_ELEMENT_BYTES || nodes >= MAX_ELEMENT_BYTES / PROXY_BYTES_PER_NODE) {
        blame(reader, "an element is over the size limit of 256 GiB");
        return;
    }
    if (bytes > 0) {
        add_sample(sizes, (double)bytes);
    }
    source->largest_bytes = MAX(source->largest_bytes, bytes);
    source->weir_bytes = MAX(source->weir_bytes, own);
    source->nodes = MAX(source->nodes, nodes);
    source->bytes_are_proxy |= flag_arg(reader, "proxy");
}

// With no `queued` events to say so, first builds were prewarmed unless a lease follows each. The
// lease at hand accounts for up to `expected` of them.
static void prewarm_unleased(Reader *reader, SourceInRun *in_run, int64_t expected) {
    for (int64_t i = 0; in_run->unleased > expected && i < in_run->unleased; i++) {
        visits_prewarm(&reader->visits, in_run->source);
    }
    in_run->unleased = 0;
}

void read_create(Reader *reader, SourceInRun *in_run) {
    Source *source = source_of(reader, in_run);
    double whole = read_duration(reader);
    double own = amount_field(reader->event, reader->args, "selfDur");
    Mean *kind = !in_run->built++    ? &source->first_builds
                 : in_run->destroyed ? &source->rebuilds
                                     : &source->further_builds;
    add_sample(kind, (own < 0 ? whole : MIN(own, whole)) / 1e3);
    in_run->unleased += !in_run->destroyed && !reader->visits.settles_later;
    in_run->destroyed -= in_run->destroyed > 0;
    in_run->checked_rebuilds += in_run->destroyed_under_checks && may_watch_leaks(reader);
    in_run->destroyed_under_checks = false;
    in_run->last_built = count_arg(reader, "instance");
    in_run->first_built = in_run->built == 1 ? in_run->last_built : in_run->first_built;
    read_size(reader, source, &source->built_bytes);
}

// What the program's exit destroys says nothing of demand.
void read_destroy(Reader *reader, SourceInRun *in_run) {
    add_sample(&source_of(reader, in_run)->destruction, read_duration(reader) / 1e3);
    const char *reason = text_field(reader->event, reader->args, "reason");
    reader->trace.evictions += one_of(reason, "budget timeout trim low-memory ceiling reclaim");
    if (same(reason, "shutdown") && reader->visits.settles_later) {
        visits_end(&reader->visits);
    }
    in_run->destroyed++;
    in_run->destroyed_under_checks |= may_watch_leaks(reader);
    visits_settle(&reader->visits, count_arg(reader, "instance"),
                  flag_arg(reader, "outlivedOwner"));
}

static int64_t read_lease_id(Reader *reader) {
    json_require(reader->event, reader->event->root, "id");
    return count_field(reader->event, reader->event->root, "id");
}

static void note_owner(Reader *reader, Source *source, int64_t instance) {
    const Source *in_use = visits_source_of(&reader->visits, instance);
    const char *name =
        in_use ? in_use->name : json_string_value(json_object_get(reader->args, "ownerName"));
    Owner *owner = table_get(&source->owners_by_name, name);
    if (!owner && table_get(&reader->by_name, name)) {
        owner = NEW(reader->arena, Owner);
        owner->name = arena_string(reader->arena, name);
        table_add(reader->arena, &source->owners_by_name, owner->name, owner);
        PUSH(reader->arena, &source->owners, owner);
    }
    if (owner) {
        owner->leases++;
    }
}

void read_request(Reader *reader, SourceInRun *in_run) {
    const char *const modes[] = {weir_child_mode_name(WEIR_DESTROY_WITH_OWNER),
                                 weir_child_mode_name(WEIR_RETURN_TO_GLOBAL_POOL),
                                 weir_child_mode_name(WEIR_USE_CHILD_POLICY)};
    int mode = name_field(reader->event, reader->args, "mode", modes, COUNT_OF(modes));
    LeaseStart start = {.id = read_lease_id(reader),
                        .source = in_run->source,
                        .instance = count_arg(reader, "instance"),
                        .owner = count_arg(reader, "owner"),
                        .dies_with_owner = mode <= WEIR_DESTROY_WITH_OWNER};
    // ViewSystem does so at every recovery. libweir says when it does.
    start.skips_policy = mode == WEIR_RETURN_TO_GLOBAL_POOL && !reader->visits.settles_later;
    prewarm_unleased(reader, in_run,
                     start.owner != UNKNOWN && start.dies_with_owner ? INT64_MAX : 1);
    in_run->leased = true;
    visits_rehearse(&reader->visits, reader->rehearsal_on || flag_arg(reader, "rehearsal"));
    source_of(reader, in_run)->opens++;
    source_of(reader, in_run)->rehearsed_opens += reader->visits.rehearsing;
    source_of(reader, in_run)->last_used = reader->trace.seconds;
    note_owner(reader, source_of(reader, in_run), start.owner);
    source_of(reader, in_run)->returns_to_global |= mode == WEIR_RETURN_TO_GLOBAL_POOL;
    blame(reader, reader->event->fault.cause ? NULL : visits_lease(&reader->visits, &start));
}

void read_recovery(Reader *reader, SourceInRun *in_run) {
    source_of(reader, in_run)->recoveries++;
    source_of(reader, in_run)->rehearsed_recoveries += reader->visits.rehearsing;
    source_of(reader, in_run)->last_used = reader->trace.seconds;
    read_size(reader, source_of(reader, in_run), &source_of(reader, in_run)->recovered_bytes);
    blame(reader, visits_recover(&reader->visits, read_lease_id(reader), in_run->source));
}

// One that was not in use was prewarmed, or was idle when the recording began.
void read_queued(Reader *reader, SourceInRun *in_run) {
    int64_t instance = count_arg(reader, "instance");
    bool is_fresh = !in_run->leased || (instance != UNKNOWN && instance == in_run->last_built);
    read_size(reader, source_of(reader, in_run), &source_of(reader, in_run)->recovered_bytes);
    if (!visits_settle(&reader->visits, instance, flag_arg(reader, "outlivedOwner")) && is_fresh &&
        reader->visits.settles_later && count_arg(reader, "owner") == UNKNOWN) {
        visits_prewarm(&reader->visits, in_run->source);
    }
}

void prewarm_the_rest(Reader *reader) {
    EACH(in_run, &reader->sources) {
        prewarm_unleased(reader, *in_run, 0);
    }
}

// Of many instances, one may be the largest, and the rest are taken to be like the mean.
static int64_t usual_bytes(const Source *source) {
    double mean = MAX(mean_of(source->built_bytes), mean_of(source->recovered_bytes));
    double excess = (double)source->largest_bytes - mean;
    return llround(source->is_owned && !source->peak_idle
                       ? mean
                       : mean + excess / (double)MAX(source->peak_idle, 1));
}

void finish_sources(Reader *reader) {
    EACH(each, &reader->sources) {
        const SourceInRun *in_run = *each;
        Source *source = source_of(reader, in_run);
        weigh_checks(reader, in_run);
        source->bytes = usual_bytes(source);
        if (!source->bytes && source->nodes) {
            source->bytes = source->nodes * PROXY_BYTES_PER_NODE;
            source->bytes_are_proxy = true;
        }
        source->bytes += source->bytes ? source->weir_bytes : 0;
        source->costs = usual_costs(source);
    }
}
