// Shares work among threads. mingw-w64 has POSIX threads too.
#include "base/platform/system.h"
#include "base/thread_heap.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

// On Windows, 0 takes the size that the program was linked with, and commits none of it.
#ifdef _WIN32
#define THREAD_STACK_SIZE 0
#else
#define THREAD_STACK_SIZE (16 << 20)
#endif

#define PROGRESS_AFTER_SECONDS 0.5
#define PROGRESS_EVERY_SECONDS 0.1

static size_t thread_count;

void set_thread_count(size_t count) {
    thread_count = count;
}

typedef struct Worker {
    Job *job;
    Arena arena;
    pthread_t thread;
    const char *progress_label; // for one worker, on a terminal
} Worker;

struct Job {
    atomic_size_t next;
    size_t count;
    ItemWork *work;
    void *user;
    Worker helpers[MAX_THREADS - 1];
    size_t helper_count;
};

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void *run_worker(void *user) {
    Worker *worker = user;
    Job *job = worker->job;
    double due = seconds_now() + PROGRESS_AFTER_SECONDS;
    int shown = 0; // columns
    for (size_t index = 0; (index = job->next++) < job->count;) {
        if (worker->progress_label && seconds_now() >= due) {
            shown = fprintf(stderr, "\r%s: %zu of %zu", worker->progress_label, index, job->count);
            due = seconds_now() + PROGRESS_EVERY_SECONDS;
        }
        job->work(&worker->arena, index, job->user);
    }
    if (shown) {
        (void)fprintf(stderr, "\r%*s\r", shown, "");
    }
    return NULL;
}

static void *run_worker_thread(void *worker) {
    run_worker(worker);
    end_thread_heap();
    return NULL;
}

// On all threads but the caller's, or on `most` if that is fewer.
static void start_helpers(Job *job, size_t most) {
    size_t threads = thread_count || !most ? thread_count : core_count();
    most = MIN(most, MIN(threads, MAX_THREADS) - 1);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
    for (; job->helper_count < most; job->helper_count++) {
        Worker *helper = &job->helpers[job->helper_count];
        helper->job = job;
        if (pthread_create(&helper->thread, &attributes, run_worker_thread, helper)) {
            break;
        }
    }
    pthread_attr_destroy(&attributes);
}

Job *start_job(Arena *arena, size_t count, ItemWork *work, void *user) {
    Job *job = NEW(arena, Job);
    *job = (Job){.count = count, .work = work, .user = user};
    start_helpers(job, count);
    return job;
}

void stop_job(Arena *arena, Job *job) {
    job->next = job->count;
    for (size_t i = 0; i < job->helper_count; i++) {
        pthread_join(job->helpers[i].thread, NULL);
        arena_merge(arena, &job->helpers[i].arena);
    }
}

void parallel_for(Arena *arena, const char *label, size_t count, ItemWork *work, void *user) {
    Job job = {.count = count, .work = work, .user = user};
    Worker own = {.job = &job,
                  .arena = *arena,
                  .progress_label = count > 1 && is_terminal(stderr) ? label : NULL};
    start_helpers(&job, count ? count - 1 : 0);
    run_worker(&own);
    *arena = own.arena;
    stop_job(arena, &job);
}

static pthread_mutex_t once_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t once_ended = PTHREAD_COND_INITIALIZER;

bool begin_once(Once *once) {
    pthread_mutex_lock(&once_lock);
    bool is_first = !once->has_begun;
    once->has_begun = true;
    while (!is_first && !once->has_ended) {
        pthread_cond_wait(&once_ended, &once_lock);
    }
    pthread_mutex_unlock(&once_lock);
    return is_first;
}

void end_once(Once *once) {
    pthread_mutex_lock(&once_lock);
    once->has_ended = true;
    pthread_cond_broadcast(&once_ended);
    pthread_mutex_unlock(&once_lock);
}
