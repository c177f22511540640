// Who holds the live objects, now and between two moments.
#include "lenders.h"

static weir_holders *take(void) {
    weir_holders *holders = NULL;
    assert_ok(weir_holders_take(&holders));
    return holders;
}

static weir_holders *growth_since(const weir_holders *before) {
    weir_holders *now = take();
    weir_holders *growth = NULL;
    assert_ok(weir_holders_compare(before, now, &growth));
    weir_holders_free(now);
    return growth;
}

// This comes first, before any instance has had debugging on.
static void asking_with_debugging_off_fails(void **state) {
    weir_holders *holders = NULL;
    assert_status(weir_holders_take(&holders), WEIR_ERR_INVALID);
    assert_null(holders);
    assert_status(weir_holders_take(NULL), WEIR_ERR_NULL);
    assert_status(weir_holders_compare(NULL, NULL, &holders), WEIR_ERR_NULL);
}

static void two_moments_differ_by_what_leaked_between(void **state) {
    EACH_LENDER(kind) {
        site got;
        open_lender(kind, 24, WEIR_DEBUG_ON);
        void *earlier = lend(NULL);
        weir_holders *before = take();
        assert_int_equal(before->count, 1);

        assert_ok(take_back(lend(NULL), NULL));
        weir_holders *growth = growth_since(before);
        assert_int_equal(growth->count, 0);
        assert_int_equal(growth->group_count, 0);
        weir_holders_free(growth);

        void *leaked = lend(&got);
        assert_ok(take_back(earlier, NULL)); // which must not hide it
        growth = growth_since(before);
        assert_ok(take_back(leaked, NULL));
        close_lender();

        assert_int_equal(growth->group_count, 1);
        assert_int_equal(growth->count, 1);
        assert_int_equal(growth->bytes, 24);
        const weir_stack *stack = &growth->groups[0].stack;
        assert_true(leads_through(stack->frames, stack->depth, got));
        weir_holders_free(growth);
        weir_holders_free(before);
    }
}

static void every_instance_is_listed_with_the_most_bytes_first(void **state) {
    weir_env env = debug_env(HOST_MEMORY, WEIR_DEBUG_ON);
    weir_pool *pool = NULL;
    weir_heap *heap = NULL;
    assert_ok(
        weir_pool_create(&(weir_pool_desc){.name = "sparks", .object_size = 8, .env = env}, &pool));
    assert_ok(weir_heap_create(&(weir_heap_desc){.name = "text", .env = env}, &heap));
    void *sparks[5];
    assert_ok(weir_pool_get_batch(pool, sparks, COUNT_OF(sparks)));
    assert_non_null(weir_heap_alloc(heap, 100));
    weir_holders *holders = take();
    assert_int_equal(holders->group_count, 2);
    assert_string_equal(holders->groups[0].subject, "text");
    assert_string_equal(holders->groups[0].kind, "block");
    assert_string_equal(holders->groups[1].subject, "sparks");
    assert_int_equal(holders->groups[1].count, 5);
    assert_int_equal(holders->bytes, 140);
    weir_holders_free(holders);

    assert_ok(weir_heap_reset(heap));
    assert_ok(weir_pool_release_all(pool));
    holders = take();
    assert_int_equal(holders->count, 0);
    weir_holders_free(holders);
    finish_pool(pool);
    finish_heap(heap);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(asking_with_debugging_off_fails),
        TEST_UNLESS(LACKS_STACKS, two_moments_differ_by_what_leaked_between, test_teardown),
        TEST(every_instance_is_listed_with_the_most_bytes_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
