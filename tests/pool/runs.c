// Runs of live objects, where the model test cannot reach: inside hooks, and how long they are.
#include "support.h"

enum {
    OBJECTS = 2000,
};

static weir_pool *pool;
static void *objects[OBJECTS];
static size_t hook_calls;

static size_t count_runs(void) {
    size_t runs = 0;
    size_t visited = 0;
    weir_pool_iter it = weir_pool_iterate(pool);
    for (weir_pool_run run; weir_pool_next_run(&it, &run); runs++) {
        for (size_t i = 0; i < run.count; i++) {
            assert_true(weir_pool_is_live(pool, weir_pool_run_at(&run, i)));
        }
        visited += run.count;
    }
    size_t live = 0;
    for (size_t i = 0; i < OBJECTS && objects[i]; i++) {
        live += weir_pool_is_live(pool, objects[i]);
    }
    assert_in_range(visited, live, weir_pool_get_counts(pool).live);
    return runs;
}

static void iterate_in_hook(void *object, void *user) {
    count_runs();
    hook_calls++;
}

static bool iterate_and_agree(void *object, void *user) {
    iterate_in_hook(object, user);
    return true;
}

static void every_hook_sees_only_live_objects(void **state) {
    const weir_type type = {.construct = iterate_and_agree, .on_release = iterate_in_hook};
    EACH_MEMORY(memory) {
        memset(objects, 0, sizeof objects);
        hook_calls = 0;
        pool = make_pool_on(memory, (weir_pool_desc){.object_size = 16,
                                                     .type = &type,
                                                     .max_live = 100,
                                                     .policy = {WEIR_KEEP_N, 30},
                                                     .on_get = iterate_in_hook,
                                                     .on_release = iterate_and_agree,
                                                     .on_clear = iterate_in_hook});
        for (size_t i = 0; i < 100; i++) {
            objects[i] = weir_pool_get(pool);
        }
        for (size_t i = 0; i < 100; i++) {
            assert_ok(weir_pool_release(pool, objects[i * 37 % 100]));
        }
        finish_pool(pool);
        assert_int_equal(hook_calls, 500);
    }
}

static void replace_a_tenth(bool releases_in_loop) {
    static void *doomed[OBJECTS];
    size_t count = 0;
    weir_pool_iter it = weir_pool_iterate(pool);
    for (weir_pool_run run; weir_pool_next_run(&it, &run);) {
        for (size_t i = 0; i < run.count; i++) {
            if (random_below(10) == 0) {
                doomed[count++] = weir_pool_run_at(&run, i);
                assert_ok(releases_in_loop ? weir_pool_release(pool, doomed[count - 1]) : WEIR_OK);
            }
        }
    }
    if (!releases_in_loop) {
        assert_ok(weir_pool_release_batch(pool, doomed, count));
        count_runs();
    }
    for (; count; count--) {
        assert_non_null(weir_pool_get(pool));
    }
}

// With DestroyOnRecovery the gaps are vacant slots, and otherwise idle objects.
static void turnover_makes_runs_long_again(void **state) {
    const weir_policy policies[] = {{WEIR_KEEP_FOREVER, 0}, {WEIR_DESTROY_ON_RECOVERY, 0}};
    EACH_MEMORY(memory) {
        for (size_t p = 0; p < 2 * COUNT_OF(policies); p++) {
            memset(objects, 0, sizeof objects);
            pool = make_pool_on(memory, (weir_pool_desc){.object_size = 16,
                                                         .max_live = OBJECTS,
                                                         .policy = policies[p / 2]});
            for (size_t i = 0; i < OBJECTS; i++) {
                objects[i] = weir_pool_get(pool);
            }
            size_t live = OBJECTS;
            while (live > OBJECTS / 10) {
                size_t index = random_below(live);
                assert_ok(weir_pool_release(pool, objects[index]));
                objects[index] = objects[--live];
                objects[live] = NULL;
            }
            assert_true(count_runs() > live / 2);
            memset(objects, 0, sizeof objects);
            for (size_t frame = 0; frame < 100; frame++) {
                replace_a_tenth(p % 2);
            }
            assert_in_range(count_runs(), 1, live / 4);
            finish_pool(pool);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_hook_sees_only_live_objects),
        REUSE_TEST(turnover_makes_runs_long_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
