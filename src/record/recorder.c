// Connects a trace to a runtime and to pools, either of which may go first.
#include "core/platform.h"
#include "pool/inspect.h"
#include "record/trace.h"

#define SAMPLE_INTERVAL_NS (WR_SECOND_NS / 10)
#define FLUSH_INTERVAL_NS WR_SECOND_NS

enum {
    DEFAULT_BUFFER_SIZE = 64 << 10
};

typedef struct watched_pool {
    wr_pool_watcher watcher; // first, so that the pool's callback can find the rest
    wr_link link;
    weir_recorder *recorder;
    weir_pool *pool;
    uint64_t id;
    weir_pool_counts last;
} watched_pool;

struct weir_recorder {
    wr_trace trace; // first, likewise
    weir_runtime *runtime;
    wr_link pools;
    uint64_t last_pool_id;
    uint64_t last_sample_ns; // on the runtime's clock
    uint64_t last_flush_ns;
    size_t last_own_bytes;
    size_t size;
    weir_output host_output;
    bool writing;       // inside the host's write callback
    bool borrows_clock; // its runtime's
    bool has_ticked;
    bool reported;
    wr_context context;
    char buffer[];
};

// A write can fail in the middle of any call, so the failure is reported from here, where a
// diagnostic callback is free to call back in.
static weir_status check_output(weir_recorder *recorder, const char *call) {
    if (!recorder->trace.json.failure) {
        return WEIR_OK;
    }
    if (!recorder->reported) {
        recorder->reported = true;
        wr_json_report(&recorder->trace.json, &recorder->context, call);
    }
    return WEIR_ERR_IO;
}

// What the host allocates to hold the text is no element's leak.
static bool write_to_host(const char *bytes, size_t size, void *user) {
    weir_recorder *recorder = user;
    weir_runtime *runtime = recorder->runtime;
    size_t begun = runtime ? wr_runtime_begin_output(runtime) : 0;
    recorder->writing = true;
    bool written = recorder->host_output.write(bytes, size, recorder->host_output.user);
    recorder->writing = false;
    if (runtime) {
        wr_runtime_end_output(runtime, begun);
    }
    return written;
}

// Reports nothing, since a write can come in the middle of any change.
static weir_status check_can_write(const weir_recorder *recorder) {
    return !recorder ? WEIR_ERR_NULL : recorder->writing ? WEIR_ERR_BUSY : WEIR_OK;
}

static void sample_pool(watched_pool *watched, bool always) {
    weir_pool_counts counts = weir_pool_get_counts(watched->pool);
    const weir_pool_counts *last = &watched->last;
    if (always || counts.live != last->live || counts.idle != last->idle ||
        counts.peak != last->peak || counts.misses != last->misses) {
        wr_trace_pool(&watched->recorder->trace, wr_pool_context(watched->pool)->name, watched->id,
                      wr_pool_object_size(watched->pool), &counts);
        watched->last = counts;
    }
}

static void stop_watching(wr_pool_watcher *watcher) {
    watched_pool *watched = (watched_pool *)watcher;
    sample_pool(watched, false);
    wr_pool_set_watcher(watched->pool, NULL);
    wr_list_remove(&watched->link);
    wr_free(&watched->recorder->context, watched, sizeof *watched);
}

weir_status weir_recorder_watch_pool(weir_recorder *recorder, weir_pool *pool) {
    weir_status status = pool ? check_can_write(recorder) : WEIR_ERR_NULL;
    if (status != WEIR_OK) {
        return status;
    }
    if (!wr_pool_can_be_watched(pool)) {
        return wr_reportf(&recorder->context, WEIR_ERR_BUSY, __func__,
                          "\"%s\" is watched already, or is being destroyed",
                          wr_pool_context(pool)->name);
    }
    watched_pool *watched =
        wr_allocate(&recorder->context, sizeof *watched, _Alignof(watched_pool));
    if (!watched) {
        return wr_report(&recorder->context, WEIR_ERR_NO_MEMORY, __func__, NULL);
    }
    *watched = (watched_pool){.watcher = {stop_watching},
                              .recorder = recorder,
                              .pool = pool,
                              .id = ++recorder->last_pool_id};
    wr_list_push_back(&recorder->pools, &watched->link);
    wr_pool_set_watcher(pool, &watched->watcher);
    sample_pool(watched, true);
    return check_output(recorder, __func__);
}

weir_status weir_recorder_flush(weir_recorder *recorder) {
    weir_status status = check_can_write(recorder);
    if (status != WEIR_OK) {
        return status;
    }
    recorder->last_flush_ns = wr_now_ns(&recorder->context);
    wr_json_flush(&recorder->trace.json);
    return check_output(recorder, __func__);
}

weir_status weir_recorder_sample(weir_recorder *recorder) {
    weir_status status = check_can_write(recorder);
    if (status != WEIR_OK) {
        return status;
    }
    WR_EACH_LINK(link, &recorder->pools) {
        sample_pool(WR_CONTAINER(link, watched_pool, link), false);
    }
    // A young trace is written out each time that its age doubles, so an early crash leaves some.
    uint64_t waited = wr_now_ns(&recorder->context) - recorder->last_flush_ns;
    bool due =
        waited >= FLUSH_INTERVAL_NS || waited >= recorder->last_flush_ns - recorder->trace.start_ns;
    return due ? weir_recorder_flush(recorder) : check_output(recorder, __func__);
}

// Only once it has moved by a sixteenth.
static void sample_own_memory(weir_recorder *recorder) {
    size_t own_bytes = weir_runtime_get_counts(recorder->runtime).own_bytes;
    size_t last = recorder->last_own_bytes;
    if (wr_max(own_bytes, last) - wr_min(own_bytes, last) > last / 16) {
        size_t for_elements = wr_inspect_runtime(recorder->runtime).element_own_bytes;
        recorder->last_own_bytes = own_bytes;
        wr_trace_own_memory(&recorder->trace, own_bytes, wr_sub_or_zero(own_bytes, for_elements));
    }
}

static void on_tick(const wr_observer *self, uint64_t now_ns) {
    weir_recorder *recorder = (weir_recorder *)self;
    if (!recorder->has_ticked || now_ns - recorder->last_sample_ns >= SAMPLE_INTERVAL_NS ||
        recorder->trace.json.failure) {
        recorder->has_ticked = true;
        recorder->last_sample_ns = now_ns;
        sample_own_memory(recorder);
        weir_recorder_sample(recorder);
    }
}

// A runtime's clock need not outlast it, so the trace's time goes on from the system's.
static void on_close(const wr_observer *self, const weir_runtime *runtime) {
    (void)runtime;
    weir_recorder *recorder = (weir_recorder *)self;
    recorder->runtime = NULL;
    if (recorder->borrows_clock) {
        uint64_t borrowed_ns = wr_now_ns(&recorder->context);
        recorder->context.env.clock = (weir_clock){wr_system_now_ns, NULL};
        uint64_t shift_ns = wr_now_ns(&recorder->context) - borrowed_ns;
        recorder->trace.start_ns += shift_ns;
        recorder->last_flush_ns += shift_ns;
    }
}

weir_status weir_recorder_create(const weir_recorder_desc *desc, weir_recorder **recorder) {
    if (!recorder) {
        return WEIR_ERR_NULL;
    }
    *recorder = NULL;
    weir_recorder_desc given = desc ? *desc : (weir_recorder_desc){0};
    bool borrows_clock = given.runtime && !given.env.clock.now_ns;
    if (borrows_clock) {
        given.env.clock = wr_inspect_runtime(given.runtime).context->env.clock;
    }
    wr_context context;
    weir_status status = wr_context_init(&context, &given.env, "recorder", __func__);
    if (status != WEIR_OK) {
        return status;
    }
    if (given.runtime && wr_inspect_runtime(given.runtime).has_observer) {
        return wr_reportf(&context, WEIR_ERR_BUSY, __func__, "the runtime has a recorder already");
    }
    size_t buffer_size =
        wr_max(wr_min(given.buffer_size ? given.buffer_size : DEFAULT_BUFFER_SIZE, PTRDIFF_MAX / 2),
               WR_JSON_MIN_BUFFER);
    size_t size = sizeof(weir_recorder) + buffer_size;
    weir_recorder *made = wr_allocate(&context, size, _Alignof(weir_recorder));
    if (!made) {
        return wr_report(&context, WEIR_ERR_NO_MEMORY, __func__, NULL);
    }
    *made = (weir_recorder){
        .runtime = given.runtime, .size = size, .borrows_clock = borrows_clock, .context = context};
    made->host_output = given.output;
    weir_output output = {given.output.path, given.output.write ? write_to_host : NULL, made};
    status = wr_json_open(&made->trace.json, output, made->buffer, buffer_size, &context, __func__);
    if (status != WEIR_OK) {
        wr_free(&context, made, size);
        return status;
    }
    wr_list_init(&made->pools);
    wr_trace_begin(&made->trace, &made->context);
    made->trace.observer.ticked = on_tick;
    made->trace.observer.closed = on_close;
    if (made->runtime) {
        wr_runtime_set_observer(made->runtime, &made->trace.observer);
        sample_own_memory(made);
        wr_trace_restate(&made->trace, made->runtime);
    }
    made->last_flush_ns = made->trace.start_ns;
    wr_json_flush(&made->trace.json);
    *recorder = made;
    return WEIR_OK;
}

weir_status weir_recorder_destroy(weir_recorder *recorder) {
    if (!recorder) {
        return WEIR_OK;
    }
    if (recorder->context.reporting || recorder->writing) {
        return WEIR_ERR_BUSY;
    }
    if (recorder->runtime) {
        // A trace that says that checks were on must hold all that they would find.
        if (wr_inspect_runtime(recorder->runtime).checks->automatic) {
            weir_runtime_check(recorder->runtime, NULL, 0);
        }
        wr_runtime_set_observer(recorder->runtime, NULL);
        recorder->runtime = NULL;
    }
    while (!wr_list_empty(&recorder->pools)) {
        stop_watching(&WR_CONTAINER(recorder->pools.next, watched_pool, link)->watcher);
    }
    wr_trace_end(&recorder->trace);
    wr_json_close(&recorder->trace.json);
    weir_status status = check_output(recorder, __func__);
    wr_free(&recorder->context, recorder, recorder->size);
    return status;
}
