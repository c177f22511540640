#include "core/threads.h"

#include <sched.h>

bool wr_mutex_init(wr_mutex *mutex) {
    return pthread_mutex_init(mutex, NULL) == 0;
}

void wr_mutex_destroy(wr_mutex *mutex) {
    pthread_mutex_destroy(mutex);
}

void wr_mutex_lock(wr_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

void wr_mutex_unlock(wr_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void wr_thread_yield(void) {
    sched_yield();
}
