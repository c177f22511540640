// A host for tests: a counting allocator that can fail, a clock that tests move, and a log of
// diagnostics.
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include <weir/weir.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct test_host {
    size_t bytes;
    size_t blocks;
    size_t largest_alignment;
    size_t allocations; // attempts, failed ones included
    size_t fail_at;     // the attempt that fails, counting from 1; 0 for none
    bool failed;
    uint64_t now_ns;
    uint64_t tick_ns; // added at each reading of the clock
    size_t reports;
    weir_status last_status;
    char last_subject[128];
    char last_call[128];
    char last_cause[512];
} test_host;

extern test_host host;

weir_env test_env(void);

// Where an instance's memory comes from. Each has code of its own in the library.
typedef enum test_memory {
    DEFAULT_MEMORY,
    HOST_MEMORY,
    BUFFER_MEMORY,
} test_memory;

#define EACH_MEMORY(memory)                                                                        \
    for (test_memory memory = DEFAULT_MEMORY; (memory) <= BUFFER_MEMORY; (memory)++)

// The test host, without its allocator for DEFAULT_MEMORY.
weir_env test_env_on(test_memory memory);

// Whether AddressSanitizer or Valgrind is watching. Instances then add red zones, and take nothing
// from the reservation.
bool is_poisoning(void);

// Resets the host before a test, and afterwards checks that every block was freed.
int test_setup(void **state);
int test_teardown(void **state);
#define TEST(function) cmocka_unit_test_setup_teardown(function, test_setup, test_teardown)

// What WEIR_DEBUG asks for: debugging in every instance, and a stop at the first report too.
bool is_debugging(void);
bool stops_at_misuse(void);

// Cases that cannot run with those. The first misuses on purpose. The second asserts on which
// memory is reused and when, which debugging changes.
#define MISUSE_TEST(function) TEST_UNLESS(stops_at_misuse(), function, test_teardown)
#define REUSE_TEST(function) TEST_UNLESS(is_debugging(), function, test_teardown)

void skip_test(void **state);
#define TEST_UNLESS(skipped, function, teardown)                                                   \
    { #function, (skipped) ? skip_test : (function), test_setup, teardown, NULL }

#define assert_status(actual, expected)                                                            \
    assert_string_equal(weir_status_name(actual), weir_status_name(expected))
#define assert_ok(actual) assert_status(actual, WEIR_OK)

// The call fails with `expected`, and reports it once.
#define assert_refused(call, expected)                                                             \
    do {                                                                                           \
        size_t reports_before = host.reports;                                                      \
        assert_status(call, expected);                                                             \
        assert_int_equal(host.reports, reports_before + 1);                                        \
        assert_status(host.last_status, expected);                                                 \
    } while (0)

// Runs `scenario` with its first allocation failing, then its second, and so on until it has no
// more. Each run must free everything. Returns the number of allocations.
size_t fail_each_allocation(void (*scenario)(void));

// A seeded generator: a number below `bound`.
void random_seed(uint64_t seed);
size_t random_below(size_t bound);

// A pool on the test host.
weir_pool *make_pool(weir_pool_desc desc);

// The same on any memory. A buffer has room for `max_live` objects, and lasts until the next one.
weir_pool *make_pool_on(test_memory memory, weir_pool_desc desc);

// Releases everything, and destroys the pool with nothing to report.
void finish_pool(weir_pool *pool);

#define assert_counts(pool, expected_live, expected_idle)                                          \
    do {                                                                                           \
        assert_int_equal(weir_pool_get_counts(pool).live, expected_live);                          \
        assert_int_equal(weir_pool_get_counts(pool).idle, expected_idle);                          \
    } while (0)

// A heap on the test host. `buffer_size` counts only for BUFFER_MEMORY.
weir_heap *make_heap_on(test_memory memory, weir_heap_desc desc);

// Destroys the heap, with nothing to report.
void finish_heap(weir_heap *heap);

// A loader that finishes at once, with its `user` as the asset.
void load_at_once(weir_asset_load load, const char *key, void *user);

// An output's `write` that keeps nothing.
bool discard_text(const char *bytes, size_t size, void *user);

// Whether all `size` bytes are `value`.
bool is_filled(const void *memory, int value, size_t size);

// Fails if two of the pointers are less than `size` apart.
void assert_disjoint(void *const *pointers, size_t count, size_t size);

// Field by field, since some platforms pad the struct.
void assert_same_counts(weir_pool_counts a, weir_pool_counts b);

// A string that callbacks append to, so that a test can check their order.
void log_step(const char *step);
#define assert_log(expected) assert_string_equal(take_log(), expected)
const char *take_log(void);

#endif
