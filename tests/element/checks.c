#include "fixture.h"

static void expect_findings(const char *expected) {
    weir_finding findings[8];
    size_t count = weir_runtime_check(runtime, findings, COUNT_OF(findings));
    take_log();
    for (size_t i = 0; i < count; i++) {
        log_step(weir_check_name(findings[i].check));
        log_step(findings[i].subject);
    }
    assert_log(expected);
}

static void ownerless_pools_work_and_are_listed(void **state) {
    begin();
    weir_child_pool pool =
        pool_in((weir_element){0},
                (weir_child_pool_desc){.source = source_with("Cell", WEIR_KEEP_FOREVER)});
    child_from(pool, NULL);
    expect_findings("ownerless-pool Cell");
    assert_ok(weir_child_pool_destroy(pool));
    expect_findings("");
    end();
}

static void a_nested_unique_matters_only_under_a_destroying_policy(void **state) {
    begin();
    weir_source *hud =
        add_source((kind){.name = "Hud", .nested_uniques = 1}, (weir_source_desc){0});
    weir_element shown = open_in(hud, NULL);
    expect_findings("");
    assert_ok(weir_source_set_policy(hud, (weir_policy){WEIR_KEEP_N, 1}));
    expect_findings("nested-unique Hud");
    assert_ok(weir_element_recover(shown));
    end();
}

static void ignore(void *payload, void *user) {}

static void an_event_that_reaches_a_queued_element_is_remembered(void **state) {
    begin();
    weir_event event;
    assert_ok(weir_event_create(weir_lifetimes_root(weir_runtime_lifetimes(runtime)), &event));
    weir_element good = open_in(source_with("Good", WEIR_KEEP_FOREVER), NULL);
    weir_element bad = open_in(source_with("Bad", WEIR_KEEP_FOREVER), NULL);
    weir_scope nested;
    assert_ok(weir_scope_create(instance_scope_of(bad), &nested));
    assert_ok(weir_event_subscribe(event, weir_element_scope(good), ignore, NULL, NULL));
    assert_ok(weir_event_subscribe(event, nested, ignore, NULL, NULL));
    assert_ok(weir_event_emit(event, NULL));
    close_now(good);
    close_now(bad);
    expect_findings("");
    assert_ok(weir_event_emit(event, NULL));
    expect_findings("idle-event Bad");
    assert_ok(weir_runtime_trim(runtime, NULL, NULL));
    expect_findings("idle-event Bad");
    end();
}

static void lingering_is_told_apart_by_cause(void **state) {
    begin();
    weir_element held = open_in(source_with("Held", WEIR_KEEP_FOREVER), NULL);
    weir_hold hold;
    assert_ok(weir_scope_hold(weir_element_scope(held), &hold));
    close_now(held);
    assert_ok(weir_element_recover(open_in(source_with("Unticked", WEIR_KEEP_FOREVER), NULL)));
    host.now_ns += 4 * SECOND;
    expect_findings("");
    host.now_ns += SECOND;
    expect_findings("lingering-hold Held lingering Unticked");
    assert_ok(weir_hold_drop(hold));
    end();
}

static void an_asset_that_no_element_holds_is_listed_unless_pinned(void **state) {
    weir_assets *assets = NULL;
    assert_ok(
        weir_assets_create(&(weir_assets_desc){.load = load_at_once, .env = test_env()}, &assets));
    begin_with((weir_runtime_desc){.assets = assets});
    weir_asset_ref ref;
    assert_ok(weir_assets_acquire(assets, &(weir_asset_request){.key = "art"}, &ref));
    weir_element element = open_in(
        add_source((kind){.name = "A"},
                   (weir_source_desc){.asset_key = "art", .policy.kind = WEIR_DESTROY_ON_RECOVERY}),
        NULL);
    expect_findings("");
    close_now(element);
    expect_findings("unowned-asset art");
    assert_ok(weir_assets_set_kind(assets, ref, WEIR_ASSET_PINNED));
    expect_findings("");
    end();
    assert_ok(weir_assets_release(assets, ref));
    assert_ok(weir_assets_destroy(assets));
}

static void automatic_checks_report_each_finding_once(void **state) {
    begin();
    pool_in((weir_element){0},
            (weir_child_pool_desc){.source = source_with("Cell", WEIR_KEEP_FOREVER)});
    for (size_t second = 0; second < 6; second++) {
        assert_ok(weir_runtime_set_checks(runtime, &(weir_checks_desc){.automatic = second >= 3}));
        host.now_ns += SECOND;
        tick();
        assert_int_equal(host.reports, second >= 3);
    }
    assert_status(host.last_status, WEIR_ERR_CHECK);
    assert_non_null(strstr(host.last_cause, "ownerless-pool: \"Cell\""));
    end();
}

static void rehearsal_destroys_all_that_may_be_destroyed(void **state) {
    begin();
    assert_ok(weir_runtime_set_checks(runtime, &(weir_checks_desc){.rehearse = true}));
    weir_element owner = open_in(source_with("O", WEIR_KEEP_FOREVER), NULL);
    child_from(
        pool_in(owner, (weir_child_pool_desc){.source = source_with("C", WEIR_KEEP_FOREVER)}),
        NULL);
    close_now(open_in(
        add_source((kind){.name = "Unsafe"}, (weir_source_desc){.unsafe_to_destroy = true}), NULL));
    take_log();
    close_now(owner);
    assert_log("hide:C1 del:C1 hide:O1 del:O1");
    assert_states(0, 0, 1, 0);
    assert_int_equal(host.reports, 0);
    end();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(ownerless_pools_work_and_are_listed),
        TEST(a_nested_unique_matters_only_under_a_destroying_policy),
        TEST(an_event_that_reaches_a_queued_element_is_remembered),
        TEST(lingering_is_told_apart_by_cause),
        TEST(an_asset_that_no_element_holds_is_listed_unless_pinned),
        TEST(automatic_checks_report_each_finding_once),
        TEST(rehearsal_destroys_all_that_may_be_destroyed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
