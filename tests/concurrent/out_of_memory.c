// Each allocation of the concurrent pool fails in turn, and then all of them at once.
#include "fixture.h"

enum {
    OBJECTS = 200,
    OBJECT_SIZE = 5000, // so that there are more slabs than a thread's first map of frames holds
};

static bool with_hook;

static void mark(void *object, void *user) {
    *(size_t *)object = 1;
}

static void fill_and_empty(void) {
    weir_concurrent_pool_desc desc = {
        .object_size = OBJECT_SIZE, .on_create = with_hook ? mark : NULL, .shared_env = test_env()};
    if (weir_concurrent_pool_create(&desc, &pool) != WEIR_OK) {
        assert_null(pool);
        assert_status(host.last_status, WEIR_ERR_NO_MEMORY);
        return;
    }
    weir_status status = weir_concurrent_pool_prewarm(pool, 20, WEIR_NO_LIMIT);
    assert_true(status == WEIR_OK || (status == WEIR_ERR_NO_MEMORY && host.reports == 1));
    void *held[OBJECTS];
    for (size_t i = 0; i < OBJECTS; i++) {
        status = weir_concurrent_pool_try_get(pool, &held[i]);
        if (status != WEIR_OK) {
            assert_status(status, WEIR_ERR_NO_MEMORY);
            assert_status(host.last_status, status);
            assert_int_equal(counts().live, i);
            held[i] = get();
        }
        assert_int_equal(*(size_t *)held[i], with_hook);
        *(size_t *)held[i] = 2;
    }
    release_all(held + 1, OBJECTS - 1);
    assert_ok(weir_concurrent_pool_clear(pool));
    assert_ok(release(held[0]));
    finish();
}

static void every_allocation_may_fail(void **state) {
    with_hook = false;
    assert_true(fail_each_allocation(fill_and_empty) > 20);
    with_hook = true;
    assert_true(fail_each_allocation(fill_and_empty) > 20);
}

static bool starved;

static void *allocate_unless_starved(size_t size, size_t alignment, void *user) {
    return starved ? NULL : test_env().allocator.allocate(size, alignment, user);
}

// First with no cache, which clear took away, and then with a map of frames that cannot grow.
static void releases_and_reuse_need_no_memory(void **state) {
    weir_concurrent_pool_desc desc = {.object_size = OBJECT_SIZE, .shared_env = test_env()};
    desc.shared_env.allocator.allocate = allocate_unless_starved;
    assert_ok(weir_concurrent_pool_create(&desc, &pool));
    void *held[OBJECTS];
    get_all(held, OBJECTS);
    assert_ok(weir_concurrent_pool_clear(pool));
    for (size_t caches = 0; caches < 2; caches++) {
        starved = true;
        release_all(held, OBJECTS);
        assert_refused(release(held[0]), WEIR_ERR_NOT_LIVE);
        get_all(held, OBJECTS);
        assert_int_equal(counts().threads, caches);
        starved = false;
        assert_ok(release(get()));
    }
    release_all(held, OBJECTS);
    finish();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_allocation_may_fail),
        MISUSE_TEST(releases_and_reuse_need_no_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
