#include "fixture.h"

static weir_scope watched;
static weir_token watched_token;

static void check_dead_and_cancelled(void *text) {
    assert_false(weir_scope_is_alive(watched));
    assert_true(weir_token_is_cancelled(watched_token));
    log_step(text);
}

static void pool_cleared(void *object, void *user) {
    log_step("pool");
}

static bool object_released(void *object, void *user) {
    log_step("object");
    return true;
}

static weir_pool *talking_pool(void) {
    return make_pool((weir_pool_desc){
        .object_size = 8, .on_release = object_released, .on_clear = pool_cleared});
}

static void disposal_goes_in_order(void **state) {
    watched = begin();
    weir_array_pool *arrays = NULL;
    assert_ok(weir_array_pool_create(&(weir_array_pool_desc){.element_size = 1, .env = test_env()},
                                     &arrays));
    assert_ok(weir_scope_token(watched, &watched_token));
    assert_ok(weir_scope_on_cancel(watched, check_dead_and_cancelled, "cancel", NULL));
    say_at_cleanup(watched, "first");
    weir_pool *pool = talking_pool();
    assert_ok(weir_scope_own_object(watched, pool, weir_pool_get(pool), NULL));
    assert_ok(weir_scope_own_pool(watched, pool, NULL));
    assert_ok(weir_scope_own_array_pool(watched, arrays, NULL));
    weir_scope older = child_of(watched);
    say_at_cleanup(older, "older");
    say_at_cleanup(child_of(older), "grandchild");
    assert_ok(
        weir_scope_on_cancel(child_of(watched), check_dead_and_cancelled, "child-cancel", NULL));
    say_at_cleanup(child_of(watched), "newer");
    say_at_cleanup(watched, "last");
    weir_scope_dispose(watched);
    assert_log("child-cancel cancel newer grandchild older last object first pool");
    weir_scope_dispose(watched);
    assert_log("");
    assert_ok(weir_token_drop(watched_token));
    end();
    assert_int_equal(host.reports, 0);
}

static void a_dead_scope_refuses_and_loses_nothing(void **state) {
    weir_scope dead = begin();
    weir_scope_dispose(dead);
    weir_scope reused = child_of(weir_lifetimes_root(lifetimes));
    weir_registration registration = say_at_cleanup(reused, "kept");
    weir_pool *pool = talking_pool();
    weir_scope child;
    weir_hold hold;
    weir_token token;
    weir_event event;
    assert_refused(weir_scope_add_cleanup(dead, say, "cleanup", &registration), WEIR_ERR_DEAD);
    assert_false(weir_registration_is_active(registration));
    assert_refused(weir_scope_on_cancel(dead, say, "cancel", NULL), WEIR_ERR_DEAD);
    assert_refused(weir_scope_own_object(reused, pool, &state, NULL), WEIR_ERR_FOREIGN);
    assert_refused(weir_scope_own_object(dead, pool, weir_pool_get(pool), NULL), WEIR_ERR_DEAD);
    assert_refused(weir_scope_own_pool(dead, pool, NULL), WEIR_ERR_DEAD);
    assert_refused(weir_scope_create(dead, &child), WEIR_ERR_DEAD);
    assert_refused(weir_scope_hold(dead, &hold), WEIR_ERR_DEAD);
    assert_refused(weir_scope_token(dead, &token), WEIR_ERR_DEAD);
    assert_refused(weir_event_create(dead, &event), WEIR_ERR_DEAD);
    assert_refused(weir_scope_add_cleanup(reused, NULL, NULL, NULL), WEIR_ERR_NULL);
    assert_status(weir_scope_add_cleanup(child, say, "zeroed", NULL), WEIR_ERR_NULL);
    assert_true(weir_token_is_cancelled(token));
    weir_scope_dispose(dead);
    assert_log("cleanup cancel object pool zeroed");
    end();
    assert_log("kept");
}

static void registrations_can_be_removed_early(void **state) {
    weir_scope scope = begin();
    weir_registration ended = say_at_cleanup(scope, "ended");
    weir_registration forgotten = say_at_cleanup(scope, "forgotten");
    assert_ok(weir_registration_forget(forgotten));
    assert_ok(weir_registration_end(ended));
    weir_registration left = say_at_cleanup(scope, "left");
    assert_refused(weir_registration_end(ended), WEIR_ERR_STALE);
    assert_refused(weir_registration_forget(forgotten), WEIR_ERR_STALE);
    weir_scope_dispose(scope);
    assert_refused(weir_registration_end(left), WEIR_ERR_STALE);
    assert_log("ended left");
    end();
}

static void cleanups_run_newest_first_whether_removable_or_not(void **state) {
    static char names[][2] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};
    for (size_t round = 0; round < 5; round++) {
        weir_scope scope = begin();
        weir_registration registration;
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            assert_ok(weir_scope_add_cleanup(scope, say, names[i],
                                             i == 2 * round + 3 ? &registration : NULL));
        }
        end();
        assert_log("j i h g f e d c b a");
    }
}

static void an_object_released_early_is_not_taken_from_its_next_user(void **state) {
    weir_scope scope = begin();
    weir_pool *pool = make_pool((weir_pool_desc){.object_size = 8});
    void *object = weir_pool_get(pool);
    assert_ok(weir_scope_own_object(scope, pool, object, NULL));
    assert_ok(weir_pool_release(pool, object));
    assert_ptr_equal(weir_pool_get(pool), object);
    end();
    assert_true(weir_pool_is_live(pool, object));
    finish_pool(pool);
}

static void a_cleanup_may_dispose_its_own_scope_or_its_parent(void **state) {
    weir_scope parent = begin();
    weir_scope child = child_of(parent);
    say_at_cleanup(parent, "parent");
    say_at_cleanup(child, "child");
    assert_ok(weir_scope_add_cleanup(child, dispose_scope, &parent, NULL));
    assert_ok(weir_scope_add_cleanup(child, dispose_scope, &child, NULL));
    weir_scope_dispose(child);
    assert_log("child parent");
    end();
}

static void try_destroy(void *user) {
    assert_refused(weir_lifetimes_destroy(lifetimes), WEIR_ERR_BUSY);
}

static void holds_put_off_cleanups_but_not_cancellation(void **state) {
    weir_scope parent = begin();
    weir_scope child = child_of(parent);
    weir_hold holds[2];
    assert_ok(weir_scope_hold(child, &holds[0]));
    assert_ok(weir_scope_hold(child, &holds[1]));
    say_at_cleanup(parent, "parent");
    say_at_cleanup(child, "child");
    assert_ok(weir_scope_add_cleanup(child, try_destroy, NULL, NULL));
    assert_ok(weir_scope_on_cancel(parent, say, "cancel", NULL));
    weir_scope_dispose(parent);
    assert_log("cancel");
    try_destroy(NULL);
    assert_ok(weir_hold_drop(holds[0]));
    assert_refused(weir_hold_drop(holds[0]), WEIR_ERR_STALE);
    assert_log("");
    assert_ok(weir_hold_drop(holds[1]));
    assert_log("child parent");
    end();
}

static void dispose_watched(void *object, void *user) {
    weir_scope_dispose(watched);
}

static void a_pool_whose_hook_ends_its_owner_goes_at_the_next_drain(void **state) {
    watched = begin();
    weir_pool *pool = make_pool((weir_pool_desc){
        .type = &(weir_type){.size = 8, .on_release = dispose_watched}, .on_clear = pool_cleared});
    assert_ok(weir_scope_own_pool(watched, pool, NULL));
    assert_ok(weir_pool_release(pool, weir_pool_get(pool)));
    assert_log("");
    assert_ok(weir_lifetimes_drain(lifetimes, WEIR_NO_LIMIT));
    assert_log("pool");
    end();
}

static void count(void *counter) {
    ++*(size_t *)counter;
}

static void a_million_short_scopes_never_call_the_allocator(void **state) {
    weir_scope parent = begin();
    weir_event event;
    assert_ok(weir_event_create(parent, &event));
    size_t ran = 0;
    size_t allocations = 0;
    for (size_t i = 0; i < 1000000; i++) {
        weir_scope scope = child_of(parent);
        weir_token token;
        assert_false(weir_scope_add_cleanup(scope, count, &ran, NULL) ||
                     weir_event_subscribe(event, scope, hear, "", NULL) ||
                     weir_scope_token(scope, &token) ||
                     weir_token_finish(token, (weir_result){.value = &ran, .destroy = count}) ||
                     weir_lifetimes_drain(lifetimes, WEIR_NO_LIMIT));
        weir_scope_dispose(scope);
        allocations = i ? allocations : host.allocations;
    }
    assert_int_equal(ran, 2000000);
    assert_int_equal(host.allocations, allocations);
    end();
}

static void a_million_nested_scopes_do_not_overflow_the_stack(void **state) {
    weir_scope top = begin();
    size_t ran = 0;
    weir_scope scope = top;
    for (size_t i = 0; i < 1000000; i++) {
        assert_false(weir_scope_create(scope, &scope) ||
                     weir_scope_add_cleanup(scope, count, &ran, NULL));
    }
    weir_hold hold;
    assert_ok(weir_scope_hold(scope, &hold));
    weir_scope_dispose(top);
    assert_int_equal(ran, 0);
    assert_ok(weir_hold_drop(hold));
    assert_int_equal(ran, 1000000);
    assert_int_equal(weir_lifetimes_get_counts(lifetimes).scopes, 1);
    end();
}

static void close_scope(void *scope) {
    weir_scope_close(*(weir_scope *)scope);
    log_step("closed");
}

static void close_on_event(void *payload, void *scope) {
    close_scope(scope);
}

// Returns its child. With those, `watched` ends as "cancel child last object first pool".
static weir_scope fill_watched(void) {
    weir_pool *pool = talking_pool();
    weir_scope child = child_of(watched);
    assert_ok(weir_scope_own_pool(watched, pool, NULL));
    assert_ok(weir_scope_add_cleanup(watched, say, "first", NULL));
    assert_ok(weir_scope_own_object(watched, pool, weir_pool_get(pool), NULL));
    assert_ok(weir_scope_on_cancel(watched, say, "cancel", NULL));
    say_at_cleanup(watched, "last");
    assert_ok(weir_scope_add_cleanup(child, say, "child", NULL));
    return child;
}

static void closing_finishes_a_scope_from_inside_any_callback(void **state) {
    weir_scope parent = begin();
    weir_event event;
    assert_ok(weir_event_create(parent, &event));
    for (int from = 0; from < 5; from++) {
        watched = child_of(parent);
        weir_scope child = fill_watched();
        if (from < 2) {
            assert_ok(weir_event_subscribe(event, from ? child : watched, close_on_event, &watched,
                                           NULL));
        } else if (from == 2) {
            assert_ok(weir_scope_on_cancel(child, close_scope, &watched, NULL));
        } else {
            weir_registration removable;
            assert_ok(weir_scope_add_cleanup(child, close_scope, &watched,
                                             from == 3 ? &removable : NULL));
        }
        assert_ok(weir_event_emit(event, NULL));
        weir_scope_dispose(watched);
        assert_log("cancel child last object first pool closed");
        assert_int_equal(weir_lifetimes_get_counts(lifetimes).scopes, 2);
    }
    end();
}

static void closing_under_a_hold_keeps_only_what_the_scope_owns(void **state) {
    watched = begin();
    weir_hold hold;
    assert_ok(weir_scope_hold(child_of(fill_watched()), &hold));
    assert_ok(weir_scope_add_cleanup(watched, close_scope, &watched, NULL));
    weir_scope_dispose(watched);
    assert_log("cancel");
    weir_scope_close(watched);
    assert_log("child last first closed");
    assert_ok(weir_hold_drop(hold));
    assert_log("object pool");
    weir_scope successor = child_of(weir_lifetimes_root(lifetimes));
    weir_scope_close(watched);
    assert_true(weir_scope_is_alive(successor));
    end();
}

static void unload_nothing(const char *key, void *asset, void *user) {}

// Gives the scope one thing of each kind, and ends them all by hand.
static void own_and_end_each_kind(weir_scope scope, weir_pool *lender, weir_assets *assets,
                                  weir_registration *registration) {
    weir_pool *pool = make_pool((weir_pool_desc){.object_size = 8});
    weir_array_pool *arrays = NULL;
    weir_asset_ref ref;
    void *object = weir_pool_get(lender);
    assert_ok(weir_array_pool_create(&(weir_array_pool_desc){.element_size = 1}, &arrays));
    assert_ok(weir_assets_acquire(assets, &(weir_asset_request){.key = "map"}, &ref));
    assert_false(weir_scope_own_pool(scope, pool, NULL) ||
                 weir_scope_own_array_pool(scope, arrays, NULL) ||
                 weir_scope_own_asset(scope, assets, ref, NULL) ||
                 weir_scope_own_object(scope, lender, object, registration));
    assert_false(weir_pool_destroy(pool) || weir_array_pool_destroy(arrays) ||
                 weir_assets_release(assets, ref) || weir_pool_release(lender, object));
}

static void what_is_ended_early_does_not_pile_up(void **state) {
    weir_scope scope = begin();
    weir_pool *lender = make_pool((weir_pool_desc){.object_size = 8});
    weir_assets *assets = NULL;
    weir_assets_desc desc = {.load = load_at_once, .unload = unload_nothing, .user = &desc};
    weir_registration first;
    weir_registration later;
    assert_ok(weir_assets_create(&desc, &assets));
    assert_ok(weir_scope_own_object(scope, lender, weir_pool_get(lender), NULL));
    own_and_end_each_kind(scope, lender, assets, &first);
    size_t bytes = 0;
    for (int round = 0; round < 5000; round++) {
        own_and_end_each_kind(scope, lender, assets, &later);
        bytes = round < 50 ? weir_lifetimes_get_counts(lifetimes).bytes : bytes;
    }
    assert_int_equal(weir_lifetimes_get_counts(lifetimes).bytes, bytes);
    assert_ok(weir_registration_forget(first));
    assert_ok(weir_registration_end(later));
    assert_int_equal(host.reports, 0);
    assert_refused(weir_registration_end(later), WEIR_ERR_STALE);
    assert_int_equal(weir_pool_get_counts(lender).live, 1);
    end();
    assert_int_equal(weir_pool_get_counts(lender).live, 0);
    assert_ok(weir_assets_destroy(assets));
    finish_pool(lender);
}

static void a_pool_may_go_before_the_scope_that_owns_it_or_its_objects(void **state) {
    weir_scope scope = begin();
    weir_pool *pool = talking_pool();
    assert_ok(weir_scope_own_object(scope, pool, weir_pool_get(pool), NULL));
    assert_ok(weir_scope_own_pool(scope, pool, NULL));
    assert_ok(weir_scope_own_pool(child_of(scope), pool, NULL));
    weir_scope_dispose(scope);
    assert_log("pool");
    assert_int_equal(host.reports, 1);
    assert_status(host.last_status, WEIR_ERR_LEAK);
    end();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(disposal_goes_in_order),
        MISUSE_TEST(a_dead_scope_refuses_and_loses_nothing),
        MISUSE_TEST(registrations_can_be_removed_early),
        TEST(cleanups_run_newest_first_whether_removable_or_not),
        REUSE_TEST(an_object_released_early_is_not_taken_from_its_next_user),
        TEST(a_cleanup_may_dispose_its_own_scope_or_its_parent),
        MISUSE_TEST(holds_put_off_cleanups_but_not_cancellation),
        TEST(a_pool_whose_hook_ends_its_owner_goes_at_the_next_drain),
        TEST(a_million_short_scopes_never_call_the_allocator),
        TEST(a_million_nested_scopes_do_not_overflow_the_stack),
        TEST(closing_finishes_a_scope_from_inside_any_callback),
        TEST(closing_under_a_hold_keeps_only_what_the_scope_owns),
        MISUSE_TEST(what_is_ended_early_does_not_pile_up),
        MISUSE_TEST(a_pool_may_go_before_the_scope_that_owns_it_or_its_objects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
