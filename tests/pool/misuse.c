#include "support.h"
#include "system.h"

static void strangers_are_refused_without_being_read(void **state) {
    weir_pool *pool = make_pool((weir_pool_desc){.name = "ours", .object_size = 32});
    weir_pool *other = make_pool((weir_pool_desc){.object_size = 32});
    char *unreadable = map_pages(1 << 16);
    assert_true(seal_pages(unreadable, 1 << 16));
    void *on_heap = malloc(32);
    void *strangers[] = {weir_pool_get(other),
                         &state,
                         on_heap,
                         unreadable + 4096,
                         pool,
                         (void *)1,
                         (void *)8,
                         (void *)4096,
                         (void *)UINTPTR_MAX};
    for (size_t round = 0; round < 4; round++) {
        for (size_t i = 0; i < COUNT_OF(strangers); i++) {
            assert_refused(weir_pool_release(pool, strangers[i]), WEIR_ERR_FOREIGN);
            assert_refused(weir_pool_discard(pool, strangers[i]), WEIR_ERR_FOREIGN);
            assert_false(weir_pool_is_live(pool, strangers[i]));
            assert_int_equal(weir_pool_handle_of(pool, strangers[i]).bits, 0);
        }
        assert_refused(weir_pool_release(pool, NULL), WEIR_ERR_NULL);
        assert_counts(pool, round * 5000, 0);
        for (size_t i = 0; i < 5000; i++) {
            assert_non_null(weir_pool_get(pool));
        }
    }
    assert_string_equal(host.last_subject, "ours");
    assert_string_equal(host.last_call, "weir_pool_release");
    free(on_heap);
    finish_pool(pool);
    finish_pool(other);
}

static void interior_pointers_are_refused_even_behind_a_copied_header(void **state) {
    weir_pool *pool = make_pool((weir_pool_desc){.object_size = 64});
    for (size_t i = 0; i < 200; i++) {
        char *object = weir_pool_get(pool);
        for (size_t at = 0; at < 64; at += 8) {
            memcpy(object + at, object - 8, 8);
        }
        for (size_t offset = 1; offset < 64; offset++) {
            assert_refused(weir_pool_release(pool, object + offset), WEIR_ERR_INTERIOR);
        }
    }
    assert_counts(pool, 200, 0);
    finish_pool(pool);
}

static void a_pool_inside_an_object_is_not_its_host(void **state) {
    weir_pool *outer = make_pool((weir_pool_desc){.object_size = 4096});
    void *hosts[4];
    assert_ok(weir_pool_get_batch(outer, hosts, 4));
    weir_pool *inner =
        make_pool((weir_pool_desc){.object_size = 16, .buffer = hosts[3], .buffer_size = 4096});
    assert_refused(weir_pool_release(outer, weir_pool_get(inner)), WEIR_ERR_INTERIOR);
    finish_pool(inner);
    finish_pool(outer);
}

// Unmapped blocks fault if they are read.
static void *map_block(size_t size, size_t alignment, void *user) {
    char *start = map_pages(size + alignment);
    return start + (0 - (uintptr_t)start) % alignment;
}

static void seal_block(void *memory, size_t size, void *user) {
    assert_true(seal_pages(memory, size));
}

static void pointers_into_a_trimmed_slab_are_refused(void **state) {
    weir_pool_desc desc = {.object_size = 48, .env = test_env()};
    desc.env.allocator = (weir_allocator){map_block, seal_block, NULL};
    weir_pool *pool = NULL;
    assert_ok(weir_pool_create(&desc, &pool));
    static void *objects[20000];
    static weir_handle handles[COUNT_OF(objects)];
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        objects[i] = weir_pool_get_with_handle(pool, &handles[i]);
    }
    assert_ok(weir_pool_release_all(pool));
    assert_ok(weir_pool_clear(pool));
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        assert_refused(weir_pool_release(pool, objects[i]), WEIR_ERR_FOREIGN);
        assert_null(weir_pool_resolve(pool, handles[i]));
    }
    finish_pool(pool);
}

static void one_bad_pointer_refuses_the_whole_batch(void **state) {
    weir_pool *pool = make_pool((weir_pool_desc){.object_size = 8});
    assert_ok(weir_pool_reserve(pool, 100));
    void *objects[5];
    assert_ok(weir_pool_get_batch(pool, objects, 4));
    objects[4] = objects[1];
    assert_refused(weir_pool_release_batch(pool, objects, 5), WEIR_ERR_NOT_LIVE);
    objects[4] = &state;
    assert_refused(weir_pool_release_batch(pool, objects, 5), WEIR_ERR_FOREIGN);
    assert_refused(weir_pool_release_batch(pool, NULL, 1), WEIR_ERR_NULL);
    assert_refused(weir_pool_get_batch(pool, NULL, 1), WEIR_ERR_NULL);
    assert_counts(pool, 4, 0);
    assert_ok(weir_pool_release_batch(pool, objects, 4));
    assert_ok(weir_pool_get_batch(pool, NULL, 0));
    finish_pool(pool);
}

static void bad_descriptors_are_refused_by_cause(void **state) {
    static char small[64];
    static const weir_type big = {.size = 64};
    const struct {
        weir_pool_desc desc;
        const char *cause;
    } cases[] = {
        {{0}, "size is 0"},
        {{.object_size = (size_t)-8}, "too large"},
        {{.object_size = 8, .type = &big}, "less than the type's"},
        {{.object_size = 8, .alignment = 24}, "power of two"},
        {{.object_size = 8, .policy.kind = (weir_policy_kind)3}, "policy"},
        {{.object_size = 8, .order = (weir_reuse_order)3}, "order"},
        {{.object_size = 8, .buffer = small, .buffer_size = sizeof small}, "too small"},
        {{.object_size = 8, .buffer_size = 4096}, "buffer is NULL"},
        {{.object_size = 8, .env.allocator.free = seal_block}, "both allocate and free"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        weir_pool_desc desc = cases[i].desc;
        desc.env.diagnostics = test_env().diagnostics;
        weir_pool *pool = (weir_pool *)state;
        assert_refused(weir_pool_create(&desc, &pool), WEIR_ERR_INVALID);
        assert_null(pool);
        assert_non_null(strstr(host.last_cause, cases[i].cause));
    }
}

static void a_null_pool_is_refused_everywhere(void **state) {
    weir_handle handle = {1};
    void *object = &state;
    assert_null(weir_pool_get(NULL));
    assert_status(weir_pool_release(NULL, object), WEIR_ERR_NULL);
    assert_null(weir_pool_resolve(NULL, handle));
    assert_status(weir_pool_release_handle(NULL, handle), WEIR_ERR_NULL);
    assert_null(weir_pool_get_with_handle(NULL, &handle));
    assert_int_equal(handle.bits | weir_pool_handle_of(NULL, object).bits, 0);
    assert_false(weir_pool_is_live(NULL, object));
    const weir_status statuses[] = {weir_pool_try_get(NULL, &object),
                                    weir_pool_get_batch(NULL, &object, 1),
                                    weir_pool_release_batch(NULL, &object, 1),
                                    weir_pool_release_all(NULL),
                                    weir_pool_discard(NULL, &state),
                                    weir_pool_reserve(NULL, 1),
                                    weir_pool_prewarm(NULL, 1, WEIR_NO_LIMIT),
                                    weir_pool_trim(NULL, 0, WEIR_NO_LIMIT),
                                    weir_pool_clear(NULL),
                                    weir_pool_create(NULL, NULL)};
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        assert_status(statuses[i], WEIR_ERR_NULL);
    }
    weir_pool_iter it = weir_pool_iterate(NULL);
    assert_null(weir_pool_next(&it));
    weir_pool_run run;
    it = weir_pool_iterate(NULL);
    assert_false(weir_pool_next_run(&it, &run));
    assert_int_equal(weir_pool_get_counts(NULL).bytes + weir_pool_report_leaks(NULL), 0);
    assert_ok(weir_pool_destroy(NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MISUSE_TEST(strangers_are_refused_without_being_read),
        MISUSE_TEST(interior_pointers_are_refused_even_behind_a_copied_header),
        MISUSE_TEST(a_pool_inside_an_object_is_not_its_host),
        MISUSE_TEST(pointers_into_a_trimmed_slab_are_refused),
        MISUSE_TEST(one_bad_pointer_refuses_the_whole_batch),
        MISUSE_TEST(bad_descriptors_are_refused_by_cause),
        TEST(a_null_pool_is_refused_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
