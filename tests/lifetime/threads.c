// Workers race the disposal of their scopes, and the destruction of the queue.
#include "fixture.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    WORKERS = 4,
    ROUNDS = 150,
    MAX_POSTS = 200
};

typedef struct job {
    weir_scope scope;
    weir_token token;
    weir_hold hold;
    size_t *storage; // the scope's; NULL for a worker with no hold
    pthread_t thread;
} job;

static atomic_size_t made;
static atomic_size_t destroyed;
static atomic_bool woken;
static pthread_t owner;

static void destroy_value(void *value) {
    free(value);
    destroyed++;
}

static void deliver(void *value, void *user) {
    assert_true(pthread_equal(pthread_self(), owner));
    assert_true(weir_scope_is_alive(((job *)user)->scope));
}

static weir_result make_result(job *self, weir_hold hold) {
    made++;
    return (weir_result){malloc(8), deliver, self, destroy_value, hold};
}

static void *work(void *argument) {
    job *self = argument;
    for (size_t posts = 0; !weir_token_is_cancelled(self->token); posts++) {
        if (posts < MAX_POSTS) {
            weir_token_post(self->token, make_result(self, (weir_hold){0}));
        }
        sched_yield();
    }
    if (self->storage) {
        *self->storage = 1; // after cancellation, and safe only because of the hold
    }
    weir_token_post(self->token, make_result(self, (weir_hold){0}));
    weir_token_finish(self->token, make_result(self, self->hold));
    return NULL;
}

static void free_storage(void *storage) {
    assert_int_equal(*(size_t *)storage, 1);
    free(storage);
}

static void note_wake(void *count) {
    ++*(atomic_size_t *)count;
    woken = true;
}

static void start(job *self, bool holding) {
    *self = (job){.scope = child_of(weir_lifetimes_root(lifetimes))};
    assert_ok(weir_scope_token(self->scope, &self->token));
    if (holding) {
        self->storage = calloc(1, sizeof *self->storage);
        assert_ok(weir_scope_add_cleanup(self->scope, free_storage, self->storage, NULL));
        assert_ok(weir_scope_hold(self->scope, &self->hold));
    }
    assert_int_equal(pthread_create(&self->thread, NULL, work, self), 0);
}

// Drains only when woken, so a lost wake-up would hang the test.
static void drain_when_woken(void) {
    while (!atomic_exchange(&woken, false)) {
        sched_yield();
    }
    weir_lifetimes_drain(lifetimes, (weir_limit){.count = 1 + random_below(50)});
}

static void workers_race_disposal_and_destruction(void **state) {
    owner = pthread_self();
    for (int round = 0; round < ROUNDS; round++) {
        // The test host's allocator is not thread-safe, so any use of it by a worker is a race.
        atomic_size_t *wakes = calloc(1, sizeof *wakes);
        weir_lifetimes_desc desc = {.wake = note_wake, .wake_user = wakes, .env = test_env()};
        assert_ok(weir_lifetimes_create(&desc, &lifetimes));
        job jobs[WORKERS];
        for (int i = 0; i < WORKERS; i++) {
            start(&jobs[i], i % 2 && round % 3);
        }
        drain_when_woken();
        for (int i = 0; i < WORKERS; i++) {
            if (jobs[i].storage || random_below(2)) {
                weir_scope_dispose(jobs[i].scope);
            }
        }
        while (weir_lifetimes_get_counts(lifetimes).holds) {
            drain_when_woken();
        }
        end();
        free(wakes);
        for (int i = 0; i < WORKERS; i++) {
            assert_int_equal(pthread_join(jobs[i].thread, NULL), 0);
        }
        assert_int_equal(destroyed, made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(workers_race_disposal_and_destruction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
