// weir's own memory: how much it is, that it is counted, and that it comes back.
#include "fixture.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    MANY = 3073 // just past a doubling of the tables, where an element's share is largest
};

static weir_element rows[MANY];

static void *build_plain(const weir_build *build, void *user) {
    return rows;
}

static weir_source *plain_source(const char *name) {
    weir_source *source = NULL;
    assert_ok(weir_source_create(
        runtime, &(weir_source_desc){.name = name, .instantiate = build_plain}, &source));
    return source;
}

static void an_element_takes_little(void **state) {
    begin();
    weir_source *row = plain_source("Row");
    size_t empty = host.bytes;
    for (size_t i = 0; i < MANY; i++) {
        rows[i] = open_in(row, NULL);
        assert_int_equal(counts_now().own_bytes, host.bytes);
    }
    assert_in_range((host.bytes - empty) / MANY, 1, sizeof(void *) == 8 ? 320 : 200);
    for (size_t i = 0; i < MANY; i++) {
        assert_ok(weir_element_recover(rows[i]));
    }
    end();
}

static void do_nothing(void *user) {}

static void ignore_event(void *payload, void *user) {}

// One of each thing that an element can have.
typedef struct references {
    weir_element element, child;
    weir_instance instance;
    weir_child_pool pool;
    weir_scope instance_scope, lease_scope, inner_scope;
    weir_registration registration;
    weir_event event;
    weir_hold hold;
} references;

static references open_with_everything(weir_source *owner, weir_source *child) {
    references all = {.element = open_in(owner, NULL)};
    all.instance = weir_element_instance(all.element);
    all.pool = pool_in(all.element, (weir_child_pool_desc){.source = child});
    all.child = child_from(all.pool, NULL);
    all.instance_scope = weir_instance_scope(all.instance);
    all.lease_scope = weir_element_scope(all.element);
    assert_ok(weir_scope_create(all.instance_scope, &all.inner_scope));
    assert_ok(weir_scope_add_cleanup(all.inner_scope, do_nothing, NULL, &all.registration));
    assert_ok(weir_event_create(all.instance_scope, &all.event));
    assert_ok(weir_event_subscribe(all.event, all.lease_scope, ignore_event, NULL, NULL));
    assert_ok(weir_scope_hold(all.lease_scope, &all.hold));
    assert_ok(weir_hold_drop(all.hold));
    return all;
}

static void assert_all_stale(const references *all) {
    assert_status(weir_element_recover(all->element), WEIR_ERR_STALE);
    assert_null(weir_element_object(all->child));
    assert_status(weir_instance_add_cost(all->instance, 1), WEIR_ERR_STALE);
    assert_status(weir_child_pool_recover_all(all->pool), WEIR_ERR_STALE);
    const weir_scope scopes[] = {all->instance_scope, all->lease_scope, all->inner_scope};
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        assert_false(weir_scope_is_alive(scopes[i]));
        assert_status(weir_scope_add_cleanup(scopes[i], do_nothing, NULL, NULL), WEIR_ERR_DEAD);
        weir_scope_close(scopes[i]);
    }
    assert_status(weir_registration_end(all->registration), WEIR_ERR_STALE);
    assert_status(weir_event_emit(all->event, NULL), WEIR_ERR_STALE);
    assert_status(weir_hold_drop(all->hold), WEIR_ERR_STALE);
}

static void low_memory_gives_it_all_back_and_stale_references_stay_safe(void **state) {
    static references made[300];
    begin();
    weir_source *owner = plain_source("Owner");
    weir_source *child = plain_source("Child");
    size_t empty = host.bytes;
    for (size_t i = 0; i < COUNT_OF(made); i++) {
        made[i] = open_with_everything(owner, child);
    }
    for (size_t i = 0; i < COUNT_OF(made); i++) {
        assert_ok(weir_element_recover(made[i].element));
    }
    assert_ok(weir_runtime_low_memory(runtime));
    assert_int_equal(host.bytes, empty);

    references newer = open_with_everything(owner, child);
    for (size_t i = 0; i < COUNT_OF(made); i++) {
        assert_all_stale(&made[i]);
    }
    assert_true(weir_registration_is_active(newer.registration));
    assert_ok(weir_element_recover(newer.element));
    end();
}

static void a_few_survivors_do_not_keep_the_peak(void **state) {
    begin();
    weir_source *row = plain_source("Row");
    size_t empty = host.bytes;
    for (size_t i = 0; i < MANY; i++) {
        rows[i] = open_in(row, NULL);
    }
    for (size_t i = 0; i < MANY; i++) {
        assert_ok(i % 1001 ? weir_element_recover(rows[i]) : WEIR_OK);
    }
    assert_ok(weir_runtime_low_memory(runtime));
    assert_in_range(host.bytes - empty, 1, 2000);
    for (size_t i = 0; i < MANY; i += 1001) {
        assert_ok(weir_element_recover(rows[i]));
    }
    end();
}

static void the_marks_count_it(void **state) {
    for (int count_active = 0; count_active < 2; count_active++) {
        begin();
        weir_source *row = sized("Row", 100, 0);
        size_t empty = host.bytes;
        limit_to((weir_budget){.max_bytes = 20000, .count_active = count_active});
        for (size_t queued = 1; queued <= 200; queued++) {
            assert_ok(weir_source_prewarm(row, counts_now().queued + 1, WEIR_NO_LIMIT));
            tick();
            take_log();
        }
        weir_element_counts counts = counts_now();
        size_t own = count_active ? host.bytes : counts.idle_own_bytes;
        assert_in_range(counts.idle_bytes + own, 18000, 20000);
        assert_in_range(counts.idle_own_bytes, (host.bytes - empty) * 9 / 10,
                        (host.bytes - empty) * 11 / 10);
        end();
    }
}

static size_t toolkit_bytes;
static size_t rounding_bytes;
static weir_source *row_source;

// As a real heap would, it takes more for each block than was asked.
static size_t heap_with_weirs_memory(void *user) {
    return toolkit_bytes + host.bytes + rounding_bytes * host.blocks;
}

static size_t toolkits_heap(void *user) {
    return toolkit_bytes;
}

static void *build_row(const weir_build *build, void *user) {
    toolkit_bytes += 1000;
    return rows;
}

static void *build_list(const weir_build *build, void *user) {
    toolkit_bytes += 40000;
    weir_child_pool pool;
    assert_ok(weir_scope_add_cleanup(build->scope, do_nothing, NULL, NULL));
    assert_ok(weir_child_pool_create(
        &(weir_child_pool_desc){row_source, build->instance, 0, 0, true}, &pool));
    for (int i = 0; i < 70; i++) {
        child_from(pool, NULL);
    }
    return rows;
}

static weir_source *add_list_and_rows(void) {
    weir_source *list = NULL;
    assert_ok(weir_source_create(
        runtime, &(weir_source_desc){.name = "Row", .instantiate = build_row}, &row_source));
    assert_ok(weir_source_create(
        runtime, &(weir_source_desc){.name = "List", .instantiate = build_list}, &list));
    return list;
}

static void a_heap_counter_is_exact_whichever_heap_it_counts(void **state) {
    for (size_t variant = 0; variant < 4; variant++) {
        rounding_bytes = variant == 3 ? 24 : 0;
        weir_runtime_desc desc = {.heap_in_use =
                                      variant < 2 ? toolkits_heap : heap_with_weirs_memory,
                                  .env = test_env_on(variant ? HOST_MEMORY : DEFAULT_MEMORY)};
        assert_ok(weir_runtime_create(&desc, &runtime));
        weir_source *list = add_list_and_rows();
        weir_element open = open_in(list, NULL);
        assert_int_equal(weir_source_get_stats(list).now.busy_bytes, 40000);
        assert_int_equal(weir_source_get_stats(row_source).now.busy_bytes, 70000);
        assert_ok(weir_element_recover(open));
        end();
    }
}

static size_t heap_readings;

// The toolkit's heap, and the C library's where that can be read.
static size_t heap_with_libc(void *user) {
    heap_readings++;
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
    return toolkit_bytes + mallinfo2().uordblks;
#else
    return toolkit_bytes;
#endif
}

// Readings around each allocation would drift, as glibc's cache passes blocks to and from the host.
// Up to seven blocks of each size come from that cache, and the rest are rounded up.
static void the_default_allocator_is_left_out_of_a_counter_by_its_bytes(void **state) {
    weir_runtime_desc desc = {.heap_in_use = heap_with_libc, .env = test_env_on(DEFAULT_MEMORY)};
    desc.env.debug = WEIR_DEBUG_NEVER; // a tracker's memory is in that heap too
    assert_ok(weir_runtime_create(&desc, &runtime));
    weir_source *list = add_list_and_rows();
    heap_readings = 0;
    weir_element open = open_in(list, NULL);
    assert_int_equal(heap_readings, 2 * (1 + 70));
    assert_in_range(weir_source_get_stats(list).now.busy_bytes, 35000, 45000);
    assert_ok(weir_element_recover(open));
    end();
}

// A host's allocator may have such a cache too.
static void no_record_is_freed_while_leaks_are_watched(void **state) {
    begin_with((weir_runtime_desc){.heap_in_use = toolkits_heap});
    weir_source *list = add_list_and_rows();
    assert_ok(weir_source_set_policy(list, (weir_policy){WEIR_DESTROY_ON_RECOVERY, 0}));
    for (int watched = 1; watched >= 0; watched--) {
        assert_ok(weir_runtime_set_checks(runtime, &(weir_checks_desc){.rehearse = watched}));
        weir_element open = open_in(list, NULL);
        size_t blocks = host.blocks;
        close_now(open);
        assert_states(0, 0, 0, 0);
        assert_int_equal(host.blocks == blocks, watched);
    }
    end();
}

static void a_byte_limit_says_once_that_a_source_has_no_size(void **state) {
    const weir_budget budgets[] = {
        {.max_bytes = 90000}, {.max_idle_bytes = 90000}, {.ceiling_bytes = 90000}};
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        begin();
        host.reports = 0;
        limit_to((weir_budget){.max_instances = 5});
        use(plain_source("Unmeasured"), 2);
        use(sized("Sized", 100, 0), 2);
        assert_int_equal(host.reports, 0);
        limit_to(budgets[i]);
        tick();
        assert_status(host.last_status, WEIR_ERR_NO_SIZE);
        assert_non_null(strstr(host.last_cause, "\"Unmeasured\""));
        use(sized("MeasuresZero", 0, 0), 3);
        assert_int_equal(host.reports, 2);
        end();
    }
}

static void disposing_the_root_destroys_elements_that_never_used_their_scopes(void **state) {
    begin();
    weir_element open = open_in(sized("Open", 1, 0), NULL);
    weir_scope scope = instance_scope_of(open);
    use(sized("Idle", 1, 0), 1);
    assert_true(weir_scope_is_alive(scope));
    weir_scope_dispose(weir_lifetimes_root(weir_runtime_lifetimes(runtime)));
    assert_false(weir_scope_is_alive(scope));
    assert_log("del:Open1 del:Idle1");
    end();
}

static void a_lease_scope_that_was_disposed_by_hand_is_not_the_next_leases(void **state) {
    begin();
    weir_source *source = plain_source("A");
    for (int i = 0; i < 2; i++) {
        weir_element open = open_in(source, NULL);
        assert_true(weir_scope_is_alive(weir_element_scope(open)));
        weir_scope_dispose(weir_element_scope(open));
        close_now(open);
    }
    end();
}

static size_t heap_readings;

static size_t count_readings(void *user) {
    return ++heap_readings;
}

static void rebuild_many_rows(weir_source *row) {
    for (size_t i = 0; i < 100; i++) {
        rows[i] = open_in(row, NULL);
    }
    for (size_t i = 0; i < 100; i++) {
        assert_ok(weir_element_recover(rows[i]));
    }
    heap_readings = 0;
    tick();
}

static void records_disturb_a_heap_counter_as_little_as_they_can(void **state) {
    begin_with((weir_runtime_desc){.heap_in_use = count_readings});
    weir_source *row = plain_source("Row");
    assert_ok(weir_source_set_policy(row, (weir_policy){WEIR_DESTROY_ON_RECOVERY, 0}));
    rebuild_many_rows(row);
    assert_int_equal(heap_readings, 0);

    assert_ok(weir_runtime_set_checks(runtime, &(weir_checks_desc){.rehearse = true}));
    rebuild_many_rows(row);
    size_t allocations = host.allocations;
    rebuild_many_rows(row);
    assert_int_equal(host.allocations, allocations);
    end();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_element_takes_little),
        MISUSE_TEST(low_memory_gives_it_all_back_and_stale_references_stay_safe),
        TEST(a_few_survivors_do_not_keep_the_peak),
        TEST(the_marks_count_it),
        TEST(a_heap_counter_is_exact_whichever_heap_it_counts),
        TEST(the_default_allocator_is_left_out_of_a_counter_by_its_bytes),
        TEST(no_record_is_freed_while_leaks_are_watched),
        TEST(a_byte_limit_says_once_that_a_source_has_no_size),
        TEST(disposing_the_root_destroys_elements_that_never_used_their_scopes),
        TEST(a_lease_scope_that_was_disposed_by_hand_is_not_the_next_leases),
        TEST(records_disturb_a_heap_counter_as_little_as_they_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
