// Debugging with several threads.
#include "lenders.h"

#include <pthread.h>

static void run_on_another_thread(void *(*body)(void *), void *argument) {
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, body, argument), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
}

static site intruder_site;
static weir_status intruder_status;

static void *intrude(void *object) {
    intruder_status = take_back(object, &intruder_site);
    return NULL;
}

static void *first_object;
static weir_diagnostics logging;

// A diagnostic callback is the one hook that every kind of instance has.
static void intrude_meanwhile(const weir_diagnostic *diagnostic, void *user) {
    if (diagnostic->status == WEIR_ERR_WRONG_THREAD) {
        logging.report(diagnostic, logging.user);
    } else {
        run_on_another_thread(intrude, first_object);
    }
}

static void a_second_thread_inside_is_refused_with_both_calls(void **state) {
    logging = debug_env(DEFAULT_MEMORY, 0).diagnostics;
    EACH_LENDER(kind) {
        if (kind == CONCURRENT_POOL) {
            continue;
        }
        site inside;
        open_lender_on(kind, 32,
                       (weir_env){.diagnostics.report = intrude_meanwhile, .debug = WEIR_DEBUG_ON});
        first_object = lend(NULL);
        assert_status(take_back((char *)first_object + 8, &inside), WEIR_ERR_INTERIOR);
        assert_status(intruder_status, WEIR_ERR_WRONG_THREAD);
        assert_cites("the other thread entered at", inside);
        assert_cites("called at", intruder_site);

        run_on_another_thread(intrude, first_object); // one at a time is allowed
        assert_ok(intruder_status);
        close_lender();
    }
}

static void *churn(void *failures) {
    for (size_t i = 0; i < 3000; i++) {
        *(size_t *)failures += take_back(memset(lend(NULL), 1, 2000), NULL) != WEIR_OK;
    }
    return NULL;
}

static void holders_can_be_taken_while_threads_work(void **state) {
    const lender_kind kinds[] = {POOL, ARRAY_POOL, HEAP, CONCURRENT_POOL};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t workers = kinds[i] == CONCURRENT_POOL ? 3 : 1;
        pthread_t threads[3];
        size_t failures[3] = {0};
        open_lender(kinds[i], 2000, WEIR_DEBUG_ON);
        for (size_t each = 0; each < workers; each++) {
            assert_int_equal(pthread_create(&threads[each], NULL, churn, &failures[each]), 0);
        }
        for (size_t look = 0; look < 50; look++) {
            weir_holders *holders = NULL;
            assert_ok(weir_holders_take(&holders));
            assert_in_range(holders->count, 0, workers);
            weir_holders_free(holders);
        }
        for (size_t each = 0; each < workers; each++) {
            assert_int_equal(pthread_join(threads[each], NULL), 0);
            assert_int_equal(failures[each], 0);
        }
        assert_int_equal(lender_live(), 0);
        close_lender();
    }
    assert_int_equal(host.reports, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MISUSE_TEST(a_second_thread_inside_is_refused_with_both_calls),
        TEST(holders_can_be_taken_while_threads_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
