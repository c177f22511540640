// Whatever is destroyed first, what still uses it goes on working.
#include "element/fixture.h"

static weir_lifetimes *lifetimes;
static weir_assets *assets;
static weir_recorder *recorder;
static weir_pool *watched;
static void (*on_unload)(void);

static void load_now(weir_asset_load load, const char *key, void *user) {
    assert_ok(weir_asset_finish(load, malloc(1)));
}

static void unload(const char *key, void *asset, void *user) {
    free(asset);
    void (*once)(void) = on_unload;
    on_unload = NULL;
    if (once) {
        once();
    }
}

static void make_lifetimes_and_assets(void) {
    assert_ok(weir_lifetimes_create(&(weir_lifetimes_desc){.env = test_env()}, &lifetimes));
    weir_assets_desc desc = {.load = load_now, .unload = unload, .env = test_env()};
    assert_ok(weir_assets_create(&desc, &assets));
}

static weir_asset_ref acquire(const char *key) {
    weir_asset_ref ref;
    assert_ok(weir_assets_acquire(assets, &(weir_asset_request){.key = key}, &ref));
    return ref;
}

typedef enum part {
    RUNTIME,
    LIFETIMES,
    ASSETS,
    RECORDER,
    WATCHED_POOL,
    PARTS
} part;

static weir_status destroy_part(part which) {
    switch (which) {
    case RUNTIME:
        return weir_runtime_destroy(runtime);
    case LIFETIMES:
        return weir_lifetimes_destroy(lifetimes);
    case ASSETS:
        return weir_assets_destroy(assets);
    case RECORDER:
        return weir_recorder_destroy(recorder);
    default:
        return weir_pool_destroy(watched);
    }
}

// An open screen, a queued one and a recorder, which between them use every part.
static weir_source *make_every_part(void) {
    make_lifetimes_and_assets();
    begin_with((weir_runtime_desc){.lifetimes = lifetimes, .assets = assets});
    assert_ok(weir_runtime_set_checks(runtime, &(weir_checks_desc){.automatic = true}));
    weir_recorder_desc desc = {.output.write = discard_text, .runtime = runtime, .env = test_env()};
    assert_ok(weir_recorder_create(&desc, &recorder));
    watched = make_pool((weir_pool_desc){.object_size = 8});
    assert_ok(weir_recorder_watch_pool(recorder, watched));
    weir_source *shop = add_source((kind){.name = "Shop"}, (weir_source_desc){.asset_key = "shop"});
    open_in(shop, "root");
    close_now(open_in(shop, "root"));
    return shop;
}

// What is refused is tried again after the rest.
static void destroy_in_order(const part order[PARTS]) {
    weir_source *shop = make_every_part();
    bool gone[PARTS] = {false};
    for (size_t step = 0; step < 2 * (size_t)PARTS; step++) {
        part next = order[step % PARTS];
        if (!gone[RUNTIME] && (next == LIFETIMES || next == ASSETS)) {
            assert_refused(destroy_part(next), WEIR_ERR_BUSY);
        } else if (!gone[next]) {
            assert_ok(destroy_part(next));
            gone[next] = true;
        }
        if (!gone[RUNTIME]) {
            host.now_ns += 2000000000;
            close_now(open_in(shop, "root"));
            assert_states(1, 0, 1, 0);
        }
        take_log();
    }
    assert_int_equal(host.blocks, 0);
}

// Returns the number of orders that begin with the first `fixed` parts.
static size_t destroy_in_each_order(part order[PARTS], size_t fixed) {
    if (fixed == PARTS) {
        destroy_in_order(order);
        return 1;
    }
    size_t orders = 0;
    for (size_t i = fixed; i < PARTS; i++) {
        part next[PARTS];
        memcpy(next, order, sizeof next);
        next[fixed] = order[i];
        next[i] = order[fixed];
        orders += destroy_in_each_order(next, fixed + 1);
    }
    return orders;
}

static void every_order_of_destruction_is_safe(void **state) {
    part order[PARTS] = {RUNTIME, LIFETIMES, ASSETS, RECORDER, WATCHED_POOL};
    assert_int_equal(destroy_in_each_order(order, 0), 120);
}

static void shared_parts_wait_for_their_last_runtime(void **state) {
    make_lifetimes_and_assets();
    weir_runtime_desc desc = {.lifetimes = lifetimes, .assets = assets, .env = test_env()};
    weir_runtime *second = NULL;
    begin_with(desc);
    assert_ok(weir_runtime_create(&desc, &second));
    end();
    assert_refused(weir_lifetimes_destroy(lifetimes), WEIR_ERR_BUSY);
    assert_refused(weir_assets_destroy(assets), WEIR_ERR_BUSY);
    assert_ok(weir_runtime_destroy(second));
    assert_ok(weir_lifetimes_destroy(lifetimes));
    assert_ok(weir_assets_destroy(assets));
}

static void a_runtimes_own_lifetimes_go_only_with_it(void **state) {
    begin();
    weir_element shop = open_in(source_with("Shop", WEIR_KEEP_FOREVER), "root");
    assert_refused(weir_lifetimes_destroy(weir_runtime_lifetimes(runtime)), WEIR_ERR_BUSY);

    weir_runtime *guest = NULL;
    weir_runtime_desc desc = {.lifetimes = weir_runtime_lifetimes(runtime), .env = test_env()};
    assert_ok(weir_runtime_create(&desc, &guest));
    assert_refused(weir_runtime_destroy(runtime), WEIR_ERR_BUSY);
    assert_non_null(weir_element_object(shop));
    assert_ok(weir_runtime_destroy(guest));
    end();
}

static void make_a_runtime_on_shared_parts(void) {
    weir_lifetimes_desc quiet = {.env = test_env()};
    weir_assets_desc loader = {.load = load_now, .env = test_env()};
    if (weir_lifetimes_create(&quiet, &lifetimes) == WEIR_OK &&
        weir_assets_create(&loader, &assets) == WEIR_OK) {
        weir_runtime_desc desc = {.lifetimes = lifetimes, .assets = assets, .env = test_env()};
        weir_runtime_create(&desc, &runtime);
        assert_ok(weir_runtime_destroy(runtime));
        assert_ok(weir_assets_destroy(assets));
    }
    assert_ok(weir_lifetimes_destroy(lifetimes));
}

static void a_runtime_that_could_not_be_made_holds_nothing(void **state) {
    assert_true(fail_each_allocation(make_a_runtime_on_shared_parts) > 0);
}

static void assets_wait_for_the_scopes_that_own_their_references(void **state) {
    make_lifetimes_and_assets();
    weir_scope root = weir_lifetimes_root(lifetimes);
    weir_scope scope;
    weir_registration ended;
    weir_registration forgotten;
    weir_asset_ref taken_back = acquire("font");
    assert_ok(weir_scope_create(root, &scope));
    assert_ok(weir_scope_own_asset(scope, assets, acquire("map"), NULL));
    assert_ok(weir_scope_own_asset(root, assets, acquire("icon"), &ended));
    assert_ok(weir_scope_own_asset(root, assets, taken_back, &forgotten));
    assert_refused(weir_assets_destroy(assets), WEIR_ERR_BUSY);
    assert_ok(weir_assets_query(assets, "map").status);

    assert_ok(weir_registration_end(ended));
    assert_ok(weir_registration_forget(forgotten));
    assert_ok(weir_assets_release(assets, taken_back));
    assert_refused(weir_assets_destroy(assets), WEIR_ERR_BUSY);
    weir_scope_dispose(scope);
    assert_ok(weir_assets_destroy(assets));
    assert_ok(weir_lifetimes_destroy(lifetimes));
}

static weir_asset_ref still_held;

static void start_using_the_assets(void) {
    weir_runtime_desc desc = {.assets = assets, .env = test_env()};
    assert_refused(weir_runtime_create(&desc, &runtime), WEIR_ERR_DEAD);
    assert_refused(weir_scope_own_asset(weir_lifetimes_root(lifetimes), assets, still_held, NULL),
                   WEIR_ERR_BUSY);
    log_step("refused");
}

static void nothing_starts_to_use_assets_that_are_being_destroyed(void **state) {
    make_lifetimes_and_assets();
    acquire("first");
    still_held = acquire("second");
    on_unload = start_using_the_assets;
    assert_ok(weir_assets_destroy(assets));
    assert_log("refused");
    assert_ok(weir_lifetimes_destroy(lifetimes));
}

static void prewarm_the_map(void) {
    assert_refused(weir_source_prewarm(weir_source_find(runtime, "Map"), 1, WEIR_NO_LIMIT),
                   WEIR_ERR_DEAD);
    assert_null(weir_assets_query(assets, "map").key);
}

static void a_runtime_that_is_being_destroyed_loads_nothing(void **state) {
    make_lifetimes_and_assets();
    begin_with((weir_runtime_desc){.assets = assets});
    add_source((kind){.name = "Map"}, (weir_source_desc){.asset_key = "map"});
    open_in(add_source((kind){.name = "Shop"}, (weir_source_desc){.asset_key = "shop"}), "root");
    on_unload = prewarm_the_map;
    end();
    assert_null(on_unload);
    assert_ok(weir_assets_destroy(assets));
    assert_ok(weir_lifetimes_destroy(lifetimes));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MISUSE_TEST(every_order_of_destruction_is_safe),
        MISUSE_TEST(shared_parts_wait_for_their_last_runtime),
        MISUSE_TEST(a_runtimes_own_lifetimes_go_only_with_it),
        TEST(a_runtime_that_could_not_be_made_holds_nothing),
        MISUSE_TEST(assets_wait_for_the_scopes_that_own_their_references),
        MISUSE_TEST(nothing_starts_to_use_assets_that_are_being_destroyed),
        MISUSE_TEST(a_runtime_that_is_being_destroyed_loads_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
