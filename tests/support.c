#include "support.h"

#include "core/poison.h"
#include "system.h"

#include <stdio.h>

test_host host;

static uint64_t random_state;
static char steps[4096];
static char *last_buffer;

// Fills each block with junk, so that nothing relies on fresh memory being zero.
static void *allocate(size_t size, size_t alignment, void *user) {
    test_host *self = user;
    assert_true(size > 0 && alignment > 0 && (alignment & (alignment - 1)) == 0);
    if (alignment > self->largest_alignment) {
        self->largest_alignment = alignment;
    }
    if (++self->allocations == self->fail_at) {
        self->failed = true;
        return NULL;
    }
    void *memory = size > (size_t)1 << 30 ? NULL : system_allocate(size, alignment);
    if (!memory) {
        return NULL;
    }
    self->bytes += size;
    self->blocks++;
    return memset(memory, 0xA5, size);
}

static void release(void *memory, size_t size, void *user) {
    test_host *self = user;
    self->bytes -= size;
    self->blocks--;
    system_free(memset(memory, 0x5A, size));
}

static uint64_t now_ns(void *user) {
    test_host *self = user;
    return self->now_ns += self->tick_ns;
}

static void report(const weir_diagnostic *diagnostic, void *user) {
    test_host *self = user;
    self->reports++;
    self->last_status = diagnostic->status;
    (void)snprintf(self->last_subject, sizeof self->last_subject, "%s", diagnostic->subject);
    (void)snprintf(self->last_call, sizeof self->last_call, "%s", diagnostic->call);
    (void)snprintf(self->last_cause, sizeof self->last_cause, "%s", diagnostic->cause);
}

weir_env test_env(void) {
    return (weir_env){.allocator = {allocate, release, &host},
                      .clock = {now_ns, &host},
                      .diagnostics = {report, &host}};
}

weir_env test_env_on(test_memory memory) {
    weir_env env = test_env();
    if (memory == DEFAULT_MEMORY) {
        env.allocator = (weir_allocator){0};
    }
    return env;
}

bool is_poisoning(void) {
    return wr_poison_active();
}

// Misaligned and full of junk, and it ends where a checker would see an overrun.
static void *replace_buffer(size_t size) {
    free(last_buffer);
    last_buffer = malloc(size + 1);
    assert_non_null(last_buffer);
    return memset(last_buffer + 1, 0xA5, size);
}

int test_setup(void **state) {
    (void)state;
    host = (test_host){0};
    steps[0] = '\0';
    random_seed(1);
    return 0;
}

int test_teardown(void **state) {
    (void)state;
    assert_int_equal(host.blocks, 0);
    assert_int_equal(host.bytes, 0);
    return 0;
}

bool is_debugging(void) {
    const char *setting = getenv("WEIR_DEBUG");
    return setting && setting[0] && strcmp(setting, "0") != 0;
}

bool stops_at_misuse(void) {
    const char *setting = getenv("WEIR_DEBUG");
    return setting && strstr(setting, "abort");
}

void skip_test(void **state) {
    skip();
}

size_t fail_each_allocation(void (*scenario)(void)) {
    for (size_t attempt = 1;; attempt++) {
        test_setup(NULL);
        host.fail_at = attempt;
        scenario();
        test_teardown(NULL);
        if (!host.failed) {
            return attempt - 1;
        }
    }
}

void random_seed(uint64_t seed) {
    random_state = seed;
}

size_t random_below(size_t bound) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)((random_state >> 32) * bound >> 32);
}

weir_pool *make_pool(weir_pool_desc desc) {
    return make_pool_on(HOST_MEMORY, desc);
}

weir_pool *make_pool_on(test_memory memory, weir_pool_desc desc) {
    unsigned debug = desc.env.debug;
    desc.env = test_env_on(memory);
    desc.env.debug |= debug;
    if (memory == BUFFER_MEMORY) {
        desc.buffer_size = WEIR_POOL_BUFFER_SIZE(desc.object_size, desc.alignment, desc.max_live);
        desc.buffer = replace_buffer(desc.buffer_size);
    }
    weir_pool *pool = NULL;
    assert_ok(weir_pool_create(&desc, &pool));
    return pool;
}

void finish_pool(weir_pool *pool) {
    size_t reports = host.reports;
    assert_ok(weir_pool_release_all(pool));
    assert_ok(weir_pool_destroy(pool));
    assert_int_equal(host.reports, reports);
}

weir_heap *make_heap_on(test_memory memory, weir_heap_desc desc) {
    desc.env = test_env_on(memory);
    desc.buffer_size = memory == BUFFER_MEMORY ? desc.buffer_size : 0;
    desc.buffer = desc.buffer_size ? replace_buffer(desc.buffer_size) : NULL;
    weir_heap *heap = NULL;
    assert_ok(weir_heap_create(&desc, &heap));
    return heap;
}

void finish_heap(weir_heap *heap) {
    size_t reports = host.reports;
    assert_ok(weir_heap_destroy(heap));
    assert_int_equal(host.reports, reports);
}

void load_at_once(weir_asset_load load, const char *key, void *user) {
    assert_ok(weir_asset_finish(load, user));
}

bool discard_text(const char *bytes, size_t size, void *user) {
    return true;
}

bool is_filled(const void *memory, int value, size_t size) {
    const unsigned char *bytes = memory;
    return !size || (bytes[0] == (unsigned char)value && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static int compare_addresses(const void *a, const void *b) {
    uintptr_t left = *(const uintptr_t *)a;
    uintptr_t right = *(const uintptr_t *)b;
    return (left > right) - (left < right);
}

void assert_disjoint(void *const *pointers, size_t count, size_t size) {
    uintptr_t *sorted = calloc(count + 1, sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = (uintptr_t)pointers[i];
    }
    qsort(sorted, count, sizeof *sorted, compare_addresses);
    size_t overlaps = 0;
    for (size_t i = 1; i < count; i++) {
        overlaps += sorted[i] - sorted[i - 1] < size;
    }
    free(sorted);
    assert_int_equal(overlaps, 0);
}

void assert_same_counts(weir_pool_counts a, weir_pool_counts b) {
    assert_int_equal(a.live, b.live);
    assert_int_equal(a.idle, b.idle);
    assert_int_equal(a.peak, b.peak);
    assert_int_equal(a.capacity, b.capacity);
    assert_int_equal(a.created, b.created);
    assert_int_equal(a.misses, b.misses);
    assert_int_equal(a.bytes, b.bytes);
}

void log_step(const char *step) {
    size_t length = strlen(steps);
    (void)snprintf(steps + length, sizeof steps - length, "%s%s", length ? " " : "", step);
}

const char *take_log(void) {
    static char taken[sizeof steps];
    memcpy(taken, steps, sizeof steps);
    steps[0] = '\0';
    return taken;
}
