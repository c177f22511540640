#include "advice/replay.h"

#include "advice/forecasts.h"

#include <stdio.h>
#include <weir/child_pool.h>
#include <weir/plan.h>

_Static_assert(DEMAND_LEVELS == WEIR_DEMAND_LEVELS, "a forecast has the runtime's levels");

// The runtime knows each role and each asset by its number.
typedef struct NumberText {
    char text[24];
} NumberText;

typedef struct Host Host;

// A source in one role. A child that is also opened by itself has two, so that neither takes the
// other's instances.
typedef struct Role {
    Host *host;
    const Source *source;
    weir_source *made;
    bool warm;
} Role;

// An element's object is one of these for each kind of child.
typedef struct Children {
    weir_child_pool pool;
    uint32_t most;   // that it has held; attached ones are held for good
    uint32_t needed; // in this visit
} Children;

struct Host {
    const Recording *recording;
    const ReplayOptions *options;
    weir_runtime *runtime;
    weir_assets *assets;
    Forecast *requests;            // by source, to count them in; or NULL
    Role *roles;                   // the sources as themselves, then as owned children
    weir_element *open;            // by visit
    weir_child_pool *global_pools; // likewise, for sources that may skip their policy
    BuildTotal *builds;            // by the source at the top
    BuildTotal *charged;           // with this step's builds; or NULL
    double now;
    double build_seconds; // so far; only the runtime sees them pass
    double idle_bytes;
    Replay result;
};

static void require(weir_status status) {
    if (status != WEIR_OK) {
        (void)fprintf(stderr, "weir: the replay failed: %s\n", weir_status_name(status));
        _Exit(2);
    }
}

static uint64_t now_ns(void *user) {
    const Host *host = user;
    return (uint64_t)(host->now * 1e9) + (uint64_t)(host->build_seconds * 1e9);
}

static NumberText number_of(size_t index) {
    NumberText number;
    (void)snprintf(number.text, sizeof number.text, "%zu", index);
    return number;
}

static uint64_t nanoseconds(double milliseconds) {
    return (uint64_t)MIN(milliseconds * 1e6, 0x1p62);
}

static void load_asset(weir_asset_load load, const char *key, void *user) {
    Host *host = user;
    SourceAsset *asset = &host->recording->assets.items[strtoul(key, NULL, 10) - 1];
    host->build_seconds += load_ms_of(asset) / 1e3;
    if (host->charged) {
        host->charged->milliseconds += load_ms_of(asset);
    }
    require(weir_asset_finish(load, asset));
}

static size_t measure_asset(const char *key, void *asset, void *user) {
    (void)key;
    (void)user;
    return (size_t)((const SourceAsset *)asset)->bytes;
}

static void *instantiate(const weir_build *build, void *user) {
    (void)build;
    Role *role = user;
    Host *host = role->host;
    const Source *source = role->source;
    double cold_ms = role->warm ? 0 : mean_of(source->first_builds) - source->costs.instantiate;
    role->warm = true;
    host->build_seconds += MAX(rebuild_ms_of(source) + cold_ms, 0) / 1e3;
    if (host->charged) {
        host->charged->count++;
        host->charged->milliseconds += rebuild_ms_of(source);
    }
    return must(calloc(source->child_kinds.count + 1, sizeof(Children)));
}

static weir_size measure(void *object, void *user) {
    (void)object;
    return (weir_size){.bytes = (size_t)((Role *)user)->source->bytes};
}

static void destroy(void *object, void *user) {
    (void)user;
    free(object);
}

static weir_policy policy_for(int64_t keeps) {
    return (weir_policy){(weir_policy_kind)policy_that_keeps(keeps), (uint32_t)keeps};
}

static int64_t keeps_for(const Host *host, uint32_t source, int64_t recorded) {
    const int64_t *given = host->options->keeps;
    if (is_source_pinned(&host->recording->sources.items[source])) {
        return KEEP_ALL;
    }
    return given && given[source] != UNKNOWN ? given[source] : recorded;
}

static weir_source *source_for(Host *host, uint32_t source, bool owned) {
    size_t index = source + (owned ? host->recording->sources.count : 0);
    Role *role = &host->roles[index];
    if (!role->made) {
        const Forecast *forecasts = host->options->forecasts;
        *role = (Role){.host = host, .source = &host->recording->sources.items[source]};
        NumberText name = number_of(index);
        NumberText key = number_of(role->source->asset);
        weir_source_desc desc = {.name = name.text,
                                 .asset_key =
                                     asset_of(host->recording, role->source) ? key.text : NULL,
                                 .low_memory_only = role->source->low_memory_only ||
                                                    (forecasts && forecasts[source].spared),
                                 .unsafe_to_destroy = !owned && is_source_pinned(role->source),
                                 .instantiate = instantiate,
                                 .measure = measure,
                                 .destroy = destroy,
                                 .user = role};
        require(weir_source_create(host->runtime, &desc, &role->made));
    }
    return role->made;
}

static void count_request(const Host *host, uint32_t source, const weir_source *made) {
    if (host->requests) {
        weir_element_counts now = weir_source_get_stats(made).now;
        size_t level = 0;
        for (size_t busy = now.active; busy > 1 && level + 1 < DEMAND_LEVELS; busy /= 2) {
            level++;
        }
        host->requests[source].per_minute[level]++;
    }
}

static void add_child(Host *host, const Step *step) {
    weir_element owner = host->open[step->visit];
    Children *children = (Children *)weir_element_object(owner) + step->value;
    const ChildKind *kind =
        &host->recording->sources.items[step->source].child_kinds.items[step->value];
    weir_source *source = source_for(host, kind->source, true);
    if (!children->pool.bits) {
        weir_child_pool_desc desc = {.source = source,
                                     .owner = weir_element_instance(owner),
                                     .stay_attached = kind->stays_attached};
        require(weir_child_pool_create(&desc, &children->pool));
    }
    bool had_it = ++children->needed <= children->most;
    children->most = MAX(children->most, children->needed);
    if (had_it && kind->stays_attached) {
        return;
    }
    weir_element child;
    double builds = host->charged->count;
    require(weir_child_pool_request(children->pool, NULL, &child));
    count_request(host, kind->source, source);
    if (had_it && host->charged->count > builds) {
        host->charged->milliseconds +=
            added_ms_per_child(&host->recording->sources.items[step->source]);
    }
}

static void prewarm(Host *host, weir_source *source) {
    weir_source_stats stats = weir_source_get_stats(source);
    host->charged = NULL;
    if ((int64_t)stats.now.queued <
        policy_keeps((Policy)stats.policy.kind, stats.policy.keep_count)) {
        require(weir_source_prewarm(source, stats.now.queued + 1, WEIR_NO_LIMIT));
    }
}

// The runtime queues a child whatever its policy when its ReturnToGlobalPool pool goes first.
static void open_visit(Host *host, const Step *step, weir_source *source) {
    weir_element *element = &host->open[step->visit];
    weir_child_pool *global_pool = &host->global_pools[step->visit];
    *global_pool = (weir_child_pool){0};
    if (host->recording->sources.items[step->source].skipped_policy) {
        weir_child_pool_desc desc = {.source = source, .mode = WEIR_RETURN_TO_GLOBAL_POOL};
        require(weir_child_pool_create(&desc, global_pool));
        require(weir_child_pool_request(*global_pool, NULL, element));
    } else {
        require(weir_source_request(source, NULL, element));
    }
    count_request(host, step->source, source);
    Children *children = weir_element_object(*element);
    for (size_t i = 0; i < host->recording->sources.items[step->source].child_kinds.count; i++) {
        children[i].needed = 0;
    }
}

static void settle_all(const Host *host) {
    while (weir_runtime_tick(host->runtime, WEIR_NO_LIMIT) == WEIR_INCOMPLETE) {
    }
}

static void close_visit(const Host *host, const Step *step) {
    weir_child_pool global_pool = host->global_pools[step->visit];
    require(weir_element_recover(host->open[step->visit]));
    if (global_pool.bits && !step->value) {
        settle_all(host);
    }
    if (global_pool.bits) {
        require(weir_child_pool_destroy(global_pool));
    }
}

// Each source's forecast serves for both of its roles.
static void hand_over_forecasts(const Host *host) {
    Arena scratch = {0};
    size_t count = host->recording->sources.count;
    ARRAY(weir_source_plan) roles = {0};
    for (size_t role = 0; role < 2 * count; role++) {
        const Forecast *forecast = &host->options->forecasts[role % count];
        if (role >= count && !host->recording->sources.items[role - count].is_owned) {
            continue;
        }
        weir_source_plan plan = {.source = arena_printf(&scratch, "%zu", role),
                                 .rebuild_ns = nanoseconds(forecast->rebuild_ms)};
        for (size_t level = 0; level < DEMAND_LEVELS; level++) {
            plan.requests_per_minute[level] = (float)forecast->per_minute[level];
        }
        PUSH(&scratch, &roles, plan);
    }
    weir_forecast listed = {.sources = roles.items, .source_count = roles.count};
    weir_pool_plan entry = WEIR_FORECAST_ENTRY(listed);
    require(weir_runtime_apply_plan(host->runtime, &(weir_plan){.pools = &entry, .pool_count = 1}));
    arena_free(&scratch);
}

// What it would say of a source with no size, the advice says by that source's real name.
static void ignore_diagnostic(const weir_diagnostic *diagnostic, void *user) {
    (void)diagnostic;
    (void)user;
}

static void start_run(Host *host) {
    // A WEIR_DEBUG that is meant for the user's program must not change what a trace replays to.
    weir_env env = {.clock = {now_ns, host},
                    .diagnostics = {ignore_diagnostic, NULL},
                    .debug = WEIR_DEBUG_NEVER};
    weir_assets_desc assets = {.load = load_asset,
                               .measure = measure_asset,
                               .user = host,
                               .grace_ns = nanoseconds(host->recording->asset_grace_s * 1e3),
                               .env = env};
    require(weir_assets_create(&assets, &host->assets));
    require(weir_runtime_create(&(weir_runtime_desc){.assets = host->assets, .env = env},
                                &host->runtime));
    weir_budget budget = host->options->budget;
    budget.exclude_own_memory = true; // the sizes have that of the recorded program
    require(weir_runtime_set_budget(host->runtime, &budget));
    if (host->options->forecasts) {
        hand_over_forecasts(host);
    }
}

static void take_step(Host *host, const Step *step) {
    if (!host->runtime) {
        start_run(host);
    }
    if (host->recording->assets.count) {
        require(weir_assets_tick(host->assets, WEIR_NO_LIMIT));
    }
    bool has_source = step->kind != STEP_END && step->kind != STEP_REHEARSE;
    weir_source *source = has_source ? source_for(host, step->source, false) : NULL;
    host->charged = &host->builds[step->source];
    switch (step->kind) {
    case STEP_OPEN:
        open_visit(host, step, source);
        return;
    case STEP_ADD_CHILD:
        add_child(host, step);
        return;
    case STEP_CLOSE:
        close_visit(host, step);
        break;
    case STEP_PREWARM:
        prewarm(host, source);
        break;
    case STEP_POLICY:
        require(
            weir_source_set_policy(source, policy_for(keeps_for(host, step->source, step->value))));
        break;
    case STEP_REHEARSE:
        return;
    case STEP_END:
        require(weir_runtime_destroy(host->runtime));
        require(weir_assets_destroy(host->assets));
        host->runtime = NULL;
        memset(host->roles, 0, 2 * host->recording->sources.count * sizeof(Role));
        return;
    }
    settle_all(host);
}

static size_t slice_at(const Host *host, double seconds) {
    double whole = host->recording->seconds;
    return MIN((size_t)(whole > 0 ? seconds / whole * TIMELINE_SLICES : 0), TIMELINE_SLICES - 1);
}

static void pass_time(Host *host, double until) {
    Replay *result = &host->result;
    for (size_t slice = slice_at(host, host->now); slice <= slice_at(host, until); slice++) {
        result->timeline[slice] = MAX(result->timeline[slice], host->idle_bytes);
    }
    if (until > host->now) {
        result->outcome.mean_bytes +=
            host->idle_bytes * (until - host->now) / host->recording->seconds;
    }
    host->now = until;
}

static Host run(Arena *scratch, const Recording *recording, const ReplayOptions *options,
                Forecast *requests) {
    size_t sources = recording->sources.count + 1;
    Host host = {.recording = recording,
                 .options = options,
                 .requests = requests,
                 .roles = arena_alloc(scratch, 2 * sources * sizeof(Role)),
                 .open = arena_alloc(scratch, recording->visit_numbers * sizeof(weir_element)),
                 .global_pools =
                     arena_alloc(scratch, recording->visit_numbers * sizeof(weir_child_pool)),
                 .builds = arena_alloc(scratch, sources * sizeof(BuildTotal))};
    Replay *result = &host.result;
    SpoolReader steps = {.spool = &recording->steps};
    for (Step step; spool_next(&steps, &step, sizeof step);) {
        pass_time(&host, step.seconds);
        take_step(&host, &step);
        weir_element_counts counts = weir_runtime_get_counts(host.runtime);
        host.idle_bytes = (double)counts.idle_bytes;
        result->outcome.retained_bytes = MAX(result->outcome.retained_bytes, host.idle_bytes);
        result->peak_total_bytes =
            MAX(result->peak_total_bytes, host.idle_bytes + (double)counts.busy_bytes);
    }
    return host;
}

ReplayOptions options_for(const Scenario *scenario) {
    return (ReplayOptions){.keeps = scenario->keeps,
                           .budget = {.max_bytes = scenario->budget,
                                      .half_life_ns = nanoseconds(scenario->half_life_s * 1e3)},
                           .forecasts = scenario->forecasts};
}

KeepAllRun replay_keeping_all(Arena *arena, const Recording *recording) {
    size_t count = recording->sources.count;
    int64_t *keeps = arena_alloc(arena, count * sizeof *keeps);
    for (size_t i = 0; i < count; i++) {
        keeps[i] = KEEP_ALL;
    }
    KeepAllRun keep_all = {.forecasts = arena_alloc(arena, (count + 1) * sizeof(Forecast))};
    keep_all.builds =
        run(arena, recording, &(ReplayOptions){.keeps = keeps}, keep_all.forecasts).builds;
    finish_forecasts(recording, keep_all.forecasts);
    return keep_all;
}

Replay replay(const Recording *recording, const ReplayOptions *options) {
    Arena scratch = {0};
    const BuildTotal *needed = options->keep_all ? options->keep_all->builds
                                                 : replay_keeping_all(&scratch, recording).builds;
    Host host = run(&scratch, recording, options, NULL);
    for (size_t i = 0; i < recording->sources.count; i++) {
        BuildTotal extra = {MAX(host.builds[i].count - needed[i].count, 0),
                            MAX(host.builds[i].milliseconds - needed[i].milliseconds, 0)};
        host.result.outcome.rebuilds += extra.count;
        host.result.outcome.rebuild_ms += extra.milliseconds;
        if (options->rebuilds) {
            options->rebuilds[i] = extra;
        }
    }
    arena_free(&scratch);
    return host.result;
}

Replay replay_memory(const Recording *recording, const ReplayOptions *options) {
    Arena scratch = {0};
    Replay result = run(&scratch, recording, options, NULL).result;
    arena_free(&scratch);
    return result;
}

void replay_scenario(Arena *arena, const Recording *recording, const KeepAllRun *keep_all,
                     Scenario *scenario) {
    ReplayOptions options = options_for(scenario);
    options.keep_all = keep_all;
    options.rebuilds = scenario->rebuilds =
        arena_alloc(arena, (recording->sources.count + 1) * sizeof(BuildTotal));
    Replay result = replay(recording, &options);
    scenario->outcome = result.outcome;
    scenario->replay = arena_copy(arena, &result, sizeof result);
}
