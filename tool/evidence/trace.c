#include "evidence/trace.h"

#include "base/text.h"
#include "evidence/events.h"
#include "evidence/trace_reader.h"

// Threads that share a writer may be this far out of order.
#define LEASE_JITTER_US 1000

static void index_pool(Reader *reader, size_t place) {
    table_add(reader->arena, &reader->pools, reader->recording->pools.items[place].name,
              arena_copy(reader->arena, &place, sizeof place));
}

// Pools of one name share one entry in a plan, so the largest speaks for them.
static void read_pool(Reader *reader) {
    Recording *recording = reader->recording;
    if (!table_get(&reader->pools, reader->name)) {
        PUSH(
            reader->arena, &recording->pools,
            (PlainPool){.name = arena_string(reader->arena, reader->name), .object_size = UNKNOWN});
        index_pool(reader, recording->pools.count - 1);
        blame(reader, recording->pools.count > MAX_NAMES ? "it has more than 10,000 pools" : NULL);
    }
    PlainPool *pool = &recording->pools.items[*(size_t *)table_get(&reader->pools, reader->name)];
    int64_t live = count_arg(reader, "live");
    int64_t idle = count_arg(reader, "idle");
    int64_t peak = count_arg(reader, "peak");
    int64_t misses = count_arg(reader, "misses");
    int64_t size = count_field(reader->event, reader->event->root, "objectSize");
    pool->object_size = MAX(pool->object_size, size);
    pool->peak = MAX(pool->peak, MAX(peak, live));
    pool->misses = MAX(pool->misses, misses);
    pool->most_held = MAX(pool->most_held, MAX(live, 0) + MAX(idle, 0));
}

// Time never goes back: a create is written when it ends, after the events inside it.
static void read_time(Reader *reader, bool is_lease) {
    json_require(reader->event, reader->event->root, "ts");
    double time = amount_field(reader->event, reader->event->root, "ts");
    reader->start_us = reader->start_us < 0 ? time : reader->start_us;
    if (is_lease && time < reader->last_lease_us - LEASE_JITTER_US) {
        blame(reader, "this lease is older than an earlier one; sort the events by ts");
    }
    reader->last_lease_us = is_lease ? MAX(reader->last_lease_us, time) : reader->last_lease_us;
    double seconds = (time - reader->start_us) / 1e6;
    blame(reader, seconds > MAX_RUN_SECONDS ? "ts is 30 years on; times are microseconds" : NULL);
    if (!reader->visits.ended) {
        reader->trace.seconds = MAX(reader->trace.seconds, seconds);
        reader->visits.now = reader->recording->seconds + reader->trace.seconds;
    }
}

static const struct EventKind {
    const char *category;
    const char *phases;
    void (*of_source)(Reader *reader, SourceInRun *in_run);
    void (*other)(Reader *reader);
} event_kinds[] = {
    {"lease", "b", read_request, NULL},  {"lease", "e", read_recovery, NULL},
    {"queued", "iI", read_queued, NULL}, {"pool", "C", NULL, read_pool},
    {"create", "X", read_create, NULL},  {"destroy", "X", read_destroy, NULL},
    {"source", "iI", NULL, read_source}, {"check", "iI", NULL, read_check},
    {"watch", "iI", read_watch, NULL},   {"cost", "X", read_cost, NULL},
    {"asset", "X", read_asset, NULL},    {"memory", "C", NULL, read_memory},
};

static void read_known(Reader *reader, const struct EventKind *kind) {
    JsonInput *event = reader->event;
    reader->name = json_string_value(json_object_get(event->root, "name"));
    blame(reader, reader->name ? NULL : "name is missing, or is not text");
    blame(reader, !reader->args || json_is_object(reader->args) ? NULL : "args must be an object");
    read_time(reader, same(kind->category, "lease"));
    if (event->fault.cause) {
        return;
    }
    SourceInRun *in_run = kind->of_source ? table_get(&reader->by_name, reader->name) : NULL;
    if (in_run) {
        kind->of_source(reader, in_run);
    } else if (kind->other) {
        kind->other(reader);
    } else {
        blame(reader,
              arena_printf(reader->arena, "no source event has named \"%s\"", reader->name));
    }
}

static void read_event(JsonInput *event, void *user) {
    Reader *reader = user;
    const char *category = json_string_value(json_object_get(event->root, "cat"));
    const char *phase = json_string_value(json_object_get(event->root, "ph"));
    reader->event = event;
    reader->args = json_object_get(event->root, "args");
    reader->trace.events++;
    if (!phase || !*phase) {
        blame(reader, "ph is missing, or is not text");
        return;
    }
    for (const struct EventKind *kind = event_kinds; kind < event_kinds + COUNT_OF(event_kinds);
         kind++) {
        if (same(category, kind->category) && !phase[1] && strchr(kind->phases, *phase)) {
            read_known(reader, kind);
            return;
        }
    }
    if (same(category, "trace")) {
        check_version(reader);
        reader->visits.settles_later |= same(text_field(event, reader->args, "name"), "weir");
    }
}

Fault read_trace(Arena *arena, const char *path, Recording *recording) {
    Reader reader = {.arena = arena,
                     .recording = recording,
                     .trace.path = path,
                     .visits = {.arena = arena, .recording = recording, .now = recording->seconds},
                     .earlier = index_sources(arena, recording),
                     .was_adopted = arena_alloc(arena, recording->sources.count * sizeof(bool)),
                     .start_us = -1};
    for (size_t i = 0; i < recording->pools.count; i++) {
        index_pool(&reader, i);
    }
    index_assets(&reader);
    Fault fault = read_events(arena, path, read_event, &reader, &reader.trace.cut_off);
    prewarm_the_rest(&reader);
    visits_free(&reader.visits);
    finish_sources(&reader);
    recording->seconds += reader.trace.seconds;
    reader.trace.by_libweir = reader.visits.settles_later;
    PUSH(arena, &recording->traces, reader.trace);
    if (!fault.cause && reader.start_us < 0) {
        fault = (Fault){
            reader.trace.cut_off
                ? "it ends before its first event; the program probably crashed as it started"
                : "it has no event of weir's: no source, and no pool",
            1};
    }
    return fault;
}
