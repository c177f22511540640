// Each fault, in each kind of instance, is reported once with the calls that led to it.
#include "lenders.h"

#include <stdio.h>

enum {
    SIZE = 40,
    LATER_GETS = 300,
};

static void churn(void) {
    for (size_t i = 0; i < LATER_GETS; i++) {
        assert_ok(take_back(lend(NULL), NULL));
    }
}

static void assert_one_report(weir_status status, ptrdiff_t offset) {
    char words[32];
    (void)snprintf(words, sizeof words, "at offset %d,", (int)offset);
    assert_int_equal(host.reports, 1);
    assert_status(host.last_status, status);
    assert_contains(host.last_cause, words);
    host.reports = 0;
}

static void a_correct_program_gets_no_report(void **state) {
    EACH_LENDER(kind) {
        for (size_t size = 1; size < 70; size += 3) {
            open_lender(kind, size, WEIR_DEBUG_ON);
            void *objects[50] = {0};
            random_seed(size);
            for (size_t step = 0; step < 1000; step++) {
                void **slot = &objects[random_below(COUNT_OF(objects))];
                if (*slot) {
                    assert_ok(take_back(*slot, NULL));
                }
                *slot = memset(lend(NULL), (int)step, size);
            }
            assert_int_equal(lender_live(), COUNT_OF(objects));
            for (size_t i = 0; i < COUNT_OF(objects); i++) {
                assert_ok(take_back(objects[i], NULL));
            }
            assert_int_equal(lender_live(), 0);
            close_lender();
        }
    }
    assert_int_equal(host.reports, 0);
}

static void a_second_release_after_later_gets_cites_all_three_calls(void **state) {
    EACH_LENDER(kind) {
        site got, released, again;
        open_lender(kind, SIZE, WEIR_DEBUG_ON);
        void *object = lend(&got);
        assert_ok(take_back(object, &released));
        churn();
        void *other = lend(NULL);
        assert_refused(take_back(object, &again), WEIR_ERR_NOT_LIVE);
        assert_cites("got at", got);
        assert_cites("released at", released);
        assert_cites("called at", again);
        assert_ok(take_back(other, NULL));
        close_lender();
    }
}

static void a_write_after_release_gives_its_offset(void **state) {
    EACH_LENDER(kind) {
        site got, released;
        open_lender(kind, SIZE, WEIR_DEBUG_ON);
        void *object = lend(&got);
        assert_ok(take_back(object, &released));
        churn();
        write_unseen(object, 13, 1);
        close_lender();
        assert_one_report(WEIR_ERR_WRITE_AFTER_RELEASE, 13);
        assert_cites("got at", got);
        assert_cites("released at", released);
    }
}

static void a_write_after_release_is_found_before_the_memory_is_lent_again(void **state) {
    EACH_LENDER(kind) {
        open_lender(kind, 1000, WEIR_DEBUG_ON);
        void *object = lend(NULL);
        assert_ok(take_back(object, NULL));
        write_unseen(object, 999, 1);
        for (size_t i = 0; i < 10; i++) {
            churn();
        }
        assert_one_report(WEIR_ERR_WRITE_AFTER_RELEASE, 999);
        close_lender();
        assert_int_equal(host.reports, 0);
    }
}

static void check_stray_write(lender_kind kind, size_t size, ptrdiff_t offset, char value) {
    site got, released;
    open_lender(kind, size, WEIR_DEBUG_ON);
    void *before = lend(NULL);
    void *object = lend(&got);
    write_unseen(object, offset, value);
    assert_ok(take_back(object, &released));
    assert_one_report(WEIR_ERR_OUT_OF_BOUNDS, offset);
    assert_cites("got at", got);
    assert_cites("found at", released);
    assert_ok(take_back(before, NULL));
    close_lender();
    assert_int_equal(host.reports, 0);
}

// A heap in a buffer has only the bytes that it rounds a size up by.
static void a_write_next_to_an_object_gives_its_offset(void **state) {
    for (lender_kind kind = POOL; kind < HEAP_IN_BUFFER; kind++) {
        for (size_t size = 37; size <= 48; size++) {
            check_stray_write(kind, size, (ptrdiff_t)size, 0);
            check_stray_write(kind, size, -1, 0);
            check_stray_write(kind, size, -4, 'x');
        }
    }
    if (!is_poisoning()) {
        check_stray_write(HEAP_IN_BUFFER, 37, 37, 0);
    }
}

static void a_leak_is_grouped_by_stack_with_the_largest_first(void **state) {
    EACH_LENDER(kind) {
        site once, often;
        open_lender(kind, SIZE, WEIR_DEBUG_ON);
        lend(&once);
        for (volatile size_t i = 0; i < 3; i++) {
            lend(&often);
        }
        host.reports = 0;
        close_lender();
        assert_int_equal(host.reports, 1);
        assert_status(host.last_status, WEIR_ERR_LEAK);
        assert_int_equal(last_report.stack_count, 2);
        assert_int_equal(last_report.labels[0][0], '3');
        assert_contains(last_report.labels[0], "s, 120 bytes,");
        assert_cites(last_report.labels[0], often);
        assert_contains(last_report.labels[1], " 40 bytes,");
        assert_cites(last_report.labels[1], once);
    }
}

static void a_stale_handle_cites_the_end_of_its_own_lease(void **state) {
    weir_pool *pool = NULL;
    weir_pool_desc desc = {
        .object_size = SIZE, .max_live = 1, .env = debug_env(HOST_MEMORY, WEIR_DEBUG_ON)};
    assert_ok(weir_pool_create(&desc, &pool));
    weir_handle handles[3];
    void *object = weir_pool_get_with_handle(pool, &handles[0]);
    assert_ok(weir_pool_release(pool, object));
    assert_ptr_equal(weir_pool_get_with_handle(pool, &handles[1]), object);
    assert_ok(weir_pool_release_handle(pool, handles[1]));
    assert_ptr_equal(weir_pool_get_with_handle(pool, &handles[2]), object);

    report_log reports[2];
    for (size_t i = 0; i < 2; i++) {
        assert_refused(weir_pool_release_handle(pool, handles[i]), WEIR_ERR_STALE);
        reports[i] = last_report;
        assert_int_equal(reports[i].stack_count, 3);
        assert_string_equal(reports[i].labels[1], "released at");
    }
    if (reports[0].depths[1]) {
        assert_ptr_not_equal(reports[0].frames[1][0], reports[1].frames[1][0]);
    }
    finish_pool(pool);
}

static void a_block_that_has_moved_is_released(void **state) {
    weir_heap *heap = NULL;
    assert_ok(
        weir_heap_create(&(weir_heap_desc){.env = debug_env(HOST_MEMORY, WEIR_DEBUG_ON)}, &heap));
    char *old = memset(weir_heap_alloc(heap, SIZE), 7, SIZE);
    char *moved = weir_heap_realloc(heap, old, SIZE + 1);
    assert_true(is_filled(moved, 7, SIZE));
    assert_refused(weir_heap_free(heap, old), WEIR_ERR_NOT_LIVE);
    assert_refused(weir_heap_free(heap, moved + 8), WEIR_ERR_INTERIOR);
    assert_string_equal(last_report.labels[0], "got at");
    assert_refused(weir_heap_free(heap, moved - 16), WEIR_ERR_INTERIOR);
    assert_ok(weir_heap_free(heap, moved));
    finish_heap(heap);
}

static void stacks_come_unasked_only_under_a_sanitizer(void **state) {
    EACH_LENDER(kind) {
        for (unsigned flags = 0; flags <= WEIR_DEBUG_NEVER; flags += WEIR_DEBUG_NEVER) {
            open_lender(kind, SIZE, flags);
            void *kept = lend(NULL);
            void *object = lend(NULL);
            assert_ok(take_back(object, NULL));
            assert_refused(take_back(object, NULL), WEIR_ERR_NOT_LIVE);
            bool has_stacks = !flags && (is_poisoning() || is_debugging());
            assert_int_equal(last_report.stack_count, has_stacks ? 3 : 0);
            assert_ptr_not_equal(kept, object);
            close_lender();
            assert_status(host.last_status, WEIR_ERR_LEAK);
            assert_int_equal(last_report.stack_count, has_stacks);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_correct_program_gets_no_report),
        MISUSE_TEST(a_second_release_after_later_gets_cites_all_three_calls),
        MISUSE_TEST(a_write_after_release_gives_its_offset),
        MISUSE_TEST(a_write_after_release_is_found_before_the_memory_is_lent_again),
        MISUSE_TEST(a_write_next_to_an_object_gives_its_offset),
        TEST_UNLESS(LACKS_STACKS || stops_at_misuse(),
                    a_leak_is_grouped_by_stack_with_the_largest_first, test_teardown),
        MISUSE_TEST(a_stale_handle_cites_the_end_of_its_own_lease),
        MISUSE_TEST(a_block_that_has_moved_is_released),
        MISUSE_TEST(stacks_come_unasked_only_under_a_sanitizer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
