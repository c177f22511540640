#include "debug/biased_lock.h"

#include "core/thread_barrier.h"
#include "core/threads.h"

enum {
    BIAS_IS_ENDING = 1,
    BIAS_HAS_ENDED,
};

void wr_lock_bias_init(wr_lock_bias *bias, bool is_wanted) {
    bias->thread = wr_process_thread();
    wr_word_store(&bias->ending, is_wanted && wr_thread_barrier_enable() ? 0 : BIAS_HAS_ENDED);
}

// After the barrier, the biased thread either shows in `biased` or has seen `ending`.
uintptr_t wr_biased_lock_try_unbiased(wr_biased_lock *lock, wr_lock_bias *bias, uintptr_t value) {
    if (wr_word_load(&bias->ending) != BIAS_HAS_ENDED) {
        (void)wr_word_replace(&bias->ending, 0, BIAS_IS_ENDING);
        wr_thread_barrier();
        wr_word_store(&bias->ending, BIAS_HAS_ENDED);
    }
    uintptr_t holder = wr_word_load(&lock->biased);
    holder = holder ? holder : wr_word_replace(&lock->unbiased, 0, value);
    if (!holder) {
        lock->held = &lock->unbiased;
    }
    return holder;
}

void wr_biased_lock_wait(wr_biased_lock *lock, wr_lock_bias *bias, uintptr_t value) {
    for (uintptr_t holder; (holder = wr_biased_lock_try_unbiased(lock, bias, value));) {
        if (holder != value) {
            (void)wr_word_replace(&lock->biased, holder, 0);
            (void)wr_word_replace(&lock->unbiased, holder, 0);
        }
        wr_thread_yield();
    }
}
