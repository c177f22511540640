// What debugging says of elements.
#include "element/fixture.h"
#include "sites.h"

static weir_source *shops;
static weir_source *rows;
static weir_element shop;
static weir_element row;
static weir_child_pool list;
static weir_hold hold;

static void begin_from(weir_runtime_desc desc) {
    kind_count = 0;
    assert_ok(weir_runtime_create(&desc, &runtime));
    shops = source_with("Shop", WEIR_KEEP_FOREVER);
    rows = source_with("Row", WEIR_KEEP_FOREVER);
}

static void begin_debugging(void) {
    begin_from((weir_runtime_desc){.env = debugging_env()});
}

static void open_shop(void) {
    shop = open_in(shops, NULL);
}

static void close_shop(void) {
    close_now(shop);
}

static void add_row(void) {
    row = child_from(list, NULL);
}

static void fail_to_recover_shop(void) {
    assert_refused(weir_element_recover(shop), WEIR_ERR_STALE);
}

static void a_second_recovery_says_where_the_first_was_even_after_reuse(void **state) {
    begin_debugging();
    call_site opened = run_at_site(open_shop);
    call_site closed = run_at_site(close_shop);
    close_now(open_in(shops, NULL));
    weir_element later = open_in(shops, NULL);
    call_site again = run_at_site(fail_to_recover_shop);
    assert_stacks(opened, closed, again);
    close_now(later);
    end();
}

static void dispose_shop(void) {
    weir_scope_dispose(instance_scope_of(shop));
}

static void discard_shop(void) {
    void *object = weir_element_object(shop);
    assert_ok(weir_instance_discard(weir_element_instance(shop)));
    free(object);
}

static void a_lease_that_ended_by_destruction_says_where(void **state) {
    for (int way = 0; way < 4; way++) {
        weir_lifetimes *undebugged = NULL;
        if (way >= 2) {
            weir_lifetimes_desc desc = {.env.debug = WEIR_DEBUG_NEVER};
            assert_ok(weir_lifetimes_create(&desc, &undebugged));
        }
        begin_from((weir_runtime_desc){.lifetimes = undebugged, .env = debugging_env()});
        call_site opened = run_at_site(open_shop);
        call_site destroyed = run_at_site(way % 2 ? dispose_shop : discard_shop);
        call_site recovered = run_at_site(fail_to_recover_shop);
        assert_stacks(opened, destroyed, recovered);
        end();
        assert_ok(weir_lifetimes_destroy(undebugged));
    }
}

static void fail_to_recover_row(void) {
    assert_refused(weir_element_recover(row), WEIR_ERR_STALE);
}

static void a_stale_child_says_where_its_owner_was_recovered(void **state) {
    begin_debugging();
    open_shop();
    list = pool_in(shop, (weir_child_pool_desc){.source = rows});
    call_site added = run_at_site(add_row);
    call_site closed = run_at_site(close_shop);
    call_site recovered = run_at_site(fail_to_recover_row);
    assert_stacks(added, closed, recovered);
    end();
}

static void fail_to_add_row(void) {
    assert_refused(weir_child_pool_request(list, NULL, &row), WEIR_ERR_STALE);
}

static void a_stale_child_pool_says_where_its_owner_was_destroyed(void **state) {
    begin_debugging();
    open_shop();
    list = pool_in(shop, (weir_child_pool_desc){.source = rows});
    call_site destroyed = run_at_site(dispose_shop);
    call_site added = run_at_site(fail_to_add_row);
    assert_stacks(destroyed, added);
    end();
}

static void destroy_says_where_unrecovered_elements_were_requested(void **state) {
    begin_debugging();
    call_site closed = run_at_site(open_shop);
    close_shop();
    call_site opened = run_at_site(open_shop);
    list = pool_in((weir_element){0}, (weir_child_pool_desc){.source = rows});
    call_site added = run_at_site(add_row);
    end();
    assert_int_equal(host.reports, 1);
    assert_status(host.last_status, WEIR_ERR_LEAK);
    assert_string_equal(host.last_cause, "elements never recovered: 2");
    assert_true(report_leads_to(opened) && report_leads_to(added));
    assert_false(report_leads_to(closed));
}

static void without_debugging_an_open_element_is_no_leak(void **state) {
    begin();
    open_in(source_with("Shop", WEIR_KEEP_FOREVER), NULL);
    end();
    assert_int_equal(host.reports, 0);
}

static void recover_row(void *user) {
    assert_ok(weir_element_recover(row));
}

static void an_element_that_a_cleanup_recovers_during_destroy_is_no_leak(void **state) {
    begin_debugging();
    open_shop();
    row = open_in(add_source((kind){.name = "Bar"}, (weir_source_desc){.unique = true}), NULL);
    assert_ok(weir_scope_add_cleanup(instance_scope_of(shop), recover_row, NULL, NULL));
    close_shop();
    end();
    assert_int_equal(host.reports, 0);
}

static void add_row_while_building(const weir_build *build) {
    weir_child_pool_desc desc = {.source = rows, .owner = build->instance};
    assert_ok(weir_child_pool_create(&desc, &list));
    add_row();
}

static void what_an_idle_screen_keeps_is_no_leak(void **state) {
    weir_assets *assets = NULL;
    weir_assets_desc desc = {.load = load_at_once, .env = debugging_env()};
    assert_ok(weir_assets_create(&desc, &assets));
    begin_from((weir_runtime_desc){.assets = assets, .env = debugging_env()});
    shops = add_source((kind){.name = "Map", .on_build = add_row_while_building},
                       (weir_source_desc){.asset_key = "map", .policy.kind = WEIR_KEEP_FOREVER});
    weir_holders *before = holders_now();
    open_shop();
    child_from(pool_in(shop, (weir_child_pool_desc){.source = rows, .stay_attached = true}), NULL);
    close_shop();
    assert_ok(weir_source_prewarm(shops, 2, WEIR_NO_LIMIT));
    assert_int_equal(weir_runtime_get_counts(runtime).active, 2);
    assert_no_growth(before);
    weir_holders_free(before);
    end();
    assert_ok(weir_assets_destroy(assets));
    assert_int_equal(host.reports, 0);
}

static void add_three_rows(void) {
    for (int i = 0; i < 3; i++) {
        add_row();
    }
}

static void open_elements_and_their_children_are_listed_with_their_bytes(void **state) {
    begin_debugging();
    weir_holders *closed = holders_now();
    assert_growth(closed, "element", 1, run_at_site(open_shop));
    list = pool_in(shop, (weir_child_pool_desc){.source = rows});
    weir_holders *empty = holders_now();
    assert_growth(empty, "element", 3, run_at_site(add_three_rows));
    weir_holders *growth = growth_since(closed);
    assert_int_equal(growth->bytes, weir_runtime_get_counts(runtime).busy_bytes);
    close_shop();
    assert_no_growth(closed);
    weir_holders_free(growth);
    weir_holders_free(empty);
    weir_holders_free(closed);
    end();
}

static void hold_shop(void) {
    assert_ok(weir_scope_hold(weir_element_scope(shop), &hold));
}

static void fail_to_destroy(void) {
    assert_refused(weir_runtime_destroy(runtime), WEIR_ERR_BUSY);
}

static void a_refused_destroy_names_only_the_holds_on_its_elements(void **state) {
    weir_lifetimes *shared = NULL;
    assert_ok(weir_lifetimes_create(&(weir_lifetimes_desc){.env = debugging_env()}, &shared));
    begin_from((weir_runtime_desc){.lifetimes = shared, .env = debugging_env()});
    weir_hold unrelated;
    assert_ok(weir_scope_hold(weir_lifetimes_root(shared), &unrelated));
    open_shop();
    call_site held = run_at_site(hold_shop);
    close_shop();
    call_site destroyed = run_at_site(fail_to_destroy);
    assert_stacks(held, destroyed);
    assert_ok(weir_hold_drop(hold));
    assert_ok(weir_hold_drop(unrelated));
    end();
    assert_ok(weir_lifetimes_destroy(shared));
}

static void a_lingering_hold_says_where_it_was_taken(void **state) {
    begin_debugging();
    assert_ok(weir_runtime_set_checks(runtime, &(weir_checks_desc){.automatic = true}));
    open_shop();
    call_site held = run_at_site(hold_shop);
    close_shop();
    host.now_ns += 6000000000;
    call_site ticked = run_at_site(tick);
    assert_status(host.last_status, WEIR_ERR_CHECK);
    assert_stacks(held, ticked);
    assert_ok(weir_hold_drop(hold));
    tick();
    end();
}

static void with_reuse_off_each_request_builds(void **state) {
    weir_runtime_desc desc = {.env = test_env()};
    desc.env.debug = WEIR_DEBUG_NO_REUSE;
    begin_from(desc);
    for (int i = 0; i < 2; i++) {
        open_shop();
        close_shop();
    }
    assert_log(
        "new:Shop1 show:Shop1 hide:Shop1 del:Shop1 new:Shop2 show:Shop2 hide:Shop2 del:Shop2");
    close_now(open_in(add_source((kind){.name = "Bar"}, (weir_source_desc){.unique = true}), NULL));
    assert_states(0, 0, 1, 0);
    end();
    assert_int_equal(host.reports, 0);
}

static char arena[4 << 20];
static size_t arena_used;

// A pool's tables depend on its addresses, so both runs must get the same ones.
static void *allocate_in_arena(size_t size, size_t alignment, void *user) {
    arena_used += (0 - (uintptr_t)(arena + arena_used)) % alignment + size;
    assert_true(arena_used <= sizeof arena);
    return arena + arena_used - size;
}

static void leave_in_arena(void *memory, size_t size, void *user) {}

static void debugging_takes_nothing_from_the_runtimes_allocator(void **state) {
    size_t bytes[2];
    for (int on = 0; on < 2; on++) {
        arena_used = 0;
        weir_runtime_desc desc = {.env.allocator = {allocate_in_arena, leave_in_arena, NULL}};
        desc.env.debug = on ? WEIR_DEBUG_ON : WEIR_DEBUG_NEVER;
        begin_from(desc);
        open_shop();
        list = pool_in(shop, (weir_child_pool_desc){.source = rows});
        for (int i = 0; i < 1000; i++) {
            add_row();
        }
        close_shop();
        bytes[on] = arena_used;
        end();
    }
    assert_int_equal(bytes[1], bytes[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MISUSE_TEST(a_second_recovery_says_where_the_first_was_even_after_reuse),
        MISUSE_TEST(a_lease_that_ended_by_destruction_says_where),
        MISUSE_TEST(a_stale_child_says_where_its_owner_was_recovered),
        MISUSE_TEST(a_stale_child_pool_says_where_its_owner_was_destroyed),
        MISUSE_TEST(destroy_says_where_unrecovered_elements_were_requested),
        TEST_UNLESS(is_debugging(), without_debugging_an_open_element_is_no_leak, test_teardown),
        TEST(an_element_that_a_cleanup_recovers_during_destroy_is_no_leak),
        TEST(what_an_idle_screen_keeps_is_no_leak),
        TEST(open_elements_and_their_children_are_listed_with_their_bytes),
        MISUSE_TEST(a_refused_destroy_names_only_the_holds_on_its_elements),
        TEST(a_lingering_hold_says_where_it_was_taken),
        TEST(with_reuse_off_each_request_builds),
        TEST(debugging_takes_nothing_from_the_runtimes_allocator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
