// An instance often gets the memory of the last one. What that lent must mean nothing to it.
#include "support.h"

enum {
    ROUNDS = 50,
    LEAKED = 5,
};

static void a_pool_refuses_what_the_last_one_lent(void **state) {
    EACH_MEMORY(memory) {
        void *old[LEAKED] = {0};
        for (size_t round = 0; round < ROUNDS; round++) {
            weir_pool *pool =
                make_pool_on(memory, (weir_pool_desc){.object_size = 24, .max_live = LEAKED});
            void *first = weir_pool_get(pool);
            for (size_t i = 1; i < LEAKED; i++) {
                assert_true(old[i] == first || weir_pool_release(pool, old[i]) != WEIR_OK);
            }
            for (size_t i = 1; i < LEAKED; i++) {
                old[i] = weir_pool_get(pool);
            }
            assert_counts(pool, LEAKED, 0);
            assert_refused(weir_pool_destroy(pool) ? WEIR_OK : host.last_status, WEIR_ERR_LEAK);
        }
    }
}

static void a_buffer_may_be_used_again_with_no_destroy(void **state) {
    static char buffer[WEIR_POOL_BUFFER_SIZE(24, 0, LEAKED)];
    weir_pool_desc desc = {.object_size = 24, .buffer = buffer, .buffer_size = sizeof buffer};
    if (is_poisoning()) {
        skip(); // only a destroy tells the checker that the buffer is free
    }
    void *old[LEAKED];
    assert_ok(weir_pool_get_batch(make_pool(desc), old, LEAKED));
    weir_pool *pool = make_pool(desc);
    void *first = weir_pool_get(pool);
    for (size_t i = 0; i < LEAKED; i++) {
        assert_status(weir_pool_release(pool, old[i]),
                      old[i] == first ? WEIR_OK : WEIR_ERR_NOT_LIVE);
    }
    finish_pool(pool);
}

static void an_array_pool_refuses_what_the_last_one_lent(void **state) {
    void *old[LEAKED] = {0};
    for (size_t round = 0; round < ROUNDS; round++) {
        weir_array_pool *pool = NULL;
        weir_array_pool_desc desc = {.element_size = 1, .env = test_env_on(DEFAULT_MEMORY)};
        assert_ok(weir_array_pool_create(&desc, &pool));
        void *first = weir_array_pool_get(pool, 40);
        for (size_t i = 1; i < LEAKED; i++) {
            assert_true(old[i] == first || weir_array_pool_release(pool, old[i]) != WEIR_OK);
        }
        for (size_t i = 1; i < LEAKED; i++) {
            old[i] = weir_array_pool_get(pool, 40);
        }
        assert_int_equal(weir_array_pool_get_counts(pool).live, LEAKED);
        assert_ok(weir_array_pool_destroy(pool));
    }
}

static void an_asset_registry_refuses_the_last_ones_references(void **state) {
    weir_asset_ref refs[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        weir_assets *assets = NULL;
        weir_assets_desc desc = {.load = load_at_once, .env = test_env()};
        assert_ok(weir_assets_create(&desc, &assets));
        assert_ok(weir_assets_acquire(assets, &(weir_asset_request){.key = "a"}, &refs[round]));
        for (size_t old = 0; old < round; old++) {
            assert_refused(weir_assets_release(assets, refs[old]), WEIR_ERR_STALE);
        }
        assert_ok(weir_assets_release(assets, refs[round]));
        assert_ok(weir_assets_destroy(assets));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MISUSE_TEST(a_pool_refuses_what_the_last_one_lent),
        MISUSE_TEST(a_buffer_may_be_used_again_with_no_destroy),
        MISUSE_TEST(an_array_pool_refuses_what_the_last_one_lent),
        MISUSE_TEST(an_asset_registry_refuses_the_last_ones_references),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
