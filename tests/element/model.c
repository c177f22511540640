// Random requests, recoveries, destructions, holds and trims, many from inside callbacks. After
// each step the runtime's lists, its tallies and the toolkit's own record must all agree. The same
// run, shortened, is repeated with each allocation failing in turn.
#include "support.h"

#include "element/tally.h"

#include <stdio.h>

enum {
    SOURCES = 8,
    MAX = 4000,
    RECENT = 12,
    HOLDS = 4,
    ASSET_BYTES = 700
};

typedef struct widget {
    size_t source;
    weir_instance instance;
    size_t bytes;
    bool exists; // from instantiate to destroy or discard
    bool shown;
    size_t cleanups; // of its instance scope, still to run
    size_t holds;
    struct widget *parent;
} widget;

typedef struct pool_model {
    weir_child_pool real;
    widget *owner;
} pool_model;

static struct {
    weir_runtime *runtime;
    weir_assets *assets;
    weir_source *sources[SOURCES];
    bool loaded[SOURCES];
    widget widgets[MAX];
    weir_element leases[MAX];
    pool_model pools[MAX];
    size_t widget_count, lease_count, pool_count;
    weir_hold holds[HOLDS];
    widget *held[HOLDS];
    size_t depth;
    weir_pool *pool;
    bool joined;
    bool woken; // since the last tick, to tick at once
} model;

static widget screen = {.exists = true}; // the parent of everything that has no owner

static void random_operation(void);

static bool is_unique(size_t source) {
    return source >= SOURCES - 2;
}

static size_t recent(size_t count) {
    return count ? count - 1 - random_below(count < RECENT ? count : RECENT) : 0;
}

static void maybe_reenter(void) {
    if (model.depth < 4 && random_below(5) == 0) {
        model.depth++;
        random_operation();
        model.depth--;
    }
}

static void reenter(void *user) {
    maybe_reenter();
}

static void clean_up(void *user) {
    ((widget *)user)->cleanups--;
    maybe_reenter();
}

static void add_pool(widget *owner) {
    pool_model *pool = &model.pools[model.pool_count];
    weir_child_pool_desc desc = {
        model.sources[random_below(SOURCES)], owner ? owner->instance : (weir_instance){0},
        (weir_child_mode)random_below(3), random_below(3), random_below(4) == 0};
    pool->owner = owner ? owner : &screen;
    model.pool_count += weir_child_pool_create(&desc, &pool->real) == WEIR_OK;
}

static void *instantiate(const weir_build *build, void *user) {
    assert_true(model.widget_count < MAX);
    widget *self = &model.widgets[model.widget_count++];
    *self = (widget){
        .source = (uintptr_t)user, .instance = build->instance, .bytes = 1 + random_below(1000)};
    if (random_below(2)) {
        self->cleanups = 1;
        weir_scope_add_cleanup(build->scope, clean_up, self, NULL);
    }
    if (random_below(2)) {
        add_pool(self);
    }
    maybe_reenter();
    if (random_below(20) == 0) {
        return NULL;
    }
    self->exists = true;
    self->parent = build->argument;
    return self;
}

// A widget that a callback is given exists, and so does its asset.
static widget *touch(void *object) {
    widget *self = object;
    assert_true(self->exists);
    assert_true(self->source % 2 == 0 || model.loaded[self->source]);
    return self;
}

static void reparent(void *object, void *argument, void *user) {
    touch(object)->parent = argument;
    maybe_reenter();
}

static void activate(void *object, weir_element element, void *argument, void *user) {
    widget *self = touch(object);
    assert_true(!self->shown || is_unique(self->source));
    assert_ptr_equal(self->parent, argument);
    self->shown = true;
    self->bytes += random_below(10);
    if (random_below(2)) {
        weir_scope_add_cleanup(weir_element_scope(element), reenter, NULL, NULL);
    }
    maybe_reenter();
}

static void deactivate(void *object, void *user) {
    assert_true(touch(object)->shown);
    touch(object)->shown = false;
    maybe_reenter();
}

static weir_size measure(void *object, void *user) {
    weir_size size = {.bytes = touch(object)->bytes};
    maybe_reenter();
    return size;
}

static void destroy(void *object, void *user) {
    widget *self = touch(object);
    assert_int_equal(self->cleanups + self->holds, 0);
    for (const widget *each = model.widgets; each < model.widgets + model.widget_count; each++) {
        assert_false(each->exists && each->parent == self);
    }
    self->exists = false;
    maybe_reenter();
}

static void load(weir_asset_load attempt, const char *key, void *user) {
    model.loaded[key[0] - '0'] = true;
    weir_asset_finish(attempt, NULL);
    maybe_reenter();
}

static void unload(const char *key, void *asset, void *user) {
    model.loaded[key[0] - '0'] = false;
    maybe_reenter();
}

static size_t measure_asset(const char *key, void *asset, void *user) {
    return ASSET_BYTES;
}

static void wake(uint64_t delay_ns, void *user) {
    model.woken |= delay_ns == 0;
}

// Its failure goes through the call that is meant for an allocator.
static void *allocate_or_reclaim(size_t size, size_t alignment, void *user) {
    void *memory = test_env().allocator.allocate(size, alignment, user);
    if (!memory) {
        assert_int_equal(weir_runtime_reclaim(model.runtime, size), 0);
    }
    return memory;
}

static void note_request(weir_status status, weir_element element) {
    assert_int_equal(status == WEIR_OK, element.id != 0);
    assert_true(status != WEIR_ERR_NO_MEMORY || host.failed);
    if (status == WEIR_OK) {
        assert_true(model.lease_count < MAX);
        assert_int_equal(
            weir_element_from_user_data(model.runtime, weir_element_to_user_data(element)).id,
            element.id);
        model.leases[model.lease_count++] = element;
    }
}

static void op_request(void) {
    weir_element element;
    weir_status status =
        weir_source_request(model.sources[random_below(SOURCES)], &screen, &element);
    note_request(status, element);
}

static void op_request_child(void) {
    const pool_model *pool = &model.pools[recent(model.pool_count)];
    weir_element element;
    weir_status status = weir_child_pool_request(pool->real, pool->owner, &element);
    note_request(status, element);
}

static weir_element some_lease(void) {
    return model
        .leases[random_below(2) ? recent(model.lease_count) : random_below(model.lease_count)];
}

static void op_recover(void) {
    weir_element element = some_lease();
    bool live = weir_element_object(element) != NULL;
    assert_int_equal(weir_element_recover(element) == WEIR_OK, live);
    assert_null(weir_element_object(element));
}

static void op_destroy(void) {
    widget *self = &model.widgets[recent(model.widget_count)];
    if (self->exists && random_below(2)) {
        self->exists = false;
        assert_ok(weir_instance_discard(self->instance));
    } else {
        weir_scope_dispose(weir_instance_scope(self->instance));
    }
}

static void op_pool(void) {
    weir_child_pool pool = model.pools[recent(model.pool_count)].real;
    size_t choice = random_below(4);
    if (choice == 0) {
        add_pool(random_below(4) ? weir_element_object(some_lease()) : NULL);
    } else if (choice == 3) {
        weir_child_pool_settle(pool);
    } else {
        (choice == 1 ? weir_child_pool_destroy : weir_child_pool_recover_all)(pool);
    }
}

static void drop_hold(size_t i) {
    if (model.held[i]) {
        model.held[i]->holds--;
        model.held[i] = NULL;
        assert_ok(weir_hold_drop(model.holds[i]));
    }
}

static void op_hold(void) {
    size_t i = random_below(HOLDS);
    weir_element element = some_lease();
    if (model.held[i]) {
        drop_hold(i);
    } else if (weir_scope_hold(random_below(3)
                                   ? weir_element_scope(element)
                                   : weir_instance_scope(weir_element_instance(element)),
                               &model.holds[i]) == WEIR_OK) {
        model.held[i] = weir_element_object(element);
        model.held[i]->holds++;
    }
}

static void op_tick(void) {
    host.now_ns += random_below(3);
    model.woken &= model.runtime->sweeping;
    weir_runtime_tick(model.runtime, (weir_limit){.count = random_below(8)});
}

static void op_trim(void) {
    weir_element_counts before = weir_runtime_get_counts(model.runtime);
    weir_trim trim = {.keep_bytes = random_below(4000),
                      .keep_instances = random_below(12),
                      .min_idle_ns = random_below(4),
                      .dry_run = true};
    weir_runtime_trim(model.runtime, &trim, NULL);
    weir_element_counts after = weir_runtime_get_counts(model.runtime);
    assert_memory_equal(&before, &after, sizeof before);
    trim.dry_run = random_below(2);
    weir_runtime_trim(model.runtime, &trim, NULL);
}

static void op_configure(void) {
    weir_source *source = model.sources[random_below(SOURCES)];
    size_t choice = random_below(8);
    if (choice < 3) {
        assert_ok(weir_source_set_policy(source, (weir_policy){(weir_policy_kind)choice, 2}));
    } else if (choice < 5) {
        weir_source_prewarm(source, random_below(3), WEIR_NO_LIMIT);
    } else if (choice < 7) {
        weir_budget budget = {.max_bytes = random_below(2) * 9000,
                              .count_active = random_below(2),
                              .min_idle_ns = random_below(5),
                              .idle_timeout_ns = random_below(2) * 30,
                              .eviction = (weir_eviction)random_below(2),
                              .half_life_ns = 20,
                              .exclude_own_memory = random_below(2),
                              .ceiling_bytes = random_below(3) ? 0 : 4000 + random_below(40000)};
        assert_ok(weir_runtime_set_budget(model.runtime, &budget));
    } else {
        weir_runtime_low_memory(model.runtime);
    }
}

static void op_memory(void) {
    size_t choice = random_below(4);
    if (choice == 0) {
        weir_runtime_reclaim(model.runtime, random_below(2000));
    } else if (choice == 1 && model.joined) {
        assert_ok(weir_runtime_leave_pool(model.runtime, model.pool));
        model.joined = false;
    } else if (choice == 1) {
        model.joined = weir_runtime_join_pool(model.runtime, model.pool) == WEIR_OK;
    } else if (choice == 2) {
        weir_pool_prewarm(model.pool, random_below(5), WEIR_NO_LIMIT);
    } else {
        weir_instance_add_cost(model.widgets[recent(model.widget_count)].instance,
                               random_below(50));
    }
}

static void random_operation(void) {
    static void (*const operations[])(void) = {
        op_request, op_request, op_request_child, op_request_child, op_request_child,
        op_recover, op_recover, op_recover,       op_recover,       op_recover,
        op_recover, op_destroy, op_pool,          op_hold,          op_tick,
        op_tick,    op_tick,    op_trim,          op_configure,     op_memory};
    if (model.depth) {
        assert_status(weir_runtime_destroy(model.runtime), WEIR_ERR_BUSY);
    }
    operations[random_below(COUNT_OF(operations))]();
}

static size_t times_in(const wr_link *list, const wr_link *link) {
    size_t times = 0;
    WR_EACH_LINK(each, list) {
        times += each == link;
    }
    return times;
}

static size_t times_queued(const wr_queue *queue, const wr_element *element) {
    return times_in(&queue->evictable, &element->link) + times_in(&queue->kept, &element->link);
}

// An element is in the lists of its state, and in no other.
static void check_element(const wr_element *element) {
    const widget *object = element->object;
    assert_int_equal(wr_next_lease(element, NULL) != NULL, element->state == WR_ACTIVE);
    assert_int_equal(times_queued(&element->source->queue, element), element->state == WR_QUEUED);
    assert_int_equal(element->pool && times_queued(&element->pool->queue, element),
                     element->state == WR_OWNER_QUEUED);
    assert_int_equal(wr_is_idle(element), element->idleness >= WR_EVICTABLE);
    assert_int_equal(element->ending == WR_NOT_ENDING, element->state != WR_DYING);
    assert_int_equal(element->calls, 0);
    size_t ready = times_in(&model.runtime->ready, &element->link);
    assert_true(element->state == WR_PENDING ? ready || element->waits : !ready);
    if (element->state != WR_DYING) {
        assert_true(object->exists);
        assert_true(element->state == WR_PENDING || object->shown == (element->state == WR_ACTIVE));
        assert_true(!wr_is_idle(element) || element->bytes == object->bytes);
        assert_true(element->state != WR_QUEUED || !object->parent);
    }
}

static void add_to_counts(weir_element_counts *counts, const wr_element *element) {
    size_t *by_state[] = {&counts->active, &counts->pending, &counts->queued, &counts->owner_queued,
                          &counts->dying};
    ++*by_state[element->state];
    bool idle = element->idleness != WR_IN_USE;
    if (element->state != WR_DYING) {
        *(idle ? &counts->idle_bytes : &counts->busy_bytes) += element->bytes;
    }
    counts->own_bytes += wr_own_bytes_of(element);
    counts->idle_own_bytes += idle ? wr_own_bytes_of(element) : 0;
}

// Each asset is one source's, and counts as idle while all of that one's elements are.
static size_t idle_asset_bytes(size_t source, const weir_element_counts *counts) {
    bool idle = counts->own_bytes && counts->idle_own_bytes && !counts->pending &&
                counts->active == model.sources[source]->tally.dormant &&
                !model.sources[source]->asset.awaited.bits;
    return source % 2 && idle ? ASSET_BYTES : 0;
}

static void check_state(void) {
    weir_element_counts tallies[SOURCES + 1] = {0};
    size_t existing = 0;
    size_t cursor = 0;
    for (const wr_element *element; (element = wr_next_element(model.runtime, &cursor));) {
        check_element(element);
        existing += element->object && ((widget *)element->object)->exists;
        for (size_t i = element->source->index; i <= SOURCES; i = i < SOURCES ? SOURCES : i + 1) {
            add_to_counts(&tallies[i], element);
        }
    }
    for (size_t i = 0; i < SOURCES; i++) {
        weir_element_counts counts = weir_source_get_stats(model.sources[i]).now;
        size_t idle_asset = idle_asset_bytes(i, &tallies[i]);
        tallies[i].idle_bytes += idle_asset;
        tallies[SOURCES].idle_bytes += idle_asset;
        tallies[SOURCES].asset_bytes += (model.loaded[i] ? ASSET_BYTES : 0) - idle_asset;
        assert_memory_equal(&tallies[i], &counts, sizeof counts);
        size_t instances = counts.active + counts.pending + counts.queued + counts.owner_queued;
        assert_true(!is_unique(i) || instances <= 1);
        assert_true(i % 2 == 0 || model.loaded[i] == (instances || counts.dying ||
                                                      model.sources[i]->asset.awaited.bits));
    }
    weir_element_counts total = weir_runtime_get_counts(model.runtime);
    tallies[SOURCES].joined_bytes = model.joined ? weir_pool_get_counts(model.pool).bytes : 0;
    tallies[SOURCES].own_bytes = host.bytes - weir_pool_get_counts(model.pool).bytes;
    assert_memory_equal(&tallies[SOURCES], &total, sizeof total);
    for (size_t i = 0; i < model.widget_count; i++) {
        existing -= model.widgets[i].exists;
    }
    assert_int_equal(existing, 0);
    assert_true(model.woken || !model.runtime->desc.wake || wr_list_empty(&model.runtime->ready));
}

// Whatever meets the one failed allocation is tried again.
#define AT_SECOND_TRY(call) assert_true((call) == WEIR_OK || (call) == WEIR_OK)

// Every widget seems to leak, so that the check for that runs and reports amid all the rest.
static size_t read_heap(void *user) {
    return host.bytes + 1000 * model.widget_count;
}

static void set_up(bool counts_heap, bool wakes) {
    weir_env env = test_env();
    AT_SECOND_TRY(weir_pool_create(&(weir_pool_desc){.object_size = 64, .env = env}, &model.pool));
    env.allocator.allocate = allocate_or_reclaim;
    AT_SECOND_TRY(weir_assets_create(
        &(weir_assets_desc){.load = load, .unload = unload, .env = env, .measure = measure_asset},
        &model.assets));
    AT_SECOND_TRY(
        weir_runtime_create(&(weir_runtime_desc){.assets = model.assets,
                                                 .heap_in_use = counts_heap ? read_heap : NULL,
                                                 .env = env,
                                                 .wake = wakes ? wake : NULL},
                            &model.runtime));
    AT_SECOND_TRY(
        weir_runtime_set_policies(model.runtime, &(weir_policy_entry){"2", {WEIR_KEEP_N, 1}}, 1));
    for (size_t i = 0; i < SOURCES; i++) {
        char name[] = {(char)('0' + i), '\0'};
        weir_source_desc desc = {.name = name,
                                 .guid = "guid",
                                 .asset_key = i % 2 ? name : NULL,
                                 .max_live = i == 3 ? 2 : 0,
                                 .unique = is_unique(i),
                                 .unsafe_to_destroy = i == 4,
                                 .instantiate = instantiate,
                                 .reparent = reparent,
                                 .activate = activate,
                                 .deactivate = deactivate,
                                 .measure = measure,
                                 .destroy = destroy,
                                 .user = (void *)i,
                                 .low_memory_only = i == 1};
        AT_SECOND_TRY(weir_source_create(model.runtime, &desc, &model.sources[i]));
    }
}

static void run(size_t seed, size_t steps) {
    random_seed(seed);
    memset(&model, 0, sizeof model);
    set_up(seed % 2 == 0, seed % 3 == 2);
    weir_recorder *recorder = NULL;
    for (size_t step = 0; step < steps; step++) {
        if (step == steps / 2) {
            weir_recorder_desc desc = {
                .output.write = discard_text, .runtime = model.runtime, .env = test_env()};
            AT_SECOND_TRY(weir_recorder_create(&desc, &recorder));
            AT_SECOND_TRY(weir_snapshot_write(model.runtime, NULL, desc.output));
            assert_ok(weir_runtime_set_checks(
                model.runtime, &(weir_checks_desc){.automatic = true, .rehearse = seed % 5 == 0}));
        }
        random_operation();
        check_state();
        assert_null(model.runtime->ledger.frame);
    }
    // Callbacks stay unruly to the end, and may take more holds.
    for (size_t tries = 0; weir_runtime_destroy(model.runtime) != WEIR_OK; tries++) {
        assert_true(tries < 100);
        for (size_t i = 0; i < HOLDS; i++) {
            drop_hold(i);
        }
    }
    model.runtime = NULL;
    assert_ok(weir_pool_destroy(model.pool));
    for (size_t i = 0; i < model.widget_count; i++) {
        assert_false(model.widgets[i].exists || model.widgets[i].cleanups);
    }
    assert_int_equal(weir_assets_list_keys(model.assets, NULL, 0), 0);
    assert_ok(weir_assets_destroy(model.assets));
    assert_ok(weir_recorder_destroy(recorder));
}

static void the_runtime_matches_the_model(void **state) {
    for (size_t seed = 0; seed < 150; seed++) {
        run(seed, 700);
    }
}

static void short_run(void) {
    run(2, 400);
}

static void the_runtime_survives_each_failed_allocation(void **state) {
    assert_true(fail_each_allocation(short_run) > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MISUSE_TEST(the_runtime_matches_the_model),
        MISUSE_TEST(the_runtime_survives_each_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
